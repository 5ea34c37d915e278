package stats

import (
	"math"
	"slices"
	"testing"

	"sentbench/internal/rng"
)

func TestCopiesOfItemsDoNotNarrowAnInterval(t *testing.T) {
	random := rng.New(1, "copies")
	var gold, predicted []float64
	var groups []int
	for i := range 80 {
		gold = append(gold, float64(random.IntN(2)))
		predicted = append(predicted, float64(random.IntN(2)))
		groups = append(groups, 7*i)
	}
	once := Outcomes{Gold: gold, Predicted: [][]float64{predicted}}
	copied := Outcomes{Gold: slices.Repeat(gold, 9), Predicted: [][]float64{slices.Repeat(predicted, 9)}, Groups: slices.Repeat(groups, 9)}
	for _, metric := range []Metric{MetricAccuracy, MetricMacroF1, MetricPearson, MetricSpearman, MetricMean} {
		want, err := Bootstrap(t.Context(), metric, []Outcomes{once}, 1)
		if err != nil {
			t.Fatal(err)
		}
		got, err := Bootstrap(t.Context(), metric, []Outcomes{copied}, 1)
		if err != nil || got.Items != 80 || math.Abs(got.StandardError-want.StandardError) > 1e-9 {
			t.Errorf("%s: got %+v, %v; want %+v", metric, got, err, want)
		}
	}
}
