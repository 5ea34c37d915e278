package experiments

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"sentbench/datasets"
	"sentbench/datasets/corpus"
	"sentbench/experiments/steps/train"
	"sentbench/harness/step"
	"sentbench/harness/study"
	"sentbench/wordvec"
)

// Trained describes the vectors that [Train] saved.
type Trained struct {
	train.Facts
	Notes []string // what a user should know
}

// Train trains one source and saves its vectors to a file. keys are those of a
// trained source in a study, such as "model", "corpus" and "dim". It runs the
// steps that a study would, so the two share them through the cache. Of the
// options it reads Cache, Store and Engine.
func Train(ctx context.Context, o Options, keys map[string]string, out string) (*Trained, error) {
	name, _ := study.NewEntry(keys).Get("corpus")
	ref, err := datasets.Resolve(name.Text, name.Path(), datasets.Corpus)
	if err != nil {
		return nil, err
	}
	if err := checkOutput(out, ref.Path); err != nil {
		return nil, err
	}
	var s *source
	p := &Plan{options: o, findGoals: func(p *Plan, ctx context.Context) ([]*step.Step, error) {
		s = &source{entry: study.NewEntry(keys)}
		if err := (&planner{inventory: p.inventory}).readTrained(ctx, s); err != nil {
			return nil, err
		}
		return []*step.Step{s.Vectors}, nil
	}}
	if err := p.layOut(ctx); err != nil {
		return nil, err
	}
	if _, err := p.compute(ctx); err != nil {
		return nil, err
	}
	dir := p.Steps.Dir(s.Vectors)
	facts, err := train.ReadFacts(dir)
	if err != nil {
		return nil, err
	}
	v, err := train.OpenVectors(dir)
	if err != nil {
		return nil, err
	}
	defer v.Close()
	return &Trained{Facts: facts, Notes: p.Notes()}, saveInTurn(ctx, out, v)
}

// saveInTurn waits for any other training that is saving to the same folder.
// Two that saved under one name at once could leave a mixture of their side files.
func saveInTurn(ctx context.Context, out string, v *wordvec.Vectors) error {
	folder := filepath.Dir(out)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	lock := flock.New(folder, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	// Where a folder cannot be locked, the side file's checksums still expose a mixture.
	_, _ = lock.TryLockContext(ctx, 50*time.Millisecond)
	return wordvec.SaveContext(ctx, out, v)
}

// checkOutput refuses an output that cannot be written, or that would cost the user a file.
// corpusPath is empty for a built-in corpus.
func checkOutput(out, corpusPath string) error {
	inputs, err := corpus.Files(corpusPath)
	if err != nil {
		return err
	}
	if err := wordvec.CheckSave(out, inputs...); err != nil {
		return err
	}
	if err := checkWritable(filepath.Dir(out)); err != nil {
		return fmt.Errorf("cannot write %s: %w", out, err)
	}
	if info, err := os.Stat(corpusPath); err == nil && info.IsDir() && within(out, corpusPath) {
		return fmt.Errorf("cannot write %s: inside the folder %s it would become part of the corpus", out, corpusPath)
	}
	return nil
}

func within(path, folder string) bool {
	path, pathErr := filepath.Abs(path)
	folder, folderErr := filepath.Abs(folder)
	relative, err := filepath.Rel(withoutLinks(folder), withoutLinks(path))
	return errors.Join(pathErr, folderErr, err) == nil && filepath.IsLocal(relative)
}

// withoutLinks follows the symbolic links in as much of an absolute path as exists.
func withoutLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	return filepath.Join(withoutLinks(parent), filepath.Base(path))
}
