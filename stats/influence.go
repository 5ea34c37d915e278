package stats

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"sentbench/internal/rng"
)

const (
	batches       = 2_000
	fewestBatched = 20 * batches
	// With fewer items than this in a class, one item can move a ranking's score far.
	fewestInClass = 200
)

// isSmooth reports whether a task is so large that a resample's score differs
// from the task's by the sum of the influences of the items that it gains and loses.
func isSmooth(metric Metric, gold []float64, groups int) bool {
	switch metric {
	case MetricPearson, MetricSpearman:
		return groups >= fewestBatched
	case MetricAveragePrecision, MetricROCAUC:
		positives := int(floats.Sum(gold))
		return groups >= fewestBatched && min(positives, len(gold)-positives) >= fewestInClass
	}
	return false
}

// batchedPopulation deals the groups of items at random into batches, which are
// resampled in their place. A sum of influences varies as much either way, so a
// resample's cost does not depend on the task's size.
func batchedPopulation(metric Metric, o Outcomes, minus [][]float64) population {
	groupOf, _ := o.numberGroups()
	estimate, sums := 0.0, make([]float64, batches)
	add := func(columns [][]float64, sign float64) {
		weight := sign / float64(len(columns))
		for _, column := range columns {
			score, influences := linearise(metric, o.Gold, column)
			estimate += weight * score
			for i, influence := range influences {
				sums[rng.Mix(uint64(groupOf[i])*rng.Golden)%batches] += weight * influence
			}
		}
	}
	add(o.Predicted, 1)
	add(minus, -1)
	score := func(counts []float64) float64 {
		change := 0.0
		for i, count := range counts {
			change += (count - 1) * sums[i]
		}
		return estimate + change
	}
	return population{items: batches, newStatistic: func() statistic { return score }}
}

// linearise returns a smooth metric's score, and each item's influence: the derivative of the score by the item's count.
func linearise(metric Metric, gold, predicted []float64) (score float64, influences []float64) {
	if metric == MetricPearson {
		score, influences, _, _ = linearPearson(gold, predicted)
		return score, influences
	}
	order := ascending(predicted)
	if metric == MetricSpearman {
		return linearSpearman(gold, predicted, order)
	}
	// sumBelow gives each item the sum of some values over the items that score less, and a share of that over its ties.
	sumBelow := func(values []float64, share float64) []float64 { return sumsBelow(predicted, order, values, share) }
	n, positives := float64(len(gold)), floats.Sum(gold)
	influences = make([]float64, len(gold))
	if metric == MetricROCAUC {
		all, lower := sumBelow(ones(len(gold)), 0.5), sumBelow(gold, 0.5)
		for i, y := range gold {
			score += y * (all[i] - lower[i]) / (n - positives) / positives
		}
		for i, y := range gold {
			influences[i] = y*((all[i]-lower[i])/(n-positives)-score)/positives + (1-y)*(1-lower[i]/positives-score)/(n-positives)
		}
		return score, influences
	}
	// An item counts in the precision of every positive that scores no more than it does.
	all, lower := sumBelow(ones(len(gold)), 0), sumBelow(gold, 0)
	precisions, gains, losses := make([]float64, len(gold)), make([]float64, len(gold)), make([]float64, len(gold))
	for i, y := range gold {
		precisions[i] = (positives - lower[i]) / (n - all[i])
		gains[i] = y / (n - all[i])
		losses[i] = gains[i] * precisions[i]
		score += y * precisions[i] / positives
	}
	gains, losses = sumBelow(gains, 1), sumBelow(losses, 1)
	for i, y := range gold {
		influences[i] = (y*(precisions[i]-score+gains[i]) - losses[i]) / positives
	}
	return score, influences
}

// linearPearson also returns the derivatives of r by each x and by each y.
func linearPearson(x, y []float64) (r float64, influences, byX, byY []float64) {
	x, y = centred(x), centred(y)
	var sxx, syy, sxy float64
	for i := range x {
		sxx += x[i] * x[i]
		syy += y[i] * y[i]
		sxy += x[i] * y[i]
	}
	norm := math.Sqrt(sxx * syy)
	r = sxy / norm
	influences, byX, byY = make([]float64, len(x)), make([]float64, len(x)), make([]float64, len(x))
	for i := range x {
		byX[i] = y[i]/norm - r*x[i]/sxx
		byY[i] = x[i]/norm - r*y[i]/syy
		influences[i] = (x[i]*byX[i] + y[i]*byY[i]) / 2
	}
	return r, influences, byX, byY
}

// linearSpearman adds to an item's own influence that of raising the ranks above it. As the
// derivatives by the ranks sum to zero, that is the same as lowering the ranks below it.
func linearSpearman(x, y []float64, yOrder []int) (r float64, influences []float64) {
	xOrder, counts := ascending(x), ones(len(x))
	r, influences, byX, byY := linearPearson(sumsBelow(x, xOrder, counts, 0.5), sumsBelow(y, yOrder, counts, 0.5))
	floats.Sub(influences, sumsBelow(x, xOrder, byX, 0.5))
	floats.Sub(influences, sumsBelow(y, yOrder, byY, 0.5))
	return r, influences
}

// sumsBelow gives each item the sum of values over the items with a lower key, and a share of the sum over those with its own.
func sumsBelow(keys []float64, order []int, values []float64, share float64) []float64 {
	sums, below := make([]float64, len(keys)), 0.0
	for lo, hi := 0, 0; lo < len(order); lo = hi {
		tied := 0.0
		for ; hi < len(order) && keys[order[hi]] == keys[order[lo]]; hi++ {
			tied += values[order[hi]]
		}
		for _, i := range order[lo:hi] {
			sums[i] = below + share*tied
		}
		below += tied
	}
	return sums
}
