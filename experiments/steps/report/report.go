// Package report holds the step that draws a run's tables, figures and page.
package report

import (
	"context"

	"sentbench/harness/records"
	"sentbench/harness/step"
	"sentbench/reports"
)

// Draw is the job that writes a report.
type Draw struct {
	Manifest *records.Manifest // without the timings and the machine, which a report does not show
	Set      records.Set
}

// Run writes the report's files.
func (j Draw) Run(ctx context.Context, w *step.Work) error {
	return reports.Write(ctx, w.Dir, j.Manifest, j.Set)
}
