package experiments

import (
	"context"
	"io"
	"path/filepath"

	"sentbench/harness"
	"sentbench/harness/records"
	"sentbench/internal/atomicfile"
	"sentbench/reports"
)

// terminalFile holds the tables as they are printed.
const terminalFile = "terminal.txt"

// reportJob draws a run's tables, figures and page.
type reportJob struct {
	Manifest *records.Manifest // without timings or machine
	Scores   []string          // the keys of the steps that gave the items
	Rows     string            // the digest of results.csv

	set records.Set
}

func (j reportJob) run(ctx context.Context, w *harness.Work) error {
	if err := reports.Write(ctx, w.Dir, j.Manifest, j.set); err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(w.Dir, terminalFile), func(file io.Writer) error { return reports.Print(ctx, file, j.Manifest, j.set) })
}
