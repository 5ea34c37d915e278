package critique

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"sentbench/configs/settings"
	"sentbench/internal/kernel"
	"sentbench/internal/parallel"
	"sentbench/internal/rng"
	"sentbench/sentvec"
)

// language has Zipf's frequencies, normal vectors about a common offset, and
// sentences of three words, after one that is empty.
func language(words, dim int, size, offset float64, seed int) (*kernel.Matrix, []float64, *sentvec.Bags) {
	vectors, shares, random := kernel.NewMatrix(words, dim), make([]float64, words), rng.New(seed, "language")
	for row := range words {
		shares[row] = 0.1 / float64(row+1)
		for j := range dim {
			vectors.Row(row)[j] = float32(size * random.NormFloat64())
		}
		vectors.Row(row)[0] += float32(offset)
	}
	texts := &sentvec.Bags{Texts: []sentvec.Bag{{}}}
	for range 30 {
		rows := []int32{int32(random.IntN(10)), int32(10 + random.IntN(words-10))}
		texts.Texts = append(texts.Texts, sentvec.Bag{Rows: rows, Counts: []float32{1, 2}, Known: 3})
	}
	return vectors, shares, texts
}

func sampled(words, dim int, size, offset float64, seed, sentences int) *model {
	vectors, shares, texts := language(words, dim, size, offset, seed)
	m := newModel(vectors, shares, 1e-3)
	m.sample(texts, sentences, seed)
	return m
}

// likelihood is Σ ln p(w|c)/|S| for the first sentence, straight from the
// definition, with p(w|c) = α·p(w) + (1−α)·exp(gain(w)·w·c)/Z.
func likelihood(m *model, c []float64, alpha float64, gain func(row int) float64) (sum float64) {
	terms := make([]float64, m.words.Rows)
	for row := range terms {
		terms[row] = math.Exp(gain(row) * floats.Dot(widened(m.words.Row(row)), c))
	}
	for i, row := range m.sentences[0].Rows {
		sum += float64(m.sentences[0].Counts[i]) * math.Log(alpha*m.shares[row]+(1-alpha)*terms[row]/floats.Sum(terms))
	}
	return sum / float64(m.sentences[0].Known)
}

func reweighted(m *model, c []float64) float64 {
	return likelihood(m, floats.ScaleTo(make([]float64, len(c)), 1/floats.Norm(c, 2), c), 0, func(row int) float64 { return 1e-3 / (1e-3 + m.shares[row]) })
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, want %v ± %v", what, got, want, tolerance)
	}
}

func TestGradientOnTheSphere(t *testing.T) {
	m, c := sampled(1000, 7, 1, 0.5, 1, 1), randomDirections(1, 7, 1)
	results, err := expectations(t.Context(), m.words, m.gains, c.All())
	if err != nil {
		t.Fatal(err)
	}
	here := newEvaluation(widened(c.Row(0)), m.sif[0], results[0])
	near(t, "the height", here.value, reweighted(m, here.at), 1e-5)
	for axis := range here.at {
		up, down := slices.Clone(here.at), slices.Clone(here.at)
		up[axis], down[axis] = up[axis]+1e-5, down[axis]-1e-5
		near(t, "a slope", here.gradient[axis], (reweighted(m, up)-reweighted(m, down))/2e-5, 1e-5)
	}
}

func TestNoNearbyPointBeatsTheEstimate(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		dim, size := rapid.IntRange(1, 12).Draw(rt, "dim"), rapid.SampledFrom([]float64{0.01, 0.3, 1, 5}).Draw(rt, "size")
		m := sampled(100, dim, size, rapid.Float64Range(0, 3).Draw(rt, "offset")*size, rapid.IntRange(0, 999).Draw(rt, "seed"), 1)
		found := m.directions.Clone()
		if err := m.maximise(t.Context(), found, m.sif, 1e-5); err != nil {
			rt.Fatal(err)
		}
		c, nudges := widened(found.Row(0)), randomDirections(8, dim, 1)
		for i := range nudges.Rows {
			other := floats.AddScaledTo(make([]float64, dim), c, 0.02, widened(nudges.Row(i)))
			if gain := reweighted(m, other) - reweighted(m, c); gain > 1e-5*size {
				rt.Fatalf("a nudge gains %v", gain)
			}
		}
	})
}

func TestGapAgainstTheDefinition(t *testing.T) {
	const alpha = 0.3
	m := sampled(1000, 7, 1, 0.5, 1, 1)
	gaps, err := m.gaps(t.Context(), m.directions, alpha, []float64{0, 0.4, 1})
	if err != nil {
		t.Fatal(err)
	}
	along := func(r float64) float64 {
		return likelihood(m, widened(m.directions.Row(0)), alpha, func(int) float64 { return r })
	}
	for _, gap := range gaps {
		gain, tangent := along(gap.Radius)-along(0), gap.Radius*(along(1e-5)-along(-1e-5))/2e-5
		near(t, "the gain", gap.Gain, gain, 1e-5)
		near(t, "the gap", gap.Size, math.Abs(gain-tangent), 1e-5)
	}
	if gaps[0].Size != 0 || gaps[2].Size < 0.01 {
		t.Errorf("got %+v", gaps)
	}
}

func TestAlpha(t *testing.T) {
	alpha := Partition{Mean: 1e5, Words: 1e5}.Alpha(1e-4)
	near(t, "the premise's α", alpha.Premise, 1.0/11, 1e-15)
	near(t, "a from that α", (1-alpha.Premise)/(alpha.Premise*1e5), 1e-4, 1e-15)
	near(t, "the claimed α", Partition{Words: 1e5}.Alpha(1e-3).Claimed, 1e8/(1e8+1), 1e-15)
}

func measure(ctx context.Context, size, offset float64, seed int) (*Findings, error) {
	s := defaultSettings()
	s.Directions, s.Radii = 60, []float64{0.5, 1}
	words, shares, texts := language(4000, 20, size, offset, 1)
	return Measure(ctx, (*sentvec.Matrix)(words), shares, texts, s, seed)
}

// For vectors from N(μ, σ²I), Z(c)/n tends to exp(μ·c + σ²/2).
func TestSIFIsTheEstimateOnlyWithoutACommonDirection(t *testing.T) {
	isotropic, err := measure(t.Context(), 0.5, 0, 1)
	if err != nil {
		t.Fatal(err)
	}
	near(t, "Z/n", isotropic.Random.Mean/4000, math.Exp(0.125), 0.01)
	near(t, "Z's relative spread", isotropic.Random.StdDev/isotropic.Random.Mean, 0.01, 0.005)
	near(t, "the share with Z ≥ n", isotropic.Random.ShareAtLeastWords, 1, 0)
	near(t, "the cosine with SIF", isotropic.MAP.CosineSIF, 1, 0.01)

	shifted, err := measure(t.Context(), 0.1, 2, 1)
	if err != nil {
		t.Fatal(err)
	}
	near(t, "Z/n along SIF vectors", shifted.SIF.Mean/4000, math.Exp(2*0.975), 0.2)
	near(t, "the cosine with centred SIF", shifted.MAP.CosineCentredSIF, 1, 0.01)
	if shifted.MAP.CosineSIF > 0 {
		t.Errorf("got %+v", shifted.MAP)
	}
}

func TestFindingsDependOnTheSeedAlone(t *testing.T) {
	one, err := measure(parallel.WithJobs(t.Context(), 1), 0.5, 1, 1)
	five, _ := measure(parallel.WithJobs(t.Context(), 5), 0.5, 1, 1)
	other, _ := measure(t.Context(), 0.5, 1, 2)
	if err != nil || !reflect.DeepEqual(one, five) || reflect.DeepEqual(one, other) {
		t.Errorf("got %+v, %+v and %+v: %v", one, five, other, err)
	}
}

func TestRefusals(t *testing.T) {
	if _, err := measure(t.Context(), 1000, 0, 1); !errors.Is(err, errTooLong) {
		t.Errorf("huge vectors gave %v", err)
	}
	if _, err := measure(t.Context(), 0, 0, 1); err == nil {
		t.Error("measured zero vectors")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := measure(ctx, 1, 0, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelling gave %v", err)
	}
	for _, radii := range []string{"", "0.5,0.5", "0,2", "NaN"} {
		values, err := Schema.Resolve("arguments", map[string]string{"radii": radii})
		if err == nil {
			_, err = NewSettings(values)
		}
		if settings.KeyOf(err) != "radii" {
			t.Errorf("radii %q gave %v", radii, err)
		}
	}
}

func BenchmarkExpectations(b *testing.B) {
	m := sampled(20000, 300, 0.2, 1, 1, groupSize)
	for b.Loop() {
		if _, err := expectations(b.Context(), m.words, m.gains, m.directions.All()); err != nil {
			b.Fatal(err)
		}
	}
}

func TestExp(t *testing.T) {
	for x := -700.0; x <= 700; x += 0.0137 {
		if ratio := exp(x) / math.Exp(x); !(math.Abs(ratio-1) < 1e-8) {
			t.Fatalf("exp(%v) is %v times the true value", x, ratio)
		}
	}
	if exp(0) != 1 || exp(math.Inf(1)) != exp(700) || exp(-1e9) != exp(-700) || !math.IsNaN(exp(math.NaN())) {
		t.Error("wrong at 0, beyond the limits, or for NaN")
	}
}

func defaultSettings() Settings {
	values, _ := Schema.Resolve("", nil) // invalid defaults would make NewSettings panic
	s, _ := NewSettings(values)
	return s
}
