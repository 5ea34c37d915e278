package stats

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"sentbench/internal/parallel"
	"sentbench/internal/rng"
)

// Metric is a score that can be resampled, named as in results.csv.
type Metric string

// The metrics that are means or correlations over items.
const (
	MetricAccuracy Metric = "accuracy"
	MetricMacroF1  Metric = "macro_f1"
	MetricPearson  Metric = "pearson"
	MetricSpearman Metric = "spearman"
	// MetricMean is the mean of the items' own scores, such as each query's nDCG.
	MetricMean Metric = "mean"
)

// Metrics lists every Metric.
func Metrics() []Metric {
	return []Metric{MetricAccuracy, MetricMacroF1, MetricPearson, MetricSpearman}
}

func (m Metric) isCorrelation() bool { return m == MetricPearson || m == MetricSpearman }

const (
	// Confidence is the coverage of the intervals.
	Confidence = 0.95

	intervalResamples = 1_000
	// A test needs more: its least p-value is about 2/resamples, and Holm's correction multiplies that.
	testResamples  = 10_000
	resamplesAtOne = 125 // that share a random stream

	fewestItems     = 30
	fewestDiffering = 10
)

// Outcomes is what a method gave for each item of a task.
type Outcomes struct {
	Gold      []float64
	Predicted [][]float64 // for each seed; the score is the mean over them
}

// Interval is an estimate with its percentile bootstrap interval.
type Interval struct {
	Estimate, Low, High float64
	Items               int
	Warning             string
}

// Difference is the outcome of a paired bootstrap. Its Interval is of A−B.
type Difference struct {
	Interval
	A, B float64
	// P is two-sided: twice the share of resamples on the rarer side of zero, with one added to each count.
	P float64
	// PIsLeast says that no resample reached zero, so P is only an upper limit.
	PIsLeast bool
	// Effect is Cohen's q for correlations and Cohen's h for the other metrics; EffectName says which.
	Effect     float64
	EffectName string
}

// Bootstrap resamples a task's items with replacement. The same seed gives the same interval.
func Bootstrap(ctx context.Context, metric Metric, outcomes Outcomes, seed int) (Interval, error) {
	estimate, err := outcomes.Score(metric)
	if err != nil {
		return Interval{}, err
	}
	draws, err := resample(ctx, newPopulation(metric, outcomes.Gold, outcomes.Predicted, nil), intervalResamples, seed)
	if err != nil {
		return Interval{}, err
	}
	return newInterval(estimate, draws, len(outcomes.Gold)), nil
}

// PairedBootstrap compares two methods on the same resamples of one task's items.
func PairedBootstrap(ctx context.Context, metric Metric, a, b Outcomes, seed int) (Difference, error) {
	if !slices.Equal(a.Gold, b.Gold) {
		return Difference{}, errors.New("the two were scored on different items, so they cannot be paired")
	}
	var d Difference
	var err error
	if d.A, err = a.Score(metric); err != nil {
		return Difference{}, err
	}
	if d.B, err = b.Score(metric); err != nil {
		return Difference{}, err
	}
	draws, err := resample(ctx, newPopulation(metric, a.Gold, a.Predicted, b.Predicted), testResamples, seed)
	if err != nil {
		return Difference{}, err
	}
	d.Interval = newInterval(d.A-d.B, draws, len(a.Gold))

	const rounding = 1e-12 // a draw this near zero is on both sides
	negative, _ := slices.BinarySearch(draws, -rounding)
	notPositive, _ := slices.BinarySearch(draws, rounding)
	rarer := min(notPositive, len(draws)-negative)
	d.P, d.PIsLeast = min(1, 2*float64(rarer+1)/float64(len(draws)+1)), rarer == 0

	if metric.isCorrelation() {
		d.Effect, d.EffectName = CohenQ(d.A, d.B), "Cohen's q"
	} else {
		d.Effect, d.EffectName = CohenH(d.A, d.B), "Cohen's h"
	}
	if n := differing(a, b); n > 0 && n < fewestDiffering && d.Warning == "" {
		d.Warning = fmt.Sprintf("only %d of the items tell the two apart; under %d, p is too small", n, fewestDiffering)
	}
	return d, nil
}

// Score returns the metric's mean over the seeds.
func (o Outcomes) Score(metric Metric) (float64, error) {
	if len(o.Predicted) == 0 {
		return 0, ErrTooFew
	}
	scores := make([]float64, len(o.Predicted))
	for i, predicted := range o.Predicted {
		err := check(1, o.Gold, predicted)
		if err == nil {
			scores[i], err = score(metric, o.Gold, predicted)
		}
		if err != nil {
			return 0, err
		}
	}
	return Mean(scores), nil
}

func score(metric Metric, gold, predicted []float64) (float64, error) {
	switch metric {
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
	}
	return 0, fmt.Errorf("%s is not a score over items, so it cannot be resampled", metric)
}

// differing counts the items on which the two sides' predictions, seed by seed, are not the same.
func differing(a, b Outcomes) int {
	n := 0
	for i := range a.Gold {
		for seed := range max(len(a.Predicted), len(b.Predicted)) {
			if a.Predicted[seed%len(a.Predicted)][i] != b.Predicted[seed%len(b.Predicted)][i] {
				n++
				break
			}
		}
	}
	return n
}

func newInterval(estimate float64, sorted []float64, items int) Interval {
	const tail = (1 - Confidence) / 2
	interval := Interval{Estimate: estimate, Low: Quantile(sorted, tail), High: Quantile(sorted, 1-tail), Items: items}
	if items < fewestItems {
		interval.Warning = fmt.Sprintf("only %d items; under %d, the interval is too narrow", items, fewestItems)
	}
	return interval
}

// resample returns the statistic of each resample, sorted. It leaves out those
// without one, where every item drawn had the same value.
func resample(ctx context.Context, p population, resamples, seed int) ([]float64, error) {
	draws := make([]float64, resamples)
	err := parallel.Chunks(ctx, resamples, resamplesAtOne, func(lo, hi int) error {
		random, counts, statistic := rng.New(seed, "bootstrap", lo), make([]float64, p.kinds()), p.newStatistic()
		for i := lo; i < hi && ctx.Err() == nil; i++ {
			p.draw(counts, random)
			draws[i] = statistic(counts)
		}
		return nil
	})
	if draws = slices.DeleteFunc(draws, math.IsNaN); err == nil && len(draws) == 0 {
		err = ErrConstant
	}
	slices.Sort(draws)
	return draws, err
}
