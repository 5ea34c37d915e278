package experiments

import (
	"slices"
	"strings"
	"testing"

	"sentbench/harness/records"
)

func TestBaselinesAndProtocolsMatchOtherTools(t *testing.T) {
	rows := expectedRows(t, "tasks-glove-6b-50d.csv")
	check := func(results *Results, task string, wanted func(name string) bool, tolerance float64) {
		t.Helper()
		found := false
		for _, row := range rows {
			if wanted(row[0]) {
				name := strings.Replace(row[0], "stsbenchmark", "stsbenchmark/test", 1)
				if task != "" {
					name = task
				}
				expectNear(t, results, records.Cell{Task: name, Method: row[1]}, row[2], row[3], tolerance)
				found = true
			}
		}
		if !found {
			t.Error("no expected rows")
		}
	}
	is := func(names ...string) func(string) bool {
		return func(name string) bool { return slices.Contains(names, name) }
	}

	similarity := []string{"sts12", "sts13", "sts14", "sts15", "sts16", "stsbenchmark", "sick-r"}
	o := withMirror(t, Eval{Vectors: []string{gloveSubset}, Tasks: similarity, Methods: []string{"avg", "tfidf"}})
	check(runOrFail(t, o), "", is(similarity...), 2e-3)
	o.Set = []string{"protocol=mteb"}
	results := runOrFail(t, o)
	expectNear(t, results, records.Cell{Task: "sts13", Method: "tfidf"}, "spearman", "0.714588", 2e-3)

	o = withMirror(t, Eval{Vectors: []string{gloveSubset}, Tasks: []string{"banking77"}})
	o.Set = []string{"protocol=mteb"}
	check(runOrFail(t, o), "banking77", is("banking77 (protocol mteb)"), 0.01)

	o = withMirror(t, Eval{Tasks: []string{"banking77"}, Methods: []string{"tfidf"}})
	o.Set = []string{"c=10", "folds=2"}
	check(runOrFail(t, o), "banking77", is("banking77 (c=10)"), 2e-3)
}

func TestSentEvalCrossValidatesSUBJ(t *testing.T) {
	o := withMirror(t, Eval{Tasks: []string{"subj"}, Methods: []string{"tfidf"}})
	for protocol, tested := range map[string]int{`""`: 2000, "senteval": 10_000} {
		o.Set = []string{"c=10", "folds=2", "protocol=" + protocol}
		if got := runOrFail(t, o).Items[0].Len(); got != tested {
			t.Errorf("protocol %s tests %d texts, want %d", protocol, got, tested)
		}
	}
}
