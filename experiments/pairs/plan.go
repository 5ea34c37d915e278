package pairs

import (
	"sentbench/configs/settings"
	"sentbench/datasets"
	"sentbench/experiments/classify"
	"sentbench/experiments/kind"
	"sentbench/experiments/steps"
	"sentbench/harness/records"
	"sentbench/harness/step"
	"sentbench/stats"
)

func init() {
	kind.Register(kind.Kind{
		Name: "pairs", Shapes: []datasets.Kind{datasets.LabelledPairs}, Shape: shape, InEval: true, TakesMethods: true, Baseline: "tfidf",
		Settings: settings.Schema{
			{Key: "positive", Kind: settings.Texts, Help: "the labels that mean that two texts are alike"},
		},
		Metrics: append([]records.Metric{
			{Name: "average_precision", Title: "average precision", Role: records.Main, Better: records.Higher, Statistic: stats.MetricAveragePrecision, MTEB: "cosine_ap"},
			{Name: "roc_auc", Title: "ROC AUC", Role: records.Secondary, Better: records.Higher, Statistic: stats.MetricROCAUC},
			{Name: "accuracy", Role: records.Secondary, Better: records.Higher, Statistic: stats.MetricAccuracy},
			{Name: "f1", Title: "F1", Role: records.Secondary, Better: records.Higher, Statistic: stats.MetricF1},
			kind.Majority(),
			// A near tie between thresholds can fall either way, so the gate checks only the scores that follow.
			{Name: "threshold", Tolerance: records.Tolerance{Any: true}},
			{Name: "test_in_train", Title: "test pairs that are training pairs", Role: records.Coverage, Tolerance: records.Tolerance{Exact: true}},
		}, kind.TextCoverage()...),
		Plan: plan,
	})
	kind.Register(classify.Kind("pair-classification", manyClasses, func(j classify.Job) step.Job { return classifyJob{j} }))
}

func plan(s *kind.Study) ([]kind.Scoring, error) {
	var positive []string
	if s.Settings.Text("positive") != "" {
		positive = s.Settings.Strings("positive")
	}
	return s.Each("rank pairs", func(e steps.Encoding, in steps.Input, t *kind.Task) step.Job {
		return rankJob{Encoding: e, Input: in, Positive: positive, GroupCopies: t.Own}
	}), nil
}
