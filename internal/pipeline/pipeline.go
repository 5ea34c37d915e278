// Package pipeline works through a stream in blocks: read in order, processed
// on every idle core, and committed in order, in bounded memory.
package pipeline

import (
	"context"
	"errors"
	"io"

	"sentbench/internal/parallel"
)

// ErrStop, from Commit, ends a run early and successfully.
var ErrStop = errors.New("pipeline stopped")

// Stages says what to do with blocks of type B. Blocks start as zero values and
// are then reused, so they can keep their buffers.
type Stages[B any] struct {
	// Read fills a block, or returns io.EOF having filled none. It overlaps Work.
	Read func(*B) error
	// Work processes a block, beside other blocks.
	Work func(*B)
	// Commit takes the blocks in order. By default nothing runs beside it, so it
	// may change what Read and Work use.
	Commit func(*B) error
	// Overlap lets Commit run beside the reading and work of later blocks.
	Overlap bool
}

// Blocks in a round: enough that the cores finish together, and few enough to
// bound memory on a large machine.
const fewestBlocks, mostBlocks = 8, 64

// Run takes every block through the stages. An error from Read is returned only
// after the blocks before it are committed, so which error is met first does
// not depend on the number of cores.
func (s Stages[B]) Run(ctx context.Context) error {
	size := min(max(4*parallel.Jobs(ctx), fewestBlocks), mostBlocks)
	worked, ready, next := make([]B, 0, size), make([]B, 0, size), make([]B, 0, size)
	var readErr error
	commit := func() (err error) {
		for i := 0; i < len(worked) && err == nil; i++ {
			err = s.Commit(&worked[i])
		}
		worked = worked[:0]
		return err
	}
	// Rounds start small: little is wasted on a stream that stops early, and
	// later blocks gain from what the first ones commit.
	for want := 1; readErr == nil || len(ready)+len(worked) > 0; want = min(2*want, size) {
		// The two serial tasks come first, being the longest.
		err := parallel.For(ctx, 2+len(ready), func(task int) error {
			switch task {
			case 0:
				return commit()
			case 1:
				for readErr == nil && len(next) < want && ctx.Err() == nil {
					longer := next[:len(next)+1]
					readErr = s.Read(&longer[len(next)])
					if readErr == nil {
						next = longer
					}
				}
			default:
				s.Work(&ready[task-2])
			}
			return nil
		})
		worked, ready, next = ready, next, worked
		if err == nil && !s.Overlap {
			err = commit()
		}
		if err != nil {
			return ignoring(err, ErrStop)
		}
	}
	return ignoring(readErr, io.EOF)
}

func ignoring(err, harmless error) error {
	if errors.Is(err, harmless) {
		return nil
	}
	return err
}
