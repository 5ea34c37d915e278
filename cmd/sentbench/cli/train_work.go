package cli

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"sentbench/datasets/corpus"
	"sentbench/harness"
	"sentbench/internal/atomicfile"
	"sentbench/internal/codeversion"
	"sentbench/internal/inputerr"
	"sentbench/internal/unpack"
)

// trainingWork is the folder, beside the output, that holds a run's token ids,
// spilled counts and checkpoint. Making it also proves, before any work, that
// the output can be written.
type trainingWork struct {
	root string
	dir  string // inside root, named for the corpus and the code that fill it
	lock *flock.Flock
}

const (
	workSuffix = ".sentbench-work"
	workLock   = "lock"
)

func (t *training) openWork() (*trainingWork, error) {
	identity, err := t.identity()
	if err != nil {
		return nil, err
	}
	root := t.out + workSuffix
	w := &trainingWork{root: root, dir: filepath.Join(root, identity), lock: flock.New(filepath.Join(root, workLock))}
	if err := os.MkdirAll(root, 0o777); err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", t.out, errors.Unwrap(err))
	}
	if locked, err := w.lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, fmt.Errorf("another sentbench is training %s", t.out)
	}
	entries, err := os.ReadDir(root)
	for _, entry := range entries {
		if name := entry.Name(); name != identity && name != workLock {
			err = errors.Join(err, os.RemoveAll(filepath.Join(root, name)))
		}
	}
	if err = errors.Join(err, os.MkdirAll(w.dir, 0o777), atomicfile.RemoveDrafts(w.dir)); err != nil {
		return nil, errors.Join(err, w.lock.Close())
	}
	return w, nil
}

// identity changes when kept work stops being valid. A checkpoint checks the
// model's settings itself. It fails if the corpus is missing or in the output's way.
func (t *training) identity() (string, error) {
	code, err := codeversion.Of("cmd/sentbench/cli/train_work.go", t.model.File)
	if err != nil {
		return "", err
	}
	files, err := corpus.Files(t.corpus)
	if err != nil {
		return "", err
	}
	sum := sha256.New()
	fmt.Fprintln(sum, code, t.reading, t.corpus)
	out, _ := os.Stat(t.out) // nil, and so the same as no file, if it is new
	for _, name := range files {
		file, _ := unpack.Split(name)
		info, err := os.Stat(file)
		if err != nil {
			return "", &inputerr.Error{File: name, Err: errors.Unwrap(err)}
		}
		if os.SameFile(info, out) {
			return "", fmt.Errorf("cannot write %s: that would overwrite the corpus", t.out)
		}
		fmt.Fprintln(sum, name, info.Size(), info.ModTime().UnixNano())
	}
	if within(t.out, t.corpus) {
		return "", fmt.Errorf("cannot write %s: inside the folder %s it would become part of the corpus", t.out, t.corpus)
	}
	return fmt.Sprintf("%.8x", sum.Sum(nil)), nil
}

func within(path, folder string) bool {
	path, err1 := filepath.Abs(path)
	folder, err2 := filepath.Abs(folder)
	relative, err3 := filepath.Rel(folder, path)
	return errors.Join(err1, err2, err3) == nil && filepath.IsLocal(relative)
}

// corpus opens the token ids, making them unless an earlier run has.
func (w *trainingWork) corpus(ctx context.Context, t *training, label string, stderr io.Writer) (*corpus.Corpus, error) {
	if c, err := corpus.OpenFrequent(w.dir, t.settings.MinCount, t.settings.MaxWords); err == nil {
		fmt.Fprintln(stderr, "carrying on from", w.root)
		return c, nil
	}
	err := harness.Watch(ctx, stderr, label, func(ctx context.Context) error { return corpus.Build(ctx, t.corpus, w.dir, t.reading) })
	if err != nil {
		return nil, err
	}
	return corpus.OpenFrequent(w.dir, t.settings.MinCount, t.settings.MaxWords)
}

func (w *trainingWork) close(keep bool) error {
	if err := w.lock.Close(); err != nil || keep {
		return err
	}
	return os.RemoveAll(w.root)
}
