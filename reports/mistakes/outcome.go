package mistakes

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"sentbench/datasets/task"
	"sentbench/harness/records"
	"sentbench/reports/internal/format"
	"sentbench/reports/results"
	"sentbench/stats"
)

// outcome is what one setup did on each item of a task, with its first seed.
type outcome struct {
	records.Items
	side   results.Side
	metric records.Metric
	task   *task.Task

	texts     [][]string // of each item
	decisions []float64  // the class that each item was given; nil if there are none
	losses    []float64  // from 0 for an item that could not be better, to 1
	notes     []string   // for every table
}

func newOutcome(side results.Side, name string, metric records.Metric, t *task.Task) (*outcome, error) {
	seeds := side.Items(name)
	o := &outcome{Items: seeds[0], side: side, metric: metric, task: t}
	if len(seeds) > 1 {
		o.notes = append(o.notes, fmt.Sprintf("Seed %d, of %d seeds.", o.Seed, len(seeds)))
	}
	if err := o.findTexts(); err != nil {
		return nil, err
	}
	o.losses = make([]float64, o.Len())
	switch metric.Statistic {
	case stats.MetricAccuracy, stats.MetricMacroF1, stats.MetricMean:
		for i := range o.losses {
			if scores := o.Scores[metric.Name]; scores != nil {
				o.losses[i] = 1 - scores[i]
			} else if o.Gold[i] != o.Predicted[i] {
				o.losses[i] = 1
			}
		}
		o.decisions = o.Predicted
		if o.Classes != nil && o.Scores != nil {
			o.notes = append(o.notes, "The score is a mean over several draws, and predictions are those of the first.")
		}
	default:
		o.losses = misplacements(o.Gold, o.Predicted)
		o.decisions = o.Scores["accuracy"]
	}
	if o.Classes == nil && t.Classes != nil && metric.Statistic == stats.MetricAccuracy { // the first release stored no names
		o.Classes = t.Classes
	}
	if o.Classes == nil {
		o.decisions = nil
	}
	return o, nil
}

var errOtherItems = errors.New("its items are not those that the run scored; repeat the run")

// findTexts cuts the task's test texts into items. If the run scored every
// labelled text, as cross-validation does, they are all test texts.
func (o *outcome) findTexts() error {
	t := o.task
	tested := t.Texts
	if t.Split != nil && len(t.Labels) != o.Len() {
		tested = nil
		for _, text := range t.Indices(task.Test) {
			tested = append(tested, t.Texts[text])
		}
	}
	width := len(tested) / o.Len()
	if rows := max(len(t.Gold), len(t.Labels)); rows > 0 {
		width = len(t.Texts) / rows
	}
	all := slices.Collect(slices.Chunk(tested, max(1, width)))
	for _, q := range t.Questions {
		all = append(all, []string{fmt.Sprintf("%s is to %s as %s is to %s", q[0], q[1], q[2], q[3])})
	}
	for i := range o.Len() {
		if o.number(i) >= len(all) || o.Numbers == nil && len(all) != o.Len() {
			return errOtherItems
		}
		o.texts = append(o.texts, all[o.number(i)])
	}
	return nil
}

// number returns an item's place among all the task's test items.
func (o *outcome) number(item int) int {
	if o.Numbers == nil {
		return item
	}
	return o.Numbers[item]
}

// misplacements says how far each item's rank by its prediction lies from the
// ranks that its gold value would give it, as a share of all the items.
func misplacements(gold, predicted []float64) []float64 {
	ranks := func(sorted []float64, value float64) (lowest, highest int) {
		lowest, _ = slices.BinarySearch(sorted, value)
		above, _ := slices.BinarySearch(sorted, math.Nextafter(value, math.Inf(1)))
		return lowest, above - 1
	}
	sortedGold, sortedPredicted := slices.Sorted(slices.Values(gold)), slices.Sorted(slices.Values(predicted))
	losses := make([]float64, len(gold))
	for i := range losses {
		lowest, highest := ranks(sortedGold, gold[i])
		first, last := ranks(sortedPredicted, predicted[i])
		rank := float64(first+last) / 2
		losses[i] = max(0, float64(lowest)-rank, rank-float64(highest)) / float64(len(gold))
	}
	return losses
}

// isRanked reports whether the predictions are cosines, which are judged by their order.
func (o *outcome) isRanked() bool {
	return !slices.Contains([]stats.Metric{stats.MetricAccuracy, stats.MetricMacroF1, stats.MetricMean}, o.metric.Statistic)
}

// text shows an item's texts on one line, each cut to a length that a table can hold.
func (o *outcome) text(item int) string {
	var parts []string
	for _, text := range o.texts[item] {
		parts = append(parts, shorten(text))
	}
	return strings.Join(parts, " ‖ ")
}

func shorten(text string) string {
	const mostCharacters = 160
	characters := []rune(strings.Join(strings.Fields(text), " "))
	if len(characters) > mostCharacters {
		return string(characters[:mostCharacters]) + "…"
	}
	return string(characters)
}

// gold shows what was wanted for an item, and prediction what was given.
func (o *outcome) gold(item int) string { return o.name(o.Gold[item]) }

func (o *outcome) prediction(item int) string {
	if o.isRanked() {
		return format.Score(false).Plain(o.Predicted[item])
	}
	return o.name(o.Predicted[item])
}

// name shows a stored value, which is a class, a text that a link leads to, or a gold score.
func (o *outcome) name(value float64) string {
	names := o.Classes
	if o.task.Links != nil {
		names = o.task.Texts
	}
	switch number := int(value); {
	case number >= 0 && number < len(names):
		return shorten(names[number])
	case o.isRanked():
		return records.FormatFloat(value)
	case value == 1:
		return "right"
	}
	return "wrong"
}
