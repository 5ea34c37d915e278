package word2vec

import (
	"context"

	"sentbench/internal/kernel"
	"sentbench/internal/parallel"
	"sentbench/internal/rng"
)

// side picks a word's input vector or its output vector.
type side int32

const (
	inputSide side = iota
	outputSide
)

func (s side) other() side { return 1 - s }

// row returns where a lane keeps this side of a word.
func (s side) row(word int32) int32 { return 2*word + int32(s) }

func wordOf(row int32) int32 { return row >> 1 }

// laneCount is fixed, since the order of each score's sum depends on it.
const laneCount = 2

// weights has both vectors of every word, with half of their columns in each lane.
type weights struct {
	words, dim int
	lanes      [laneCount]*kernel.Matrix
}

// newWeights leaves some spare rows after the words' rows, so that one product can mix them.
func newWeights(words, dim, spareRows int) *weights {
	w := &weights{words: words, dim: dim}
	for lane := range w.lanes {
		w.lanes[lane] = kernel.NewMatrix(w.wordRows()+spareRows, kernel.StrideFor(w.laneColumns()))
	}
	return w
}

func (w *weights) wordRows() int { return 2 * w.words }

// values returns what a lane holds of the words.
func (w *weights) values(lane int) []float32 { return w.lanes[lane].Slice(0, w.wordRows()).Data }

// laneColumns is the number of a lane's columns that are not padding, at most.
func (w *weights) laneColumns() int { return (w.dim + 1) / laneCount }

// halves returns the parts of a vector that the lanes hold.
func (w *weights) halves(s side, word int) (left, right []float32) {
	row := int(s.row(int32(word)))
	return w.lanes[0].Row(row)[:w.laneColumns()], w.lanes[1].Row(row)[:w.dim-w.laneColumns()]
}

// randomise draws each value of one side uniformly from ±0.5/dim.
func (w *weights) randomise(ctx context.Context, s side, seed int) error {
	const wordsPerTask = 1024
	key, unit := rng.Key(seed, "word2vec start"), 1/float32(w.dim)/(1<<32)
	return parallel.Chunks(ctx, w.words, wordsPerTask, func(lo, hi int) error {
		state := key + uint64(lo*w.dim)*rng.Golden
		for word := lo; word < hi; word++ {
			left, right := w.halves(s, word)
			for _, half := range [...][]float32{left, right} {
				for i := range half {
					state += rng.Golden
					half[i] = float32(int32(rng.Mix(state))) * unit
				}
			}
		}
		return nil
	})
}

// join returns the input and the output vectors. They take over the lanes' memory,
// where a word's whole vector never needs more room than its two halves had.
func (w *weights) join() (input, output *kernel.Matrix) {
	stride := kernel.StrideFor(w.dim)
	var joined [2]*kernel.Matrix
	for s := range joined {
		joined[s] = &kernel.Matrix{Rows: w.words, Cols: w.dim, Stride: stride, Data: w.lanes[s].Data[:w.words*stride]}
	}
	vectors := kernel.NewMatrix(len(joined), w.dim)
	for word := range w.words {
		for s := range joined {
			left, right := w.halves(side(s), word)
			copy(vectors.Row(s), left)
			copy(vectors.Row(s)[len(left):], right)
		}
		for s, m := range joined {
			copy(m.Data[word*stride:], vectors.Slice(s, s+1).Data)
		}
	}
	return joined[inputSide], joined[outputSide]
}
