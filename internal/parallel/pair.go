package parallel

import (
	"context"
	"runtime"
	"sync"
)

// Pair calls do(0) and do(1) at the same time, so they may wait for each other.
// If no slot is idle it calls neither, and returns false.
func Pair(ctx context.Context, do func(side int)) bool {
	slots := budgetOf(ctx).slots
	if runtime.GOMAXPROCS(0) < 2 || !slots.TryAcquire(1) {
		return false
	}
	defer slots.Release(1)
	var helper sync.WaitGroup
	helper.Go(func() { do(1) })
	do(0)
	helper.Wait()
	return true
}
