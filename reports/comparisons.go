package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sentbench/configs/papers"
	"sentbench/harness/records"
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

// standing is a contender's mean score over some tasks, and its test against another contender.
type standing struct {
	results.Setup
	stats.Interval
	retrained bool          // the interval includes the luck of training
	test      *results.Test // nil for that other one
}

type intervalKey struct {
	study, metric, tasks string
	results.Setup
}

// standings leaves out the contenders that lack a task, or its items.
func (c *chapter) standings(metric records.Metric, tasks ...string) []standing {
	sides := c.Sides(c.contenders()...)
	outcomes := map[results.Side][]stats.Outcomes{}
	scores := make([]results.Scores, len(tasks))
	for i, task := range tasks {
		scores[i] = results.SideBySide(sides, task, metric.Name)
		for side, items := range scores[i].Outcomes {
			outcomes[side] = append(outcomes[side], items)
		}
	}
	var standings []standing
	for _, side := range sides {
		if len(outcomes[side]) == len(tasks) {
			key := intervalKey{c.Name, metric.Name, strings.Join(tasks, "\n"), side.Setup}
			interval, known := c.doc.intervals[key]
			if !known || c.evaluation.Partial { // its items then depend on the other contenders
				var err error
				interval, err = stats.Bootstrap(c.doc.ctx, metric.Statistic, outcomes[side], results.Seed)
				c.doc.err = cmp.Or(c.doc.err, err)
				c.doc.intervals[key] = interval
			}
			training := side.Training(scores)
			if training != nil {
				interval.Including(training...)
			}
			standings = append(standings, standing{Setup: side.Setup, Interval: interval, retrained: training != nil})
		}
	}
	return standings
}

// testAgainst tests every other standing against rival.
func (c *chapter) testAgainst(rival results.Setup, standings []standing, family int, metric records.Metric, tasks ...string) []*results.Test {
	var questions []results.Question
	var tested []*standing
	for i, s := range standings {
		if s.Setup != rival {
			questions = append(questions, c.question(s.Setup, rival, metric, tasks...))
			tested = append(tested, &standings[i])
		}
	}
	tests := c.compare(family, questions)
	for i, test := range tests {
		tested[i].test = test
	}
	return tests
}

// addStandings adds a row for each standing, with its score and interval. If
// there are several, the further columns follow, with the cells that more gives.
func (c *chapter) addStandings(t *table.Table, metric records.Metric, standings []standing, further []table.Column, more func(*results.Test) []string) {
	addNumbers(t, "", "score", "95% interval")
	if len(standings) > 1 {
		t.Columns = append(t.Columns, further...)
	}
	scale := format.Score(metric.Percent)
	for _, s := range standings {
		cells := append(c.keyCells(s.Setup), scale.Plain(s.Estimate), scale.Interval(s.Interval))
		if len(standings) > 1 {
			cells = append(cells, more(s.test)...)
		}
		t.Add(cells...)
	}
	note := "Intervals: bootstrap over " + format.Count(float64(standings[0].Items)) + " test items."
	if slices.ContainsFunc(standings, func(s standing) bool { return s.retrained }) {
		note = "Intervals: over " + format.Count(float64(standings[0].Items)) + " test items by a bootstrap, and over training where each seed retrains."
	}
	if warning := standings[0].Warning; warning != "" {
		note += " Warning: " + warning + "."
	}
	t.Notes = []string{note}
}

// testNotes names the tests of a table, their effect sizes and their correction.
func testNotes(tests []*results.Test, sides, family string) []string {
	var names, effects, warnings, caveats []string
	for _, test := range tests {
		if _, effect := test.Effect(); effect != "" && !slices.Contains(names, test.Name()) {
			names = append(names, test.Name())
			effects = append(effects, effect)
		}
		if test.Caveat != "" {
			caveats = []string{"A test between sources speaks only of the models at hand, wherever a source has just one."}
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
	note = strings.Join(append([]string{note}, caveats...), " ")
	return append([]string{note, "The effect is " + strings.Join(slices.Compact(effects), ", or ") + "."}, warnings...)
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
	for _, metric := range c.evaluation.With(records.Main) {
		var tasks []string
		for _, task := range c.Tasks(metric.Name) {
			if described, _ := c.evaluation.Task(task); described.Pools == nil && !c.evaluation.Counts(task) {
				continue // its pool stands for it
			}
			if standings := c.standings(metric, task); standings != nil {
				c.addTable(c.intervalTable(metric, task, standings), true)
				tasks = append(tasks, task)
			}
		}
		if tasks != nil {
			c.defaultFigure(metric.Name, metric, c.contenders(), papers.Figure{Kind: papers.Dots, Tasks: tasks})
		}
	}
}

// intervalTable tests each row against the first, which unlike the best is not picked by its test score.
func (c *chapter) intervalTable(metric records.Metric, task string, standings []standing) *table.Table {
	tests := c.testAgainst(standings[0].Setup, standings, len(standings)-1, metric, task)
	t := c.newTable("intervals-"+task, "Intervals and paired tests of "+axisTitle(metric)+" on "+task, c.keys()...)
	further := append(columns(table.Number, "minus the first row", "diff.", "95% interval", "effect", "Holm p"), readingColumn)
	c.addStandings(t, metric, standings, further, func(test *results.Test) []string {
		if test == nil {
			return make([]string, len(further))
		}
		scale := format.Score(metric.Percent)
		return append([]string{scale.Signed(test.Difference), scale.Interval(test.Bootstrap.Interval)}, testCells(test)...)
	})
	t.Notes = append(t.Notes, testNotes(tests, "two-sided", "the table")...)
	return t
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
		if bySource && !c.isLexical(setup) {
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
		if a.Source == b.Source {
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
	standings := c.standings(metric, tasks...)
	if standings == nil {
		return
	}
	byScore := func(a, b standing) int { return cmp.Compare(a.Estimate, b.Estimate) }
	leader := slices.MaxFunc(standings, byScore)
	if metric.Better == records.Lower {
		leader = slices.MinFunc(standings, byScore)
	}
	// The leader is picked by its score, so any pair could have been tested.
	pairs := len(standings) * (len(standings) - 1) / 2
	tests := c.testAgainst(leader.Setup, standings, pairs, metric, tasks...)

	t := c.newTable("ranking-"+subject, "Ranking by "+axisTitle(metric)+" on "+subject, c.keys()...)
	further := []table.Column{{Head: "Holm p", Kind: table.Number}, {Head: "vs. leader"}}
	c.addStandings(t, metric, standings, further, func(test *results.Test) []string {
		if test == nil {
			return []string{"", "leader"}
		}
		return testCells(test)[1:]
	})
	if len(tests) > 0 {
		test := testNotes(tests, "two-sided", "every pair of rows")[0]
		best := c.bestNote(leader.Setup, standings)
		t.Notes = append(t.Notes, test, best)
		c.doc.Leaders = append(c.doc.Leaders, t.Title+". "+best)
	}
	c.addTable(t, c.hasPaperFigure())
}

func (c *chapter) bestNote(best results.Setup, standings []standing) string {
	const mostNamed = 3
	var unbeaten []string
	limit := ""
	for _, s := range standings {
		if s.test != nil && s.test.Reading != results.Worse {
			unbeaten = append(unbeaten, c.nameOf(s.Setup))
		}
		if s.test != nil && s.test.Caveat != "" {
			limit = ", for these models only"
		}
	}
	leader, rivals := c.nameOf(best), strings.Join(unbeaten, " or ")
	switch {
	case unbeaten == nil:
		return "Best: " + leader + ", which is better than every other row" + limit + "."
	case len(unbeaten) > mostNamed:
		rivals = fmt.Sprintf("%d of the others", len(unbeaten))
	}
	return "No clear best: " + leader + " is not shown to be better than " + rivals + "."
}
