package stats

import (
	"math"
	"math/rand/v2"
	"testing"
)

// Moving a little weight from one item to another must change the exact score as their influences say.
func TestInfluencesAreTheDerivativesOfTheScore(t *testing.T) {
	const items, step = 60, 1e-6
	random := rand.New(rand.NewPCG(5, 6))
	gold, predicted := make([]float64, items), make([]float64, items)
	for i := range gold {
		gold[i] = float64(random.IntN(2))
		predicted[i] = 4*gold[i] + float64(random.IntN(12)) // with ties
	}
	for _, metric := range []Metric{MetricPearson, MetricSpearman, MetricAveragePrecision, MetricROCAUC} {
		score, influences := linearise(metric, gold, predicted)
		exact := counted(metric, gold, predicted)()
		if want := exact(ones(items)); math.Abs(score-want) > 1e-12 {
			t.Errorf("%s is %g, want %g", metric, score, want)
		}
		for i := 1; i < items; i++ {
			counts := ones(items)
			counts[i] += step
			counts[0] -= step
			if want, got := (exact(counts)-score)/step, influences[i]-influences[0]; math.Abs(got-want) > 1e-6 {
				t.Fatalf("%s: item %d has influence %g over the first, want %g", metric, i, got, want)
			}
		}
	}
}
