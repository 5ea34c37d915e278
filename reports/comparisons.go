package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sentbench/harness/records"
	"sentbench/reports/figure"
	"sentbench/reports/internal/format"
	"sentbench/reports/results"
	"sentbench/reports/table"
	"sentbench/stats"
)

// fewTasks is the most that are shown one by one where space is short.
const fewTasks = 3

var readingColumn = table.Column{Head: "reading"}

// contenders returns the setups that are tested against each other: those of
// the paper's table if there is one, and otherwise all.
func (c *chapter) contenders() []results.Setup {
	if c.paperRows != nil {
		return c.paperRows
	}
	return c.setups
}

// question asks about two of the contenders, on the items that all of them cover.
func (c *chapter) question(a, b results.Setup, metric records.Metric, tasks ...string) results.Question {
	return results.Question{A: c.Sides(a), B: c.Sides(b), Among: c.Sides(c.contenders()...), Tasks: tasks, Metric: metric.Name}
}

// compare makes a family of tests. After an error it makes none.
func (c *chapter) compare(family int, questions []results.Question) []*results.Test {
	tests, err := results.Compare(c.doc.ctx, family, questions...)
	c.doc.err = cmp.Or(c.doc.err, err)
	return tests
}

// estimates returns each contender's mean score over tasks, with its interval.
// It leaves out those that lack a task, or its items.
func (c *chapter) estimates(metric records.Metric, tasks ...string) ([]results.Setup, []stats.Interval) {
	sides := c.Sides(c.contenders()...)
	outcomes := map[results.Side][]stats.Outcomes{}
	for _, task := range tasks {
		for side, items := range results.SideBySide(sides, task, metric.Name).Outcomes {
			outcomes[side] = append(outcomes[side], items)
		}
	}
	var setups []results.Setup
	var intervals []stats.Interval
	for _, side := range sides {
		if len(outcomes[side]) < len(tasks) {
			continue
		}
		interval, err := stats.Bootstrap(c.doc.ctx, metric.Statistic, outcomes[side], results.Seed)
		c.doc.err = cmp.Or(c.doc.err, err)
		setups = append(setups, side.Setup)
		intervals = append(intervals, interval)
	}
	return setups, intervals
}

// testNotes names the tests of a table, their effect sizes and their correction.
func testNotes(tests []*results.Test, sides, family string) []string {
	var names, effects, warnings []string
	for _, test := range tests {
		if _, effect := test.Effect(); effect != "" && !slices.Contains(names, test.Name()) {
			names = append(names, test.Name())
			effects = append(effects, effect)
		}
		if test.Warning != "" && warnings == nil {
			warnings = []string{"No finding for at least one row: " + test.Warning + "."}
		}
	}
	if names == nil {
		return warnings
	}
	note := fmt.Sprintf("Test: %s %s. Seeds are averaged. Holm's correction is over %s, and the level is %g.",
		sides, strings.Join(names, "; or, in some rows, "), family, results.Level)
	return append([]string{note, "The effect is " + strings.Join(effects, ", or ") + "."}, warnings...)
}

// testCells fills the columns "effect", "Holm p" and "reading".
func testCells(test *results.Test) []string {
	if test.Reading == results.Untested {
		return []string{format.Missing, format.Missing, string(test.Reading)}
	}
	effect, _ := test.Effect()
	return []string{format.Effect.Signed(effect), format.P(test.HolmP), string(test.Reading)}
}

// intervals gives each task a table of intervals and paired tests, and each main metric a figure of them.
func (c *chapter) intervals() {
	if c.doc.brief {
		return
	}
	for _, metric := range c.With(records.Main) {
		var panels []figure.Panel
		for _, task := range c.Study.Tasks(metric.Name) {
			if setups, intervals := c.estimates(metric, task); setups != nil {
				c.addTable(c.intervalTable(measure{task, metric}, setups, intervals), true)
				panels = append(panels, c.intervalPanel(measure{task, metric}, setups, intervals))
			}
		}
		c.addFigure(c.Name+"-"+metric.Name, "Each "+axisTitle(metric)+", with its 95% bootstrap interval over the test items. "+
			"Intervals that overlap do not show a tie; the paired tests decide.", panels)
	}
}

// intervalTable tests each row against the first, which unlike the best is not picked by its test score.
func (c *chapter) intervalTable(m measure, setups []results.Setup, intervals []stats.Interval) *table.Table {
	t := c.newTable("intervals-"+m.task, "Intervals and paired tests of "+axisTitle(m.Metric)+" on "+m.task, c.keys()...)
	addNumbers(t, "", "score", "95% interval")
	addNumbers(t, "minus the first row", "diff.", "95% interval", "effect", "Holm p")
	t.Columns = append(t.Columns, readingColumn)
	var questions []results.Question
	for _, setup := range setups[1:] {
		questions = append(questions, c.question(setup, setups[0], m.Metric, m.task))
	}
	tests, scale := c.compare(len(questions), questions), format.Score(m.Percent)
	for i, setup := range setups {
		against := make([]string, 5)
		if i > 0 && tests != nil {
			test := tests[i-1]
			against = append([]string{scale.Signed(test.Difference), scale.Interval(test.Bootstrap.Interval)}, testCells(test)...)
		}
		t.Add(slices.Concat(c.keyCells(setup), []string{scale.Plain(intervals[i].Estimate), scale.Interval(intervals[i])}, against)...)
	}
	t.Notes = append([]string{intervalNote(intervals[0])}, testNotes(tests, "two-sided", "the table")...)
	return t
}

func intervalNote(interval stats.Interval) string {
	note := "Intervals: percentile bootstrap over " + format.Count(float64(interval.Items)) + " test items."
	if interval.Warning != "" {
		note += " Warning: " + interval.Warning + "."
	}
	return note
}

func (c *chapter) intervalPanel(m measure, setups []results.Setup, intervals []stats.Interval) figure.Panel {
	panel := figure.Panel{Title: m.task, YLabel: axisTitle(m.Metric)}
	for i, setup := range setups {
		values := []float64{intervals[i].Low, intervals[i].Estimate, intervals[i].High}
		panel.Boxes = append(panel.Boxes, figure.Box{Label: c.nameOf(setup), Interval: true, Values: scaled(values, m.Metric)})
	}
	return panel
}

// differences tests, across tasks, each method against the first of its source.
// Where no source has several methods, it tests each source against the first.
func (c *chapter) differences(metric records.Metric) {
	tasks, setups := c.Leaves(metric.Name), c.contenders()
	if c.doc.brief || len(tasks) < 2 {
		return
	}
	bySource := len(sourcesOf(setups)) < len(setups)
	var questions []results.Question
	for _, setup := range setups {
		first := setups[0]
		if bySource {
			first = onSource(setups, setup.Source)[0]
		}
		if setup != first {
			questions = append(questions, c.question(setup, first, metric, tasks...))
		}
	}
	t := c.newTable("differences", "Differences across tasks, in "+axisTitle(metric), append(c.keys(), "minus")...)
	addNumbers(t, "", "mean diff.", "tasks", "effect", "Holm p")
	t.Columns = append(t.Columns, readingColumn)
	tests := c.compare(len(questions), questions)
	for i, test := range tests {
		a, b := questions[i].A[0].Setup, questions[i].B[0].Setup
		rival := c.nameOf(b)
		if bySource {
			rival = c.labels[b]
		}
		scores := []string{rival, format.Score(metric.Percent).Signed(test.Difference), fmt.Sprint(len(test.Tasks))}
		t.Add(slices.Concat(c.keyCells(a), scores, testCells(test))...)
	}
	t.Notes = testNotes(tests, "two-sided", "the table")
	c.addTable(t, true)
}

// rankings says which setup is best on each of a few tasks, or on the mean of many.
func (c *chapter) rankings(metric records.Metric) {
	tasks := c.Leaves(metric.Name)
	if len(tasks) > fewTasks {
		c.ranking(metric, fmt.Sprintf("the mean of %d tasks", len(tasks)), tasks...)
		return
	}
	for _, task := range tasks {
		c.ranking(metric, task, task)
	}
}

func (c *chapter) ranking(metric records.Metric, subject string, tasks ...string) {
	setups, intervals := c.estimates(metric, tasks...)
	if setups == nil {
		return
	}
	best := 0
	for i := range setups {
		if lead := intervals[i].Estimate - intervals[best].Estimate; lead != 0 && (lead > 0) != (metric.Better == records.Lower) {
			best = i
		}
	}
	var questions []results.Question
	for _, setup := range slices.Delete(slices.Clone(setups), best, best+1) {
		questions = append(questions, c.question(setup, setups[best], metric, tasks...))
	}
	// The leader is picked by its score, so any pair could have been tested.
	pairs := len(setups) * (len(setups) - 1) / 2
	tests := c.compare(pairs, questions)
	if c.doc.err != nil {
		return
	}

	t := c.newTable("ranking-"+subject, "Ranking by "+axisTitle(metric)+" on "+subject, c.keys()...)
	addNumbers(t, "", "score", "95% interval")
	if len(tests) > 0 {
		addNumbers(t, "", "Holm p")
		t.Columns = append(t.Columns, table.Column{Head: "against the leader"})
	}
	scale := format.Score(metric.Percent)
	var unbeaten []string
	for i, test := range slices.Insert(slices.Clone(tests), best, nil) {
		cells := append(c.keyCells(setups[i]), scale.Plain(intervals[i].Estimate), scale.Interval(intervals[i]))
		if test != nil {
			cells = append(cells, testCells(test)[1:]...)
			if test.Reading != results.Worse {
				unbeaten = append(unbeaten, c.nameOf(setups[i]))
			}
		} else if len(tests) > 0 {
			cells = append(cells, "", "leader")
		}
		t.Add(cells...)
	}
	t.Notes = []string{intervalNote(intervals[0])}
	if len(tests) > 0 {
		notes := testNotes(tests, "two-sided", fmt.Sprintf("every pair of rows (%d)", pairs))
		t.Notes = append(t.Notes, notes[0], bestNote(c.nameOf(setups[best]), unbeaten))
	}
	c.addTable(t, false)
}

func bestNote(leader string, unbeaten []string) string {
	const mostNamed = 3
	rivals := strings.Join(unbeaten, " or ")
	switch {
	case unbeaten == nil:
		return "Best: " + leader + ", which is better than every other row."
	case len(unbeaten) > mostNamed:
		rivals = fmt.Sprintf("%d of the others", len(unbeaten))
	}
	return "No clear best: " + leader + " leads, but is not shown to be better than " + rivals + "."
}
