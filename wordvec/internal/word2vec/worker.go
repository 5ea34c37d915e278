package word2vec

import "sentbench/internal/kernel"

// model is what skip-gram and CBoW do differently.
type model interface {
	// findGradients sets the gradient and the load of every occurrence in the worker's group.
	findGradients()
}

// worker is one core's scratch space. It trains on one group at a time.
type worker struct {
	*trainer
	number  int
	model   model
	counter wordCounter

	// These describe the present group.
	runs                    []run
	centreRows, contextRows groupRows
	// masks has a row for each position, with 1 at its window's places in its run's band.
	masks *kernel.Matrix
	// pairs has the number of words in each position's window.
	pairs []float32

	// bandValues is laid out like one run's masks, and bandSums like one position's.
	bandValues, bandSums *kernel.Matrix
	ones                 []float32 // as long as a band
	cohort               cohort

	// upcoming lists the next group's context and centre rows that are still to be prefetched.
	upcoming [2]kernel.Rows
}

func newWorker(t *trainer, number int) *worker {
	w := &worker{
		trainer:    t,
		number:     number,
		counter:    wordCounter{tallyOf: make([]int32, t.input.Rows)},
		masks:      kernel.NewMatrix(t.shape.groupPositions(), t.shape.band),
		pairs:      make([]float32, t.shape.groupPositions()),
		bandValues: kernel.NewMatrix(runPositions, t.shape.band),
		bandSums:   kernel.NewMatrix(1, t.shape.band),
		ones:       constantRow(t.shape.band, 1).Data,
		cohort:     newCohort(t.shape.groupRuns),
	}
	if t.cfg.CBoW {
		w.model = newCBoW(w)
	} else {
		w.model = newSkipGram(w)
	}
	return w
}

// groupRows is a group's part of a batch's occurrences.
type groupRows struct {
	first              int32 // the index of the group's first occurrence in the batch
	words, slots       []int32
	weights, gradients kernel.Rows
}

func (g *groupRows) set(p *parameters, o *occurrences, group, worker int) {
	g.first = o.groupStarts[group]
	g.words = o.wordsOf(group)
	g.slots = append(g.slots[:0], o.slots[g.first:][:len(g.words)]...)
	firstPrivate := p.firstPrivateSlot(worker)
	for i, slot := range g.slots {
		if slot < 0 {
			slot = firstPrivate + ^slot
		}
		g.slots[i] = slot
	}
	g.weights = p.weights.Pick(g.words)
	g.gradients = p.gradients.Pick(g.slots)
}

// trainGroups finds the gradients of a batch's groups from lo up to hi, and applies
// those of the words that no other group has.
func (w *worker) trainGroups(b *batch, lo, hi int, rate float32) {
	for group := lo; group < hi; group++ {
		w.upcoming = [2]kernel.Rows{}
		if next := group + 1; next < hi {
			w.upcoming[0] = w.contexts.weights.Pick(b.contexts.wordsOf(next))
			w.upcoming[1] = w.centres.weights.Pick(b.centres.wordsOf(next))
		}
		w.runs = b.runs[group*w.shape.groupRuns:][:w.shape.groupRuns]
		w.centreRows.set(w.centres, &b.centres, group, w.number)
		w.contextRows.set(w.contexts, &b.contexts, group, w.number)
		w.writeMasks()
		w.model.findGradients()
		w.contexts.apply(b.contexts.privateTo(group), w.contexts.firstPrivateSlot(w.number), rate)
		w.centres.apply(b.centres.privateTo(group), w.centres.firstPrivateSlot(w.number), rate)
	}
}

// So many rows are prefetched after a product. Together they cover about one group.
const (
	afterRunProduct    = 3
	afterCohortProduct = 6
)

// prefetch starts to load some of the next group's rows. Asking for a few at a time
// lets the loads overlap the arithmetic, where asking for many would stall it.
func (w *worker) prefetch(count int) {
	rows := &w.upcoming[0]
	if rows.Len() == 0 {
		rows = &w.upcoming[1]
	}
	kernel.Prefetch(rows, count)
}

// positionsOf returns the range of a run's positions among the group's.
func positionsOf(run int) (lo, hi int) { return run * runPositions, (run + 1) * runPositions }

// band returns the range of a run's context words among the group's.
func (w *worker) band(run int) (lo, hi int) {
	band := w.runs[run].band
	return int(band.lo - w.contextRows.first), int(band.hi - w.contextRows.first)
}

func (w *worker) masksOf(run int) []float32 {
	lo, hi := positionsOf(run)
	return w.masks.Data[lo*w.masks.Stride : hi*w.masks.Stride]
}

// writeMasks fills in masks and pairs.
func (w *worker) writeMasks() {
	clear(w.masks.Data)
	for i := range w.runs {
		r := &w.runs[i]
		for place, window := range r.windows {
			position := i*runPositions + place
			mask := w.masks.Row(position)
			copy(mask[window.lo:window.hi], w.ones)
			w.pairs[position] = float32(window.len())
			if !r.shifted { // A word is not its own context.
				mask[int(r.core)+place] = 0
				w.pairs[position]--
			}
		}
	}
}

// setContextLoads gives each context word of a run its load: the leverage times the
// sum of slopeSizes[place*step] over the places whose windows hold it.
func (w *worker) setContextLoads(run int, slopeSizes []float32, step int, leverage float32) {
	kernel.SetProduct(w.bandSums.All(), slopeSizes, 0, step, w.masks.Span(positionsOf(run)))
	lo, hi := w.band(run)
	for i, slot := range w.contextRows.slots[lo:hi] {
		w.contexts.loads[slot] = leverage * w.bandSums.Data[i]
	}
}
