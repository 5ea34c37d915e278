package reports_test

import (
	"bytes"
	"encoding/xml"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sentbench/harness/records"
	"sentbench/internal/parallel"
	"sentbench/reports"
	"sentbench/reports/internal/synthetic"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func golden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name)
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("%s differs (-want +got); -update rewrites it:\n%s", path, diff)
	}
}

func printed(t *testing.T, run *synthetic.Run) string {
	t.Helper()
	t.Setenv("COLUMNS", "")
	var out strings.Builder
	if err := reports.Print(t.Context(), &out, &run.Manifest, run.Set); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// written draws a report in dir, and returns every file there by its path.
func written(t *testing.T, dir string, run *synthetic.Run, jobs int) map[string]string {
	t.Helper()
	if err := reports.Write(parallel.WithJobs(t.Context(), jobs), dir, &run.Manifest, run.Set); err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, path))
		files[path] = string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// mixed is what eval records for one source, and a task of each kind named after name.
func mixed(name string) *synthetic.Run {
	run := synthetic.New()
	run.Manifest.Profile = records.Profile{}
	run.Manifest.Command = []string{"sentbench", "eval", "--vectors", name}
	for i, method := range []string{"avg", "sif"} {
		cell := records.Cell{Study: "eval", Source: name, Method: method, Params: []string{"", "a=0.001"}[i], Task: name + " texts", Seed: 1}
		run.Classify(cell, 200, 0.7+0.01*float64(i), 0.7)
		cell.Task = name + " pairs"
		run.Correlate(cell, 60, 2-1.5*float64(i))
	}
	run.Add(records.Cell{Study: "eval", Source: name, Method: "words", Task: name + " words", Seed: 1}, map[string]float64{"spearman": 0.5, "coverage": 0.8})
	return run
}

func TestPapersStudies(t *testing.T) {
	run := synthetic.Papers(1000)
	golden(t, "papers.txt", printed(t, run))
	files := written(t, t.TempDir(), run, 2)
	golden(t, "papers-files.txt", strings.Join(slices.Sorted(maps.Keys(files)), "\n")+"\n")
	for _, path := range []string{"tables/table2.tex", "tables/transfer-intervals-imdb.md", "tables/sts-differences.md", "tables/matrices-coverage.md"} {
		golden(t, filepath.Base(path), files[path])
	}
	if !strings.Contains(files["verdicts.md"], "(α is near 1) | pattern | not reproduced |") {
		t.Errorf("verdicts.md lacks a verdict:\n%s", files["verdicts.md"])
	}

	page, at := files["index.html"], 0
	for _, id := range []string{"Summary", "figure1", "Verdicts", "table2", "critique-table1", "models", "Coverage", "Settings", "Data", "Repeat"} {
		next := strings.Index(page, `id="`+id+`"`)
		if next < at {
			t.Errorf("the page's %s is missing or out of order", id)
		}
		at = next
	}
	for _, link := range regexp.MustCompile(`(?:src|href)="([^"]*)"`).FindAllStringSubmatch(page, -1) {
		target := link[1]
		id, anchor := strings.CutPrefix(target, "#")
		resolves := strings.HasPrefix(target, "data:") || files[target] != "" || anchor && strings.Contains(page, `id="`+id+`"`)
		if !resolves {
			t.Errorf("the page refers to %q, which the report does not hold", target)
		}
	}
	if want := "sentbench run --set &#39;sources.dim=[2, 3]&#39;"; !strings.Contains(page, want) {
		t.Errorf("the page lacks the command %s", want)
	}
}

func TestOwnStudyHasNoPaper(t *testing.T) {
	run := mixed("mine")
	golden(t, "eval.txt", printed(t, run))
	files := written(t, t.TempDir(), run, 2)
	for path, content := range files {
		if strings.Contains(path, "verdicts") || strings.HasSuffix(path, ".md") && strings.Contains(content, "paper") {
			t.Errorf("%s speaks of a paper", path)
		}
	}
	for path, want := range map[string]string{"tables/eval-intervals-mine-texts.md": "too little data to tell", "tables/eval-intervals-mine-pairs.md": "better"} {
		if !strings.Contains(files[path], want) {
			t.Errorf("%s lacks %q:\n%s", path, want, files[path])
		}
	}
}

func TestSameRecordsSameBytes(t *testing.T) {
	run := mixed("mine")
	first := written(t, t.TempDir(), run, 1)
	slices.Reverse(run.Set.Records)
	slices.Reverse(run.Set.Items)
	run.Manifest.Seconds, run.Manifest.Machine.Jobs = 12.5, 3
	run.Manifest.Timings = []records.Timing{{Kind: "train", Label: "x", Seconds: 3}}
	for path, content := range written(t, t.TempDir(), run, 3) {
		if content != first[path] {
			t.Errorf("%s differs between two drawings", path)
		}
	}
}

func TestGeneratedDataSaysSoEverywhere(t *testing.T) {
	run := synthetic.New()
	run.Manifest.Profile.Generated = true
	for i, params := range []string{"lambda=0", "lambda=1"} {
		run.Classify(records.Cell{Study: "transfer", Source: "skipgram", Method: "avg", Params: params, Task: "demo-topics", Seed: 1}, 100, 0.8+0.1*float64(i), 0.8)
	}
	files := written(t, t.TempDir(), run, 2)
	files["terminal.md"] = printed(t, run)
	if files["tables/table2.md"] == "" || files["figures/transfer-lambda.svg"] == "" {
		t.Fatalf("Table 2 or its figure is missing from %v", slices.Sorted(maps.Keys(files)))
	}
	for path, content := range files {
		if !slices.Contains([]string{".md", ".tex", ".svg", ".html"}, filepath.Ext(path)) {
			continue
		}
		if !strings.Contains(content, "Generated data") {
			t.Errorf("%s does not say that its data is generated", path)
		}
		if filepath.Ext(path) == ".md" && (strings.Contains(content, "reproduced") || strings.Contains(content, "0.749")) {
			t.Errorf("%s has a verdict or a paper's number", path)
		}
	}
}

func TestTaskAddedToAPapersStudyIsPrinted(t *testing.T) {
	run := synthetic.New()
	for _, task := range []string{"20news", "trec"} {
		run.Classify(records.Cell{Study: "transfer", Source: "cbow", Method: "avg", Params: "lambda=0", Task: task, Seed: 1}, 100, 0.8, 0.8)
	}
	if out := printed(t, run); !strings.Contains(out, "trec") || !strings.Contains(out, "not run 0.749") {
		t.Errorf("want the added task, and Table 2's other rows as not run:\n%s", out)
	}
}

func TestProfileWithoutVerdicts(t *testing.T) {
	run := synthetic.Papers(50)
	run.Manifest.Profile.Verdicts = false
	if out := printed(t, run); strings.Contains(out, "reproduced") || !strings.Contains(out, "No verdicts") {
		t.Errorf("want no verdict, and a line that says so:\n%s", out)
	}
}

// textOf returns the character data of XML or HTML, and fails on a b element.
func textOf(t *testing.T, path, markup string) string {
	t.Helper()
	decoder := xml.NewDecoder(strings.NewReader(markup))
	if filepath.Ext(path) == ".html" {
		decoder.Strict, decoder.AutoClose = false, xml.HTMLAutoClose
	}
	var text bytes.Buffer
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return text.String()
		} else if err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		switch token := token.(type) {
		case xml.CharData:
			text.Write(token)
		case xml.StartElement:
			if token.Name.Local == "b" {
				t.Errorf("%s: a name became an element", path)
			}
		}
	}
}

func TestNamesStayText(t *testing.T) {
	for name, escaped := range map[string]map[string]string{
		"<b>a_b & 50%</b>": {".md": `&lt;b&gt;a\_b &amp; 50%&lt;/b&gt;`, ".tex": `$<$b$>$a\_b \& 50\%$<$/b$>$`},
		"=1+1":             {".md": "=1+1", ".tex": "=1+1"},
	} {
		run := mixed(name)
		if out := printed(t, run); !strings.Contains(out, name+" texts") {
			t.Errorf("the terminal lacks %q:\n%s", name, out)
		}
		seen := map[string]bool{}
		for path, content := range written(t, t.TempDir(), run, 2) {
			kind, want := filepath.Ext(path), name
			switch kind {
			case ".svg", ".html":
				content = textOf(t, path, content)
			case ".md", ".tex":
				if want = escaped[kind]; strings.Contains(content, "<b>") {
					t.Errorf("%s holds raw markup", path)
				}
			default:
				continue
			}
			if seen[kind] = true; !strings.Contains(content, want) {
				t.Errorf("%s lacks %q", path, want)
			}
		}
		if len(seen) != 4 {
			t.Errorf("checked only %v", seen)
		}
	}
}

func TestNamesThatDifferOnlyInPunctuationKeepTheirFiles(t *testing.T) {
	run := synthetic.New()
	for _, study := range []string{"../a b", "A/B", "日本"} {
		run.Add(records.Cell{Study: study, Source: "v", Method: "words", Task: "t", Seed: 1}, map[string]float64{"spearman": 0.5})
	}
	files := written(t, t.TempDir(), run, 1)
	for path, study := range map[string]string{"a-b-word-scores": "../a b", "a-b-word-scores-2": "A/B", "word-scores": "日本"} {
		if !strings.Contains(files["tables/"+path+".md"], study) {
			t.Errorf("tables/%s.md is not that of %s", path, study)
		}
	}
}

func TestOnlyStaleReportFilesAreRemoved(t *testing.T) {
	dir, run := t.TempDir(), synthetic.New()
	run.Words("pmi(window=2)", 0.6, 0.3)
	before := written(t, dir, run, 1)
	for path, content := range map[string]string{"tables/mine.tex": "mine", "results.csv": "rows", ".report-files": before[".report-files"] + "results.csv\n"} {
		if err := os.WriteFile(filepath.Join(dir, path), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	after := written(t, dir, synthetic.New(), 1)
	if before["verdicts.md"] == "" || before["tables/critique-table1.md"] == "" {
		t.Fatal("the first report lacks the files that should go stale")
	}
	if diff := cmp.Diff([]string{".report-files", "index.html", "results.csv", "tables/mine.tex"}, slices.Sorted(maps.Keys(after))); diff != "" {
		t.Error(diff)
	}
}

func TestLargeSweepIsCutOnlyInFigures(t *testing.T) {
	run := synthetic.New()
	for method := range 12 {
		for _, a := range []string{"a=10", "a=9"} {
			run.Add(records.Cell{Study: "s", Source: "v", Method: fmt.Sprint("m", method), Params: a, Task: "t", Seed: 1}, map[string]float64{"pearson": 0.5})
		}
	}
	files := written(t, t.TempDir(), run, 2)
	if svg := files["figures/s-a.svg"]; !strings.Contains(svg, "Only the first") || strings.Contains(svg, ">m11<") {
		t.Error("the figure should leave out the last curves, and say so")
	}
	if scores := files["tables/s-similarity.md"]; !strings.Contains(scores, "| v | m11(a=9) | 50.00 |\n| v | m11(a=10) |") {
		t.Errorf("want every row, with settings in numeric order:\n%s", scores)
	}
}

func BenchmarkWrite(b *testing.B) {
	run, dir := synthetic.Papers(11_500), b.TempDir()
	for b.Loop() {
		if err := reports.Write(b.Context(), dir, &run.Manifest, run.Set); err != nil {
			b.Fatal(err)
		}
	}
}
