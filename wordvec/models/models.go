// Package models is the registry of trainable word-vector models, which the
// train command and studies both use. Each trainer has one file, which imports
// it and registers its models from an init function. No other file may use that
// file's declarations, so that editing one trainer retrains no other's models.
// Help text is in help.go and costs are in cost.go, where an edit retrains nothing.
package models

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"path"
	"runtime"
	"slices"

	"sentbench/configs/settings"
	"sentbench/datasets/corpus"
	"sentbench/internal/inputerr"
	"sentbench/internal/kernel"
	"sentbench/wordvec"
)

// Model is a way to turn a corpus into word vectors.
type Model struct {
	Name      string          // as flags and YAML spell it
	File      string          // the source file that defines it, from the repository's root
	Settings  settings.Schema // the settings that it takes
	Defaults  Settings        // those settings at their defaults
	HasOutput bool            // whether it keeps output vectors
	// Factorises says that the vectors are singular vectors of a matrix, so
	// that Dim cannot exceed the vocabulary and a Result has a Spectrum.
	Factorises bool

	train func(ctx context.Context, c *corpus.Corpus, s Settings, workDir string) (*Result, error)
}

// Result is what training yields.
type Result struct {
	Vectors  *wordvec.Vectors
	Spectrum *Spectrum // nil unless the model Factorises
}

// Spectrum describes the matrix that a model factorised.
type Spectrum struct {
	NonZero int64     `json:"nonzero_cells"`
	Values  []float64 `json:"singular_values"` // the largest Dim, descending
}

var registry = map[string]Model{}

// register adds a model, and notes the calling file as its source.
func register(m Model) {
	_, file, _, _ := runtime.Caller(1)
	m.File = "wordvec/models/" + path.Base(file)
	for _, key := range commonKeys {
		if _, declared := m.Settings.Find(key); !declared {
			panic(fmt.Sprintf("models: %s must declare %s, as every model takes %v", m.Name, key, commonKeys))
		}
	}
	var err error
	if m.Defaults, err = m.Resolve(nil); err != nil {
		panic(err)
	}
	registry[m.Name] = m
}

// Names lists the models in alphabetical order.
func Names() []string { return slices.Sorted(maps.Keys(registry)) }

// All lists the models in the order of Names.
func All() []Model {
	return slices.SortedFunc(maps.Values(registry), func(a, b Model) int { return cmp.Compare(a.Name, b.Name) })
}

// Lookup returns the model with a name.
func Lookup(name string) (Model, error) {
	m, ok := registry[name]
	if !ok {
		return Model{}, inputerr.Unknown("model", name, Names())
	}
	return m, nil
}

// Check says whether a corpus is large enough to train on, given how many of
// its words the settings keep.
func (m Model) Check(s Settings, words int) error {
	if words < 2 {
		return fmt.Errorf("the corpus is too small: training needs 2 words that occur at least %d times, and it has %d; lower the minimum count or use more text",
			s.MinCount, words)
	}
	if m.Factorises && s.Dim > words {
		return settings.Errorf("dim", "%s cannot have rank %d with a vocabulary of %d words; lower the dimension or the minimum count, or use more text",
			m.Name, s.Dim, words)
	}
	return nil
}

// Train checks the settings against the corpus, trains, and checks every vector.
// workDir is an existing folder, used by no other corpus or settings, for spilled
// counts and checkpoints: called again with it after a crash, Train carries on
// from there to the same bytes. The caller removes it.
func (m Model) Train(ctx context.Context, c *corpus.Corpus, s Settings, workDir string) (*Result, error) {
	s, err := m.Resolve(s.Values().Texts()) // the caller may have changed its fields
	if err != nil {
		return nil, err
	}
	if err := m.Check(s, c.Vocabulary(s.MinCount, s.MaxWords)); err != nil {
		return nil, err
	}
	result, err := m.train(ctx, c, s, workDir)
	if err != nil {
		return nil, err
	}
	result.Vectors.Model = m.Name
	if err := m.checkVectors(result.Vectors); err != nil {
		return nil, err
	}
	return result, nil
}

// longestLearntVector is several times the length that a descent which settles
// gives any word. Singular vectors have no such bound: they grow with the corpus.
const longestLearntVector = 200

// checkVectors refuses vectors of which any one has diverged.
func (m Model) checkVectors(v *wordvec.Vectors) error {
	longest := float64(longestLearntVector)
	if m.Factorises {
		longest = math.MaxFloat32
	}
	for _, vectors := range []*wordvec.Matrix{v.Input, v.Output} {
		if vectors == nil {
			continue
		}
		for i, word := range v.Words {
			length := math.Sqrt(float64(kernel.Dot(vectors.Row(i), vectors.Row(i))))
			if math.IsNaN(length) || length > longest {
				return fmt.Errorf("training diverged, so nothing was saved: the vector of %q has length %.3g", word, length)
			}
		}
	}
	return nil
}
