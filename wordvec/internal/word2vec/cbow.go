package word2vec

import "sentbench/internal/kernel"

// cbow predicts the word at the centre of a window from the mean of the rest.
type cbow struct {
	*worker
	// windowBands has the context words that each place's window can hold, and
	// contextBands the places whose windows can hold each context word.
	windowBands, contextBands []kernel.Band
	// ownRows limits each position to its own row.
	ownRows []kernel.Band

	// shares has the group's windows, each multiplied by the inverse of its length.
	shares   *kernel.Matrix
	inverses []float32
	// hidden has each position's mean context, and later the gradient of that.
	hidden [laneCount]*kernel.Matrix
	// hiddenLoads has each position's load, and contextLoads a row for each run's context words.
	hiddenLoads  []float32
	contextLoads *kernel.Matrix
}

func newCBoW(w *worker) *cbow {
	s, columns := w.shape, w.lanes[0].weights.Cols
	positions := s.groupPositions()
	m := &cbow{
		worker:       w,
		shares:       kernel.NewPacked(positions, s.band()),
		inverses:     make([]float32, positions),
		hiddenLoads:  make([]float32, positions),
		contextLoads: kernel.NewPacked(s.groupRuns, s.band()),
	}
	for lane := range m.hidden {
		m.hidden[lane] = kernel.NewMatrix(positions, columns)
	}
	m.windowBands, m.contextBands = cbowBands(s)
	for position := range int32(positions) {
		m.ownRows = append(m.ownRows, kernel.Band{Lo: position, Hi: position + 1})
	}
	return m
}

func (m *cbow) prepare() {
	g, c := m.group, m.cohorts
	g.listByMember(c.outputRows, g.ofCentres(g.rows))
	g.listByMember(c.outputSlots, g.ofCentres(g.slots))
	for member, position := range g.members {
		// A word that is alone on its line has no context, and so no target.
		c.pairs[member], m.inverses[position] = 0, 0
		if length := g.pairs[position]; length > 0 {
			c.pairs[member], m.inverses[position] = 1, 1/length
		}
	}
	kernel.Series{Blocks: 1}.SetProduct(m.shares.All(), columnsOf(m.inverses, 0).Within(m.ownRows), g.windows.All())
}

func (m *cbow) findScores(l *lane, part *scores) {
	g, c, hidden := m.group, m.cohorts, m.hidden[l.number]
	shares := blocksOf(m.shares, g.runPositions).Within(m.windowBands)
	// This product already waits for memory, so it prefetches nothing.
	kernel.Series{Blocks: g.groupRuns}.SetProduct(hidden.All(), shares, l.weights.Pick(g.ofContexts(g.rows)))
	m.eachCohort(l).Dots(part.cohorts, c.size, hidden.Pick(g.members), l.weights.Pick(c.outputRows))
	part.measure(inputSide, hidden, g.members[:c.size])
	part.measure(outputSide, l.weights, c.outputRows[:c.size])
}

func (m *cbow) findSlopes(whole *scores, loads []float32) {
	g, c := m.group, m.cohorts
	hiddenLeverage, outputLeverage := whole.leverage(inputSide), whole.leverage(outputSide)
	for member, position := range g.members {
		// Only the target's slope is positive, so this turns a sum into the sum of sizes.
		twiceTarget := 2 * c.slopes.Data[c.own(member)]
		m.hiddenLoads[position] = outputLeverage * (twiceTarget - c.hiddenSums[member])
		loads[position] = hiddenLeverage * (twiceTarget - c.outputSums[member])
	}
	hiddenLoads := columnsOf(m.hiddenLoads, g.runPositions).Transposed()
	kernel.Series{Blocks: g.groupRuns}.SetProduct(m.contextLoads.All(), hiddenLoads, g.windows.All())
	for run := range g.groupRuns {
		copy(loads[g.groupPositions()+run*g.band():], m.contextLoads.Row(run))
	}
}

func (m *cbow) findGradients(l *lane) {
	g, c, hidden := m.group, m.cohorts, m.hidden[l.number]
	slopes := blocksOf(c.slopes, c.size)
	m.eachCohort(l).SetProduct(l.gradients.Pick(c.outputSlots), slopes.Transposed(), hidden.Pick(g.members))
	errors := hidden
	m.eachCohort(l).SetProduct(errors.Pick(g.members), slopes, l.weights.Pick(c.outputRows))
	// Each context word gets the whole error, not its share, as in word2vec.
	windows := blocksOf(g.windows, g.runPositions).Transposed().Within(m.contextBands)
	m.eachRun(l).SetProduct(l.gradients.Pick(g.ofContexts(g.slots)), windows, errors.All())
}
