package harness

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"sentbench/harness/step"
	"sentbench/internal/parallel"
)

// journal makes steps that write their name and their inputs' files, and notes
// the order in which they ran.
type journal struct {
	mu  sync.Mutex
	ran []string
}

func (j *journal) step(name string, inputs ...*step.Step) *step.Step {
	return &step.Step{Kind: "join", Label: name, Job: &join{Name: name, Inputs: inputs, Journal: j}}
}

type hook func(ctx context.Context, w *step.Work) error

type join struct {
	Name   string
	Inputs []*step.Step

	Journal *journal `step:"location"`
	Hooks   []hook   `step:"location"`
}

func (j *join) Run(ctx context.Context, w *step.Work) error {
	for _, hook := range j.Hooks {
		if err := hook(ctx, w); err != nil {
			return err
		}
	}
	j.Journal.mu.Lock()
	j.Journal.ran = append(j.Journal.ran, j.Name)
	j.Journal.mu.Unlock()
	text := j.Name
	for _, input := range j.Inputs {
		data, err := os.ReadFile(filepath.Join(w.Input(input), "out"))
		if err != nil {
			return err
		}
		text += "(" + string(data) + ")"
	}
	return os.WriteFile(filepath.Join(w.Dir, "out"), []byte(text), 0o666)
}

// take returns what has run since the last call.
func (j *journal) take() string {
	ran := strings.Join(j.ran, " ")
	j.ran = nil
	return ran
}

// before makes a step call a hook first.
func before(s *step.Step, first hook) *step.Step {
	job := s.Job.(*join)
	job.Hooks = append(job.Hooks, first)
	return s
}

func openCache(t *testing.T, dir string) *Cache {
	t.Helper()
	cache, err := OpenCache(dir)
	check(t, err)
	t.Cleanup(func() { check(t, cache.Close()) })
	return cache
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func failsWith(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want one with %q", err, want)
	}
}

func run(t *testing.T, cache *Cache, jobs int, o Options, goals ...*step.Step) (*Outcome, error) {
	return NewPlan(goals...).Run(parallel.WithJobs(t.Context(), jobs), cache, o)
}

// output runs a goal on one core and returns its file.
func output(t *testing.T, cache *Cache, goal *step.Step) string {
	t.Helper()
	plan := NewPlan(goal)
	_, err := plan.Run(parallel.WithJobs(t.Context(), 1), cache, Options{})
	check(t, err)
	data, err := os.ReadFile(filepath.Join(plan.Dir(goal), "out"))
	check(t, err)
	return string(data)
}

func TestOnlyWhatIsMissingRuns(t *testing.T) {
	var j journal
	cache := openCache(t, t.TempDir())
	base := j.step("base")
	equal(t, output(t, cache, j.step("top", base, j.step("base"))), "top(base)(base)")
	equal(t, j.take(), "base top")
	equal(t, output(t, cache, j.step("other", base)), "other(base)")
	equal(t, j.take(), "other")

	check(t, os.RemoveAll(cache.path(doneDir, NewPlan(base).Key(base))))
	outcome, err := run(t, cache, 1, Options{}, j.step("other", base))
	check(t, err)
	equal(t, j.take(), "")
	equal(t, [2]int{outcome.Computed, outcome.Cached}, [2]int{0, 1})
}

func TestLongChainsGoFirst(t *testing.T) {
	var j journal
	quick, middling := j.step("quick"), j.step("middling")
	slow := j.step("slow", quick)
	quick.Seconds, middling.Seconds, slow.Seconds = 1, 5, 10
	_, err := run(t, openCache(t, t.TempDir()), 1, Options{}, middling, slow)
	check(t, err)
	equal(t, j.take(), "quick slow middling")
}

// meeting returns a hook that blocks until n steps are in it at once.
func meeting(n int) func(context.Context, *step.Work) error {
	var all sync.WaitGroup
	all.Add(n)
	return func(context.Context, *step.Work) error { all.Done(); all.Wait(); return nil }
}

func TestStepsRunSideBySide(t *testing.T) {
	var j journal
	meet := meeting(3)
	outcome, err := run(t, openCache(t, t.TempDir()), 3, Options{}, before(j.step("a"), meet), before(j.step("b"), meet), before(j.step("c"), meet))
	check(t, err)
	equal(t, outcome.Computed, 3)
}

func TestLoneStepBorrowsIdleCores(t *testing.T) {
	var j journal
	meet := meeting(3)
	ctx := parallel.WithJobs(t.Context(), 3)
	_, err := NewPlan(before(j.step("a"), func(ctx context.Context, w *step.Work) error {
		return parallel.For(ctx, 3, func(int) error { return meet(ctx, w) })
	})).Run(ctx, openCache(t, t.TempDir()), Options{})
	check(t, err)
	equal(t, j.take(), "a")
}

func TestFirstErrorStopsTheRest(t *testing.T) {
	var j journal
	cache := openCache(t, t.TempDir())
	meet, cause := meeting(2), errors.New("diverged")
	failing := before(j.step("failing"), func(ctx context.Context, w *step.Work) error { return errors.Join(meet(ctx, w), cause) })
	stopsShort := before(j.step("short"), func(ctx context.Context, w *step.Work) error {
		err := meet(ctx, w)
		<-ctx.Done()
		return err
	})
	_, err := run(t, cache, 2, Options{}, j.step("after", failing), stopsShort)
	equal(t, errors.Is(err, cause), true)
	failsWith(t, err, "join failing: diverged")
	equal(t, j.take(), "short")
	keys, _ := cache.keys(doneDir)
	equal(t, len(keys), 0)
}

func TestPanicIsAnError(t *testing.T) {
	var j journal
	_, err := run(t, openCache(t, t.TempDir()), 1, Options{}, before(j.step("a"), func(_ context.Context, w *step.Work) error {
		return os.Remove(w.Input(j.step("undeclared")))
	}))
	failsWith(t, err, "undeclared is not among the step's inputs")
}

func TestScratchOutlivesAnInterruption(t *testing.T) {
	var j journal
	cache := openCache(t, t.TempDir())
	ctx, interrupt := context.WithCancel(parallel.WithJobs(t.Context(), 1))
	_, err := NewPlan(before(j.step("a"), func(_ context.Context, w *step.Work) error {
		defer interrupt()
		for _, path := range []string{filepath.Join(w.Scratch, "checkpoint"), filepath.Join(w.Scratch, ".partial-"+strings.Repeat("A", 26)), filepath.Join(w.Dir, "half")} {
			check(t, os.WriteFile(path, nil, 0o666))
		}
		return nil
	})).Run(ctx, cache, Options{})
	equal(t, errors.Is(err, context.Canceled), true)

	equal(t, output(t, cache, before(j.step("a"), func(_ context.Context, w *step.Work) error {
		left, _ := os.ReadDir(w.Dir)
		equal(t, len(left), 0)
		kept, _ := os.ReadDir(w.Scratch)
		equal(t, len(kept), 1)
		_, err := os.Stat(filepath.Join(w.Scratch, "checkpoint"))
		return err
	})), "a")
	keys, _ := cache.keys(workDir)
	equal(t, len(keys), 0)
}

func TestWorkThatCannotFitIsRefused(t *testing.T) {
	var j journal
	cache := openCache(t, t.TempDir())
	for want, edit := range map[string]func(*step.Step){
		"of memory":  func(s *step.Step) { s.Memory = 1 << 60 },
		"of disk":    func(s *step.Step) { s.Disk = 1 << 60 },
		"EB of disk": func(s *step.Step) { s.Downloads = map[string]int64{"dump": 1 << 60} },
	} {
		huge := j.step("huge", j.step("small"))
		edit(huge)
		_, err := run(t, cache, 1, Options{}, huge)
		failsWith(t, err, want)
		failsWith(t, NewPlan(huge).DryRun(t.Context(), cache, Options{}, new(strings.Builder)), want)
	}
	equal(t, j.take(), "")
}

// oversized finds out how large it is only when its inputs exist.
type oversized struct{ holding[int] }

func (oversized) Needs(*step.Work) (memory, disk int64, err error) { return 1 << 60, 0, nil }

func TestAJobIsRefusedByItsOwnEstimate(t *testing.T) {
	_, err := run(t, openCache(t, t.TempDir()), 1, Options{}, &step.Step{Kind: "train", Job: oversized{}})
	failsWith(t, err, "train: it needs about 1.2 EB of memory")
}

func TestDiskThatAStepHasTakenIsNotAskedForAgain(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("files are not sparse by default")
	}
	var j journal
	cache := openCache(t, t.TempDir())
	free, err := freeDisk(cache.Dir())
	check(t, err)
	s := j.step("large")
	s.Disk = 2 * free
	plan := NewPlan(s)
	failsWith(t, plan.DryRun(t.Context(), cache, Options{}, new(strings.Builder)), "of disk")

	checkpoint := cache.path(workDir, plan.Key(s), "checkpoint")
	check(t, errors.Join(os.MkdirAll(filepath.Dir(checkpoint), 0o777), os.WriteFile(checkpoint, nil, 0o666)))
	if err := os.Truncate(checkpoint, s.Disk); err != nil {
		t.Skip("no sparse file that large:", err)
	}
	check(t, plan.DryRun(t.Context(), cache, Options{}, new(strings.Builder)))
}

func TestDryRun(t *testing.T) {
	var j journal
	cache := openCache(t, t.TempDir())
	output(t, cache, j.step("old"))
	top := j.step("new", j.step("old"))
	top.Seconds, top.Memory, top.Disk = 150, 3e8, 2e6
	var listing strings.Builder
	check(t, NewPlan(top).DryRun(parallel.WithJobs(t.Context(), 2), cache, Options{}, &listing))
	equal(t, j.take(), "old")
	equal(t, listing.String(), `state   CPU time  memory  disk    step
cached                            join old
to do   2m30s     300 MB  2.0 MB  join new
1 step to do, 1 cached; roughly 1m15s on 2 cores, 300 MB of memory and 2.0 MB of disk
`)
}

// The shards of any plan compute each step once between them, and keep
// to their budgets.
func TestRandomPlans(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		const budget = 100
		size := rapid.IntRange(1, 10).Draw(r, "steps")
		inputs, memory := make([][]int, size), rapid.SliceOfN(rapid.Int64Range(0, 150), size, size).Draw(r, "memory")
		for i := 1; i < size; i++ {
			inputs[i] = rapid.SliceOfN(rapid.IntRange(0, i-1), 0, 2).Draw(r, "inputs")
		}
		jobs := rapid.IntRange(1, 4).Draw(r, "jobs")
		var j journal
		goals := func() []*step.Step {
			var steps []*step.Step
			var running, used atomic.Int64
			for i := range size {
				var uses []*step.Step
				for _, k := range inputs[i] {
					uses = append(uses, steps[k])
				}
				s := j.step(fmt.Sprint(i), uses...)
				s.Memory = memory[i]
				before(s, func(context.Context, *step.Work) error {
					defer running.Add(-1)
					defer used.Add(-memory[i])
					if n, bytes := running.Add(1), used.Add(memory[i]); n > int64(jobs) || bytes > max(budget, memory[i]) {
						return fmt.Errorf("%d steps use %d bytes", n, bytes)
					}
					runtime.Gosched()
					return nil
				})
				steps = append(steps, s)
			}
			return steps
		}
		cache, err := OpenCache(t.TempDir())
		check(t, err)
		defer cache.Close()
		shards := rapid.IntRange(1, 3).Draw(r, "shards")
		for i := 1; i <= shards; i++ {
			if _, err := run(t, cache, jobs, Options{Shard: Shard{Index: i, Count: shards}, Memory: budget}, goals()...); err != nil {
				r.Fatal(err)
			}
		}
		if ran := len(j.ran); ran != size || len(slices.Compact(slices.Sorted(slices.Values(j.ran)))) != size {
			r.Fatalf("ran %v of %d steps", j.ran, size)
		}
	})
}

func TestRunsShareACache(t *testing.T) {
	var j journal
	dir := t.TempDir()
	// Neither input ends until both have begun, so each run, having one core,
	// must pass over the input that the other holds.
	meet := meeting(2)
	var runs sync.WaitGroup
	var computed atomic.Int64
	for range 2 {
		cache := openCache(t, dir)
		runs.Go(func() {
			outcome, err := run(t, cache, 1, Options{}, j.step("top", before(j.step("a"), meet), before(j.step("b"), meet)))
			if err != nil {
				t.Error(err)
				return
			}
			computed.Add(int64(outcome.Computed))
		})
	}
	runs.Wait()
	slices.Sort(j.ran)
	equal(t, j.take(), "a b top")
	equal(t, computed.Load(), 3)
}

// Removing the lock's file has the effect of a lock that does not reach another machine.
func TestALockThatFailsSpoilsNoEntry(t *testing.T) {
	var j journal
	dir := t.TempDir()
	cache := openCache(t, dir)
	_, err := run(t, cache, 1, Options{}, before(j.step("a"), func(_ context.Context, w *step.Work) error {
		check(t, os.Remove(cache.path(locksDir, keyOf(t, j.step("a")))))
		equal(t, output(t, openCache(t, dir), j.step("a")), "a")
		return os.MkdirAll(w.Dir, 0o777)
	}))
	equal(t, errors.Is(err, errTakenOver), true)
	j.take()
	equal(t, output(t, cache, j.step("a")), "a")
	equal(t, j.take(), "")
}

func TestStagesAndShards(t *testing.T) {
	var j journal
	cache := openCache(t, t.TempDir())
	model := j.step("model", j.step("corpus"))
	model.Memory = 7
	goals := []*step.Step{j.step("long", model), j.step("short", model), j.step("shorter", model)}
	goals[0].Seconds, goals[1].Seconds, goals[2].Seconds = 10, 4, 3
	for _, c := range []struct {
		shard Shard
		want  string
	}{{Shard{Stage: Train}, "corpus model"}, {Shard{2, 2, Score}, "short shorter"}, {Shard{4, 4, ""}, ""}, {Shard{1, 2, ""}, "long"}} {
		_, err := run(t, cache, 1, Options{Shard: c.shard}, goals...)
		check(t, err)
		equal(t, j.take(), c.want)
	}
	equal(t, NewPlan(goals...).Estimate(Shard{2, 2, Score}), Estimate{Steps: 2, Seconds: 7, Memory: 7})
}

func FuzzParseShard(f *testing.F) {
	for _, text := range []string{"1/1", "2/3", "0/3", "4/3", "3", "1/2/3", "-1/-1", "1/99999999999999999999", ""} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if s, err := ParseShard(text); err == nil && (s.Index < 1 || s.Index > s.Count || s.Count > MostShards || !s.Partial()) {
			t.Errorf("%q gave %+v", text, s)
		}
	})
}
