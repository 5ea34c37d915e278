package word2vec

import "sentbench/internal/kernel"

// mostLoad bounds the rate times a row's load, and so how far one step can move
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

// appendSquares appends the lane's part of the squared length of each row with many occurrences.
func (l *lane) appendSquares(squares []float32, u updates) []float32 {
	for i, slots := range u.slots {
		if slots.Hi-slots.Lo >= manyOccurrences {
			row := l.weights.Row(int(u.rows[i]))
			squares = append(squares, kernel.Dot(row, row))
		}
	}
	return squares
}

// apply adds to each of a lane's rows its gradients, whose slots count from
// firstSlot. However often a word occurs in the batch, mostLoad bounds its step.
//
// squares has the sum of both lanes' appendSquares. Training diverges on a small
// vocabulary if the two halves of a row take different steps.
func (w *worker) apply(l *lane, u updates, firstSlot int, rate float32, squares []float32) {
	loads := l.loads[firstSlot:]
	steps := w.steps[:len(u.rows)]
	for i, slots := range u.slots {
		var load float32
		for _, part := range loads[slots.Lo:slots.Hi] {
			load += part
		}
		if slots.Hi-slots.Lo >= manyOccurrences {
			load *= max(1, squares[0]/usualSquare)
			squares = squares[1:]
		}
		steps[i] = rate
		if rate*load > mostLoad {
			steps[i] = mostLoad / load
		}
	}
	gradients := l.gradients.Span(firstSlot, l.gradients.Rows)
	kernel.Series{Blocks: 1}.AddProduct(l.weights.Pick(u.rows), columnsOf(steps, 0).Within(u.slots), gradients)
}

// applyPrivate applies a group's private rows, none of which has many occurrences.
func (w *worker) applyPrivate(l *lane, b *batch, group int) {
	w.apply(l, b.privateTo(group), w.firstPrivateSlot, b.rate, nil)
}

// applyShared applies some of a batch's shared rows in both lanes.
func (w *worker) applyShared(u updates, rate float32) {
	for lane, l := range w.lanes {
		w.squares[lane] = l.appendSquares(w.squares[lane][:0], u)
	}
	kernel.Axpy(w.squares[0], 1, w.squares[1])
	for _, l := range w.lanes {
		w.apply(l, u, 0, rate, w.squares[0])
	}
}
