package compare

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sentbench/reports/figure"
	"sentbench/reports/internal/format"
	"sentbench/reports/results"
	"sentbench/reports/table"
	"sentbench/stats"
)

// Table has a row for each task, and the test and its Conclusion as notes.
func (c *Comparison) Table() *table.Table {
	t := &table.Table{
		Name:    "comparison",
		Title:   fmt.Sprintf("A = %s, B = %s: %s, seeds averaged", c.describe(c.A), c.describe(c.B), c.Metric),
		Columns: []table.Column{{Head: "task"}},
	}
	heads := []string{"A", "B", "A−B"}
	if c.Bootstrap != nil {
		heads = append(heads, "95% interval", "items", "p")
	}
	for _, head := range heads {
		t.Columns = append(t.Columns, table.Column{Head: head, Kind: table.Number})
	}
	for i, task := range c.Tasks {
		test := c.Test
		if c.EachTask != nil {
			test = c.EachTask[i]
		}
		t.Add(row(task.Name, task.A, task.B, test)...)
	}
	if len(c.Tasks) > 1 {
		a, b := c.Scores()
		t.Rule()
		t.Add(row("mean", stats.Mean(a), stats.Mean(b), c.Test)...)
	}
	t.Notes = slices.Concat(c.testNotes(), c.warnings(), []string{c.Conclusion()})
	return t
}

func (c *Comparison) describe(s results.Side) string {
	switch {
	case c.twoRuns && s == c.A:
		return s.String() + " in the first run"
	case c.twoRuns:
		return s.String() + " in the second run"
	case c.A.Study != c.B.Study:
		return s.String() + " in study " + s.Study.Name
	}
	return s.String()
}

func row(name string, a, b float64, test *results.Test) []string {
	cells := []string{name, fmt.Sprintf("%.4f", a), fmt.Sprintf("%.4f", b), fmt.Sprintf("%+.4f", a-b)}
	if d := test.Bootstrap; d != nil {
		p := format.P(test.HolmP)
		if test.Reading == results.Untested { // A p-value that decides nothing would still be quoted.
			p = format.Missing
		}
		cells = append(cells, fmt.Sprintf("[%+.4f, %+.4f]", d.Low, d.High), strconv.Itoa(d.Items), p)
	}
	return cells
}

func (c *Comparison) testNotes() []string {
	ahead := 0
	for _, task := range c.Tasks {
		if task.A-task.B > stats.Tie {
			ahead++
		}
	}
	size, name := c.Effect()
	effect := fmt.Sprintf("Effect size: A is ahead on %d of %d tasks, %s = %+.2f", ahead, len(c.Tasks), name, size)
	notes := []string{"Test: two-sided " + c.Name() + ". It is one test, so it takes no correction."}
	if w := c.Welch; w != nil && c.Reading != results.Untested {
		notes = append(notes, fmt.Sprintf("t = %.2f with %.1f degrees of freedom, p = %.4g; 95%% interval [%+.4f, %+.4f].", w.T, w.Freedom, w.P, w.Low, w.High))
	}
	ranks := c.SignedRank
	if ranks == nil {
		if c.EachTask != nil {
			notes = append(notes, "It speaks of these tasks, not of tasks in general. Each task's own p has Holm's correction over the tasks.")
		}
		return append(notes, effect+".")
	}
	distribution := "Exact distribution"
	if !ranks.Exact {
		distribution = "Normal approximation"
	}
	if d, ok := stats.CohenD(c.Scores()); ok {
		effect += fmt.Sprintf(", paired Cohen's d = %+.2f", d)
	}
	return append(notes,
		fmt.Sprintf("%s: n = %d, W+ = %g.", distribution, ranks.N, ranks.WPlus),
		fmt.Sprintf("Two-sided p = %.4g; one-sided p = %.4g for A > B, and %.4g for A < B.", ranks.PTwoSided, ranks.PGreater, ranks.PLess),
		effect+".")
}

func (c *Comparison) warnings() (notes []string) {
	var shared []string
	for i, task := range c.Tasks {
		if task.Shared > 0 {
			shared = append(shared, task.Name+" "+format.Count(float64(task.Shared)))
		}
		if c.EachTask != nil && c.EachTask[i].Warning != "" {
			notes = append(notes, fmt.Sprintf("Warning for %s: %s.", task.Name, c.EachTask[i].Warning))
		}
	}
	if shared != nil {
		notes = append(notes, "Scored on the items that both cover: "+strings.Join(shared, ", ")+".")
	}
	if c.Warning != "" {
		notes = append(notes, "Warning: "+c.Warning+".")
	}
	if len(c.Unpaired) > 0 {
		notes = append(notes, "Left out, since only one side has them: "+strings.Join(c.Unpaired, ", ")+".")
	}
	caveat := c.Caveat
	if caveat != "" && c.withoutManifest {
		caveat = "A file of results does not say whether each seed retrained; give the run's folder for a test that counts training."
	}
	return slices.DeleteFunc(append(notes, c.Notice, caveat), func(note string) bool { return note == "" })
}

// Conclusion says which side is better, or that the two cannot be told apart.
func (c *Comparison) Conclusion() string {
	finding := map[results.Reading]string{
		results.Better:   "A is better than B",
		results.Worse:    "B is better than A",
		results.Same:     "A and B cannot be told apart",
		results.Untested: "There is too little data to tell A from B",
	}[c.Reading]
	limit := map[string]string{results.TwoModelsOnly: ", for these two models only", results.OneModelOnly: ", for these models only"}[c.Caveat]
	if c.Reading == results.Untested {
		limit = ""
	}
	return fmt.Sprintf("%s at the %g level%s.", finding, results.Level, limit)
}

// Figure is a box for each side, over the tasks' scores.
func (c *Comparison) Figure() figure.Figure {
	panel, note := figure.Panel{YLabel: c.Metric}, fmt.Sprintf("Tasks: %d.", len(c.Tasks))
	labelA, labelB := c.describe(c.A), c.describe(c.B)
	switch methodA, methodB := c.A.MethodLabel(), c.B.MethodLabel(); {
	case c.A.Source == c.B.Source && methodA != methodB:
		panel.Title, labelA, labelB = c.A.Source, methodA, methodB
		if c.A.Method != c.B.Method {
			labelA, labelB = c.A.Method, c.B.Method
		}
	case c.A.Source != c.B.Source && methodA == methodB:
		panel.Title, labelA, labelB = methodA, c.A.Source, c.B.Source
	}
	if c.SignedRank != nil {
		note = fmt.Sprintf("%d tasks; two-sided Wilcoxon p = %.2g.", len(c.Tasks), c.P)
	}
	a, b := c.Scores()
	panel.Boxes = []figure.Box{{Label: labelA, Values: a}, {Label: labelB, Values: b}}
	return figure.Figure{Panels: []figure.Panel{panel}, Note: strings.TrimSpace(note + " " + c.Notice)}
}
