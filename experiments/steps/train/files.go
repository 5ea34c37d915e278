package train

import (
	"context"
	"path/filepath"

	"sentbench/datasets"
	"sentbench/experiments/internal/gobfile"
	"sentbench/harness/step"
	"sentbench/wordvec"
	"sentbench/wordvec/models"
)

// Data is what a job reads from outside: a built-in item, or else a file.
type Data struct {
	BuiltIn string
	Digest  string         // of the built-in item
	Store   datasets.Store `step:"location"`

	File step.File
}

// Path returns the file's path. For a built-in item it calls fetch, which is
// the store's method for that kind of item.
func (d Data) Path(ctx context.Context, fetch func(datasets.Store, context.Context, string) (string, error)) (string, error) {
	if d.BuiltIn == "" {
		return d.File.Path, nil
	}
	return fetch(d.Store, ctx, d.BuiltIn)
}

// Facts is what is known of vectors only once they are trained or loaded.
type Facts struct {
	Tokens              int64
	Words, Dim, Repeats int
	Spectrum            *models.Spectrum // nil unless a matrix was factorised
}

const (
	vectorsFile = "vectors.native"
	factsFile   = "facts.gob"
)

// WriteVectors stores word vectors in a step's folder.
func WriteVectors(dir string, v *wordvec.Vectors, facts Facts) error {
	if err := WriteFacts(dir, facts); err != nil {
		return err
	}
	return wordvec.WriteNative(filepath.Join(dir, vectorsFile), v)
}

// OpenVectors maps the vectors that WriteVectors stored. Close them after use.
func OpenVectors(dir string) (*wordvec.Vectors, error) {
	return wordvec.OpenNative(filepath.Join(dir, vectorsFile))
}

// WriteFacts stores facts in a step's folder.
func WriteFacts(dir string, facts Facts) error { return gobfile.Write(dir, factsFile, facts) }

// ReadFacts returns the facts that WriteVectors or WriteFacts stored.
func ReadFacts(dir string) (Facts, error) { return gobfile.Read[Facts](dir, factsFile) }
