package similarity

import (
	"fmt"

	"sentbench/datasets"
	"sentbench/experiments/kind"
	"sentbench/harness/records"
	"sentbench/stats"
)

func init() {
	kind.Register(kind.Kind{
		Name: "similarity", Shapes: []datasets.Kind{datasets.Pairs}, InEval: true, TakesMethods: true, TakesTests: true, Baseline: "tfidf",
		Metrics: append([]records.Metric{
			{Name: "pearson", Title: "Pearson", Role: records.Main, Better: records.Higher, Percent: true, Statistic: stats.MetricPearson, MTEB: "cosine_pearson"},
			{Name: "spearman", Title: "Spearman", Role: records.Secondary, Better: records.Higher, Percent: true, Statistic: stats.MetricSpearman, MTEB: "cosine_spearman"},
			{Name: "pearson_mean", Title: "mean Pearson", Better: records.Higher, Percent: true},
			{Name: "pearson_weighted", Title: "weighted Pearson", Better: records.Higher, Percent: true},
			{Name: "pearson_pooled", Title: "pooled Pearson", Better: records.Higher, Percent: true},
			{Name: "spearman_mean", Title: "mean Spearman", Better: records.Higher, Percent: true},
			{Name: "spearman_weighted", Title: "weighted Spearman", Better: records.Higher, Percent: true},
			{Name: "spearman_pooled", Title: "pooled Spearman", Better: records.Higher, Percent: true},
			// A test's results move in steps, as tasks swap ranks.
			{Name: "wilcoxon_p", Tolerance: records.Tolerance{Base: 1, Share: 0.5}},
			{Name: "wilcoxon_w", Tolerance: records.Tolerance{Relative: 10, Least: 2}},
			{Name: "wilcoxon_n", Tolerance: records.Tolerance{Exact: true}},
		}, kind.TextCoverage()...),
		Plan: plan, Summarise: summarise,
	})
}

// plan scores all tasks in one step, since each is small beside the cost of opening vectors.
func plan(s *kind.Study) ([]kind.Scoring, error) {
	if s.Protocol == records.MTEB {
		if err := followMTEB(s); err != nil {
			return nil, err
		}
	}
	if len(countedTasks(s)) < stats.FewestPairs {
		for _, test := range s.Tests {
			s.Notes = append(s.Notes, fmt.Sprintf(`the test %s>%s is left out, as it needs %d tasks; "sentbench compare" tests fewer by their items`,
				test.A, test.B, stats.FewestPairs))
		}
		s.Tests = nil
	}
	var scorings []kind.Scoring
	for _, m := range s.Methods {
		for _, seed := range m.Source.Seeds {
			j := job{Encoding: m.Encoding(seed)}
			var cells []records.Cell
			for _, t := range s.Tasks {
				j.Inputs = append(j.Inputs, m.Source.Inputs[t])
				j.Names = append(j.Names, t.Name)
				cells = append(cells, m.Cells(t.Name, seed)...)
			}
			step := m.Step("correlate", j, s.Tasks...)
			step.Seconds += 0.05
			scorings = append(scorings, kind.Scoring{Step: step, Cells: cells})
		}
	}
	return scorings, nil
}
