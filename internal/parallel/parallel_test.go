package parallel

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"time"
)

func TestNestedLoopsKeepToTheBudget(t *testing.T) {
	for _, jobs := range []int{1, 2, 5} {
		ctx := WithJobs(t.Context(), jobs)
		var busy, calls atomic.Int64
		err := For(ctx, 20, func(int) error {
			return Chunks(ctx, 10, 3, func(lo, hi int) error {
				defer busy.Add(-1)
				if now := busy.Add(1); now > int64(jobs) {
					return fmt.Errorf("%d at work", now)
				}
				runtime.Gosched()
				calls.Add(int64(hi - lo))
				return nil
			})
		})
		if err != nil || calls.Load() != 200 {
			t.Errorf("%d jobs: %d of 200 indices, %v", jobs, calls.Load(), err)
		}
		if !budgetOf(ctx).slots.TryAcquire(int64(jobs - 1)) {
			t.Errorf("%d jobs: a slot was not returned", jobs)
		}
	}
}

func TestTheLowestErrorWins(t *testing.T) {
	err := For(WithJobs(t.Context(), 4), 100, func(i int) error {
		if i >= 37 {
			return fmt.Errorf("%d", i)
		}
		return nil
	})
	if err == nil || err.Error() != "37" {
		t.Errorf("got %v, want 37", err)
	}
}

func TestCancellingStopsALoop(t *testing.T) {
	ctx, stop := context.WithCancel(WithJobs(t.Context(), 1))
	calls := 0
	err := For(ctx, 100, func(int) error { calls++; stop(); return nil })
	if !errors.Is(err, context.Canceled) || calls != 1 {
		t.Errorf("%d calls, %v", calls, err)
	}
}

func TestPhasesRunEachTaskOnceAndInTurn(t *testing.T) {
	const phases, workers = 2000, 3
	lengths := make([]int, phases)
	for phase := range lengths {
		lengths[phase] = 1 + phase%5
	}
	for _, jobs := range []int{1, 2, 5} {
		var finished [phases]atomic.Int64 // a bit for each task
		var busy [workers]atomic.Bool
		whole := func(phase int) bool { return finished[phase].Load() == 1<<lengths[phase]-1 }
		Phases(WithJobs(t.Context(), jobs), workers, lengths, func(worker, phase, task int) {
			if busy[worker].Swap(true) {
				t.Errorf("two goroutines are worker %d", worker)
			}
			if phase > 0 && !whole(phase-1) {
				t.Errorf("phase %d began before the one before it had finished", phase)
			}
			finished[phase].Add(1 << task)
			busy[worker].Store(false)
		})
		if !whole(phases - 1) {
			t.Error("the last phase did not finish")
		}
	}
}

func TestAPairTakesTurnsOrDoesNotStart(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	if Pair(WithJobs(t.Context(), 1), func(int, *Counter, *Counter) { t.Error("a pair ran on one slot") }) {
		t.Error("a pair is said to have run on one slot")
	}
	const turns = 500
	var order []int
	ran := Pair(WithJobs(t.Context(), 2), func(side int, own, other *Counter) {
		for turn := range turns {
			other.Await(turn + side)
			order = append(order, side)
			own.Increment()
		}
	})
	if !ran || !slices.Equal(order, slices.Repeat([]int{0, 1}, turns)) {
		t.Errorf("ran: %v; the sides came in the order %v", ran, order)
	}
}

func TestAPairThatMostlyWaitsPausesTheNext(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	ctx := WithJobs(t.Context(), 2)
	oneSideIsLate := func(side int, own, other *Counter) {
		if side == 1 {
			time.Sleep(300 * time.Millisecond)
		}
		own.Increment()
		other.Await(1)
	}
	if first, second := Pair(ctx, oneSideIsLate), Pair(ctx, oneSideIsLate); !first || second {
		t.Errorf("the first pair ran: %v; the second: %v", first, second)
	}
}

func TestProjectionFollowsTheLongestChain(t *testing.T) {
	p := &Projection{busy: [][]time.Duration{{3, 9, 4}}}
	p.endLoop()
	if p.CriticalPath != 9 {
		t.Errorf("a loop whose busiest core takes 9 ns counts as %v", p.CriticalPath)
	}

	ctx, p := WithProjection(t.Context(), 4)
	running := 0 // The race detector would object if tasks overlapped.
	err := For(ctx, 8, func(int) error {
		return For(ctx, 3, func(int) error { running++; time.Sleep(time.Microsecond); return nil })
	})
	if err != nil || running != 24 || p.CriticalPath < p.Tasks/4 || p.CriticalPath >= p.Tasks {
		t.Errorf("%d tasks took %v, with a critical path of %v on 4 cores; error %v", running, p.Tasks, p.CriticalPath, err)
	}
}
