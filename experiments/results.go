package experiments

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"sentbench/harness"
	"sentbench/harness/records"
	"sentbench/internal/inputerr"
	"sentbench/internal/kernel"
	"sentbench/internal/parallel"
	"sentbench/reports"
)

// Results is what a run found.
type Results struct {
	records.Set // sorted
	// Manifest leaves Command and Version for the caller to fill in.
	Manifest *records.Manifest
	Outcome  harness.Outcome

	options Options
	keys    []string // of the steps that scored
}

// Write stores the run in dir with its report, and returns the main tables as
// text for a terminal. If it fails, the run that was in dir is left whole. No
// file is removed but those of an earlier report.
func (r *Results) Write(ctx context.Context, dir string) (tables string, err error) {
	if err := CheckFolder(dir); err != nil {
		return "", err
	}
	rows := sha256.New()
	if err := records.WriteCSV(rows, r.Records); err != nil {
		return "", err
	}
	drawn, err := r.runAside(ctx, withJob(harness.Step{
		Kind: "report", Label: "tables and figures", Code: []string{"experiments/report.go"},
		Memory: 200 << 20, Disk: 5 << 20, Seconds: 2,
	}, reportJob{Manifest: r.Manifest, Scores: r.keys, Rows: hex.EncodeToString(rows.Sum(nil)), set: r.Set}))
	if err != nil {
		return "", err
	}
	text, err := os.ReadFile(filepath.Join(drawn, terminalFile))
	if err != nil {
		return "", err
	}
	return string(text), reports.Copy(drawn, dir, func() error { return records.Write(dir, r.timed(ctx), r.Set) })
}

// CheckFolder refuses a folder in which [Results.Write] could not write, or
// would replace files that no run wrote. Call it before the work.
func CheckFolder(dir string, studies ...string) error {
	if err := reports.CheckFolder(dir, studies...); err != nil {
		return err
	}
	nearest := filepath.Clean(dir)
	for _, err := os.Lstat(nearest); err != nil && nearest != filepath.Dir(nearest); _, err = os.Lstat(nearest) {
		nearest = filepath.Dir(nearest)
	}
	probe, err := os.MkdirTemp(nearest, ".sentbench-probe")
	if err != nil {
		return inputerr.At(dir, 0, "cannot write results here: %w", errors.Unwrap(err))
	}
	return os.Remove(probe)
}

// add counts in one more run of the engine. A step that both met counts once.
func (r *Results) add(more *harness.Outcome) {
	o := &r.Outcome
	o.Seconds += more.Seconds
	earlier := slices.Clone(o.Steps)
	for _, step := range more.Steps {
		same := func(t harness.Timing) bool { return t.Kind == step.Kind && t.Seconds == step.Seconds }
		switch {
		case !step.Cached:
			o.Computed++
		case slices.ContainsFunc(earlier, same):
			continue
		default:
			o.Cached++
		}
		o.Steps = append(o.Steps, step)
	}
}

// runAside runs a step outside the plan and its shards, and returns its folder.
func (r *Results) runAside(ctx context.Context, step *harness.Step) (string, error) {
	plan, engine := harness.NewPlan(step), r.options.Engine
	engine.Shard = harness.Shard{}
	outcome, err := plan.Run(ctx, r.options.Cache, engine)
	if err != nil {
		return "", err
	}
	r.add(outcome)
	return plan.Dir(step), nil
}

// timed returns the manifest with what changes from one run to the next.
func (r *Results) timed(ctx context.Context) *records.Manifest {
	m := *r.Manifest
	m.Machine = records.Machine{Platform: runtime.GOOS + "/" + runtime.GOARCH, Kernel: kernel.Path(), Jobs: parallel.Jobs(ctx)}
	m.Seconds = r.Outcome.Seconds
	for _, t := range r.Outcome.Steps {
		m.Timings = append(m.Timings, records.Timing{Kind: t.Kind, Label: t.Label, Seconds: t.Seconds, Cached: t.Cached})
	}
	return &m
}
