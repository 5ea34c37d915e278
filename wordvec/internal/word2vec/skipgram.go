package word2vec

import "sentbench/internal/kernel"

// skipGram predicts each word of a window from the word at its centre. A run has
// as many context words as positions, and each is the output word of its place.
type skipGram struct {
	*worker
	inputControl, outputControl control
	// These say where each member's input vector and its gradient are.
	inputRows, inputSlots []int32
	// windowSlopes is laid out like the group's windows.
	windowSlopes *kernel.Matrix
	// termRows has runTerms rows for each run.
	termRows []int32
}

func newSkipGram(w *worker) *skipGram {
	s := w.shape
	return &skipGram{
		worker:        w,
		inputControl:  newControl(s),
		outputControl: newControl(s),
		inputRows:     make([]int32, s.groupPositions()),
		inputSlots:    make([]int32, s.groupPositions()),
		windowSlopes:  kernel.NewPacked(s.groupPositions(), s.band()),
		termRows:      make([]int32, s.groupRuns*runTerms),
	}
}

func (m *skipGram) prepare() {
	g, c := m.group, m.cohorts
	g.listByMember(m.inputRows, g.ofCentres(g.rows))
	g.listByMember(m.inputSlots, g.ofCentres(g.slots))
	g.listByMember(c.outputRows, g.ofContexts(g.rows))
	g.listByMember(c.outputSlots, g.ofContexts(g.slots))
	for member, position := range g.members {
		c.pairs[member] = g.pairs[position]
	}
}

func (m *skipGram) findScores(l *lane, part *scores) {
	g, c := m.group, m.cohorts
	m.eachCohort(l).Dots(part.cohorts, c.size, l.weights.Pick(m.inputRows), l.weights.Pick(c.outputRows))
	m.eachRun(l).Dots(part.windows, g.band(), l.weights.Pick(g.ofCentres(g.rows)), l.weights.Pick(g.ofContexts(g.rows)))
	part.measure(inputSide, l.weights, m.inputRows[:c.size])
	part.measure(outputSide, l.weights, c.outputRows[:c.size])
}

func (m *skipGram) findSlopes(whole *scores, loads []float32) {
	g, c := m.group, m.cohorts
	inputLeverage, outputLeverage := whole.leverage(inputSide), whole.leverage(outputSide)
	centreLoads, contextLoads := loads[:g.groupPositions()], loads[g.groupPositions():]
	for member, position := range g.members {
		m.inputControl.sums[position] = c.hiddenSums[member]
		m.outputControl.sums[position] = c.outputSums[member]
		// The slope of a true pair is at most its weight, and those of noise pairs are negative.
		centreLoads[position] = outputLeverage * (c.pairs[member] - c.hiddenSums[member])
		contextLoads[position] = inputLeverage * (c.pairs[member] - c.outputSums[member])
	}
	m.inputControl.centreRows(c)
	m.outputControl.centreColumns(c)

	kernel.Residuals(m.windowSlopes.Data, whole.windows, g.windows.Data, g.windows.Data)
	windowSlopes := blocksOf(m.windowSlopes, g.runPositions)
	m.inputControl.addMeanPart(windowSlopes)
	m.outputControl.addMeanPart(windowSlopes.Transposed())
}

func (m *skipGram) findGradients(l *lane) {
	g, c := m.group, m.cohorts
	slopes := blocksOf(m.inputControl.centred, c.size)
	m.eachCohort(l).SetProduct(l.gradients.Pick(m.inputSlots), slopes, l.weights.Pick(c.outputRows))
	m.addRunTerms(l, g.ofCentres(g.slots), &m.inputControl, g.ofContexts(g.rows))

	slopes = blocksOf(m.outputControl.centred, c.size).Transposed()
	m.eachCohort(l).SetProduct(l.gradients.Pick(c.outputSlots), slopes, l.weights.Pick(m.inputRows))
	m.addRunTerms(l, g.ofContexts(g.slots), &m.outputControl, g.ofCentres(g.rows))
}

// addRunTerms completes one side's gradients, given the rows on the other side.
func (m *skipGram) addRunTerms(l *lane, slots []int32, v *control, rows []int32) {
	const places = skipGramPositions
	kernel.SetProduct(l.weights.Span(m.spareRow, m.spareRow+1), allOnes.Values, 0, 0, l.weights.Pick(rows))
	for run := range m.shape.groupRuns {
		terms := m.termRows[run*runTerms:][:runTerms]
		copy(terms, rows[run*places:][:places])
		terms[places] = int32(m.spareRow)
	}
	coefficients := kernel.Coefficients{Values: v.runCoefficients, BlockStep: places * runTerms, IStep: runTerms, JStep: 1}
	m.eachRun(l).AddProduct(l.gradients.Pick(slots), coefficients, l.weights.Pick(m.termRows))
}
