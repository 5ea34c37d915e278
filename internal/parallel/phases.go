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

	// The tasks of all phases are numbered in one sequence.
	var claimed atomic.Int64
	claim := func() int { return int(claimed.Add(1)) - 1 }
	finished := NewCounter()
	work := func(worker int) {
		first, task := 0, claim()
		for phase, length := range lengths {
			for ; task < first+length; task = claim() {
				finished.Await(first)
				projection.run(func() { do(worker, phase, task-first) })
				finished.Increment()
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
