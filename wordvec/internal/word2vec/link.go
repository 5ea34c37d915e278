package word2vec

import (
	"sentbench/internal/kernel"
	"sentbench/internal/parallel"
)

// link is one lane's end of the exchange of partial sums with the other lane's core.
// Each lane calls send and receive in turn.
type link struct {
	// A lane is at most one exchange ahead, so two buffers that take turns are enough.
	buffers *kernel.Matrix
	sent    *parallel.Counter
	other   *link
}

func newLinks(mostValues int) [laneCount]*link {
	var links [laneCount]*link
	for lane := range links {
		links[lane] = &link{buffers: kernel.NewMatrix(2, mostValues), sent: parallel.NewCounter()}
	}
	links[0].other, links[1].other = links[1], links[0]
	return links
}

func (l *link) send(part []float32) {
	copy(l.buffers.Row(l.sent.Value()%2), part)
	l.sent.Increment()
}

// receive waits for the other lane's part of the sums that were last sent.
func (l *link) receive(length int) []float32 {
	count := l.sent.Value()
	l.other.sent.Await(count)
	return l.other.buffers.Row((count - 1) % 2)[:length]
}
