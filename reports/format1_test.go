package reports_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sentbench/harness/records"
	"sentbench/reports"
	"sentbench/reports/compare"
	"sentbench/reports/gate"
	"sentbench/reports/internal/synthetic"
	"sentbench/reports/results"
)

// testdata/format1 was written by the first release, from made-up vectors and
// tasks: eval of two sources on a task of each kind, and check --update.
func TestResultsOfTheFirstReleaseOpenWhole(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("testdata/format1")))
	list, err := os.ReadFile(filepath.Join(dir, ".report-files"))
	must(t, err)
	for name := range strings.FieldsSeq(string(list)) {
		put(t, dir, name, "as the first release drew it")
	}
	must(t, reports.CheckFolder(dir, &records.Manifest{Studies: []records.Study{{Name: "eval"}}}))
	manifest, set, err := records.Read(dir)
	must(t, err)

	files := written(t, dir, &synthetic.Run{Manifest: *manifest, Set: set}, 2)
	for name := range strings.FieldsSeq(string(list)) {
		if files[name] == "" || strings.Contains(files[name], "first release") {
			t.Errorf("%s was not drawn again", name)
		}
	}
	if table := files["tables/eval-word-scores.md"]; !strings.Contains(table, "−12.75") || !strings.Contains(table, "the rows do not compare") {
		t.Errorf("want each source's own score, and a note that says so:\n%s", table)
	}

	run := results.New(manifest, set)
	c, err := compare.Run(t.Context(), run, compare.Query{A: "avg", B: "avg+pcr", Source: "full.txt", Tasks: []string{"pairs.csv"}})
	must(t, err)
	if got := fmt.Sprintf("%.4f [%.4f, %.4f] %.3f", c.Difference, c.Bootstrap.Low, c.Bootstrap.High, c.P); got != "0.2666 [-0.0023, 0.5773] 0.052" {
		t.Errorf("got %s, which is not what the first release gave", got)
	}
	_, err = compare.Run(t.Context(), run, compare.Query{A: "full.txt", B: "cut.txt", Method: "words"})
	if err == nil || !strings.Contains(err.Error(), "different items") {
		t.Errorf("comparing scores on different word pairs gave %v", err)
	}

	baseline, err := gate.Load(filepath.Join(dir, "baseline.csv"))
	must(t, err)
	fresh, err := gate.Update(&gate.Baseline{}, manifest, set.Records, nil)
	must(t, err)
	if diff := cmp.Diff(baseline, fresh); diff != "" || !gate.Check(baseline, manifest, set.Records).Passed() {
		t.Errorf("the run does not give its baseline:\n%s", diff)
	}
}
