package reports

import (
	"fmt"
	"io"
	"math"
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

// papersOf returns the papers that a run was given, and then the built-in ones
// of other names. A built-in paper speaks only of built-in studies.
func papersOf(m *records.Manifest) ([]papers.Paper, error) {
	var all []papers.Paper
	for _, file := range m.Papers {
		paper, err := papers.Parse(file.Name, file.Text)
		if err != nil {
			return nil, err
		}
		paper.Given = true
		all = append(all, paper)
	}
	isOwn := func(name string) bool {
		study, _ := m.Study(name)
		return study.Own || m.Profile.Name == "" // built-in studies always have a profile
	}
	for _, paper := range papers.All() {
		if slices.ContainsFunc(all, func(given papers.Paper) bool { return given.Name == paper.Name }) {
			continue
		}
		paper.Tables = slices.DeleteFunc(slices.Clone(paper.Tables), func(t papers.Table) bool { return isOwn(t.Study) })
		paper.Figures = slices.DeleteFunc(slices.Clone(paper.Figures), func(f papers.Figure) bool { return isOwn(f.Study) })
		paper.Claims = slices.DeleteFunc(slices.Clone(paper.Claims), func(c papers.Claim) bool { return isOwn(c.Study) })
		all = append(all, paper)
	}
	return all, nil
}

// judge gives verdicts on each paper that was given, or that the run has a study of.
func (d *document) judge() error {
	for _, paper := range d.papers {
		if !slices.ContainsFunc(paper.Claims, func(c papers.Claim) bool { return paper.Given || d.Run.Study(c.Study) != nil }) {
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
		t.Notes = []string{paper.Note}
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
	first, _, _ := strings.Cut(strings.TrimSpace(paper.Name), " ")
	return fileName("verdicts-" + first)
}

// paperTables is the papers' tables of one study.
type paperTables []claims.Table

// HasTask says whether any column shows that task.
func (tables paperTables) HasTask(task string) bool {
	return slices.ContainsFunc(tables, func(t claims.Table) bool {
		return slices.ContainsFunc(t.Columns, func(c papers.Column) bool { return c.Task == task })
	})
}

// onStandIns says that a profile put generated data in the place of the papers'.
func (d *document) onStandIns() bool { return d.Run.Profile.Generated && d.Run.Profile.Name != "" }

// inFormOf returns a table for generated data: with the stand-in tasks, and none of the paper's values.
func inFormOf(t papers.Table) papers.Table {
	t.Title = "In the form of " + t.Title
	t.Note, t.Corpus, t.Data = "", "", nil
	t.Columns = slices.Clone(t.Columns)
	for i, column := range t.Columns {
		if column.StandIn != "" {
			t.Columns[i].Head, t.Columns[i].Task = column.StandIn, column.StandIn
		}
	}
	t.Rows = slices.Clone(t.Rows)
	for i := range t.Rows {
		t.Rows[i].Printed = make([]*float64, len(t.Columns))
	}
	return t
}

// findPaper fills the papers' tables of this study, and adds those whose first column is of this evaluation.
func (c *chapter) findPaper() {
	for _, paper := range c.doc.papers {
		for _, printed := range paper.Tables {
			if printed.Study != c.Name {
				continue
			}
			if c.doc.onStandIns() {
				printed = inFormOf(printed)
			}
			filled := claims.Fill(printed, c.doc.Run)
			if filled.Ran() == nil && len(filled.Ambiguous) == 0 && !paper.Given {
				continue
			}
			c.printed = append(c.printed, filled)
			for _, setup := range filled.Ran() {
				if slices.Contains(c.setups, setup) {
					c.paperRows = appendNew(c.paperRows, setup)
				}
			}
			if first := printed.Columns[0]; c.Evaluation(first.Task, first.Metric).Kind == c.evaluation.Kind {
				t := c.paperTable(filled)
				narrow := narrowed(t)
				c.addTable(t, false)
				if filled.HasPrinted() {
					c.addTable(narrow, true)
				}
			}
		}
	}
}

// paperTable sets our scores beside the paper's, if it prints any, in the paper's own order.
func (c *chapter) paperTable(printed claims.Table) *table.Table {
	t := &table.Table{Name: printed.Name, Title: printed.Title, Columns: columns(table.Key, "", printed.Heads...)}
	cells := make([][]string, len(printed.Rows))
	for i, row := range printed.Rows {
		cells[i] = slices.Clone(row.Labels)
	}
	var measures []measure
	var scores []results.Scores
	var taskNotes []string
	for j, column := range printed.Columns {
		if printed.Bold == papers.BoldBest {
			for _, row := range bestRows(printed.Filled[j], c.Metric(column.Task, column.Metric)) {
				t.Bold(row, len(t.Columns))
			}
		}
		heads, group := []string{column.Head}, ""
		if printed.HasPrinted() {
			heads, group = []string{"ours", "paper", differenceHead}, column.Head
		}
		addNumbers(t, group, heads...)
		for i := range printed.Rows {
			cells[i] = append(cells[i], paperCells(printed, i, j)[:len(heads)]...)
		}
		measures = append(measures, measure{task: column.Task})
		scores = append(scores, printed.Filled[j].Scores)
		task, _ := c.Evaluation(column.Task, column.Metric).Task(column.Task)
		taskNotes = append(taskNotes, taskNote(column.Head, task.Notes))
	}
	for i, row := range printed.Rows {
		if row.Rule {
			t.Rule()
		}
		t.Add(cells[i]...)
		t.Notes = append(t.Notes, printed.Ambiguous[i])
	}
	t.Notes = slices.Concat(t.Notes, sameItemNotes(measures, scores),
		[]string{strings.TrimSpace(c.seedNote() + " " + printed.Note), printed.Corpora(), printed.RankAgreement()}, taskNotes)
	return t
}

// narrowSuffix ends the name of a paper's table in its form for one column.
const narrowSuffix = "-narrow"

// narrowed returns a paper's table with only the means and the paper's values, so that it fits one column.
func narrowed(wide *table.Table) *table.Table {
	var kept []int
	for j, column := range wide.Columns {
		if column.Group == "" || column.Head != differenceHead {
			kept = append(kept, j)
		}
	}
	t := wide.Pick(kept)
	t.Name += narrowSuffix
	t.Title += ", in brief"
	for _, row := range t.Rows {
		for j, column := range t.Columns {
			if column.Kind == table.Number {
				row[j], _, _ = strings.Cut(row[j], " ± ")
			}
		}
	}
	for i, note := range t.Notes {
		t.Notes[i] = strings.Replace(note, meanAndDeviation, "Mean", 1)
	}
	return t
}

const differenceHead = "diff."

// paperCells gives our score in a cell, the paper's, and their difference.
func paperCells(printed claims.Table, row, column int) []string {
	scale := format.Score(printed.Filled[column].Percent)
	ours, theirs := printed.Filled[column].Ours(row), printed.Rows[row].Printed[column]
	if printed.Digits != nil {
		scale.Decimals = *printed.Digits
	}
	cells := []string{scale.Spread(ours), format.Missing, format.Missing}
	if ours == nil && printed.Ambiguous[row] == "" {
		cells[0] = string(claims.NotRun)
	}
	if theirs != nil {
		cells[1] = scale.Plain(*theirs)
	}
	if theirs != nil && ours != nil {
		cells[2] = scale.Signed(stats.Mean(ours) - *theirs)
	}
	return cells
}

// bestRows lists the rows that tie for the best of our scores in a column.
func bestRows(column claims.Column, metric records.Metric) (rows []int) {
	best := math.Inf(-1)
	for row := range column.Sides {
		if column.Ours(row) == nil {
			continue
		}
		score := stats.Mean(column.Ours(row))
		if metric.Better == records.Lower {
			score = -score
		}
		if score > best+stats.Tie {
			best, rows = score, nil
		}
		if score >= best-stats.Tie {
			rows = append(rows, row)
		}
	}
	return rows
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
	for _, task := range c.evaluation.Tasks {
		if c.printed.HasTask(task.Name) {
			shown = slices.Concat(shown, []string{task.Name}, task.Pools)
		}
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
