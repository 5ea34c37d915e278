package word2vec

import (
	"sort"

	"sentbench/internal/kernel"
)

// mostLoad bounds the rate times a word's load, and so how far one step can move
// its scores. A load assumes that all of the word's partners point the same way,
// so the scores really move several times less.
const mostLoad = 16

// A word that occurs many times in a batch may be its own partner, as in repetitive
// text, and a load from the usual partners' length would then be too low. Its load
// therefore grows with its own squared length, beyond the usual.
const (
	manyOccurrences = 4
	usualSquare     = 8
)

// leverage returns how far a unit of slope moves a score, when it moves a vector
// along one of the given partners: their mean squared length. The constant allows
// for the partner's moving too, which is what counts while vectors are short.
func leverage(m *kernel.Matrix, partners []int32) float32 {
	const coupling = 4
	var sum float32
	for _, row := range partners {
		vector := m.Row(int(row))
		sum += kernel.Dot(vector, vector)
	}
	return coupling + sum/float32(len(partners))
}

// parameters is one of the two matrices, with the gradients that wait to be added to it.
type parameters struct {
	weights *kernel.Matrix
	// gradients has a slot for each occurrence of a word in a batch: first the shared
	// slots, and then groupSlots private ones for each worker.
	gradients               *kernel.Matrix
	sharedSlots, groupSlots int
	// loads has, for each slot, the sum of the sizes of its slopes, times their leverage.
	loads []float32
}

func newParameters(weights *kernel.Matrix, groupSlots, groups, workers int) *parameters {
	slots := (groups + workers) * groupSlots
	return &parameters{
		weights:     weights,
		gradients:   kernel.NewMatrix(slots, weights.Cols),
		sharedSlots: groups * groupSlots,
		groupSlots:  groupSlots,
		loads:       make([]float32, slots),
	}
}

// firstPrivateSlot returns where a worker's private slots begin.
func (p *parameters) firstPrivateSlot(worker int) int32 {
	return int32(p.sharedSlots + worker*p.groupSlots)
}

// apply adds to each word its gradients, whose slots count from firstSlot. However
// often a word occurs in the batch, mostLoad bounds its step.
func (p *parameters) apply(updates []update, firstSlot int32, rate float32) {
	stride := p.weights.Stride // With their padding, rows fill whole registers.
	for _, u := range updates {
		lo, hi := int(firstSlot+u.slots.lo), int(firstSlot+u.slots.hi)
		var load float32
		for _, part := range p.loads[lo:hi] {
			load += part
		}
		row := p.weights.Data[int(u.word)*stride:][:stride]
		if hi-lo >= manyOccurrences {
			load *= max(1, kernel.Dot(row, row)/usualSquare)
		}
		step := rate
		if rate*load > mostLoad {
			step = mostLoad / load
		}
		for slot := lo; slot < hi; slot++ {
			kernel.Axpy(row, step, p.gradients.Data[slot*stride:][:stride])
		}
	}
}

// partOf cuts updates into parts that take about equally long, and returns one.
func partOf(updates []update, part, parts int) []update {
	if len(updates) == 0 {
		return nil
	}
	// A word's own row is both read and written, so it costs as much as two gradients.
	const rowCost = 2
	total := int(updates[len(updates)-1].slots.hi) + rowCost*len(updates)
	start := func(part int) int {
		return sort.Search(len(updates), func(i int) bool { return int(updates[i].slots.lo)+rowCost*i >= part*total/parts })
	}
	return updates[start(part):start(part+1)]
}
