package stats

import (
	"math"
	"testing"

	"pgregory.net/rapid"
)

func TestRankingScoresByHand(t *testing.T) {
	gold, scores := []float64{1, 0, 1, 1, 0}, []float64{0.9, 0.8, 0.8, 0.3, 0.1}
	if got, _ := AveragePrecision(gold, scores); math.Abs(got-(1+2.0/3+3.0/4)/3) > 1e-12 {
		t.Errorf("average precision is %v", got)
	}
	if got, _ := ROCAUC(gold, scores); math.Abs(got-4.5/6) > 1e-12 {
		t.Errorf("ROC AUC is %v", got)
	}
	if got := F1(gold, []float64{1, 1, 0, 0, 0}); got != 0.4 {
		t.Errorf("F1 is %v", got)
	}
	if _, err := ROCAUC([]float64{1, 1}, []float64{0.1, 0.2}); err == nil {
		t.Error("one class was scored")
	}
}

func TestCountsScoreAsCopiesOfItemsDo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		metric := rapid.SampledFrom([]Metric{MetricAveragePrecision, MetricROCAUC, MetricF1}).Draw(t, "metric")
		var gold, predicted, counts, copiedGold, copied []float64
		for i := range rapid.IntRange(2, 12).Draw(t, "items") {
			gold = append(gold, float64(i%2))
			predicted = append(predicted, float64(rapid.IntRange(0, 1).Draw(t, "prediction")))
			counts = append(counts, float64(rapid.IntRange(max(0, 1-i/2), 3).Draw(t, "count")))
			for range int(counts[i]) {
				copiedGold = append(copiedGold, gold[i])
				copied = append(copied, predicted[i])
			}
		}
		want, err := metric.score(copiedGold, copied)
		if got := counted(metric, gold, predicted)()(counts); err != nil || math.Abs(got-want) > 1e-12 {
			t.Fatalf("%v with counts, %v with copies (%v)", got, want, err)
		}
	})
}
