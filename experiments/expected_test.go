package experiments

import (
	"encoding/csv"
	"math"
	"os"
	"slices"
	"strconv"
	"testing"

	"sentbench/datasets"
	"sentbench/harness/records"
	"sentbench/internal/mirrortest"
)

const gloveSubset = "glove-6b-50d-subset"

func withMirror(t *testing.T, e Eval) Options {
	t.Helper()
	o := offline(t)
	o.Store.Mirror, o.Eval = mirrortest.Path(t), &e
	tasks, err := datasets.Expand(e.Tasks)
	if err != nil {
		t.Fatal(err)
	}
	mirrortest.Need(t, o.Store, append(tasks, e.Vectors...)...)
	if slices.Contains(e.Methods, "sif+pcr") {
		mirrortest.Need(t, o.Store, "enwiki-vocab")
	}
	return o
}

// expectedRows reads what other tools get, without the header.
func expectedRows(t *testing.T, name string) [][]string {
	t.Helper()
	f, err := os.Open(mirrortest.Expected(t, name))
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	rows, err := csv.NewReader(f).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows[1:]
}

func expectNear(t *testing.T, r *Results, cell records.Cell, metric, text string, tolerance float64) {
	t.Helper()
	want, err := strconv.ParseFloat(text, 64)
	if got := only(t, r, cell, metric); err != nil || !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s by %s: %s is %v, want %s ± %v", cell.Task, cell.Method, metric, got, text, tolerance)
	}
}

func TestSimilarityMatchesSciPy(t *testing.T) {
	o := withMirror(t, Eval{Vectors: []string{gloveSubset}, Tasks: []string{"sts-all"}, Methods: []string{"avg", "avg+pcr", "sif", "sif+pcr"}})
	results, rows := runOrFail(t, o), expectedRows(t, "sts-glove-6b-50d.csv")
	if len(rows) != 26*4 {
		t.Fatalf("%d expected rows", len(rows))
	}
	for _, row := range rows {
		cell := records.Cell{Task: row[0], Method: row[2]}
		expectNear(t, results, cell, "pearson", row[3], 1e-4)
		expectNear(t, results, cell, "spearman", row[4], 2e-3)
	}

	o.Eval, o.Studies, o.Profile, o.Set = nil, []string{"sts"}, "sample", []string{"sources=[{vectors: " + gloveSubset + ", case: fold}]"}
	results = runOrFail(t, o)
	for test, want := range map[string][2]string{"sif>avg": {"188", "5.722e-6"}, "sif+pcr>avg+pcr": {"183", "3.624e-5"}} {
		cell := records.Cell{Method: test, Task: records.AllTasks}
		expectNear(t, results, cell, "wilcoxon_n", "19", 0)
		expectNear(t, results, cell, "wilcoxon_w", want[0], 0)
		expectNear(t, results, cell, "wilcoxon_p", want[1], 5e-9)
	}
}

func TestSICKWithGloVe840B(t *testing.T) {
	results := runOrFail(t, withMirror(t, Eval{
		Vectors: []string{"glove-840b-sick-subset"}, Tasks: []string{"sick"}, Methods: []string{"avg", "sif+pcr"}, Case: "fold",
	}))
	expectNear(t, results, records.Cell{Method: "avg"}, "pearson", "0.6607", 1e-4)
	expectNear(t, results, records.Cell{Method: "sif+pcr"}, "pearson", "0.7221", 1e-4)
}

func TestWordScoresSurviveKeepingFewWords(t *testing.T) {
	results := runOrFail(t, withMirror(t, Eval{Vectors: []string{gloveSubset}, Tasks: []string{"wordsim353", "analogy"}}))
	expectNear(t, results, records.Cell{Task: "wordsim353"}, "spearman", "0.5033", 5e-4)
	expectNear(t, results, records.Cell{Task: "analogy-google"}, "accuracy", "0.4969", 5e-4)
	expectNear(t, results, records.Cell{Task: "analogy-msr"}, "accuracy", "0.4371", 5e-4)
	expectNear(t, results, records.Cell{Task: records.PooledAnalogy}, "questions", strconv.Itoa(14_877+4_750), 0)
	expectNear(t, results, records.Cell{Task: records.PooledAnalogy}, "accuracy", records.FormatFloat((0.4969*14_877+0.4371*4_750)/(14_877+4_750)), 5e-4)
	expectNear(t, results, records.Cell{Task: records.PooledAnalogy}, "coverage", records.FormatFloat((14_877+4_750)/(19_544+8_000.0)), 1e-12)
}

func TestClassificationMatchesScikitLearn(t *testing.T) {
	if testing.Short() {
		t.Skip("reads 20news and IMDb")
	}
	o := withMirror(t, Eval{
		Vectors: []string{gloveSubset}, Tasks: []string{"20news", "imdb", "subj"}, Methods: []string{"avg", "idf-avg"}, Tokeniser: "text8",
	})
	runs := map[[2]string]*Results{}
	for _, row := range expectedRows(t, "classification-glove-6b-50d.csv") {
		choice := [2]string{row[2], row[3]}
		if runs[choice] == nil {
			o.Set = []string{"unit_length=" + row[2], "c=" + row[3], "folds=2"} // with one choice, the folds decide nothing
			runs[choice] = runOrFail(t, o)
		}
		expectNear(t, runs[choice], records.Cell{Task: row[0], Method: row[1]}, "accuracy", row[4], 0.001)
	}
	if len(runs) == 0 {
		t.Error("no expected rows")
	}
}
