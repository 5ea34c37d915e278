package retrieval

import (
	"sentbench/datasets"
	"sentbench/datasets/beir"
	"sentbench/experiments/kind"
	"sentbench/experiments/steps"
	"sentbench/harness/records"
	"sentbench/harness/step"
	"sentbench/stats"
)

func init() {
	kind.Register(kind.Kind{
		Name: "retrieval", Shapes: []datasets.Kind{beir.Kind}, Shape: shape, InEval: true, TakesMethods: true, Searches: true, Baseline: "bm25",
		Metrics: append([]records.Metric{
			{Name: ndcg, Title: "nDCG@10", Role: records.Main, Better: records.Higher, Statistic: stats.MetricMean},
			{Name: mrr, Title: "MRR@10", Role: records.Secondary, Better: records.Higher, Statistic: stats.MetricMean},
			{Name: recall, Title: "recall@100", Role: records.Secondary, Better: records.Higher, Statistic: stats.MetricMean},
		}, kind.TextCoverage()...),
		Plan: plan,
	})
}

func plan(s *kind.Study) ([]kind.Scoring, error) {
	return s.Each("search", func(e steps.Encoding, in steps.Input, _ *kind.Task) step.Job { return job{e, in} }), nil
}
