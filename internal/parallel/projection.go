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
	// Tasks is the time spent in the tasks of the outermost loops.
	Tasks time.Duration
	// CriticalPath is how long those loops would take if each task went to the
	// first core that is free.
	CriticalPath time.Duration

	cores  []time.Duration // how long each core has been busy in the present loop
	inTask bool
}

// WithProjection returns a context whose loops add their tasks to a new Projection.
func WithProjection(ctx context.Context, cores int) (context.Context, *Projection) {
	b := newBudget(cores)
	b.slots.TryAcquire(int64(cores - 1))
	b.projection = &Projection{cores: make([]time.Duration, cores)}
	return context.WithValue(ctx, budgetKey{}, b), b.projection
}

// run calls a task, and times it unless p is nil or the task is part of another.
func (p *Projection) run(task func()) {
	if p == nil || p.inTask {
		task()
		return
	}
	start := time.Now()
	p.inTask = true
	task()
	p.inTask = false
	took := time.Since(start)
	p.Tasks += took
	p.cores[slices.Index(p.cores, slices.Min(p.cores))] += took
}

// endLoop waits, in the projection, for the busiest core.
func (p *Projection) endLoop() {
	if p != nil && !p.inTask {
		p.CriticalPath += slices.Max(p.cores)
		clear(p.cores)
	}
}
