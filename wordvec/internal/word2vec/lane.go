package word2vec

import "sentbench/internal/kernel"

// lane is half of the weights' columns, with the gradients that wait to be added to them.
type lane struct {
	number  int
	weights *kernel.Matrix
	// gradients has a slot for each occurrence of a word in a batch: first the shared
	// slots, and then a group's worth of private ones for each worker.
	gradients *kernel.Matrix
	// loads has, for each slot, the sum of the sizes of its slopes, times their leverage.
	loads []float32
}

func newLane(w *weights, number, slots int) *lane {
	return &lane{
		number:    number,
		weights:   w.lanes[number],
		gradients: kernel.NewMatrix(slots, w.lanes[number].Cols),
		loads:     make([]float32, slots),
	}
}
