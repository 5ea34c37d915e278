package parallel

import (
	"context"
	"slices"
	"time"
)

// Projection estimates how long some work would take on more cores than there are.
// The work is cut up as for that many jobs, but runs on one goroutine, and each
// task is timed. It leaves out what cores lose by sharing memory and caches.
type Projection struct {
	// Tasks is the time spent in the tasks of loops.
	Tasks time.Duration
	// CriticalPath is how long those loops would take if each task went to the
	// first core that is free, and all other work waited for a loop within a task.
	CriticalPath time.Duration

	cores int
	busy  [][]time.Duration // by depth of nesting, and core: its time in the present loop
	depth int
}

// WithProjection returns a context whose loops add their tasks to a new Projection.
func WithProjection(ctx context.Context, cores int) (context.Context, *Projection) {
	b := newBudget(cores)
	b.slots.TryAcquire(int64(cores - 1))
	b.projection = &Projection{cores: cores}
	return context.WithValue(ctx, budgetKey{}, b), b.projection
}

// run calls a task, and times it unless p is nil.
func (p *Projection) run(task func()) {
	if p == nil {
		task()
		return
	}
	cores := p.presentLoop()
	start, before := time.Now(), p.Tasks
	p.depth++
	task()
	p.depth--
	nested := p.Tasks - before
	took := time.Since(start) - nested
	p.Tasks += took
	cores[slices.Index(cores, slices.Min(cores))] += took
}

func (p *Projection) presentLoop() []time.Duration {
	if p.depth == len(p.busy) {
		p.busy = append(p.busy, make([]time.Duration, p.cores))
	}
	return p.busy[p.depth]
}

// endLoop waits, in the projection, for the busiest core.
func (p *Projection) endLoop() {
	if p != nil {
		cores := p.presentLoop()
		p.CriticalPath += slices.Max(cores)
		clear(cores)
	}
}
