package stats_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"sentbench/stats"
)

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func near(t failer, tolerance float64, got []float64, want ...float64) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, tolerance)); diff != "" {
		t.Fatalf("-want +got:\n%s", diff)
	}
}

// coarse draws values with many ties.
func coarse(t *rapid.T, name string, n int) []float64 {
	return rapid.SliceOfN(rapid.Map(rapid.IntRange(-4, 4), func(v int) float64 { return float64(v) / 2 }), n, n).Draw(t, name)
}

func TestCorrelationsByHand(t *testing.T) {
	x, y := []float64{1, 2, 3, 4}, []float64{1, 1, 5, 3}
	pearson, err := stats.Pearson(x, y)
	must(t, err)
	spearman, err := stats.Spearman(x, y)
	must(t, err)
	near(t, 1e-15, []float64{pearson, spearman}, 5/math.Sqrt(5*11), 3.5/math.Sqrt(5*4.5))
	near(t, 0, stats.Ranks(y), 1.5, 1.5, 4, 3)
}

func TestUndefinedCorrelationsAreErrors(t *testing.T) {
	for _, c := range []struct {
		x, y []float64
		want error
	}{
		{nil, nil, stats.ErrTooFew},
		{[]float64{1}, []float64{2}, stats.ErrTooFew},
		{[]float64{0.1, 0.1, 0.1}, []float64{1, 2, 3}, stats.ErrConstant},
		{[]float64{1, 2, 3}, []float64{1, math.NaN(), 3}, stats.ErrNotFinite},
		{[]float64{1, math.Inf(1)}, []float64{1, 2}, stats.ErrNotFinite},
	} {
		for _, correlate := range []func(x, y []float64) (float64, error){stats.Pearson, stats.Spearman} {
			if _, err := correlate(c.x, c.y); !errors.Is(err, c.want) {
				t.Errorf("%v and %v: got %v, want %v", c.x, c.y, err, c.want)
			}
		}
	}
}

func TestPearsonIgnoresAlignment(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := rapid.SliceOfNDistinct(rapid.Float64Range(1, 2), 20, 20, rapid.ID).Draw(t, "x")
		y := slices.Sorted(slices.Values(x))
		aligned, _ := stats.Pearson(x, y)
		shifted, _ := stats.Pearson(append([]float64{0}, x...)[1:], y)
		near(t, 0, []float64{shifted}, aligned)
	})
}

func TestBox(t *testing.T) {
	box, err := stats.NewBox([]float64{30, 1, 2, 3, 4, 6})
	must(t, err)
	if diff := cmp.Diff(stats.Box{Q1: 2.25, Median: 3.5, Q3: 5.5, Low: 1, High: 6, Outliers: []float64{30}}, box); diff != "" {
		t.Error(diff)
	}
	box, err = stats.NewBox([]float64{7})
	must(t, err)
	near(t, 0, []float64{box.Low, box.Q1, box.Median, box.Q3, box.High}, 7, 7, 7, 7, 7)
}

func TestEqualSeedsKeepTheirValue(t *testing.T) {
	x := []float64{0.1, 0.1, 0.1}
	near(t, 0, []float64{stats.Mean(x), stats.StdDev(x), stats.StdDev(x[:1]), stats.StdDev([]float64{1, 2, 3})}, 0.1, 0, 0, 1)
}

func TestClassScores(t *testing.T) {
	// Class 2 never occurs, and class 3 is only predicted.
	gold, predicted := []int{0, 0, 0, 1, 1}, []int{0, 0, 1, 1, 3}
	near(t, 1e-15, []float64{stats.Accuracy(gold, predicted), stats.MacroF1(gold, predicted)}, 0.6, (0.8+0.5+0)/3)
}

func TestWilcoxonAgainstEverySignAssignment(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 11).Draw(t, "n")
		x, y := coarse(t, "x", n), coarse(t, "y", n)
		test, err := stats.Wilcoxon(x, y)
		must(t, err)

		var sizes []float64
		observed := 0
		for i := range x {
			if x[i] > y[i] {
				observed |= 1 << len(sizes)
			}
			if x[i] != y[i] {
				sizes = append(sizes, math.Abs(x[i]-y[i]))
			}
		}
		sum := func(signs int) (w float64) {
			for i, rank := range stats.Ranks(sizes) {
				w += rank * float64(signs>>i&1)
			}
			return w
		}
		var above, below float64
		w, all := sum(observed), 1<<len(sizes)
		for signs := range all {
			other := sum(signs)
			if other >= w {
				above++
			}
			if other <= w {
				below++
			}
		}
		near(t, 1e-14, []float64{float64(test.N), test.WPlus, test.PGreater, test.PLess},
			float64(len(sizes)), w, above/float64(all), below/float64(all))
		if test.PGreater < test.LeastP || test.PLess < test.LeastP {
			t.Fatalf("%+v has a p below the least", test)
		}
	})
}

func TestWilcoxonNormalContinuesTheExactTest(t *testing.T) {
	x, y := make([]float64, stats.MostExact+1), make([]float64, stats.MostExact+1)
	for i := range x {
		x[i] = math.Round(4*math.Sin(float64(i))) + 0.25
	}
	exact, err := stats.Wilcoxon(x[1:], y[1:])
	must(t, err)
	normal, err := stats.Wilcoxon(x, y)
	must(t, err)
	if !exact.Exact || normal.Exact || math.Abs(math.Log(exact.PGreater/normal.PGreater)) > 0.1 {
		t.Errorf("exact %+v, normal %+v", exact, normal)
	}
}

func TestHolm(t *testing.T) {
	near(t, 1e-15, stats.Holm([]float64{0.04, 0.01, 0.6, 0.035, 0.7}, 5), 0.14, 0.05, 1, 0.14, 1)
	near(t, 1e-15, stats.Holm([]float64{0.04, 0.01}, 5), 0.16, 0.05)
}

func TestEffectSizes(t *testing.T) {
	d, ok := stats.CohenD([]float64{2, 4, 6}, []float64{1, 2, 3})
	near(t, 1e-12, []float64{d, stats.CohenH(1, 0.5), stats.CohenQ(math.Tanh(0.7), math.Tanh(0.2)), stats.CohenQ(1, 1)}, 2, math.Pi/2, 0.5, 0)
	if _, defined := stats.CohenD([]float64{2, 3}, []float64{1, 2}); defined || !ok {
		t.Error("d is defined only where the differences vary")
	}
}

func TestDifferencesThatAgreeUpToRoundingAreTies(t *testing.T) {
	// In binary, 0.4−0.3 is above 0.1 and 0.7−0.6 is below it; 0.1+0.2 is above 0.3.
	tenth := 0.1
	test, err := stats.Wilcoxon([]float64{0.4, 0.6, 0.9, tenth + 0.2}, []float64{0.3, 0.7, 0.4, 0.3})
	must(t, err)
	near(t, 0, []float64{float64(test.N), test.WPlus}, 3, 4.5)
}
