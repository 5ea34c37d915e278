package stats_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"sentbench/stats"
)

// A mean's standard error is known in closed form, so it checks the path that large tasks take.
func TestLargeTaskGetsTheIntervalAndPOfTheory(t *testing.T) {
	const items = 50_000
	random := rand.New(rand.NewPCG(1, 2))
	a, b, differences := make([]float64, items), make([]float64, items), make([]float64, items)
	for i := range a {
		a[i], b[i] = 0.9*random.Float64(), 0.9*random.Float64()
		differences[i] = a[i] - b[i]
	}
	standardError := stats.StdDev(differences) / math.Sqrt(items)
	shift := 1.96*standardError - stats.Mean(differences)
	for i := range a {
		a[i] += shift
	}
	outcomes := func(scores []float64) []stats.Outcomes {
		return []stats.Outcomes{{Gold: make([]float64, items), Predicted: [][]float64{scores}}}
	}
	var widths, ps []float64
	for seed := range 8 {
		d, err := stats.PairedBootstrap(t.Context(), stats.MetricMean, outcomes(a), outcomes(b), seed)
		if err != nil {
			t.Fatal(err)
		}
		if (d.Low > 0) != (d.P < 0.05) {
			t.Errorf("the interval [%g, %g] disagrees with p = %g", d.Low, d.High, d.P)
		}
		widths = append(widths, (d.High-d.Low)/(2*1.96*standardError))
		ps = append(ps, d.P)
	}
	if width, p := stats.Mean(widths), stats.Mean(ps); math.Abs(width-1) > 0.05 || math.Abs(p-0.05) > 0.015 {
		t.Errorf("intervals are %.3f of their true width, and p is %.3f; want 1 and 0.05", width, p)
	}
}

// For normal pairs the standard error of r is (1 − r²)/√n. The pairs come sorted, as files often have them.
func TestBatchesKeepPearsonsStandardError(t *testing.T) {
	const items = 60_000
	random := rand.New(rand.NewPCG(3, 4))
	gold, predicted := make([]float64, items), make([]float64, items)
	for i := range gold {
		gold[i] = random.NormFloat64()
	}
	slices.Sort(gold)
	for i := range gold {
		predicted[i] = gold[i] + random.NormFloat64()
	}
	got, err := stats.Bootstrap(t.Context(), stats.MetricPearson, []stats.Outcomes{{Gold: gold, Predicted: [][]float64{predicted}}}, 1)
	if want := 0.5 / math.Sqrt(items); err != nil || got.Items != items || math.Abs(got.StandardError/want-1) > 0.08 {
		t.Errorf("got %+v, %v; want a standard error of %g over %d items", got, err, want, items)
	}
}
