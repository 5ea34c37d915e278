package sentvec

import (
	"math"
	"sync/atomic"
)

// wordWeights computes a word's weight when it is first needed, and keeps it for
// later texts and batches. Several goroutines may use it at once.
type wordWeights struct {
	compute func(row int32) float64
	// known has the complement of each weight's bits, so that 0 can mean unknown.
	known []atomic.Uint32
}

func newWordWeights(words int, compute func(row int32) float64) *wordWeights {
	return &wordWeights{compute: compute, known: make([]atomic.Uint32, words)}
}

// factors returns count × weight for each of a text's distinct words, in scratch's memory.
func (w *wordWeights) factors(scratch []float32, text Bag) []float32 {
	factors := resized(scratch, len(text.Rows))
	for i, row := range text.Rows {
		stored := w.known[row].Load()
		if stored == 0 {
			stored = ^math.Float32bits(float32(w.compute(row)))
			w.known[row].Store(stored)
		}
		factors[i] = text.Counts[i] * math.Float32frombits(^stored)
	}
	return factors
}
