package harness

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"time"

	"sentbench/harness/step"
	"sentbench/internal/atomicfile"
)

// compute runs a step whose lock the caller holds. Its entry appears by one
// rename, once it is whole.
func (p *Plan) compute(ctx context.Context, n *node) (*entry, error) {
	started := time.Now()
	c := p.cache
	attempt := c.path(workDir, n.key, rand.Text())
	draft := filepath.Join(attempt, "entry")
	marker := filepath.Join(attempt, "running")
	w := &step.Work{Dir: filepath.Join(draft, entryFiles), Scratch: filepath.Join(attempt, scratchDir)}
	w.Input = func(s *step.Step) string {
		input := p.byStep[s]
		if !slices.Contains(n.inputs, input) {
			panic(fmt.Sprintf("harness: %v is not among the step's inputs", s))
		}
		return c.filesDir(input.key)
	}
	defer func() { // Only folders that hold something for the next attempt stay.
		_ = errors.Join(os.RemoveAll(draft), os.Remove(marker), os.Remove(w.Scratch), os.Remove(attempt), os.Remove(filepath.Dir(attempt)))
	}()

	err := errors.Join(
		os.RemoveAll(c.path(doneDir, n.key)),
		takeOver(attempt, len(n.files) == 0),
		os.MkdirAll(w.Dir, 0o777),
		os.WriteFile(marker, nil, 0o666),
	)
	if err != nil {
		return nil, err
	}
	err = c.runWatched(ctx, n, w)
	if _, lost := os.Stat(marker); lost != nil {
		return nil, errTakenOver
	}
	if err != nil {
		return nil, err
	}
	e := &entry{Key: n.key, Kind: n.Kind, Label: n.Label, Seconds: time.Since(started).Seconds()}
	if err := c.commit(ctx, e, draft); err != nil {
		return nil, err
	}
	return e, os.RemoveAll(w.Scratch)
}

const scratchDir = "scratch"

var errTakenOver = errors.New("another process has removed its work; machines can only share a cache on a file system whose locks reach them all")

// takeOver removes the earlier attempts at a step, and gives a new one its
// scratch folder. Each attempt has a folder of its own so that two processes
// never write to the same files, even where locks do not work.
func takeOver(attempt string, keepScratch bool) error {
	parent := filepath.Dir(attempt)
	scratch := filepath.Join(attempt, scratchDir)
	earlier, _ := os.ReadDir(parent) // Usually there is no such folder.
	if err := os.MkdirAll(attempt, 0o777); err != nil {
		return err
	}
	for _, old := range earlier {
		if keepScratch && os.Rename(filepath.Join(parent, old.Name(), scratchDir), scratch) == nil {
			atomicfile.RemoveDrafts(scratch) // A kill during a checkpoint leaves gigabytes.
		}
		if err := os.RemoveAll(filepath.Join(parent, old.Name())); err != nil {
			return err
		}
	}
	return os.MkdirAll(scratch, 0o777)
}

// runWatched runs a step's job, and fails if its files cannot be trusted.
func (c *Cache) runWatched(ctx context.Context, n *node, w *step.Work) error {
	var confirmations []func() error
	for _, file := range n.files {
		confirmations = append(confirmations, c.watch(ctx, file))
	}
	if err := runJob(ctx, n.Step, w); err != nil {
		return err
	}
	for _, confirm := range confirmations {
		if err := confirm(); err != nil {
			return err
		}
	}
	return ctx.Err() // A job that was told to stop may have stopped short.
}

// sizedJob is a job that can estimate its size once its inputs exist.
type sizedJob interface {
	Needs(w *step.Work) (memory, disk int64, err error)
}

func runJob(ctx context.Context, s *step.Step, w *step.Work) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a bug: %v\n%s", cause, debug.Stack())
		}
	}()
	if sized, ok := s.Job.(sizedJob); ok {
		memory, disk, err := sized.Needs(w)
		if err != nil {
			return err
		}
		used, _ := measure(w.Scratch)
		if err := checkRoom("it", memory, disk-used, w.Scratch); err != nil {
			return err
		}
	}
	return s.Job.Run(ctx, w)
}
