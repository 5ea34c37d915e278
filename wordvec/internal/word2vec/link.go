package word2vec

import (
	"sentbench/internal/kernel"
	"sentbench/internal/parallel"
)

// link is one lane's end of the exchange of partial sums with the other lane's core.
// Each lane calls send and receive in turn.
type link struct {
	// A lane is at most one exchange ahead, so two rows that take turns are enough.
	outgoing, incoming *kernel.Matrix
	sent, arrived      *parallel.Counter
}

func (l *link) send(part []float32) {
	copy(l.outgoing.Row(l.sent.Value()%2), part)
	l.sent.Increment()
}

// receive waits for the other lane's part of the sums that were last sent.
func (l *link) receive(length int) []float32 {
	count := l.sent.Value()
	l.arrived.Await(count)
	return l.incoming.Row((count - 1) % 2)[:length]
}
