package word2vec

import (
	"sentbench/internal/kernel"
	"sentbench/internal/rng"
)

// group is a worker's view of one group of a batch.
type group struct {
	shape
	// rows and slots have the occurrences of the centre words, and then those of the context words.
	rows, slots []int32
	// windows has a row for each position, with its weight for each of its run's context words.
	windows *kernel.Matrix
	// pairs has the sum of each position's weights.
	pairs []float32
	// members lists the positions cohort by cohort.
	members []int32

	bandOnes *kernel.Matrix
}

func newGroup(s shape) *group {
	return &group{
		shape:    s,
		slots:    make([]int32, s.groupRows()),
		windows:  kernel.NewPacked(s.groupPositions(), s.band()),
		pairs:    make([]float32, s.groupPositions()),
		members:  make([]int32, s.groupPositions()),
		bandOnes: constantRow(s.band(), 1),
	}
}

// load makes g a batch's group with the given number.
func (g *group) load(b *batch, number int, firstPrivateSlot int32) {
	g.rows = b.rowsOf(number)
	slots := g.slots
	for i, slot := range b.slotsOf(number) {
		if slot < 0 {
			slot = firstPrivateSlot + ^slot
		}
		slots[i] = slot
	}
	runValues := g.runPositions * g.windows.Stride
	for i, r := range b.runs[number*g.groupRuns:][:g.groupRuns] {
		shift := int(r.firstContext-r.firstCentre) + g.overhang
		copy(g.windows.Data[i*runValues:], b.block.windows[shift+g.stride-1].Data)
		if r.crossesLines {
			g.cutWindows(i, r, b.block.tokens)
		}
		g.joinCohorts(i, r)
	}
	kernel.Dots(g.pairs, 0, g.bandOnes.All(), g.windows.All())
}

// cutWindows stops the windows of the group's i-th run at the ends of lines.
func (g *group) cutWindows(i int, r run, tokens []token) {
	centres, contexts := tokens[r.firstCentre:], tokens[r.firstContext:]
	for place := range g.runPositions {
		line, weights := centres[place*g.stride].line, g.windows.Row(i*g.runPositions+place)
		for context := range weights {
			if contexts[context*g.stride].line != line {
				weights[context] = 0
			}
		}
	}
}

// joinCohorts gives each cohort a position of the group's i-th run. The first gets a
// random place, or lines of one length would put one column of a table in a whole cohort.
func (g *group) joinCohorts(i int, r run) {
	places, members, size := g.runPositions, g.members, g.groupRuns
	place := below(places, rng.Golden*uint64(r.firstCentre))
	for cohort := range places {
		members[cohort*size+i] = int32(i*places + place)
		place++
		if place == places {
			place = 0
		}
	}
}

// ofCentres and ofContexts split a list that has an entry for each of the group's occurrences.
func (g *group) ofCentres(all []int32) []int32  { return all[:g.groupPositions()] }
func (g *group) ofContexts(all []int32) []int32 { return all[g.groupPositions():] }

// listByMember puts entries that are given for each position into the order of the members.
func (g *group) listByMember(dst, byPosition []int32) {
	for member, position := range g.members {
		dst[member] = byPosition[position]
	}
}
