package harness

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"sentbench/harness/records"
	"sentbench/harness/step"
	"sentbench/internal/display"
	"sentbench/internal/parallel"
)

// retryLocksEvery is how often steps that another process holds are tried again.
const retryLocksEvery = 100 * time.Millisecond

// scheduler starts steps as their inputs, cores and memory allow. Its fields
// belong to the goroutine in run.
type scheduler struct {
	plan    *Plan
	display *display.Display
	jobs    int
	budget  int64

	missing   map[*node]int     // inputs that a step still waits for
	chain     map[*node]float64 // the longest path from a step's start to the end of the plan
	ready     []*node           // longest chain first
	elsewhere []*node           // ready, but locked by another process
	running   int
	memory    int64
	results   chan result
}

type result struct {
	node   *node
	timing records.Timing
	err    error
}

func newScheduler(ctx context.Context, p *Plan, toDo map[*node]bool, o Options) *scheduler {
	s := &scheduler{plan: p, jobs: parallel.Jobs(ctx), missing: map[*node]int{}, chain: map[*node]float64{}}
	s.budget = o.budget(s.jobs)
	s.results = make(chan result, s.jobs)
	var weight float64
	for _, n := range slices.Backward(p.nodes) {
		if !toDo[n] {
			continue
		}
		weight += n.weight()
		s.chain[n] += n.weight()
		s.missing[n] = 0
		for _, input := range n.inputs {
			if toDo[input] {
				s.chain[input] = max(s.chain[input], s.chain[n])
				s.missing[n]++
			}
		}
		if s.missing[n] == 0 {
			s.enqueue(n)
		}
	}
	s.display = display.New(o.Progress, len(toDo), weight)
	return s
}

func (s *scheduler) enqueue(n *node) {
	at, _ := slices.BinarySearchFunc(s.ready, n, func(a, b *node) int {
		return cmp.Or(cmp.Compare(s.chain[b], s.chain[a]), cmp.Compare(a.key, b.key))
	})
	s.ready = slices.Insert(s.ready, at, n)
}

func (s *scheduler) run(ctx context.Context, timings map[*node]records.Timing) error {
	defer s.display.Close()
	parallel.Release(ctx)
	defer parallel.Acquire(context.WithoutCancel(ctx)) //nolint:errcheck // only a context's end fails it
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	retry := time.NewTicker(retryLocksEvery)
	defer retry.Stop()

	for len(s.missing) > 0 && ctx.Err() == nil {
		if err := s.startReady(ctx); err != nil {
			stop(err)
		}
		select {
		case r := <-s.results:
			s.finish(r, timings)
			if r.err != nil {
				stop(r.err)
			}
		case <-retry.C:
			for _, n := range s.elsewhere {
				s.enqueue(n)
			}
			s.elsewhere = nil
		case <-ctx.Done():
		}
	}
	for s.running > 0 {
		s.finish(<-s.results, timings)
	}
	return context.Cause(ctx)
}

// startReady stops when a result is waiting, which may put a better step first.
func (s *scheduler) startReady(ctx context.Context) error {
	for s.running < s.jobs && len(s.results) == 0 {
		at := slices.IndexFunc(s.ready, func(n *node) bool { return s.running == 0 || s.memory+n.Memory <= s.budget })
		if at < 0 {
			s.display.WaitFor(len(s.elsewhere))
			break
		}
		n := s.ready[at]
		s.ready = slices.Delete(s.ready, at, at+1)
		lock := newLock(s.plan.cache.path(locksDir, n.key))
		if ours, err := lock.TryLock(); err != nil {
			return fmt.Errorf("cannot lock the cache: %w", err)
		} else if !ours {
			s.elsewhere = append(s.elsewhere, n)
			continue
		}
		if err := parallel.Acquire(ctx); err != nil {
			_ = lock.Unlock() // the run is ending
			return err
		}
		s.running++
		s.memory += n.Memory
		go func() {
			r := s.work(ctx, n, lock)
			parallel.Release(ctx)
			s.results <- r
		}()
	}
	return nil
}

// StepError is the failure of one step of a plan.
type StepError struct {
	Step *step.Step
	Err  error
}

func (e *StepError) Error() string { return e.Err.Error() }
func (e *StepError) Unwrap() error { return e.Err }

func (s *scheduler) work(ctx context.Context, n *node, lock *flock.Flock) result {
	defer lock.Close()
	ctx, ended := s.display.Begin(ctx, n.String(), n.weight())
	// Another process may have finished it since the survey.
	e, err := s.plan.cache.verify(ctx, n.key)
	cached := err == nil
	if !cached && ctx.Err() == nil {
		e, err = s.plan.compute(ctx, n)
		if n.Memory >= largeStep {
			debug.FreeOSMemory()
		}
	}
	ended(err == nil)
	if err != nil {
		if !strings.HasPrefix(err.Error(), n.Label+":") { // a file's own fault names it already
			err = fmt.Errorf("%v: %w", n, err)
		}
		return result{node: n, err: &StepError{n.Step, err}}
	}
	return result{node: n, timing: records.Timing{Kind: n.Kind, Label: n.Label, Seconds: e.Seconds, Cached: cached}}
}

func (s *scheduler) finish(r result, timings map[*node]records.Timing) {
	s.running--
	s.memory -= r.node.Memory
	if r.err != nil {
		return
	}
	timings[r.node] = r.timing
	delete(s.missing, r.node)
	for _, dependent := range r.node.dependents {
		if _, toDo := s.missing[dependent]; toDo {
			s.missing[dependent]--
			if s.missing[dependent] == 0 {
				s.enqueue(dependent)
			}
		}
	}
}
