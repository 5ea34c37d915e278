package reports_test

import (
	"fmt"
	"strings"
	"testing"

	"sentbench/harness/records"
	"sentbench/reports/internal/synthetic"
)

func TestScaleFigureShowsThePapersValuesApart(t *testing.T) {
	run := synthetic.New()
	for i, share := range []string{"0.25", "1"} {
		run.Classify(records.Cell{Study: "scale", Source: "cbow(share=" + share + ")", Method: "avg", Params: "lambda=0", Task: "imdb", Seed: 1}, 100, 0.7+0.1*float64(i), 0.7)
	}
	run.Manifest.Studies[0].Sources[0].Tokens = 12_500_001
	files := written(t, t.TempDir(), run, 2)
	for path, wants := range map[string][]string{
		"figures/scale.svg": {"as printed by Nozawa and Sato", ">100M<", ">1B<", "(log scale)"},
		"figures/scale.tex": {"at its own 4.5 billion tokens", "nothing is fitted", "12.5 million tokens to 50.0 million tokens"},
	} {
		for _, want := range wants {
			if !strings.Contains(files[path], want) {
				t.Errorf("%s lacks %q", path, want)
			}
		}
	}
	if strings.Contains(files["figures/scale.svg"], "trained on") {
		t.Error("provenance belongs in the caption")
	}
}

func TestEverySweptSettingGetsItsPlot(t *testing.T) {
	run := synthetic.New()
	for _, window := range []int{2, 5} {
		for _, frequencies := range []string{"source", "enwiki-vocab"} {
			run.Correlate(records.Cell{Study: "s", Source: fmt.Sprintf("glove(window=%d)", window), Method: "sif", Params: "frequencies=" + frequencies, Task: "t", Seed: 1}, 60, 1)
		}
	}
	files := written(t, t.TempDir(), run, 2)
	for _, name := range []string{"s-window", "s-frequencies"} {
		if !strings.Contains(files["figures/"+name+".tex"], "Bars are 95") {
			t.Errorf("figure %s is missing, or has no error bars", name)
		}
	}
}

func TestUsersStudyCalledSTSIsNotTheCritiques(t *testing.T) {
	run := synthetic.Papers(50)
	for i := range run.Manifest.Studies {
		run.Manifest.Studies[i].Own = true
	}
	files := written(t, t.TempDir(), run, 2)
	if files["figures/figure1.svg"] != "" || files["figures/sts-boxplot.svg"] == "" || strings.Contains(files["index.html"], "Karipbayeva") {
		t.Error("a user's study is shown as the critique's")
	}
}

func TestRenamingNeverMergesResults(t *testing.T) {
	run := mixed("mine")
	run.Manifest.Papers = []records.PaperFile{{Name: "p.yaml", Text: "figures: [{name: f, kind: dots, study: eval, metric: pearson, names: {avg: Same, sif: Same}}]"}}
	if svg := written(t, t.TempDir(), run, 2)["figures/f.svg"]; !strings.Contains(svg, "Same [avg]") || !strings.Contains(svg, "Same [sif]") {
		t.Errorf("two methods with one name cannot be told apart:\n%s", svg)
	}
}
