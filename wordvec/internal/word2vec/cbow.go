package word2vec

import "sentbench/internal/kernel"

// cbow predicts the word at the centre of a window from the mean of the rest.
type cbow struct {
	*worker
	// hidden and errors have each position's mean context and its gradient.
	hidden, errors *kernel.Matrix
	// slopeSizes has the sum of the sizes of each position's slopes.
	slopeSizes []float32
}

func newCBoW(w *worker) *cbow {
	positions := w.shape.groupPositions()
	return &cbow{
		worker:     w,
		hidden:     kernel.NewMatrix(positions, w.cfg.Dim),
		errors:     kernel.NewMatrix(positions, w.cfg.Dim),
		slopeSizes: make([]float32, positions),
	}
}

func (m *cbow) findGradients() {
	for run := range m.runs {
		m.averageWindows(run)
	}
	m.gatherCohort(0)
	hiddenLeverage := leverage(m.hidden, m.cohort.hiddenRows)
	outputLeverage := leverage(m.centres.weights, m.cohort.outputWords)
	for number := range runPositions {
		m.gatherCohort(number)
		m.setCohortGradients()
		c := &m.cohort
		for i, position := range c.hiddenRows {
			// Only the target's slope is positive, so this turns a sum into the sum of sizes.
			twiceTarget := 2 * c.slopes.Data[c.diagonal(i)]
			m.slopeSizes[position] = twiceTarget - c.hiddenSums[i]
			m.centres.loads[c.outputSlots[i]] = hiddenLeverage * (twiceTarget - c.outputSums[i])
		}
	}
	// Each context word gets the whole error, not its share, as in word2vec.
	for run := range m.runs {
		band := m.contextRows.gradients.Slice(m.band(run))
		kernel.SetProduct(band, m.masksOf(run), 1, m.masks.Stride, m.errors.Span(positionsOf(run)))
		m.prefetch(afterCohortProduct)
		m.setContextLoads(run, m.slopeSizes[run*runPositions:], 1, outputLeverage)
	}
}

// averageWindows sets the hidden vectors of a run's positions.
func (m *cbow) averageWindows(run int) {
	first := run * runPositions
	masks, shares, stride := m.masksOf(run), m.bandValues.Data, m.bandValues.Stride
	for place := range runPositions {
		share := 1 / max(1, m.pairs[first+place])
		kernel.Scale(shares[place*stride:][:stride], share, masks[place*stride:][:stride])
	}
	band := m.contextRows.weights.Slice(m.band(run))
	for tile := 0; tile < runPositions; tile += tilePositions {
		lo, hi := m.runs[run].tileBand(tile)
		hidden := m.hidden.Span(first+tile, first+tile+tilePositions)
		kernel.SetProduct(hidden, shares[tile*stride+lo:], stride, 1, band.Slice(lo, hi))
		m.prefetch(afterRunProduct)
	}
}

func (m *cbow) gatherCohort(number int) {
	c := &m.cohort
	for run := range m.runs {
		position := run*runPositions + m.runs[run].placeIn(number)
		c.hiddenRows[run] = int32(position)
		c.outputWords[run] = m.centreRows.words[position]
		c.outputSlots[run] = m.centreRows.slots[position]
		c.pairs[run] = min(1, m.pairs[position]) // A word that is alone on its line has no context.
	}
}

func (m *cbow) setCohortGradients() {
	c := &m.cohort
	hidden := m.hidden.Pick(c.hiddenRows)
	outputs := m.centres.weights.Pick(c.outputWords)
	m.findSlopes(hidden, outputs)
	kernel.SetProduct(m.errors.Pick(c.hiddenRows), c.slopes.Data, c.slopes.Stride, 1, outputs)
	m.prefetch(afterCohortProduct)
	kernel.SetProduct(m.centres.gradients.Pick(c.outputSlots), c.slopes.Data, 1, c.slopes.Stride, hidden)
	m.prefetch(afterCohortProduct)
}
