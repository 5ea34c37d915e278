package stats

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// Metric names a way to score a task from its items, and so to resample it.
// A new one needs a case in score and in counted.
type Metric string

// The ways to score items.
const (
	MetricAccuracy Metric = "accuracy"
	MetricMacroF1  Metric = "macro_f1"
	MetricPearson  Metric = "pearson"
	MetricSpearman Metric = "spearman"
	// These three take gold values of 1 and 0.
	MetricAveragePrecision Metric = "average_precision"
	MetricROCAUC           Metric = "roc_auc"
	MetricF1               Metric = "f1"
	// MetricMean is the mean of the predicted values, which are then the items'
	// own scores from 0 to 1, such as each query's nDCG.
	MetricMean Metric = "mean"
)

// Outcomes is what a method gave for each item of a task.
type Outcomes struct {
	Gold      []float64
	Predicted [][]float64 // for each seed
	// Groups, if set, numbers the items. Those with the same number, such as
	// copies of one text, are not independent, and are resampled together.
	Groups []int
}

// Scores returns the metric's value for each seed.
func (o Outcomes) Scores(metric Metric) ([]float64, error) {
	if len(o.Predicted) == 0 {
		return nil, ErrTooFew
	}
	scores := make([]float64, len(o.Predicted))
	for i, predicted := range o.Predicted {
		err := check(1, o.Gold, predicted)
		if err == nil {
			scores[i], err = metric.score(o.Gold, predicted)
		}
		if err != nil {
			return nil, err
		}
	}
	return scores, nil
}

// meanScore averages over the seeds, and then over the tasks.
func meanScore(metric Metric, tasks []Outcomes) (float64, error) {
	if len(tasks) == 0 {
		return 0, ErrTooFew
	}
	means := make([]float64, len(tasks))
	for i, task := range tasks {
		scores, err := task.Scores(metric)
		if err != nil {
			return 0, err
		}
		means[i] = Mean(scores)
	}
	return Mean(means), nil
}

func (m Metric) score(gold, predicted []float64) (float64, error) {
	switch m {
	case MetricAccuracy:
		return Accuracy(gold, predicted), nil
	case MetricMacroF1:
		const mostClasses = 1 << 20
		notClass := func(v float64) bool { return v < 0 || v >= mostClasses || v != math.Trunc(v) }
		if slices.ContainsFunc(gold, notClass) || slices.ContainsFunc(predicted, notClass) {
			return 0, errors.New("macro_f1 needs class numbers")
		}
		return MacroF1(gold, predicted), nil
	case MetricPearson:
		return Pearson(gold, predicted)
	case MetricSpearman:
		return Spearman(gold, predicted)
	case MetricAveragePrecision, MetricROCAUC:
		return scoreRanking(m, gold, predicted)
	case MetricF1:
		return F1(gold, predicted), nil
	case MetricMean:
		return Mean(predicted), nil
	}
	return 0, fmt.Errorf("%s is not a score over items, so it cannot be resampled", m)
}

// effect returns the effect size between two scores, and its name.
func (m Metric) effect(a, b float64) (size float64, name string) {
	if m == MetricPearson || m == MetricSpearman {
		return CohenQ(a, b), "Cohen's q"
	}
	return CohenH(a, b), "Cohen's h"
}
