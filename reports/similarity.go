package reports

import (
	"fmt"
	"slices"
	"strings"

	"sentbench/configs/papers"
	"sentbench/harness/records"
	"sentbench/reports/internal/format"
	"sentbench/reports/results"
	"sentbench/stats"
)

// similarity reports scored pairs of texts, whose tasks are often many and in groups.
func (c *chapter) similarity() {
	main := c.evaluation.With(records.Main)[0]
	tasks := c.Leaves(main.Name)
	uncounted := func(m measure) bool { return !slices.Contains(tasks, m.task) }
	curves := tasks
	if len(tasks) <= fewTasks {
		c.addTable(c.scoreTable("similarity", slices.DeleteFunc(c.measures(records.Main, records.Secondary), uncounted)), false)
	} else {
		for _, metric := range c.evaluation.With(records.Main, records.Secondary) {
			c.byTask(metric, tasks, metric != main || c.hasPaperFigure())
		}
		c.defaultFigure("boxplot", main, c.setups, papers.Figure{Kind: papers.Box})
		curves = []string{records.AllTasks}
	}
	if c.Protocol != records.MTEB { // whose tasks are the pooled years
		c.aggregates(main, false, tasks)
		for _, metric := range c.evaluation.With(records.Secondary) {
			c.aggregates(metric, true, tasks)
		}
	}
	c.listedTests(main, tasks)
	c.sweeps(main, curves)
	if len(tasks) < stats.FewestPairs {
		c.intervals()
	}
}

func (c *chapter) byTask(metric records.Metric, tasks []string, detail bool) {
	t := c.newTable(metric.Name, axisTitle(metric)+" on each task", "task")
	for _, setup := range c.setups {
		addNumbers(t, setup.Source, c.labels[setup])
	}
	group := ""
	for _, task := range tasks {
		if next, _, _ := strings.Cut(task, "/"); next != group {
			t.Rule()
			group = next
		}
		cells := []string{task}
		for _, setup := range c.setups {
			cells = append(cells, format.Score(metric.Percent).Spread(c.Values(setup, task, metric.Name)))
		}
		t.Add(cells...)
	}
	t.Notes = c.scoreNotes()
	c.addTable(t, detail)
}

func (c *chapter) aggregates(metric records.Metric, detail bool, tasks []string) {
	groups := c.Tasks(metric.Name + "_mean")
	if !slices.Contains(groups, records.AllTasks) {
		return
	}
	name := "means"
	if detail {
		name += "-" + metric.Name
	}
	t := c.newTable(name, axisTitle(metric)+", over groups of tasks", c.keys()...)
	var shown []measure
	for _, group := range groups {
		outside := func(task string) bool { return !strings.HasPrefix(task, group+"/") }
		if group != records.AllTasks && slices.ContainsFunc(tasks, outside) {
			addNumbers(t, "mean", group)
			shown = append(shown, measure{group, c.evaluation.Metric(metric.Name + "_mean")})
		}
	}
	for _, kind := range []string{"mean", "weighted", "pooled"} {
		addNumbers(t, fmt.Sprintf("all %d", len(tasks)), kind)
		shown = append(shown, measure{records.AllTasks, c.evaluation.Metric(metric.Name + "_" + kind)})
	}
	c.addSetups(t, c.setups, func(setup results.Setup) (cells []string) {
		for _, m := range shown {
			cells = append(cells, format.Score(metric.Percent).Spread(c.Values(setup, m.task, m.Name)))
		}
		return cells
	})
	t.Notes = []string{"Mean counts each task once, weighted counts it by its pairs, and pooled is one correlation over all pairs."}
	c.addTable(t, detail)
}

// listedTests reports the one-sided tests that the study lists, such as sif>avg.
func (c *chapter) listedTests(metric records.Metric, tasks []string) {
	listed := c.Setups("wilcoxon_p")
	var questions []results.Question
	for _, test := range listed {
		a, b, _ := strings.Cut(test.Method, ">")
		q := c.question(c.sideOf(test, a), c.sideOf(test, b), metric, tasks...)
		q.OneSided = true
		questions = append(questions, q)
	}
	t := c.newTable("tests", "One-sided tests across tasks", "source", "test")
	addNumbers(t, "", "n", "W+", "p", "effect", "Holm p")
	t.Columns = append(t.Columns, readingColumn)
	tests, labels := c.compare(len(questions), questions), shortLabels(listed)
	for i, test := range tests {
		n, w := format.Missing, format.Missing
		if ranks := test.SignedRank; ranks != nil {
			n, w = fmt.Sprint(ranks.N), fmt.Sprint(ranks.WPlus)
		}
		t.Add(append([]string{listed[i].Source, labels[listed[i]], n, w, format.P(test.P)}, testCells(test)...)...)
	}
	t.Notes = append(testNotes(tests, "one-sided", "the table"), "n counts the tasks where the two differ.")
	c.addTable(t, false)
}

// sideOf finds the setup with one of a listed test's methods. A test has
// settings only where its methods have several, and then those of both.
func (c *chapter) sideOf(test results.Setup, method string) results.Setup {
	for _, setup := range c.setups {
		beside := setup.Source == test.Source || c.isLexical(setup)
		if beside && setup.Method == method && (test.Params.Keys() == nil || test.Params.Merge(setup.Params) == test.Params) {
			return setup
		}
	}
	return results.Setup{}
}
