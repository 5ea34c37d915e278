package stats

import (
	"errors"
	"math"
)

var errOneClass = errors.New("the items must hold both classes")

// AveragePrecision returns Σ (Rₙ − Rₙ₋₁)·Pₙ over the distinct scores from the
// highest down, with P precision and R recall, as scikit-learn does. A gold
// value is 1 or 0, and both must occur.
func AveragePrecision(gold, scores []float64) (float64, error) {
	return scoreRanking(MetricAveragePrecision, gold, scores)
}

// ROCAUC returns the chance that an item of class 1 scores higher than one of
// class 0, with a tie counted as half. Both classes must occur.
func ROCAUC(gold, scores []float64) (float64, error) {
	return scoreRanking(MetricROCAUC, gold, scores)
}

func scoreRanking(metric Metric, gold, scores []float64) (float64, error) {
	if err := check(2, gold, scores); err != nil {
		return 0, err
	}
	value := countedRanking(metric, gold, scores)(ones(len(gold)))
	if math.IsNaN(value) {
		return 0, errOneClass
	}
	return value, nil
}

// countedRanking sorts the items once, for every resample. The statistic is NaN if a class is absent.
func countedRanking(metric Metric, gold, scores []float64) statistic {
	order := ascending(scores)
	return func(counts []float64) float64 {
		var positives, negatives, precisions, misordered float64
		for hi := len(order) - 1; hi >= 0; {
			var tiedPositives, tiedNegatives float64
			for score := scores[order[hi]]; hi >= 0 && scores[order[hi]] == score; hi-- {
				i := order[hi]
				tiedPositives += counts[i] * gold[i]
				tiedNegatives += counts[i] * (1 - gold[i])
			}
			misordered += tiedPositives * (negatives + tiedNegatives/2)
			positives += tiedPositives
			negatives += tiedNegatives
			if tiedPositives > 0 {
				precisions += tiedPositives * positives / (positives + negatives)
			}
		}
		switch {
		case positives == 0 || negatives == 0:
			return math.NaN()
		case metric == MetricROCAUC:
			return 1 - misordered/(positives*negatives)
		}
		return precisions / positives
	}
}

// F1 returns 2·TP/(2·TP+FP+FN) for class 1, where every value is 1 or 0. It is 0 if neither side has a 1.
func F1(gold, predicted []float64) float64 {
	samePairs(gold, predicted)
	return countedF1(gold, predicted, ones(len(gold)))
}

func countedF1(gold, predicted, counts []float64) float64 {
	var hits, mentions float64
	for i, count := range counts {
		hits += count * gold[i] * predicted[i]
		mentions += count * (gold[i] + predicted[i])
	}
	if mentions == 0 {
		return 0
	}
	return 2 * hits / mentions
}
