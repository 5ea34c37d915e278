package records

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"sentbench/datasets/table"
	"sentbench/internal/atomicfile"
	"sentbench/internal/inputerr"
)

// The files of a run.
const (
	ResultsFile  = "results.csv"
	ItemsFile    = "items.npz"
	ManifestFile = "manifest.json"
)

// manifestFormat 2 added the evaluations and the sources' settings. See [Manifest.Upgraded].
const manifestFormat = 2

// Write stores a run in dir, and fills in the manifest's format and digests.
// If it fails, the run that was there is left whole.
func Write(dir string, manifest *Manifest, set Set) error {
	var results, items, described bytes.Buffer
	if err := errors.Join(WriteCSV(&results, set.Records), encodeItems(&items, set.Items)); err != nil {
		return err
	}
	manifest.Format = manifestFormat
	manifest.ResultsDigest = digest(results.Bytes())
	manifest.ItemsDigest = digest(items.Bytes())
	encoder := json.NewEncoder(&described)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(manifest); err != nil {
		return err
	}
	return atomicfile.Together(func(g *atomicfile.Group) error {
		return errors.Join(
			g.WriteBytes(filepath.Join(dir, ItemsFile), items.Bytes()),
			g.WriteBytes(filepath.Join(dir, ResultsFile), results.Bytes()),
			g.WriteBytes(filepath.Join(dir, ManifestFile), described.Bytes()),
		)
	})
}

func digest(content []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(content)) }

// Read loads the run in dir. A file that is damaged, or that belongs to another
// run, is an error. Cells may share the slices of their Items.
func Read(dir string) (*Manifest, Set, error) {
	manifest, err := ReadManifest(dir)
	if err != nil {
		return nil, Set{}, err
	}
	set, items, err := readSet(dir)
	if err == nil {
		err = manifest.verify(dir, set.Records)
	}
	if err == nil && digest(items) != manifest.ItemsDigest {
		err = mismatch(dir, ItemsFile)
	}
	if err != nil {
		return nil, Set{}, err
	}
	if manifest.Format == 1 {
		manifest = manifest.Upgraded(set.Records)
	}
	return manifest, set, nil
}

func readSet(dir string) (set Set, items []byte, err error) {
	if set.Records, err = ReadCSV(filepath.Join(dir, ResultsFile)); err != nil {
		return Set{}, nil, err
	}
	set.Records = sorted(set.Records)
	path := filepath.Join(dir, ItemsFile)
	if info, err := os.Stat(path); err == nil && info.Size() > MostItemBytes {
		return Set{}, nil, inputerr.At(path, 0, "is larger than the limit of %d MB", MostItemBytes>>20)
	}
	if items, err = os.ReadFile(path); err != nil {
		return Set{}, nil, err
	}
	if set.Items, err = decodeItems(items); err != nil {
		return Set{}, nil, &inputerr.Error{File: path, Err: err}
	}
	return set, items, nil
}

// ReadManifest loads only the manifest of the run in dir.
func ReadManifest(dir string) (*Manifest, error) {
	path := filepath.Join(dir, ManifestFile)
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, inputerr.At(dir, 0, "is a file; give the folder that holds a run's %s", ManifestFile)
	}
	if info, err := os.Stat(path); err == nil && info.Size() > MostBytes {
		return nil, inputerr.At(path, 0, "is larger than the limit of %d MB", MostBytes>>20)
	}
	content, err := table.ReadText(path, "")
	if errors.Is(err, fs.ErrNotExist) {
		return nil, inputerr.At(dir, 0, "holds no run: there is no %s", ManifestFile)
	} else if err != nil {
		return nil, err
	}
	text := []byte(content)
	var manifest Manifest
	if err := decodeVersioned(text, manifestFormat, &manifest); err != nil {
		line := 0
		if syntax := new(json.SyntaxError); errors.As(err, &syntax) {
			line = 1 + bytes.Count(text[:syntax.Offset], []byte("\n"))
		}
		return nil, &inputerr.Error{File: path, Line: line, Err: err}
	}
	return &manifest, nil
}

// verify checks that rows, read from dir, are those that the manifest was
// written for. Their order and the file's line endings do not matter.
func (m *Manifest) verify(dir string, rows []Record) error {
	var canonical bytes.Buffer
	if err := encodeCSV(&canonical, sorted(rows)); err != nil {
		return err
	}
	if digest(canonical.Bytes()) != m.ResultsDigest {
		return mismatch(dir, ResultsFile)
	}
	return nil
}

func mismatch(dir, name string) error {
	return inputerr.At(filepath.Join(dir, name), 0, "does not match %s: it was edited or damaged, or is from another run; repeat the run", ManifestFile)
}

// decodeVersioned reads the format first, since a newer one may have other types.
func decodeVersioned[T any](text []byte, newest int, into *T) error {
	var head struct {
		Format int `json:"format"`
	}
	err := json.Unmarshal(text, &head)
	if err == nil {
		if err := CheckFormat(head.Format, newest); err != nil {
			return err
		}
		err = json.Unmarshal(text, into)
	}
	if err != nil {
		return fmt.Errorf("is damaged, or not written by sentbench: %w", err)
	}
	return nil
}

// CheckFormat refuses a stored file whose format is absent (0) or too new.
func CheckFormat(format, newest int) error {
	switch {
	case format < 1:
		return errors.New("is not written by sentbench: it states no format")
	case format > newest:
		return fmt.Errorf("has format %d, and this sentbench reads up to %d; use a newer sentbench", format, newest)
	}
	return nil
}
