package word2vec

import "sentbench/internal/kernel"

// skipGram predicts each word of a window from the word at its centre.
type skipGram struct {
	*worker
	inputControl, outputControl control
}

func newSkipGram(w *worker) *skipGram {
	return &skipGram{worker: w, inputControl: newControl(w.shape, w.cfg.Dim), outputControl: newControl(w.shape, w.cfg.Dim)}
}

func (m *skipGram) findGradients() {
	for run := range m.runs {
		m.setWindowGradients(run)
	}
	m.gatherCohort(0)
	inputLeverage := leverage(m.centres.weights, m.cohort.hiddenRows)
	outputLeverage := leverage(m.contexts.weights, m.cohort.outputWords)
	for run := range m.runs {
		m.setContextLoads(run, one, 0, inputLeverage) // The slope of a true pair is at most 1.
	}
	for number := range runPositions {
		m.gatherCohort(number)
		m.addNoiseGradients()
		c := &m.cohort
		for i := range c.size {
			position := i*runPositions + m.runs[i].placeIn(number)
			m.inputControl.sums[position] = c.hiddenSums[i]
			m.outputControl.sums[position] = c.outputSums[i]
			m.centres.loads[c.errorRows[i]] = outputLeverage * (c.pairs[i] - c.hiddenSums[i])
			m.contexts.loads[c.outputSlots[i]] -= float32(inputLeverage * c.outputSums[i])
		}
	}
	for run := range m.runs {
		m.inputControl.addMeanPart(run, m.centreRows.gradients.Slice(positionsOf(run)))
		m.outputControl.addMeanPart(run, m.contextRows.gradients.Slice(m.core(run)))
	}
}

// setWindowGradients sets a run's gradients to those of its true pairs.
func (m *skipGram) setWindowGradients(run int) {
	r := &m.runs[run]
	hidden := m.centreRows.weights.Slice(positionsOf(run))
	errors := m.centreRows.gradients.Slice(positionsOf(run))
	band := m.contextRows.weights.Slice(m.band(run))
	slopes, stride := m.bandValues.Data, m.bandValues.Stride

	for tile := 0; tile < runPositions; tile += tilePositions {
		lo, hi := r.tileBand(tile)
		kernel.Dots(slopes[tile*stride+lo:], stride, hidden.Slice(tile, tile+tilePositions), band.Slice(lo, hi))
		m.prefetch(afterRunProduct)
	}
	// Scores outside the tiles' bands are left over from other runs, and the mask zeroes them.
	mask := m.masksOf(run)
	kernel.Residuals(slopes, slopes, mask, mask)
	for tile := 0; tile < runPositions; tile += tilePositions {
		lo, hi := r.tileBand(tile)
		kernel.SetProduct(errors.Slice(tile, tile+tilePositions), slopes[tile*stride+lo:], stride, 1, band.Slice(lo, hi))
		m.prefetch(afterRunProduct)
	}
	kernel.SetProduct(m.contextRows.gradients.Slice(m.band(run)), slopes, 1, stride, hidden)
	m.prefetch(afterRunProduct)

	m.inputControl.observe(run, m.contextRows.weights.Slice(m.core(run)))
	m.outputControl.observe(run, hidden)
}

// core returns the range of the context words that stand beside a run's centre words.
func (m *skipGram) core(run int) (lo, hi int) {
	lo, _ = m.band(run)
	lo += int(m.runs[run].core)
	return lo, lo + runPositions
}

func (m *skipGram) gatherCohort(number int) {
	c := &m.cohort
	for run := range m.runs {
		place := m.runs[run].placeIn(number)
		position := run*runPositions + place
		core, _ := m.core(run)
		c.hiddenRows[run] = m.centreRows.words[position]
		c.errorRows[run] = m.centreRows.slots[position]
		c.outputWords[run] = m.contextRows.words[core+place]
		c.outputSlots[run] = m.contextRows.slots[core+place]
		c.pairs[run] = m.pairs[position]
	}
}

func (m *skipGram) addNoiseGradients() {
	c := &m.cohort
	hidden := m.centres.weights.Pick(c.hiddenRows)
	outputs := m.contexts.weights.Pick(c.outputWords)
	m.findSlopes(hidden, outputs)
	kernel.AddProduct(m.centres.gradients.Pick(c.errorRows), m.inputControl.centreRows(c), c.slopes.Stride, 1, outputs)
	m.prefetch(afterCohortProduct)
	kernel.AddProduct(m.contexts.gradients.Pick(c.outputSlots), m.outputControl.centreColumns(c), 1, c.slopes.Stride, hidden)
	m.prefetch(afterCohortProduct)
}
