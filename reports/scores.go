package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sentbench/harness/records"
	"sentbench/reports/internal/format"
	"sentbench/reports/results"
	"sentbench/reports/table"
)

// general is the chapter that any kind of evaluation gets from its metrics' descriptions.
func (c *chapter) general() {
	c.scores(c.evaluation.Kind, "details")
	c.intervals()
}

// words is the general chapter, with its own names for two tables.
func (c *chapter) words() {
	c.scores("word-scores", "spectra")
	c.intervals()
}

// scores adds the table of scores, their curves along swept settings, and the
// tables of choices and of further metrics.
func (c *chapter) scores(name, detailsName string) {
	measures := c.measures(records.Main, records.Secondary)
	c.addTable(c.scoreTable(name, measures), c.paperShows())
	for _, metric := range c.evaluation.With(records.Main) {
		c.sweeps(metric, slices.DeleteFunc(c.Tasks(metric.Name), func(task string) bool { return c.paperRows != nil && !c.printed.HasTask(task) }))
	}
	c.choices()

	var details []quantity
	for _, metric := range c.evaluation.With(records.Detail) {
		if c.Setups(metric.Name) != nil {
			details = append(details, quantity{metric.Name, titleOf(metric), figures(5)})
		}
	}
	if details != nil {
		c.addTable(c.metricTable(detailsName, "Further measures", details...), true)
	}
}

// measure is a metric on a task: a column of a table, or a panel of a figure.
type measure struct {
	task string
	records.Metric
}

// measures lists, task by task, the metrics with those roles that were recorded.
func (c *chapter) measures(roles ...records.Role) []measure {
	var measures []measure
	metrics := c.evaluation.With(roles...)
	for _, task := range c.Tasks(namesOf(metrics)...) {
		for _, metric := range metrics {
			if slices.Contains(c.Tasks(metric.Name), task) {
				measures = append(measures, measure{task, metric})
			}
		}
	}
	return measures
}

func namesOf(metrics []records.Metric) []string {
	var names []string
	for _, metric := range metrics {
		names = append(names, metric.Name)
	}
	return names
}

func titleOf(metric records.Metric) string { return cmp.Or(metric.Title, metric.Name) }

// axisTitle names a metric with its scale, as in "Pearson × 100".
func axisTitle(metric records.Metric) string {
	if metric.Percent {
		return titleOf(metric) + " × 100"
	}
	return titleOf(metric)
}

// scoreTable has a row for each setup and a column for each measure.
func (c *chapter) scoreTable(name string, measures []measure) *table.Table {
	var titles []string
	for _, metric := range c.evaluation.With(records.Main) {
		if c.Setups(metric.Name) != nil {
			titles = append(titles, axisTitle(metric))
		}
	}
	t := c.newTable(name, "Scores: "+strings.Join(titles, " and "), c.keys()...)
	var columns []results.Scores
	for _, m := range measures {
		addNumbers(t, m.task, titleOf(m.Metric))
		columns = append(columns, results.SideBySide(c.Sides(c.setups...), m.task, m.Name))
	}
	c.addSetups(t, c.setups, func(setup results.Setup) (cells []string) {
		for i, m := range measures {
			cells = append(cells, format.Score(m.Percent).Spread(columns[i].Values[results.Side{Study: c.Study, Setup: setup}]))
		}
		return cells
	})
	c.addFloors(t, measures)
	t.Notes = slices.Concat(sameItemNotes(measures, columns), c.scoreNotes())
	return t
}

// addFloors adds a row for each trivial rule that has a score among the measures.
func (c *chapter) addFloors(t *table.Table, measures []measure) {
	for _, floor := range c.evaluation.With(records.Floor) {
		cells, found := make([]string, len(measures)), false
		for i, m := range measures {
			if score, ok := c.Mean(c.setups[0], m.task, floor.Name); ok && m.Name == floor.Beneath {
				cells[i] = format.Score(m.Percent).Plain(score)
				found = true
			}
		}
		if found {
			t.Rule()
			t.Add(slices.Concat(make([]string, len(c.keys())-1), []string{titleOf(floor)}, cells)...)
		}
	}
}

// sameItemNotes says on which items the sources of each column stand side by side.
func sameItemNotes(measures []measure, columns []results.Scores) []string {
	var shared, unequal, notes []string
	for i, column := range columns {
		if column.Unequal {
			unequal = append(unequal, measures[i].task)
		} else if column.Cut {
			shared = append(shared, measures[i].task+" "+format.Count(float64(column.Shared)))
		}
	}
	if shared != nil {
		notes = append(notes, "Scored on the items that every source covers: "+strings.Join(slices.Compact(shared), ", ")+
			". results.csv has each source's score on all that it covers.")
	}
	if unequal != nil {
		notes = append(notes, "On "+strings.Join(slices.Compact(unequal), ", ")+", each source was scored on its own items, "+
			"so the rows do not compare. Repeat the run to score them on the same items.")
	}
	return notes
}

// scoreNotes holds what a reader of the scores needs beside them.
func (c *chapter) scoreNotes() []string {
	notes := []string{c.seedNote(), sharedSettings(c.setups), c.coverageNote()}
	for _, task := range c.evaluation.Tasks {
		sentences := task.Notes
		if classes := c.Classes(c.setups[0], task.Name); classes != nil {
			sentences = slices.Concat([]string{describeClasses(classes)}, sentences)
		}
		notes = append(notes, taskNote(task.Name, sentences))
	}
	return notes
}

func taskNote(task string, sentences []string) string {
	if len(sentences) == 0 {
		return ""
	}
	return task + ": " + strings.Join(sentences, " ")
}

func describeClasses(classes []string) string {
	const mostNamed = 8
	if len(classes) > mostNamed {
		return fmt.Sprintf("%d classes.", len(classes))
	}
	return fmt.Sprintf("%d classes (%s).", len(classes), strings.Join(classes, ", "))
}

const meanAndDeviation = "Mean ± standard deviation"

// seedNote explains the ± of the scores, and says whether it covers the training of the vectors.
func (c *chapter) seedNote() string {
	seeds := 0
	for _, m := range c.measures(records.Main) {
		for _, setup := range c.setups {
			if values := c.Values(setup, m.task, m.Name); values != nil && slices.Min(values) < slices.Max(values) {
				seeds = max(seeds, len(values))
			}
		}
	}
	var fixed []string
	retrained := false
	for _, source := range c.Sources {
		retrained = retrained || source.Replicates > 0
		if source.Replicates == 0 && source.Origin != records.Lexical {
			fixed = append(fixed, source.Label)
		}
	}
	trainedHere := slices.ContainsFunc(c.Sources, func(s records.Source) bool { return s.Origin == records.Trained })
	note := fmt.Sprintf(meanAndDeviation+" over %d seeds", seeds)
	switch {
	case seeds == 0 && trainedHere && !retrained:
		return "Each model was trained once."
	case seeds == 0:
		return ""
	case !retrained && fixed == nil:
		return note + "."
	case !retrained:
		return note + ". The vectors were trained once, so ± leaves out the luck of training."
	case fixed == nil:
		return note + ", each of which trains its own word vectors."
	}
	return note + ". Each seed trains its own word vectors, but for those trained once: " + strings.Join(fixed, ", ") + "."
}

func (c *chapter) choices() {
	measures, setups := c.measures(records.Choice), c.setups
	if measures == nil {
		return
	}
	if c.paperRows != nil {
		setups = slices.DeleteFunc(slices.Clone(setups), func(s results.Setup) bool { return !slices.Contains(c.paperRows, s) })
	}
	t := c.newTable("choices", "What cross-validation chose", c.keys()...)
	for _, m := range measures {
		addNumbers(t, m.task, titleOf(m.Metric))
	}
	c.addSetups(t, setups, func(setup results.Setup) (cells []string) {
		for _, m := range measures {
			var chosen []string
			for _, value := range slices.Sorted(slices.Values(c.Values(setup, m.task, m.Name))) {
				chosen = append(chosen, records.FormatFloat(value))
			}
			cells = append(cells, cmp.Or(strings.Join(slices.Compact(chosen), ", "), format.Missing))
		}
		return cells
	})
	t.Notes = []string{"Each distinct choice among the seeds. A setting that is on or off shows as 1 or 0."}
	c.addTable(t, true)
}
