package reports_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"unicode/utf8"

	"sentbench/configs/papers"
	"sentbench/harness/records"
	"sentbench/reports/compare"
	"sentbench/reports/gate"
	"sentbench/reports/internal/format"
	"sentbench/reports/internal/synthetic"
	"sentbench/reports/results"
	"sentbench/reports/table"
	"sentbench/stats"
)

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), want) {
			t.Errorf("want %q in:\n%s", want, text)
		}
	}
}

func compared(t *testing.T, run *synthetic.Run, q compare.Query) string {
	t.Helper()
	c, err := compare.Run(t.Context(), results.New(&run.Manifest, run.Set), q)
	must(t, err)
	return strings.Join(c.Table().Notes, " ")
}

func TestSixTasksCanShowALeadAfterCorrection(t *testing.T) {
	run := synthetic.New()
	for task := range 6 {
		for method, noise := range []float64{3, 1, 0.9} {
			run.Correlate(records.Cell{Study: "s", Source: "v", Method: fmt.Sprint("m", method), Task: fmt.Sprint("t", task), Seed: 1}, 80, noise)
		}
	}
	for _, test := range []string{"m1>m0", "m2>m0", "m0>m1", "m0>m2"} {
		run.Add(records.Cell{Study: "s", Source: "v", Method: test, Task: "all", Seed: 1}, map[string]float64{"wilcoxon_p": 1.0 / 64})
	}
	files := written(t, t.TempDir(), run, 2)
	for _, name := range []string{"tables/s-differences.md", "tables/s-tests.md"} {
		contains(t, files[name], "bootstrap of the mean difference", "Holm's correction is over the table")
		if strings.Count(files[name], "| better |") != 2 {
			t.Errorf("want two leads in:\n%s", files[name])
		}
	}
	contains(t, compared(t, run, compare.Query{A: "m1", B: "m0"}), "Wilcoxon", "no correction", "A is better than B")
}

func TestTheReportAndCompareMakeTheSameTest(t *testing.T) {
	run := synthetic.New()
	for i, method := range []string{"avg", "sif"} {
		run.Correlate(records.Cell{Study: "s", Source: "v", Method: method, Task: "t", Seed: 1}, 60, 1-0.1*float64(i))
	}
	c, err := compare.Run(t.Context(), results.New(&run.Manifest, run.Set), compare.Query{A: "sif", B: "avg"})
	must(t, err)
	interval := table.EscapeMarkdown(format.Hundred.Interval(c.Bootstrap.Interval))
	contains(t, written(t, t.TempDir(), run, 2)["tables/s-intervals-t.md"], interval, "| "+format.P(c.P)+" | "+string(c.Reading))
}

// answers records a source that covers every step-th of 120 questions, and is right on every fourth.
func answers(run *synthetic.Run, source, task, candidates string, step int) {
	items := records.Items{Cell: records.Cell{Study: "w", Source: source, Method: "words", Task: task, Seed: 1}, Candidates: candidates}
	for number := 0; number < 120; number += step {
		items.Numbers = append(items.Numbers, number)
		items.Gold = append(items.Gold, 1)
		items.Predicted = append(items.Predicted, map[bool]float64{true: 1}[number%4 == 0])
	}
	run.Set.Items = append(run.Set.Items, items)
	run.Add(items.Cell, map[string]float64{"accuracy": stats.Accuracy(items.Gold, items.Predicted), "coverage": 1 / float64(step)})
}

func TestSourcesStandSideBySideOnTheSameItems(t *testing.T) {
	run := synthetic.New()
	for source, step := range map[string]int{"full": 1, "cut": 2} {
		answers(run, source, "g", "same", step)
		answers(run, source, "m", "same", step)
		run.Add(records.Cell{Study: "w", Source: source, Method: "words", Task: "analogy", Seed: 1}, map[string]float64{"accuracy": float64(step) / 4})
	}
	out := printed(t, run)
	contains(t, out, "full 50.00 50.00 50.00", "cut 50.00 50.00 50.00", "every source covers: g 60, m 60, analogy 120.", "No clear best")
	contains(t, compared(t, run, compare.Query{A: "cut", B: "full"}), "both cover: g 60, m 60.", "cannot be told apart")

	run.Set.Items[0].Candidates, run.Set.Items[1].Candidates = "other", "other"
	contains(t, printed(t, run), "the rows do not compare")
}

func TestAKindThatReportsDoNotKnow(t *testing.T) {
	run := synthetic.New()
	for _, task := range []string{"faq", "manual"} {
		for method, loss := range map[string]float64{"avg": 0.6, "bm25": 0.3} {
			items := records.Items{Cell: records.Cell{Study: "s", Source: "v", Method: method, Task: task, Seed: 1}, Classes: []string{"No", "yes"}}
			items.Scores = map[string][]float64{}
			for query := range 50 {
				items.Scores["regret"] = append(items.Scores["regret"], loss+0.2*math.Sin(loss*float64(query)))
			}
			run.Set.Items = append(run.Set.Items, items)
			run.Add(items.Cell, map[string]float64{"regret": stats.Mean(items.Scores["regret"]), "queries": 50})
		}
	}
	run.Manifest.Studies[0].Evaluations = []records.Evaluation{{
		Kind: "search", Tasks: []records.Task{{Name: "faq", Notes: []string{"3 queries are repeats."}}, {Name: "manual"}},
		Metrics: []records.Metric{
			{Name: "regret", Title: "Regret@10", Role: records.Main, Better: records.Lower, Statistic: stats.MetricMean},
			{Name: "queries", Tolerance: records.Tolerance{Exact: true}},
		},
	}}
	dir := t.TempDir()
	must(t, records.Write(dir, &run.Manifest, run.Set))
	manifest, set, err := records.Read(dir)
	must(t, err)
	run = &synthetic.Run{Manifest: *manifest, Set: set}

	contains(t, printed(t, run), "Regret@10", "faq: 2 classes (No, yes). 3 queries are repeats.", "95% interval", "Best: bm25")
	files := written(t, dir, run, 2)
	for name, want := range map[string]string{
		"tables/s-search.md": "Regret@10", "tables/s-intervals-faq.md": "paired bootstrap", "tables/s-differences.md": "Holm",
		"tables/s-details.md": "queries", "figures/s-regret.svg": "Regret@10",
	} {
		contains(t, files[name], want)
	}
	contains(t, compared(t, run, compare.Query{A: "avg", B: "bm25"}), "B is better than A")
	baseline, err := gate.Update(&gate.Baseline{}, manifest, set.Records, nil)
	must(t, err)
	if queries, regret := baseline.Rows[0], baseline.Rows[1]; queries.Tolerance != 0 || regret.Tolerance != gate.TrainedBase {
		t.Errorf("got the tolerances %v and %v", queries, regret)
	}
}

func TestPatternsMatchResolvedSettings(t *testing.T) {
	run := synthetic.New()
	run.Words("sif-m", 0.6, 0.3)
	source := &run.Manifest.Studies[0].Sources[0]
	source.Name, source.Settings = "sif-m", records.Params{"log_z": "13", "window": "2"}.Values()
	study := results.New(&run.Manifest, run.Set).Studies[0]
	for value, want := range map[string]int{"13": 1, "13.0": 1, "[13]": 1, "[13.0]": 1, "1.3e1": 1, "12": 0} {
		if found := study.Matching(papers.Pattern{Source: "sif-m(log_z=" + value + ")", Method: "words"}, "spearman", ""); len(found) != want {
			t.Errorf("log_z=%s matches %v", value, found)
		}
	}
	contains(t, printed(t, run), "M window 2 60.00 61.18")
}

func TestPrintingFitsEightyColumns(t *testing.T) {
	for _, run := range []*synthetic.Run{synthetic.Papers(50), mixed("glove-6b-50d-subset.txt")} {
		for line := range strings.SplitSeq(printed(t, run), "\n") {
			if utf8.RuneCountInString(line) > 80 {
				t.Errorf("too wide: %s", line)
			}
		}
	}
}
