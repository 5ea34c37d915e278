package glove

import (
	"context"
	"math/bits"
	"slices"
	"sync"

	"sentbench/internal/rng"
)

var cellBuffers = sync.Pool{New: func() any { return new([]cell) }}

// train visits each cell of a tile once, in the order that key names.
func (m *model) train(ctx context.Context, from *tiles, t tile, key uint64) (err error) {
	const (
		batch = 4096
		// A log count is below 40, so a mean error of 1,000 is no slow start.
		mostMeanSquare = 1e6
	)
	buffer := cellBuffers.Get().(*[]cell)
	defer cellBuffers.Put(buffer)
	if *buffer, err = from.load(*buffer, t); err != nil {
		return err
	}
	shuffle(*buffer, key)
	for cells := range slices.Chunk(*buffer, batch) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if !(m.visit(cells, t) < mostMeanSquare*float32(len(cells))) {
			return errDiverged
		}
	}
	return nil
}

func shuffle(cells []cell, key uint64) {
	for i := len(cells) - 1; i > 0; i-- {
		key += rng.Golden
		j, _ := bits.Mul64(rng.Mix(key), uint64(i+1))
		cells[i], cells[j] = cells[j], cells[i]
	}
}

// visit steps on each cell, and returns the sum of their squared errors.
// Prefetching the next cell's rows gains nothing, as the tile is in the cache.
func (m *model) visit(cells []cell, t tile) (squares float32) {
	words, contexts := m.firstWordRow(t.words), m.firstContextRow(t.contexts)
	for _, c := range cells {
		residual := m.step(m.weights.Row(words+int(c.word)), m.weights.Row(contexts+int(c.context)), m.targets[c.count])
		squares += residual * residual
	}
	return squares
}
