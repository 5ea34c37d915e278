package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
)

// Phases runs a series of parallel loops, whose lengths are given. A task starts
// only when every task of the earlier phases has finished. At most workers
// goroutines take part, and do is told which of them calls it.
//
// Unlike For, it suits phases as short as microseconds. A call should last
// milliseconds, not minutes: it keeps the slots that it borrows, and does not
// watch ctx.
func Phases(ctx context.Context, workers int, lengths []int, do func(worker, phase, task int)) {
	slots, projection := budgetOf(ctx).slots, budgetOf(ctx).projection
	borrowed := 0
	for borrowed+1 < min(workers, runtime.GOMAXPROCS(0)) && slots.TryAcquire(1) {
		borrowed++
	}
	defer slots.Release(int64(borrowed))

	q := &taskQueue{}
	q.wake.L = &q.mu
	work := func(worker int) {
		first, task := 0, q.claim()
		for phase, length := range lengths {
			for ; task < first+length; task = q.claim() {
				q.await(first)
				projection.run(func() { do(worker, phase, task-first) })
				q.finish(first + length)
			}
			projection.endLoop()
			first += length
		}
	}
	var helpers sync.WaitGroup
	for helper := range borrowed {
		helpers.Go(func() { work(helper + 1) })
	}
	work(0)
	helpers.Wait()
}

// taskQueue numbers the tasks of all phases in one sequence.
type taskQueue struct {
	claimed  atomic.Int64
	_        [120]byte // Waiting workers read finished, so it has its own cache lines.
	finished atomic.Int64
	mu       sync.Mutex
	wake     sync.Cond
}

func (q *taskQueue) claim() int { return int(q.claimed.Add(1)) - 1 }

// await returns once count tasks have finished. It spins for about as long as a
// task takes, and then sleeps, since a worker that is later than that has lost
// its core and may need this one.
func (q *taskQueue) await(count int) {
	const spins = 1 << 20
	for range spins {
		if q.finished.Load() >= int64(count) {
			return
		}
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	for q.finished.Load() < int64(count) {
		q.wake.Wait()
	}
}

// finish counts a task, and wakes the sleepers if it was the last of its phase.
func (q *taskQueue) finish(endOfPhase int) {
	if q.finished.Add(1) == int64(endOfPhase) {
		q.mu.Lock()
		defer q.mu.Unlock()
		q.wake.Broadcast()
	}
}
