package word2vec

// run locates a run in its block's tokens. Its positions and its context words
// each follow their first at steps of the stride.
type run struct {
	firstCentre, firstContext int32
	// crossesLines says whether its tokens lie on more than one line.
	crossesLines bool
}

// batch is the work of one gradient step.
type batch struct {
	block *block
	rate  float32
	runs  []run
	// occurrences has, for each group, the rows of its centre words and then those
	// of its context words, both run by run.
	occurrences
}

// plan lays out the batch that has the given runs of its block.
func (b *batch) plan(order []int32, s shape, centreSide side, counter *rowCounter) {
	tokens := b.block.tokens
	// This loop is the first to read each run's tokens. It is short, so that many of its cache misses overlap.
	b.runs = b.runs[:0]
	for _, number := range order {
		b.runs = append(b.runs, locateRun(tokens, number, &s))
	}
	b.reset(len(order)/s.groupRuns, s.groupRows())
	runPositions, band, stride := s.runPositions, s.band(), s.stride
	for group := range b.groups {
		centres := b.rowsOf(group)
		contexts := centres[s.groupPositions():]
		for i, r := range b.runs[group*s.groupRuns:][:s.groupRuns] {
			listRows(centres[i*runPositions:][:runPositions], tokens[r.firstCentre:], stride, centreSide)
			listRows(contexts[i*band:][:band], tokens[r.firstContext:], stride, centreSide.other())
		}
	}
	b.assignSlots(counter)
}

// locateRun finds the run with the given number. A stretch of text makes a run for
// each first centre word and each first context word.
func locateRun(tokens []token, number int32, s *shape) run {
	stride, stretch, overhang := int32(s.stride), int32(s.runPositions*s.stride), int32(s.overhang)
	start := number / (stride * stride) * stretch
	last := start + stretch + 2*overhang - 1
	return run{
		firstCentre:  start + overhang + number%stride,
		firstContext: start + number/stride%stride,
		crossesLines: tokens[start].line != tokens[last].line,
	}
}

func listRows(rows []int32, tokens []token, stride int, s side) {
	for i := range rows {
		rows[i] = s.row(tokens[i*stride].word)
	}
}
