package word2vec

import "sentbench/internal/kernel"

// cohort is scratch space for one position from each of a group's runs.
// Their output words serve as each other's noise words.
type cohort struct {
	size int
	// These say, for each position, where its two vectors and their gradients are.
	hiddenRows, errorRows, outputWords, outputSlots []int32
	// pairs has each position's number of target words.
	pairs []float32
	// hiddenSums and outputSums add up the slopes of each vector's scores.
	hiddenSums, outputSums []float32

	// These have a row for each hidden vector, and a column for each output vector.
	slopes, targets, weights *kernel.Matrix
	// These have one row, with a column for each output vector.
	ones, noiseWeights, columnSums *kernel.Matrix
}

func newCohort(size int) cohort {
	c := cohort{
		size:         size,
		hiddenRows:   make([]int32, size),
		errorRows:    make([]int32, size),
		outputWords:  make([]int32, size),
		outputSlots:  make([]int32, size),
		pairs:        make([]float32, size),
		hiddenSums:   make([]float32, size),
		slopes:       kernel.NewMatrix(size, size),
		targets:      kernel.NewMatrix(size, size),
		weights:      kernel.NewMatrix(size, size),
		ones:         constantRow(size, 1),
		noiseWeights: kernel.NewMatrix(1, size),
		columnSums:   kernel.NewMatrix(1, size),
	}
	c.outputSums = c.columnSums.Row(0)
	return c
}

func constantRow(length int, value float32) *kernel.Matrix {
	row := kernel.NewMatrix(1, length)
	for i := range length {
		row.Data[i] = value
	}
	return row
}

// diagonal returns the index, in the square matrices, of position i's score with its own word.
func (c *cohort) diagonal(i int) int { return i*c.slopes.Stride + i }

// findSlopes sets the objective's slope in each of the cohort's scores, and their
// sums. A position's own output word is its target in CBoW, and is left out in skip-gram.
func (w *worker) findSlopes(hidden, outputs kernel.Rows) {
	c := &w.cohort
	perPair := float32(w.cfg.Negative) / float32(c.size-1)
	for i, word := range c.outputWords {
		c.noiseWeights.Data[i] = perPair * w.frequencies.noiseWeight[word]
	}
	kernel.SetProduct(c.weights.All(), c.pairs, 1, 0, c.noiseWeights.All())
	for i, pairs := range c.pairs {
		if !w.cfg.CBoW {
			pairs = 0
		}
		c.targets.Data[c.diagonal(i)] = pairs
		c.weights.Data[c.diagonal(i)] = pairs
	}
	kernel.Dots(c.slopes.Data, c.slopes.Stride, hidden, outputs)
	w.prefetch(afterCohortProduct)
	kernel.Residuals(c.slopes.Data, c.slopes.Data, c.targets.Data, c.weights.Data)
	kernel.Dots(c.hiddenSums, 0, c.ones.All(), c.slopes.All())
	kernel.SetProduct(c.columnSums.All(), c.ones.Data, 0, 1, c.slopes.All())
}
