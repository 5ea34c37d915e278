package reports_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sentbench/reports"
	"sentbench/reports/internal/synthetic"
)

func put(t *testing.T, dir, name, content string) {
	t.Helper()
	path := filepath.Join(dir, name)
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(t, os.WriteFile(path, []byte(content), 0o666))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestEveryFileOfAReportIsGuardedBeforeTheWork(t *testing.T) {
	run := synthetic.Papers(50)
	dir := t.TempDir()
	files := written(t, dir, run, 2)
	must(t, reports.CheckFolder(dir, &run.Manifest))
	delete(files, ".report-files")
	files["results.csv"], files["manifest.json"], files["items.npz"] = "", "", ""
	for name := range files {
		dir := t.TempDir()
		put(t, dir, name, "mine")
		if err := reports.CheckFolder(dir, &run.Manifest); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("a user's %s gave %v", name, err)
		}
	}
	dir = t.TempDir()
	for _, name := range []string{"notes.txt", "figures/mine.pdf", "figures/figure1.eps", "tables/mine.tex"} {
		put(t, dir, name, "mine")
	}
	must(t, reports.CheckFolder(dir, &run.Manifest))
}

func TestAnEditedFileIsNeitherReplacedNorRemoved(t *testing.T) {
	const name = "tables/eval-similarity.tex"
	dir, run := t.TempDir(), mixed("mine")
	written(t, dir, run, 2)
	put(t, dir, name, "edited")
	must(t, os.Remove(filepath.Join(dir, "index.html")))
	for _, err := range []error{reports.CheckFolder(dir, &run.Manifest), reports.Write(t.Context(), dir, &run.Manifest, run.Set)} {
		if err == nil || !strings.Contains(err.Error(), name+" was changed") {
			t.Errorf("got %v", err)
		}
	}
	if _, err := os.Stat(filepath.Join(dir, "index.html")); err == nil {
		t.Error("a refused report wrote a file")
	}
	if after := written(t, dir, synthetic.New(), 1); after[name] != "edited" || after["tables/eval-similarity.md"] != "" {
		t.Error("only the files that are as they were written should go")
	}
}
