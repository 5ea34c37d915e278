// Package parallel shares one budget of cores between the steps of a run and
// the loops inside them. A step holds one slot; a loop borrows whatever slots
// are idle and hands them back as soon as a step is waiting for one.
//
// How many goroutines serve a loop therefore varies from run to run. Callers
// keep their results repeatable by cutting work into pieces that depend on the
// data alone, and by combining the pieces in index order.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

type budgetKey struct{}

type budget struct {
	jobs       int
	slots      *semaphore.Weighted
	projection *Projection // nil except in benchmarks

	pairsPausedUntil atomic.Pointer[time.Time]
}

// WithJobs returns a context whose work keeps at most jobs cores busy. The
// calling goroutine holds the first slot. Zero or less means every core.
func WithJobs(ctx context.Context, jobs int) context.Context {
	return context.WithValue(ctx, budgetKey{}, newBudget(jobs))
}

func newBudget(jobs int) *budget {
	if jobs <= 0 {
		jobs = runtime.GOMAXPROCS(0)
	}
	b := &budget{jobs: jobs, slots: semaphore.NewWeighted(int64(jobs))}
	b.slots.TryAcquire(1)
	return b
}

var everyCore = sync.OnceValue(func() *budget { return newBudget(0) })

func budgetOf(ctx context.Context) *budget {
	if b, ok := ctx.Value(budgetKey{}).(*budget); ok {
		return b
	}
	return everyCore()
}

// Jobs returns the size of the context's budget.
func Jobs(ctx context.Context) int { return budgetOf(ctx).jobs }

// Acquire waits for a slot, ahead of any loop that would borrow it.
func Acquire(ctx context.Context) error { return budgetOf(ctx).slots.Acquire(ctx, 1) }

// Release gives up a slot that the caller holds. A scheduler calls it once for
// its own slot before it waits for others to work.
func Release(ctx context.Context) { budgetOf(ctx).slots.Release(1) }

// For calls do for each index below n, and stops early on an error or when ctx
// ends. Of several errors it returns the one with the lowest index.
func For(ctx context.Context, n int, do func(i int) error) error {
	return ForWith(ctx, n, func() struct{} { return struct{}{} }, func(_ struct{}, i int) error { return do(i) })
}

// ForWith is For with scratch space: each goroutine makes its own, once.
func ForWith[S any](ctx context.Context, n int, newScratch func() S, do func(scratch S, i int) error) error {
	var (
		slots      = budgetOf(ctx).slots
		projection = budgetOf(ctx).projection
		next       atomic.Int64
		failure    lowestError
		helpers    sync.WaitGroup
	)
	claim := func() (int, bool) {
		if failure.seen.Load() || ctx.Err() != nil {
			return 0, false
		}
		i := int(next.Add(1)) - 1
		return i, i < n
	}
	help := func() {
		scratch := newScratch()
		for {
			i, claimed := claim()
			if claimed {
				failure.note(i, do(scratch, i))
			}
			slots.Release(1) // A step that is waiting for a slot takes this one.
			if !claimed || !slots.TryAcquire(1) {
				return
			}
		}
	}
	scratch := newScratch()
	for i, ok := claim(); ok; i, ok = claim() {
		for left := n - int(next.Load()); left > 0 && slots.TryAcquire(1); left-- {
			helpers.Go(help)
		}
		projection.run(func() { failure.note(i, do(scratch, i)) })
	}
	helpers.Wait()
	projection.endLoop()
	if failure.err != nil {
		return failure.err
	}
	return ctx.Err()
}

// Chunks calls do for consecutive ranges [lo, hi) of at most size indices that
// together cover those below n.
func Chunks(ctx context.Context, n, size int, do func(lo, hi int) error) error {
	return For(ctx, (n+size-1)/size, func(i int) error { return do(i*size, min(n, (i+1)*size)) })
}

type lowestError struct {
	seen  atomic.Bool
	mu    sync.Mutex
	index int
	err   error
}

func (l *lowestError) note(index int, err error) {
	if err == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.err == nil || index < l.index {
		l.index, l.err = index, err
	}
	l.seen.Store(true)
}
