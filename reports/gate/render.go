package gate

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"sentbench/harness/records"
	"sentbench/reports/table"
)

// Terminal writes a table of the failures of each source, and then the Summary.
func (o *Outcome) Terminal(w io.Writer) error {
	for _, t := range o.tables() {
		if err := t.Terminal(w); err != nil {
			return err
		}
		fmt.Fprintln(w)
	}
	for _, sentence := range o.summary() {
		if err := table.Paragraph(w, sentence); err != nil {
			return err
		}
	}
	return nil
}

// Markdown writes the Summary first, as a job's page or a comment wants it.
func (o *Outcome) Markdown(w io.Writer) error {
	_, err := fmt.Fprintf(w, "### Accuracy gate\n\n%s\n", table.EscapeMarkdown(o.Summary()))
	for _, t := range o.tables() {
		if err == nil {
			fmt.Fprintln(w)
			err = t.Markdown(w)
		}
	}
	return err
}

// Summary says whether the gate passed, and what failed it.
func (o *Outcome) Summary() string { return strings.Join(o.summary(), " ") }

func (o *Outcome) summary() []string {
	checked := len(o.Rows) - o.Count(New)
	summary := []string{fmt.Sprintf("PASS: all %d rows are within their tolerances.", checked)}
	if n := o.Count(Improved); n > 0 {
		summary = []string{fmt.Sprintf("PASS: %d of %d rows improved by more than their tolerances, and the rest are within them.", n, checked),
			"--update makes the improved values the baseline."}
	}
	if !o.Passed() {
		var causes []string
		if n := len(o.dataTable().Rows); n > 0 {
			causes = append(causes, fmt.Sprintf("other data (%d of %d digests)", n, len(o.Data)))
		}
		for _, status := range []Status{Moved, Missing, NotFinite} {
			if n := o.Count(status); n > 0 {
				causes = append(causes, fmt.Sprintf("%d of %d rows %v", n, checked, status))
			}
		}
		summary = []string{"FAIL: " + strings.Join(causes, "; ") + ".", "If that is intended, --update accepts the run."}
	}
	if n := o.Count(New); n > 0 {
		summary = append(summary, fmt.Sprintf("Not in the baseline, and so not checked: %d of the run's rows.", n))
	}
	return summary
}

func (s Status) String() string {
	return [...]string{Held: "held", New: "new", Moved: "moved", Missing: "missing", NotFinite: "not finite", Improved: "improved"}[s]
}

func (o *Outcome) tables() []*table.Table {
	var tables []*table.Table
	for _, row := range o.Rows {
		if !row.Failed() {
			continue
		}
		title := fmt.Sprintf("Study %s, source %s", row.Study, row.Source)
		if len(tables) == 0 || tables[len(tables)-1].Title != title {
			tables = append(tables, &table.Table{Title: title, Columns: []table.Column{
				{Head: "task"}, {Head: "method", Kind: table.Prose}, {Head: "seed"}, {Head: "metric"},
				{Head: "baseline", Kind: table.Number}, {Head: "value", Kind: table.Number}, {Head: "tolerance", Kind: table.Number},
			}})
		}
		expected, value, tolerance := row.texts()
		method := strings.TrimSpace(row.Method + " " + strings.ReplaceAll(row.Params, ";", "; "))
		tables[len(tables)-1].Add(row.Task, method, strconv.Itoa(row.Seed), row.Metric, expected, value, tolerance)
	}
	if data := o.dataTable(); len(data.Rows) > 0 {
		tables = append(tables, data)
	}
	return tables
}

func (c RowCheck) texts() (expected, value, tolerance string) {
	expected, value, tolerance = "none", records.FormatFloat(rounded(c.Value)), "none"
	if c.Expected != nil {
		expected, tolerance = records.FormatFloat(c.Expected.Value), c.Expected.Tolerance.String()
	}
	if c.Status == Missing {
		value = c.Status.String()
	}
	return expected, value, tolerance
}

func (o *Outcome) dataTable() *table.Table {
	t := &table.Table{Title: "Other data than the baseline's", Columns: []table.Column{{Head: "data"}, {Head: "baseline"}, {Head: "run"}}}
	for _, data := range o.Data {
		if data.Failed() {
			t.Add(data.Name, shortDigest(data.Expected), shortDigest(data.Found))
		}
	}
	return t
}

func shortDigest(digest string) string {
	if digest == "" {
		return "not used"
	}
	return fmt.Sprintf("%.24s", digest)
}
