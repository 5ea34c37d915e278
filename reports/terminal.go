package reports

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"sentbench/harness/records"
	"sentbench/internal/shell"
	"sentbench/reports/table"
)

// mostPrinted is the most studies whose tables a terminal shows. Of more, it shows only the first.
const mostPrinted = 3

// Print writes the main tables and the verdicts, within the width of the terminal that w is.
func Print(ctx context.Context, w io.Writer, manifest *records.Manifest, set records.Set) error {
	doc, err := compose(ctx, manifest, set, true)
	if err != nil {
		return err
	}
	var tables []*table.Table
	for _, s := range doc.Sections {
		for _, exhibit := range s.Exhibits {
			tables = append(tables, exhibit.Table)
		}
	}
	for _, j := range doc.Verdicts {
		t := &table.Table{Title: j.exhibits[0].Title, Columns: []table.Column{{Head: "claim", Kind: table.Prose}, {Head: "agreement"}, {Head: "verdict"}}}
		for _, finding := range j.Findings {
			t.Add(finding.Text, finding.Agreement, string(finding.Verdict))
		}
		tables = append(tables, t)
	}
	if err := table.Paragraph(w, doc.Heading); err != nil {
		return err
	}
	for _, t := range tables {
		fmt.Fprintln(w) // an error shows in the next write
		if err := t.Terminal(w); err != nil {
			return err
		}
	}
	closing := sentences(append([]string{doc.Withheld}, doc.Undrawn...)...)
	if closing == "" {
		return nil
	}
	fmt.Fprintln(w)
	return table.Paragraph(w, closing)
}

// PrintNext says where the report of the run in dir is, and what to try next.
func PrintNext(w io.Writer, dir string, manifest *records.Manifest) error {
	holds := "every table and figure"
	if len(manifest.Studies) > mostPrinted {
		holds = fmt.Sprintf("the tables and figures of all %d studies", len(manifest.Studies))
	}
	if manifest.Profile.Verdicts {
		holds += ", and each verdict's evidence"
	}
	fmt.Fprintln(w)
	if err := table.Paragraph(w, "The report has "+holds+":"); err != nil {
		return err
	}
	quoted := table.OneLine(shell.Join(dir))
	lines := []string{
		"  " + table.OneLine(filepath.Join(dir, "index.html")),
		"To test one method or source against another:", "  sentbench compare " + quoted + " --a NAME --b NAME",
	}
	if manifest.Profile.Generated {
		lines = append(lines, "To score your own data:", "  sentbench eval --vectors FILE --tasks FILE.csv --methods avg,sif")
	} else {
		lines = append(lines, "To keep these scores as a baseline for later runs:", "  sentbench check "+quoted+" --baseline baseline.csv --update")
	}
	_, err := fmt.Fprintln(w, strings.Join(lines, "\n"))
	return err
}
