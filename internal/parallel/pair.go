package parallel

import (
	"context"
	"runtime"
	"sync"
	"time"
)

// After a pair that gained nothing, no other starts for pauseFactor times as long as it took.
const pauseFactor = 10

// Pair calls do for the sides 0 and 1 at the same time, so they may wait for each
// other: each side increments its own counter, and awaits the other's.
//
// If no slot is idle, Pair calls neither and returns false. It also does that for a
// while after a pair has lost half of its time in long waits. That happens when other
// programs use the cores, and one goroutine is then several times as fast as two.
func Pair(ctx context.Context, do func(side int, own, other *Counter)) bool {
	b, start := budgetOf(ctx), time.Now()
	if until := b.pairsPausedUntil.Load(); until != nil && start.Before(*until) {
		return false
	}
	if runtime.GOMAXPROCS(0) < 2 || !b.slots.TryAcquire(1) {
		return false
	}
	defer b.slots.Release(1)

	first, second := NewCounter(), NewCounter()
	var helper sync.WaitGroup
	helper.Go(func() { do(1, second, first) })
	do(0, first, second)
	helper.Wait()

	if took := time.Since(start); first.longWaits+second.longWaits > took/2 {
		until := time.Now().Add(pauseFactor * took)
		b.pairsPausedUntil.Store(&until)
	}
	return true
}
