package stats_test

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"

	"sentbench/internal/parallel"
	"sentbench/internal/rng"
	"sentbench/stats"
)

func bootstrap(ctx context.Context, metric stats.Metric, task stats.Outcomes) (stats.Interval, error) {
	return stats.Bootstrap(ctx, metric, []stats.Outcomes{task}, 1)
}

func paired(ctx context.Context, metric stats.Metric, a, b stats.Outcomes, seed int) (stats.Difference, error) {
	return stats.PairedBootstrap(ctx, metric, []stats.Outcomes{a}, []stats.Outcomes{b}, seed)
}

// guesses makes a two-class task on which each seed is right with the given chance.
func guesses(items, seeds int, chance float64, stream int) stats.Outcomes {
	random := rng.New(stream, "guesses")
	o := stats.Outcomes{Gold: make([]float64, items)}
	for range seeds {
		predicted := make([]float64, items)
		for i := range predicted {
			o.Gold[i], predicted[i] = float64(i%2), float64(i%2)
			if random.Float64() > chance {
				predicted[i] = 1 - predicted[i]
			}
		}
		o.Predicted = append(o.Predicted, predicted)
	}
	return o
}

// correlated makes normal pairs with correlation rho, and the same gold values for every stream.
func correlated(items int, rho float64, stream int) stats.Outcomes {
	gold, noise := rng.New(0, "gold"), rng.New(stream, "noise")
	o := stats.Outcomes{Predicted: [][]float64{nil}}
	for range items {
		g := gold.NormFloat64()
		o.Gold, o.Predicted[0] = append(o.Gold, g), append(o.Predicted[0], 5+rho*g+math.Sqrt(1-rho*rho)*noise.NormFloat64())
	}
	return o
}

func TestIntervalsHaveTheTextbookWidth(t *testing.T) {
	const n = 2001
	share := func(p float64) float64 { return math.Sqrt(p * (1 - p) / n) }
	for _, c := range []struct {
		metric        stats.Metric
		outcomes      stats.Outcomes
		standardError func(estimate float64) float64
	}{
		{stats.MetricAccuracy, guesses(n, 1, 0.8, 1), share},
		{stats.MetricAccuracy, guesses(n, 4, 0.8, 1), func(p float64) float64 { return share(p) / 2 }},
		{stats.MetricMean, guesses(n, 1, 0.8, 1), share},
		{stats.MetricMacroF1, guesses(n, 1, 0.8, 1), share},
		{stats.MetricPearson, correlated(n, 0.6, 1), func(r float64) float64 { return (1 - r*r) / math.Sqrt(n) }},
		{stats.MetricSpearman, correlated(n, 0.6, 1), func(r float64) float64 { return (1 - r*r) * math.Sqrt((1+r*r/2)/n) }},
	} {
		got, err := bootstrap(t.Context(), c.metric, c.outcomes)
		must(t, err)
		half := 1.96 * c.standardError(got.Estimate)
		near(t, 0.15*half, []float64{got.Low, got.High}, got.Estimate-half, got.Estimate+half)
	}
}

func TestPairedBootstrapKeepsItsLevel(t *testing.T) {
	if testing.Short() {
		t.Skip("runs 100 tests")
	}
	const trials = 100
	rejected := 0
	for trial := range trials {
		d, err := paired(t.Context(), stats.MetricAccuracy, guesses(400, 1, 0.8, 2*trial), guesses(400, 1, 0.8, 2*trial+1), trial)
		must(t, err)
		if d.P < 0.05 {
			rejected++
		}
	}
	if rejected < 1 || rejected > 10 {
		t.Errorf("rejected %d of %d true hypotheses at 0.05", rejected, trials)
	}
}

func TestPairingFindsASmallSteadyGain(t *testing.T) {
	// a mends 20 of b's mistakes: far less than the width of either's own interval.
	a, b := guesses(5000, 1, 0.7, 1), guesses(5000, 1, 0.7, 1)
	b.Predicted = append(b.Predicted, b.Predicted[0])
	for i, mended := 0, 0; mended < 20; i++ {
		if a.Predicted[0][i] != a.Gold[i] {
			a.Predicted[0][i] = a.Gold[i]
			mended++
		}
	}
	d, err := paired(t.Context(), stats.MetricAccuracy, a, b, 1)
	must(t, err)
	near(t, 5e-4, []float64{d.Estimate, d.Low, d.High, d.P}, 0.004, 0.0024, 0.0058, 0)
	if d.P > 2e-5 || d.Warning != "" || d.Effect <= 0 {
		t.Errorf("got %+v", d)
	}
}

func TestTasksAreResampledApartAndCountAlike(t *testing.T) {
	tasks := []stats.Outcomes{guesses(400, 1, 0.6, 1), guesses(3600, 1, 0.9, 2)}
	got, err := stats.Bootstrap(t.Context(), stats.MetricAccuracy, tasks, 1)
	must(t, err)
	near(t, 0.03, []float64{got.Estimate, float64(got.Items)}, 0.75, 4000)
	near(t, 0.001, []float64{got.StandardError}, math.Sqrt(0.6*0.4/400+0.9*0.1/3600)/2)
}

func TestTheFarTailFollowsTheStandardError(t *testing.T) {
	// a mends 36 of b's mistakes, so the difference is about 6 standard errors.
	a, b := guesses(4000, 1, 1, 1), guesses(4000, 1, 1, 1)
	for i := range 36 {
		b.Predicted[0][i] = 1 - b.Gold[i]
	}
	d, err := paired(t.Context(), stats.MetricAccuracy, a, b, 1)
	must(t, err)
	near(t, 0.5, []float64{math.Log10(d.P)}, math.Log10(2e-9))
}

func TestAMethodEqualsItselfOnEveryMetric(t *testing.T) {
	for _, metric := range []stats.Metric{stats.MetricAccuracy, stats.MetricMacroF1, stats.MetricPearson, stats.MetricSpearman, stats.MetricMean} {
		o := guesses(40, 3, 0.8, 1)
		d, err := paired(t.Context(), metric, o, o, 1)
		must(t, err)
		near(t, 0, []float64{d.Estimate, d.Low, d.High, d.P}, 0, 0, 0, 1)
	}
}

func TestBootstrapDependsOnTheSeedAlone(t *testing.T) {
	run := func(jobs, seed int) stats.Difference {
		d, err := paired(parallel.WithJobs(t.Context(), jobs), stats.MetricPearson, correlated(99, 0.9, 1), correlated(99, 0.3, 2), seed)
		must(t, err)
		return d
	}
	if first := run(1, 1); first != run(5, 1) || first == run(1, 2) || first.Low <= 0 {
		t.Errorf("got %+v, %+v and %+v", first, run(5, 1), run(1, 2))
	}
}

func TestBootstrapWarnsOfThinEvidence(t *testing.T) {
	few, err := bootstrap(t.Context(), stats.MetricPearson, correlated(3, 0.5, 1))
	must(t, err)
	if !strings.Contains(few.Warning, "only 3 items") || !(few.Low >= -1.001 && few.High <= 1.001) {
		t.Errorf("got %+v", few)
	}
	a, b := guesses(100, 1, 1, 1), guesses(100, 1, 1, 1)
	b.Predicted[0][0] = 1
	d, err := paired(t.Context(), stats.MetricAccuracy, a, b, 1)
	must(t, err)
	if !strings.Contains(d.Warning, "only 1 of the items") {
		t.Errorf("got %+v", d)
	}
}

func TestBootstrapRefusals(t *testing.T) {
	pairs := correlated(9, 0.5, 1)
	if _, err := paired(t.Context(), stats.MetricPearson, pairs, correlated(8, 0.5, 1), 1); err == nil {
		t.Error("paired different items")
	}
	for _, metric := range []stats.Metric{stats.MetricMacroF1, "coverage"} {
		if _, err := bootstrap(t.Context(), metric, pairs); err == nil {
			t.Errorf("resampled %s of cosines", metric)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := bootstrap(ctx, stats.MetricPearson, pairs); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancelling", err)
	}
}

func BenchmarkPairedAccuracy(b *testing.B) {
	x, y := guesses(25000, 3, 0.8, 1), guesses(25000, 3, 0.8, 2)
	for b.Loop() {
		_, err := paired(b.Context(), stats.MetricAccuracy, x, y, 1)
		must(b, err)
	}
}

func BenchmarkPearsonInterval(b *testing.B) {
	o := correlated(750, 0.6, 1)
	for b.Loop() {
		_, err := bootstrap(b.Context(), stats.MetricPearson, o)
		must(b, err)
	}
}
