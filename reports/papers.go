package reports

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"sentbench/configs/papers"
	"sentbench/harness/records"
	"sentbench/reports/claims"
	"sentbench/reports/internal/format"
	"sentbench/reports/results"
	"sentbench/reports/table"
	"sentbench/stats"
)

// judgement is the verdicts on one paper.
type judgement struct {
	Paper    papers.Paper
	Findings []claims.Finding
	exhibits []exhibit
}

// judge gives verdicts on each paper that the run has a study of.
func (d *document) judge() error {
	for _, paper := range papers.All() {
		if !slices.ContainsFunc(paper.Claims, func(c papers.Claim) bool { return d.Run.Study(c.Study) != nil }) {
			continue
		}
		findings, err := claims.Judge(d.ctx, paper, d.Run)
		if err != nil {
			return err
		}
		if findings == nil {
			d.Withheld = "No verdicts: this run's profile is not fit to judge a paper."
			if d.Run.Profile.Generated {
				d.Withheld = "No verdicts: this run is on generated data."
			}
			return nil
		}
		t := &table.Table{Name: verdictsName(paper), Title: "Verdicts on " + paper.Name, Columns: []table.Column{
			{Head: "claim", Kind: table.Prose}, {Head: "agreement"}, {Head: "verdict"}, {Head: "evidence", Kind: table.Prose},
		}}
		for _, finding := range findings {
			t.Rule()
			t.Add(finding.Text, finding.Agreement, string(finding.Verdict), strings.Join(finding.Evidence, " "))
		}
		d.Verdicts = append(d.Verdicts, judgement{paper, findings, d.exhibit(t, false)})
	}
	return nil
}

func (d *document) writeVerdicts(w io.Writer) error {
	if _, err := fmt.Fprintln(w, table.EscapeMarkdown(strings.TrimSpace(d.Heading+" "+d.Withheld))); err != nil {
		return err
	}
	for _, j := range d.Verdicts {
		if _, err := fmt.Fprintln(w); err != nil {
			return err
		}
		if err := j.exhibits[0].Table.Markdown(w); err != nil {
			return err
		}
	}
	return nil
}

func verdictsName(paper papers.Paper) string {
	return fileName("verdicts-" + strings.Fields(paper.Name)[0])
}

// findPaper looks for a paper's table and figure of this study. On generated
// data the table has the stand-in tasks, and none of the paper's values.
func (c *chapter) findPaper() {
	for _, paper := range papers.All() {
		if i := slices.IndexFunc(paper.Figures, func(f papers.Figure) bool { return f.Study == c.Name }); i >= 0 {
			c.figure = &paper.Figures[i]
		}
		if i := slices.IndexFunc(paper.Tables, func(t papers.Table) bool { return t.Study == c.Name }); i >= 0 {
			c.printed = paper.Tables[i]
		}
	}
	if c.doc.Run.Profile.Generated {
		c.printed.Title = "In the form of " + c.printed.Title
		c.printed.Note = ""
		c.printed.Columns = slices.Clone(c.printed.Columns)
		for i := range c.printed.Columns {
			column := &c.printed.Columns[i]
			column.Head, column.Task = column.StandIn, column.StandIn
		}
	}
}

// paperTable adds a paper's table in its own order, without the rows that were not run.
func (c *chapter) paperTable() {
	printed, beside := c.printed, !c.doc.Run.Profile.Generated
	t := &table.Table{Name: printed.Name, Title: printed.Title, Columns: columns(table.Key, "", printed.Heads...)}
	var sides []results.Side
	var measures []measure
	scores := make([]results.Scores, len(printed.Columns))
	for j, column := range printed.Columns {
		sides, scores[j] = claims.Column(printed, column, c.Study)
		measures = append(measures, measure{task: column.Task})
		if beside {
			addNumbers(t, column.Head, "ours", "paper", "diff.")
		} else {
			addNumbers(t, "", column.Head)
		}
	}
	scale := format.Score(printed.Percent)
	for i, row := range printed.Rows {
		if !slices.ContainsFunc(scores, func(column results.Scores) bool { return column.Values[sides[i]] != nil }) {
			continue
		}
		cells := slices.Clone(row.Labels)
		for j := range printed.Columns {
			ours, theirs, difference := scores[j].Values[sides[i]], format.Missing, format.Missing
			if row.Printed != nil {
				theirs = scale.Plain(row.Printed[j])
			}
			if row.Printed != nil && ours != nil {
				difference = scale.Signed(stats.Mean(ours) - row.Printed[j])
			}
			cells = append(cells, scale.Spread(ours))
			if beside {
				cells = append(cells, theirs, difference)
			}
		}
		if row.Rule {
			t.Rule()
		}
		t.Add(cells...)
		c.paperRows = append(c.paperRows, sides[i].Setup)
	}
	t.Notes = append(sameItemNotes(measures, scores), strings.TrimSpace(c.seedNote()+" "+printed.Note))
	if beside {
		t.Notes = append(t.Notes, claims.Corpora(printed, c.Study))
	}
	for _, column := range printed.Columns {
		task, _ := c.evaluation.Task(column.Task)
		t.Notes = append(t.Notes, taskNote(column.Head, task.Notes))
	}
	if left := len(printed.Rows) - len(t.Rows); left > 0 {
		t.Notes = append(t.Notes, fmt.Sprintf("Rows not run: %d of %d.", left, len(printed.Rows)))
	}
	c.addTable(t, false)
}

// paperShows says whether a paper's table has every source, method and task here,
// so that a table of all settings is only a detail.
func (c *chapter) paperShows() bool {
	for _, setup := range c.setups {
		source, _ := c.Source(setup.Source)
		if !slices.ContainsFunc(c.paperRows, func(row results.Setup) bool {
			rowSource, _ := c.Source(row.Source)
			return rowSource.Name == source.Name && row.Method == setup.Method
		}) {
			return false
		}
	}
	var shown []string
	for _, column := range c.printed.Columns {
		task, _ := c.evaluation.Task(column.Task)
		shown = slices.Concat(shown, []string{task.Name}, task.Pools)
	}
	return !slices.ContainsFunc(c.evaluation.Tasks, func(task records.Task) bool { return !slices.Contains(shown, task.Name) })
}

const modelsName = "models"

// models adds the poster's Table 1, from what each model says of itself.
func (d *document) models() {
	t := &table.Table{
		Name: modelsName, Title: "Each model as a learning problem, in the form of Table 1 of Nozawa and Sato",
		Columns: append(columns(table.Key, "", "model"), columns(table.Prose, "", "input", "output", "hypothesis", "loss")...),
	}
	for _, model := range d.Run.Models {
		t.Add(model.Name, model.Input, model.Output, model.Hypothesis, model.Loss)
	}
	if exhibits := d.exhibit(t, d.brief); exhibits != nil {
		d.Sections = append(d.Sections, section{Title: "Models", Exhibits: exhibits})
	}
}
