package pairs

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"sentbench/datasets"
	"sentbench/datasets/table"
	"sentbench/datasets/task"
	"sentbench/internal/inputerr"
)

// manyClasses is the kind of a task whose pairs are in three classes or more, as in natural language inference.
const manyClasses datasets.Kind = "pairs in several classes"

// yesOrNoNames are those of a column that can have only two labels.
var yesOrNoNames = []string{"is_duplicate", "is_paraphrase", "is_match", "is_similar"}

// labelNames are what a column of labels is usually called, besides the names of a column of scores.
var labelNames = slices.Concat(yesOrNoNames, []string{
	"duplicate", "paraphrase", "match", "Quality",
	"gold_label", "entailment_judgment", "entailment_label", "entailment", "relation", "labels", "class", "target",
})

var shape = &task.Shape{Holds: "pairs", Columns: chooseColumns, Build: build}

// chooseColumns takes every table of pairs of texts but one whose scores are named as such.
func chooseColumns(h table.Header, c task.Columns) []table.Column {
	namesSides := c.Sentence1+c.Sentence2 != ""
	hasSides := h.Has("sentence1") && h.Has("sentence2") && !h.Has("word1")
	classifiesText := c.Text != "" || c.Label != "" && h.Has("text") && !namesSides
	if !namesSides && !hasSides || classifiesText || c.Score != "" || c.Label == "" && h.First("score") != "" {
		return nil
	}
	last := table.Column{Role: "label", Name: cmp.Or(c.Label, h.First(labelNames...))}
	if c.Label == "" && h.Has("score") { // such as "similarity" or "label"
		last = table.Column{Role: "score"}
	} else if last.Name == "" {
		return nil
	}
	return []table.Column{{Role: "sentence1", Name: c.Sentence1}, {Role: "sentence2", Name: c.Sentence2}, last}
}

// build tells labels from scores by their values. More than a few numbers are
// scores, unless the user calls them labels or the texts are premises.
func build(files []*task.File, c task.Columns) (*task.Task, error) {
	numbers, numeric, named := map[float64]bool{}, 0, 0
	var firstName error
	for _, f := range files {
		for _, row := range f.Rows {
			if value, ok := parseNumber(row.Cells[2]); ok {
				if row.Cells[2] != "0,1" { // beside only 0 and 1, that is a list and no third value
					numbers[value] = true
				}
				numeric++
				continue
			}
			named++
			if firstName == nil {
				firstName = inputerr.At(f.Path, row.Line, "the label %.40q is not a number, as most of the others are", row.Cells[2])
			}
		}
	}
	mostLabels := 2
	if !files[0].Names[2:].Has("score") { // it has one of labelNames
		mostLabels = 5
	}
	if numeric > named && len(numbers) > mostLabels && c.Label == "" && !files[0].Names.Has("premise") {
		t, err := task.WithScores(files, c)
		if err == nil && len(numbers) == 3 && files[0].Names[2:].Has("label") {
			t.Notes = append(t.Notes, "Its three values are read as scores. If they are classes, give --label-column.")
		}
		return t, err
	}
	t, err := task.WithLabels(files, 2)
	if err != nil {
		return nil, err
	}
	if numeric > named && named > 0 {
		return nil, firstName
	}
	if len(t.Classes) > 2 {
		if files[0].Names[2:].First(yesOrNoNames...) != "" && c.Label == "" {
			return nil, thirdLabel(t, files)
		}
		return withManyClasses(t, files)
	}
	t.Kind = datasets.LabelledPairs
	var tested []int
	for pair, label := range t.Labels {
		if t.Split == nil || t.Split[2*pair] == task.Test {
			tested = append(tested, label)
		}
	}
	if last := files[len(files)-1]; tested != nil && slices.Min(tested) == slices.Max(tested) {
		return nil, inputerr.At(last.Path, last.Rows[0].Line, "one label only: every pair to test on is %.40q, and two classes are needed", t.Classes[tested[0]])
	}
	return t, nil
}

// thirdLabel places the rarest label, which is most likely a slip, and would turn a ranking into a classification.
func thirdLabel(t *task.Task, files []*task.File) error {
	counts := make([]int, len(t.Classes))
	for _, label := range t.Labels {
		counts[label]++
	}
	rarest := slices.Index(counts, slices.Min(counts))
	return t.ErrorAtClass(files, rarest, "%q says yes or no, but has %d labels, of which %.40q is the rarest; correct it, or give --label-column if they are classes",
		files[0].Names[2], len(t.Classes), t.Classes[rarest])
}

func parseNumber(text string) (float64, bool) {
	value, err := strconv.ParseFloat(strings.NewReplacer(",", ".", "\u2212", "-").Replace(text), 64)
	return value, err == nil && !math.IsNaN(value)
}

// withManyClasses leaves out the pairs on which annotators did not agree. SNLI
// and its like label those "-" or -1, beside their three classes.
func withManyClasses(t *task.Task, files []*task.File) (*task.Task, error) {
	isUndecided := func(label string) bool { return label == "-" || label == "-1" }
	if at := slices.IndexFunc(t.Classes, isUndecided); at >= 0 && len(t.Classes) == 4 {
		all, label := len(t.Labels), t.Classes[at]
		for _, f := range files {
			f.DeleteRows(func(row table.Row) bool { return isUndecided(row.Cells[2]) })
			if len(f.Rows) == 0 {
				return nil, inputerr.At(f.Path, 0, "every pair is marked %q, which stands for no label", label)
			}
		}
		var err error
		if t, err = task.WithLabels(files, 2); err != nil {
			return nil, err
		}
		t.Notes = append(t.Notes, fmt.Sprintf("%d of its %d pairs are left out, as %q stands for no label.", all-len(t.Labels), all, label))
	}
	t.Kind = manyClasses
	return t, nil
}
