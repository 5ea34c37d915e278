package word2vec

import "sentbench/internal/kernel"

// model is what skip-gram and CBoW do differently. Its methods are called in this
// order on the worker's group.
type model interface {
	// prepare does what depends on neither the weights nor the lane.
	prepare()
	// findScores sets a lane's part of the scores.
	findScores(l *lane, part *scores)
	// findSlopes finds the slopes in the scores, and the load of each occurrence.
	findSlopes(whole *scores, loads []float32)
	// findGradients sets a lane's part of each occurrence's gradient.
	findGradients(l *lane)
}

// worker is one core's scratch space. It trains on one group at a time.
type worker struct {
	*trainer
	model   model
	counter rowCounter
	// The worker alone writes the slots from firstPrivateSlot on, and spareRow of the weights.
	firstPrivateSlot, spareRow int

	group   *group
	cohorts *cohorts
	parts   [laneCount]scores
	loads   []float32
	// These are for the rows that are being applied.
	steps   []float32
	squares [laneCount][]float32
	// nextRows has the rows of the next group, in each lane.
	nextRows [laneCount]kernel.Prefetcher
}

func newWorker(t *trainer, number int) *worker {
	w := &worker{
		trainer:          t,
		counter:          rowCounter{tallyOf: make([]int32, t.weights.wordRows())},
		firstPrivateSlot: t.shape.batchRows() + number*t.shape.groupRows(),
		spareRow:         t.weights.wordRows() + number,
		group:            newGroup(t.shape),
		cohorts:          newCohorts(t.shape),
		loads:            make([]float32, t.shape.groupRows()),
		steps:            make([]float32, t.shape.batchRows()),
	}
	for lane := range w.parts {
		w.parts[lane] = newScores(t.shape, !t.cfg.CBoW)
	}
	if t.cfg.CBoW {
		w.model = newCBoW(w)
	} else {
		w.model = newSkipGram(w)
	}
	return w
}

// trainGroups finds both lanes' gradients for a batch's groups from lo up to hi,
// and applies those of the words that no other group has.
func (w *worker) trainGroups(b *batch, lo, hi int) {
	for number := lo; number < hi; number++ {
		w.startGroup(b, number, hi, w.lanes[:]...)
		w.cohorts.weigh(w.trainer)
		w.findSlopes(&w.parts[0], w.parts[1].all)
		for _, l := range w.lanes {
			w.findGradients(l)
			w.applyPrivate(l, b, number)
		}
	}
}

// trainLane takes a batch's whole step in one lane, while another core takes it in the other.
func (w *worker) trainLane(b *batch, l *lane, partner *link) {
	part := &w.parts[l.number]
	for number := range b.groups {
		w.startGroup(b, number, b.groups, l)
		partner.send(part.all)
		// This work fills the time that the other lane's scores take to arrive.
		w.cohorts.weigh(w.trainer)
		if number > 0 {
			w.applyPrivate(l, b, number-1)
		}
		w.findSlopes(part, partner.receive(len(part.all)))
		w.findGradients(l)
	}
	squares := l.appendSquares(w.squares[l.number][:0], b.shared)
	w.squares[l.number] = squares
	partner.send(squares)
	w.applyPrivate(l, b, b.groups-1)
	kernel.Axpy(squares, 1, partner.receive(len(squares)))
	w.apply(l, b.shared, 0, b.rate, squares)
}

// startGroup turns to a batch's group, and finds some lanes' parts of its scores.
// The worker's groups end before hi.
func (w *worker) startGroup(b *batch, number, hi int, lanes ...*lane) {
	w.group.load(b, number, int32(w.firstPrivateSlot))
	w.model.prepare()
	for _, l := range lanes {
		if number+1 < hi {
			w.nextRows[l.number].Expect(l.weights.Pick(b.rowsOf(number + 1)))
		}
		w.model.findScores(l, &w.parts[l.number])
	}
}

// findSlopes completes a lane's part of the scores with the other lane's, and finds their slopes.
func (w *worker) findSlopes(part *scores, other []float32) {
	kernel.Axpy(part.all, 1, other)
	w.cohorts.findSlopes(part.cohorts)
	w.model.findSlopes(part, w.loads)
}

func (w *worker) findGradients(l *lane) {
	w.model.findGradients(l)
	for i, slot := range w.group.slots {
		l.loads[slot] = w.loads[i]
	}
}

// eachRun and eachCohort repeat a product over the group, while they prefetch the next group.
func (w *worker) eachRun(l *lane) kernel.Series {
	return kernel.Series{Blocks: w.shape.groupRuns, Prefetcher: &w.nextRows[l.number]}
}

func (w *worker) eachCohort(l *lane) kernel.Series {
	return kernel.Series{Blocks: w.cohorts.count, Prefetcher: &w.nextRows[l.number]}
}
