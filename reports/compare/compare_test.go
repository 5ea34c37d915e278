package compare_test

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"sentbench/harness/records"
	"sentbench/reports/compare"
	"sentbench/reports/results"
)

// results has eight similarity tasks on which sif always leads and whiten wins
// half, and two labelled tasks with items.
func scores() (set records.Set) {
	for task := range 8 {
		for seed := range 3 {
			for _, s := range []struct {
				source, method, params string
				lead                   float64
			}{
				{"glove", "avg", "lambda=0", 0}, {"glove", "sif", "a=0.001;frequencies=source", 0.01}, {"glove", "sif", "a=0.01;frequencies=source", 0},
				{"glove", "whiten", "", 0.01 * float64(task%2*2-1)}, {"glove", "whiten", "k=2", 0},
				{"pmi(window=2)", "avg", "lambda=0", -0.01}, {"me@home (copy)", "avg", "lambda=0", 0},
			} {
				cell := records.Cell{Study: "sts", Source: s.source, Method: s.method, Params: s.params, Task: fmt.Sprintf("g%d/t%d", task/6, task), Seed: seed}
				set.Add(cell, "pearson", 0.5+s.lead*float64((task+1)*seed))
				set.Add(cell, "spearman", 0.5)
				if cell.Task = "all"; task == 0 {
					set.Add(cell, "pearson_mean", 0.5)
				}
			}
		}
	}
	for method, mistakes := range map[string][2]int{"avg": {100, 100}, "idf-avg": {40, 98}} {
		for task, name := range []string{"news", "reviews"} {
			cell := records.Cell{Study: "labels", Source: "glove", Method: method, Task: name, Seed: 1}
			it := records.Items{Cell: cell, Gold: make([]float64, 400), Predicted: make([]float64, 400)}
			for i := range mistakes[task] {
				it.Predicted[i+10*len(method)] = 1
			}
			set.Add(cell, "accuracy", 1-float64(mistakes[task])/400)
			set.Items = append(set.Items, it)
		}
	}
	return set
}

func index(set records.Set) *results.Run { return results.New(&records.Manifest{}, set) }

func run(t *testing.T, set records.Set, q compare.Query) (*compare.Comparison, string) {
	t.Helper()
	c, err := compare.Run(t.Context(), index(set), q)
	if err != nil {
		t.Fatal(err)
	}
	if err := c.Figure().Encode(io.Discard, "svg"); err != nil {
		t.Error(err)
	}
	return c, strings.Join(c.Table().Notes, "\n")
}

func TestLeafTasksArePairedWithSeedsAveraged(t *testing.T) {
	c, notes := run(t, scores(), compare.Query{A: "sif(a=1e-3)", B: "avg", Source: "glove"})
	if test := c.SignedRank; test.N != 8 || test.PGreater != 1.0/256 || math.Abs(c.Tasks[7].A-0.58) > 1e-12 ||
		!strings.Contains(notes, "ahead on 8 of 8 tasks, rank-biserial r = +1.00") || !strings.Contains(notes, "A is better than B") {
		t.Errorf("got %+v\n%s", c, notes)
	}
}

func TestConclusions(t *testing.T) {
	for want, q := range map[string]compare.Query{
		"B is better than A at":                   {A: "pmi", B: "glove", Method: "avg"},
		"A and B cannot be told apart at":         {A: "whiten()", B: "avg@glove"},
		"n = 6":                                   {A: "me@home (copy)", B: "@pmi", Tasks: []string{"g0", "g0/t1"}},
		"paired bootstrap of the mean difference": {A: "idf-avg", B: "avg"},
		"A is better than B at":                   {A: "idf-avg", B: "avg"},
	} {
		if _, notes := run(t, scores(), q); !strings.Contains(notes, want) {
			t.Errorf("%+v gave\n%s\nwant %q", q, notes, want)
		}
	}
}

func TestATaskOfOneSideIsNamed(t *testing.T) {
	set := scores()
	set.Records = slices.DeleteFunc(set.Records, func(r records.Record) bool { return r.Method == "whiten" && r.Task == "g1/t7" })
	if c, notes := run(t, set, compare.Query{A: "whiten()", B: "avg@glove"}); len(c.Tasks) != 7 || !strings.Contains(notes, "only one side has them: g1/t7") {
		t.Errorf("got\n%s", notes)
	}
}

func TestPooledAnalogiesAreNoTask(t *testing.T) {
	var set records.Set
	for _, task := range []string{"analogy", "a", "b", "c", "d", "e", "f"} {
		set.Add(records.Cell{Source: "x", Method: "words", Task: task}, "accuracy", 0.5)
		set.Add(records.Cell{Source: "y", Method: "words", Task: task}, "accuracy", 0.4)
	}
	if c, _ := run(t, set, compare.Query{A: "x", B: "y"}); c.SignedRank.N != 6 {
		t.Errorf("paired %d tasks", c.SignedRank.N)
	}
}

func TestRefusals(t *testing.T) {
	mixed := scores()
	for _, source := range []string{"pmi(window=2)", "glove"} {
		mixed.Add(records.Cell{Study: "sts", Source: source, Method: "avg", Params: "lambda=0", Task: "topics"}, "accuracy", 0.5)
	}
	for cause, q := range map[string]compare.Query{
		"\"sif\" matches 2 settings":                   {A: "sif", B: "avg@glove"},
		`"avg(lambda=0)@pmi(window=2)" in study "sts"`: {A: "sif(a=0.01)", B: "avg"},
		"\"whiten\" matches 2 settings":                {A: "whiten", B: "avg@glove"},
		`"siff"; did you mean "sif"?`:                  {A: "siff", B: "avg"},
		`unknown setting "avg(lambda=1)@glove"`:        {A: "avg(lambda=1)@glove", B: "avg"},
		`unknown study "st"`:                           {A: "sif", B: "avg", Study: "st"},
		"both selectors name":                          {A: "pmi", B: "avg@pmi"},
		"have no task in common":                       {A: "idf-avg", B: "pmi"},
		"scored by accuracy and pearson":               {A: "pmi", B: "avg@glove"},
		`unknown metric "pearson_mean"`:                {A: "pmi", B: "avg@glove", Metric: "pearson_mean"},
		`unknown task "g2"`:                            {A: "pmi", B: "avg@glove", Tasks: []string{"g2"}},
		"0 of 8 tasks differ, which is too few":        {A: "avg@me@home (copy)", B: "avg@pmi(window=2.0)", Metric: "spearman"},
		"their items are not stored; give the folder":  {A: "pmi", B: "avg@glove", Tasks: []string{"g1"}},
	} {
		if _, err := compare.Run(t.Context(), index(mixed), q); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%+v gave %v, want %q", q, err, cause)
		}
	}
}

func FuzzSelectors(f *testing.F) {
	for _, selector := range []string{"sif(a=1e-3)@glove", "@", "(=)", "whiten()", "pmi(window=2;", "é@@"} {
		f.Add(selector)
	}
	set := scores()
	f.Fuzz(func(t *testing.T, selector string) {
		if c, err := compare.Run(t.Context(), index(set), compare.Query{A: selector, B: "pmi"}); err == nil && c.A == c.B {
			t.Errorf("compared %v with itself", c.A)
		}
	})
}
