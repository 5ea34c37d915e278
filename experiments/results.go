package experiments

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"sentbench/experiments/steps/report"
	"sentbench/harness"
	"sentbench/harness/records"
	"sentbench/harness/step"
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

	plan *Plan
}

// Write saves the run in dir, and returns its main tables as text.
func (r *Results) Write(ctx context.Context, dir string) (tables string, err error) {
	if err := r.Save(ctx, dir); err != nil {
		return "", err
	}
	var text strings.Builder
	err = reports.Print(ctx, &text, r.Manifest, r.Set)
	return text.String(), err
}

// Save stores the run in dir with its report. If it fails, the run that was in
// dir is left whole. No file is removed but those of an earlier report.
func (r *Results) Save(ctx context.Context, dir string) error {
	if err := r.plan.CheckFolder(dir); err != nil {
		return err
	}
	drawn, err := r.runAside(ctx, &step.Step{
		Job: report.Draw{Manifest: r.Manifest, Set: r.Set}, Kind: "report", Label: "tables and figures",
		Memory: 200 << 20, Disk: 5 << 20, Seconds: 2,
	})
	if err != nil {
		return err
	}
	return reports.Copy(drawn, dir, func() error { return records.Write(dir, r.timed(ctx), r.Set) })
}

// CheckFolder refuses a folder in which [Results.Save] could not write, or
// would replace files that no run wrote. Call it before the work.
func (p *Plan) CheckFolder(dir string) error {
	if err := checkWritable(dir); err != nil {
		return inputerr.At(dir, 0, "cannot write results here: %w", err)
	}
	return reports.CheckFolder(dir, p.planned)
}

// checkWritable tries to write in a folder, or in the nearest one above it that exists.
func checkWritable(dir string) error {
	nearest := filepath.Clean(dir)
	for nearest != filepath.Dir(nearest) {
		if _, err := os.Lstat(nearest); err == nil {
			break
		}
		nearest = filepath.Dir(nearest)
	}
	probe, err := os.MkdirTemp(nearest, ".sentbench-probe")
	if err != nil {
		return errors.Unwrap(err)
	}
	return os.Remove(probe)
}

// runAside runs a step outside the plan and its shards, and returns its folder.
func (r *Results) runAside(ctx context.Context, s *step.Step) (string, error) {
	engine := r.plan.options.Engine
	engine.Shard = harness.Shard{}
	plan := harness.NewPlan(s)
	outcome, err := plan.Run(ctx, r.plan.options.Cache, engine)
	if err != nil {
		return "", err
	}
	r.Outcome.Merge(outcome)
	return plan.Dir(s), nil
}

// timed returns the manifest with what changes from one run to the next.
func (r *Results) timed(ctx context.Context) *records.Manifest {
	m := *r.Manifest
	m.Machine = records.Machine{Platform: runtime.GOOS + "/" + runtime.GOARCH, Kernel: kernel.Path(), Jobs: parallel.Jobs(ctx)}
	m.Seconds = r.Outcome.Seconds
	m.Timings = r.Outcome.Steps
	return &m
}
