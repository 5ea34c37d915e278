package stats

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"sentbench/internal/parallel"
	"sentbench/internal/rng"
)

const (
	// Confidence is the coverage of the intervals.
	Confidence = 0.95

	intervalResamples  = 1_000
	testResamples      = 10_000
	resamplesPerStream = 125
	// With fewer resamples than this beyond zero, their count is too rough to give a p-value.
	fewestInTail = 10
	// A large task gets fewer resamples, so that about mostDrawn items are drawn in
	// all. Its score is as good as normal, and the resamples need only give its spread.
	mostDrawn       = 10_000_000
	fewestResamples = 2 * resamplesPerStream

	fewestItems     = 30
	fewestDiffering = 10
)

// ErrUnpaired reports two sides that have no items, or other items, to pair.
var ErrUnpaired = errors.New("the two were scored on different items, so they cannot be paired")

// Interval is an estimate with its bootstrap interval. That is the percentile
// one, or for a large task Student's, from the standard error of fewer resamples.
type Interval struct {
	Estimate, Low, High float64
	StandardError       float64
	Items               int // with a group of items counted once
	Warning             string
}

// Difference is the outcome of a paired bootstrap. Its Interval is of A−B.
type Difference struct {
	Interval
	A, B float64
	// P is two-sided: twice the share of resamples on the rarer side of zero,
	// with one added to each count. In the far tail, and for a large task, it comes
	// from the standard error instead, so that the number of resamples sets no floor under it.
	P float64
	// Effect is Cohen's q for correlations and Cohen's h for the other metrics; EffectName says which.
	Effect     float64
	EffectName string
}

// Bootstrap gives the interval of the mean score over some tasks, by resampling
// the items within each. The same seed gives the same interval.
func Bootstrap(ctx context.Context, metric Metric, tasks []Outcomes, seed int) (Interval, error) {
	estimate, err := meanScore(metric, tasks)
	if err != nil {
		return Interval{}, err
	}
	var populations []population
	for _, task := range tasks {
		populations = append(populations, newPopulation(metric, task, nil))
	}
	draws, err := resample(ctx, populations, intervalResamples, seed)
	if err != nil {
		return Interval{}, err
	}
	return newInterval(estimate, draws, tasks, isLarge(populations)), nil
}

// PairedBootstrap compares two methods' mean scores over some tasks, on the
// same resamples of the items within each. a[i] and b[i] are of one task.
func PairedBootstrap(ctx context.Context, metric Metric, a, b []Outcomes, seed int) (Difference, error) {
	if !slices.EqualFunc(a, b, func(x, y Outcomes) bool { return slices.Equal(x.Gold, y.Gold) }) {
		return Difference{}, ErrUnpaired
	}
	var d Difference
	var err error
	if d.A, err = meanScore(metric, a); err != nil {
		return Difference{}, err
	}
	if d.B, err = meanScore(metric, b); err != nil {
		return Difference{}, err
	}
	var populations []population
	differing := 0
	for i := range a {
		populations = append(populations, newPopulation(metric, a[i], b[i].Predicted))
		differing += countDiffering(metric, a[i], b[i])
	}
	draws, err := resample(ctx, populations, testResamples, seed)
	if err != nil {
		return Difference{}, err
	}
	d.Interval = newInterval(d.A-d.B, draws, a, isLarge(populations))
	d.P = twoSidedP(d.Interval, draws, isLarge(populations))
	d.Effect, d.EffectName = metric.effect(d.A, d.B)
	if differing > 0 && differing < fewestDiffering && d.Warning == "" {
		d.Warning = fmt.Sprintf("only %d of the items tell the two apart, and a test takes %d", differing, fewestDiffering)
	}
	return d, nil
}

func twoSidedP(difference Interval, sorted []float64, large bool) float64 {
	// A draw that ties with zero counts on both sides.
	negative, _ := slices.BinarySearch(sorted, -Tie)
	notPositive, _ := slices.BinarySearch(sorted, Tie)
	rarer := min(notPositive, len(sorted)-negative)
	standardised := math.Abs(difference.Estimate) / max(difference.StandardError, Tie)
	if large {
		return 2 * studentFor(sorted).CDF(-standardised)
	}
	if rarer < fewestInTail {
		return 2 * distuv.UnitNormal.CDF(-standardised)
	}
	return min(1, 2*float64(rarer+1)/float64(len(sorted)+1))
}

// affordable returns how many resamples the populations can have at most.
func affordable(populations []population) int {
	kinds := 1
	for _, p := range populations {
		kinds += p.kinds()
	}
	return max(fewestResamples, mostDrawn/kinds)
}

// isLarge reports whether the populations get too few resamples for percentiles.
func isLarge(populations []population) bool { return affordable(populations) < intervalResamples }

// studentFor allows for the error of a standard error that comes from those draws.
func studentFor(draws []float64) distuv.StudentsT {
	return distuv.StudentsT{Sigma: 1, Nu: float64(max(1, len(draws)-1))}
}

// countDiffering counts the items, or groups of items, that count differently
// for the two sides, in any seed. It stops once they are enough for a test.
func countDiffering(metric Metric, a, b Outcomes) int {
	groupOf, _ := a.numberGroups()
	differing := map[int]bool{}
	for i, gold := range a.Gold {
		if len(differing) == fewestDiffering {
			break
		}
		for seed := range max(len(a.Predicted), len(b.Predicted)) {
			x, y := a.Predicted[seed%len(a.Predicted)][i], b.Predicted[seed%len(b.Predicted)][i]
			bothWrong := metric == MetricAccuracy && x != gold && y != gold
			if x != y && !bothWrong {
				differing[groupOf[i]] = true
				break
			}
		}
	}
	return len(differing)
}

func newInterval(estimate float64, sorted []float64, tasks []Outcomes, large bool) Interval {
	const tail = (1 - Confidence) / 2
	interval := Interval{Estimate: estimate, Low: Quantile(sorted, tail), High: Quantile(sorted, 1-tail), StandardError: StdDev(sorted)}
	if large {
		reach := studentFor(sorted).Quantile(1-tail) * interval.StandardError
		interval.Low, interval.High = estimate-reach, estimate+reach
	}
	for _, task := range tasks {
		_, groups := task.numberGroups()
		interval.Items += groups
	}
	if interval.Items < fewestItems {
		interval.Warning = fmt.Sprintf("only %d items; with under %d, an interval is unreliable and decides nothing", interval.Items, fewestItems)
	}
	return interval
}

// resample returns the mean over the populations of each resample's statistic,
// sorted. It leaves out the resamples in which a statistic is undefined.
func resample(ctx context.Context, populations []population, resamples, seed int) ([]float64, error) {
	resamples = min(resamples, affordable(populations))
	draws := make([]float64, resamples)
	err := parallel.Chunks(ctx, resamples, resamplesPerStream, func(lo, hi int) error {
		random := rng.New(seed, "bootstrap", lo)
		for _, p := range populations {
			counts, statistic := make([]float64, p.kinds()), p.newStatistic()
			for i := lo; i < hi && ctx.Err() == nil; i++ {
				p.draw(counts, random)
				draws[i] += statistic(counts) / float64(len(populations))
			}
		}
		return nil
	})
	draws = slices.DeleteFunc(draws, math.IsNaN)
	if err == nil && len(draws) == 0 {
		err = ErrConstant
	}
	slices.Sort(draws)
	return draws, err
}
