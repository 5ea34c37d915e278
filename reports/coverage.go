package reports

import (
	"fmt"
	"slices"
	"strings"

	"sentbench/harness/records"
	"sentbench/reports/internal/format"
	"sentbench/reports/results"
	"sentbench/reports/table"
)

// coverageNote keeps coverage beside the scores, which mean little without it.
// It gives the first share, and each count that would be best at zero.
func (c *chapter) coverageNote() string {
	var sentences []string
	shareGiven := false
	for _, metric := range c.evaluation.With(records.Coverage) {
		switch values := c.All(metric.Name); {
		case values == nil:
		case metric.Percent && !shareGiven:
			shareGiven = true
			sentences = append(sentences, "Coverage: "+c.extremes(metric.Name, format.Percent)+".")
		case metric.Better == records.Lower && slices.Max(values) > 0:
			sentences = append(sentences, fmt.Sprintf("A task has up to %s %s.", format.Count(slices.Max(values)), titleOf(metric)))
		}
	}
	return strings.Join(sentences, " ")
}

// coverage tabulates, for each task and source, the metrics that say how much the vectors reached.
func (d *document) coverage(study *results.Study) []exhibit {
	var quantities []quantity
	var names []string
	for _, evaluation := range study.Evaluations {
		for _, metric := range evaluation.With(records.Coverage) {
			if d.brief || study.Setups(metric.Name) == nil || slices.Contains(names, metric.Name) {
				continue
			}
			q := quantity{metric.Name, titleOf(metric), format.Count}
			if metric.Percent {
				q.show = format.Percent
			}
			quantities = append(quantities, q)
			names = append(names, metric.Name)
		}
	}
	setups, tasks := study.Setups(names...), study.Tasks(names...)

	// Sources with the same vocabulary, as in a sweep, share their columns.
	type block struct {
		sources []string
		cells   []string // task by task
	}
	var blocks []block
	for _, source := range sourcesOf(setups) {
		var cells []string
		own := onSource(setups, source)
		for _, task := range tasks {
			for _, q := range quantities {
				var values []float64
				for _, setup := range own {
					values = append(values, study.Values(setup, task, q.metric)...)
				}
				cell := format.Missing
				if values != nil {
					cell = format.Range(q.show(slices.Min(values)), q.show(slices.Max(values)))
				}
				cells = append(cells, cell)
			}
		}
		if i := slices.IndexFunc(blocks, func(b block) bool { return slices.Equal(b.cells, cells) }); i >= 0 {
			blocks[i].sources = append(blocks[i].sources, source)
		} else {
			blocks = append(blocks, block{[]string{source}, cells})
		}
	}
	t := studyTable(study.Name, "coverage", "Coverage", "task")
	for _, b := range blocks {
		group := strings.Join(b.sources, ", ")
		if len(b.sources) > 2 {
			group = fmt.Sprintf("%s and %d more", b.sources[0], len(b.sources)-1)
		}
		for _, q := range quantities {
			addNumbers(t, group, q.head)
		}
	}
	for i, task := range tasks {
		row := []string{task}
		for _, b := range blocks {
			row = append(row, b.cells[i*len(quantities):][:len(quantities)]...)
		}
		t.Add(row...)
	}
	t.Notes = []string{"Covered is the share of words that have a vector, or of word pairs and questions that could be scored."}
	return d.exhibit(t, false)
}

// ownSettings lists what a paper leaves open, and this run had to decide.
func (d *document) ownSettings(study *results.Study) []exhibit {
	t := studyTable(study.Name, "settings", "Settings that are ours", "setting")
	t.Columns = append(t.Columns, columns(table.Prose, "", "value", "meaning")...)
	for _, setting := range study.Ours {
		t.Add(setting.Key, setting.Value, setting.Note)
	}
	return d.exhibit(t, true)
}
