package bound

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sentbench/internal/kernel"
	"sentbench/internal/parallel"
	"sentbench/internal/rng"
	"sentbench/sentvec"
)

func randomMatrix(rows, cols int, size float64, seed int) *kernel.Matrix {
	m, random := kernel.NewMatrix(rows, cols), rng.New(seed, "matrix")
	for i := range rows {
		for j := range cols {
			m.Row(i)[j] = float32(size * random.NormFloat64())
		}
	}
	return m
}

// drawRows draws uniformly from the first words.
func drawRows(n, words int, random *rand.Rand) []int32 {
	rows := make([]int32, n)
	for i := range rows {
		rows[i] = int32(random.IntN(words))
	}
	return rows
}

// problem is a loss written out term by term, in float64.
type problem struct {
	words, m      *kernel.Matrix
	tokens, noise []int32
	alpha         float64
}

func newProblem(tokens, words, dim int, size, alpha float64, seed int) problem {
	random := rng.New(seed, "problem")
	return problem{
		randomMatrix(words, dim, size, seed), randomMatrix(1, dim, 0.3, seed+1),
		drawRows(tokens, words/2, random), drawRows(tokens, words, random), alpha,
	}
}

func (p problem) examples() *examples { return newExamples(p.words, p.tokens, p.noise) }

// slope differentiates the loss at u along one axis, numerically.
func (p problem) slope(u []float32, axis int) float64 {
	loss := func(shift float64) (sum float64) {
		at := make([]float64, len(u))
		at[axis] = shift
		for j := range at {
			at[j] += float64(u[j])
			sum += p.alpha / 2 * at[j] * at[j]
		}
		for i, row := range slices.Concat(p.tokens, p.noise) {
			score := 0.0
			for j, x := range p.words.Row(int(row)) {
				score += float64(x) * (float64(p.m.Row(0)[j]) + at[j])
			}
			if i < len(p.tokens) {
				score = -score
			}
			sum += (max(score, 0) + math.Log1p(math.Exp(-math.Abs(score)))) / float64(len(p.tokens))
		}
		return sum
	}
	return (loss(1e-6) - loss(-1e-6)) / 2e-6
}

func TestGradient(t *testing.T) {
	p := newProblem(50, 30, 11, 0.5, 0.3, 1)
	e, v, got := p.examples(), randomMatrix(1, 11, 0.5, 9), kernel.NewMatrix(1, 11)
	u := slices.Clone(v.Row(0))
	kernel.Axpy(v.Row(0), 1, p.m.Row(0))
	(&objective{e, p.alpha, make([]float32, len(e.totals))}).gradient(got, u, e.scores(v.All()))
	for axis, slope := range got.Row(0) {
		if want := p.slope(u, axis); math.Abs(float64(slope)-want) > 1e-5 {
			t.Errorf("axis %d: got %v, want %v", axis, slope, want)
		}
	}
}

func TestTheMinimiserIsStationary(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		size, alpha := rapid.SampledFrom([]float64{0, 0.1, 1, 3}).Draw(rt, "size"), math.Pow(10, float64(rapid.IntRange(-4, 4).Draw(rt, "power")))
		p := newProblem(rapid.IntRange(1, 60).Draw(rt, "tokens"), 40, rapid.IntRange(1, 20).Draw(rt, "dim"), size, alpha, rapid.IntRange(0, 999).Draw(rt, "seed"))
		u, err := p.examples().minimise(t.Context(), p.m, alpha, 1e-5)
		if err != nil {
			rt.Fatal(err)
		}
		for axis := range u {
			if slope := p.slope(u, axis); math.Abs(slope) > 5e-5 {
				rt.Fatalf("the slope along axis %d is %v", axis, slope)
			}
		}
	})
}

func TestTheMinimiserTendsToThePriorsMean(t *testing.T) {
	p, last := newProblem(50, 30, 11, 0.5, 0, 1), math.Inf(1)
	for _, alpha := range []float64{0.01, 1, 100, 1e4} {
		u, err := p.examples().minimise(t.Context(), p.m, alpha, 1e-5)
		distance := math.Sqrt(dot(u, u))
		if err != nil || distance == 0 || distance >= last || distance > 1/alpha {
			t.Fatalf("α = %v: distance %v after %v, %v", alpha, distance, last, err)
		}
		last = distance
	}
}

func TestRiskIsThatOfClassifiersDrawnFromThePosterior(t *testing.T) {
	const draws, variance = 4000, 0.25
	p, wrong := newProblem(20, 10, 5, 1, 0, 3), 0.0
	for i := range draws {
		drawn := randomMatrix(1, 5, math.Sqrt(variance), 100+i).Row(0)
		kernel.Axpy(drawn, 1, p.m.Row(0))
		for j, row := range slices.Concat(p.tokens, p.noise) {
			if saysYes := dot(drawn, p.words.Row(int(row))) > 0; saysYes != (j < len(p.tokens)) {
				wrong++
			}
		}
	}
	if got, want := p.examples().risk(p.m.All(), variance), wrong/draws/40; math.Abs(got-want) > 0.005 {
		t.Errorf("got %v, want about %v", got, want)
	}
}

func TestCatoniByHand(t *testing.T) {
	want := (1 - math.Exp(-0.5*0.2-(3+math.Log(20))/100)) / (1 - math.Exp(-0.5))
	if got := Catoni(0.2, 3, 100, 50, 0.05); math.Abs(got-want) > 1e-14 {
		t.Errorf("got %v, want %v", got, want)
	}
	two := Settings{Delta: 0.1, MinTemperature: -2, MaxTemperature: -1}
	if got := two.best(0.2, 3, 100); math.Abs(got-want) > 1e-14 || two.best(0.5, 1e3, 100) != 1 {
		t.Errorf("got %v, want %v", got, want)
	}
}

// Tokens are uniform on the first half of a vocabulary and noise on all of it,
// so the true risk is that of a sample that lists each case once.
func TestTheBoundFailsNoMoreOftenThanDeltaAllows(t *testing.T) {
	const trials, words, dim, tokens = 300, 200, 40, 100
	var everyToken, everyWord []int32
	for row := range int32(words) {
		everyToken, everyWord = append(everyToken, row/2), append(everyWord, row)
	}
	scoring := randomMatrix(words, dim, 1, 1)
	for row := range words {
		scoring.Row(row)[0] = float32(5 - 10*(2*row/words))
	}
	truth, s := newExamples(scoring, everyToken, everyWord), defaultSettings()
	s.Variance = 0.04
	var failed, failedWithoutKL, informative float64
	for trial := range trials {
		random := rng.New(trial, "trial")
		fit := newExamples(scoring, drawRows(tokens, words/2, random), drawRows(tokens, words, random))
		got, err := s.evaluateText(t.Context(), kernel.NewMatrix(1, dim), fit, truth, []float64{1e-5, 0.02})
		if err != nil {
			t.Fatal(err)
		}
		overfitted, regularised := got[0], got[1]
		if overfitted.bound < overfitted.heldOut || regularised.bound < regularised.heldOut {
			failed++
		}
		if s.best(overfitted.empirical, 0, 2*tokens) < overfitted.heldOut {
			failedWithoutKL++
		}
		if regularised.bound < Chance {
			informative++
		}
	}
	// The last two show that the draws could expose a wrong bound, and that this one is not vacuous.
	if failed > s.Delta*trials || failedWithoutKL <= s.Delta*trials || informative < trials/2 {
		t.Errorf("of %d draws %v failed, %v failed without the KL term, and %v were below chance", trials, failed, failedWithoutKL, informative)
	}
}

func TestNoiseFollowsAPowerOfTheCounts(t *testing.T) {
	texts := &sentvec.Bags{Texts: []sentvec.Bag{{Rows: []int32{1, 3}, Counts: []float32{1, 10}}, {Rows: []int32{3}, Counts: []float32{6}}}}
	var seen [5]float64
	for _, row := range newNoise(texts, 5, 0.75).draw(9000, rng.New(1, "noise")) {
		seen[row]++
	}
	if seen[1]+seen[3] != 9000 || math.Abs(seen[1]-1000) > 100 {
		t.Errorf("got %v, want about 1000 of word 1 and 8000 of word 3", seen)
	}
}

// topics returns texts that each use one of ten sets of words, and a short text.
func topics(texts, tokens, words, dim int) (*sentvec.Bags, Model) {
	bags, vectors, size := &sentvec.Bags{}, randomMatrix(words, dim, 1/math.Sqrt(float64(dim)), 1), words/10
	for row := range words {
		vectors.Row(row)[row/size] += 2
	}
	for i := range texts {
		bag := sentvec.Bag{Known: tokens}
		for row := range size {
			bag.Rows, bag.Counts = append(bag.Rows, int32(i%10*size+row)), append(bag.Counts, float32(tokens/size))
		}
		bags.Texts = append(bags.Texts, bag)
	}
	bags.Texts = append(bags.Texts, sentvec.Bag{Rows: []int32{0}, Counts: []float32{1}, Known: 1})
	return bags, Model{Scoring: (*sentvec.Matrix)(vectors), Prior: (*sentvec.Matrix)(randomMatrix(words, dim, 0.1, 2))}
}

func TestEvaluate(t *testing.T) {
	texts, model := topics(20, 900, 100, 16)
	run := func(jobs, seed int, lambdas ...float64) []Summary {
		got, err := Evaluate(parallel.WithJobs(t.Context(), jobs), texts, model, lambdas, defaultSettings(), seed)
		if err != nil {
			t.Fatal(err)
		}
		return got
	}
	got := run(1, 1, 0.01, 1000)
	if free := got[0]; free.Texts != 20 || free.ShareBelowChance != 1 || free.ShareHolding != 1 || free.HeldOutRisk > 0.25 || free.KL < 1 {
		t.Errorf("a weak prior gave %+v", free)
	}
	if tied := got[1]; tied.ShareBelowChance != 0 || tied.KL > 1e-5 || math.Abs(tied.HeldOutRisk-Chance) > 0.01 {
		t.Errorf("a strong and useless prior gave %+v", tied)
	}
	if run(5, 1, 0.01)[0] != got[0] || run(1, 2, 0.01)[0] == got[0] {
		t.Error("the outcome must depend on the seed, and on neither the jobs nor the other λ")
	}
}

func TestEvaluateRefusals(t *testing.T) {
	texts, model := topics(9, 900, 100, 16)
	s := defaultSettings()
	if _, err := Evaluate(t.Context(), texts, model, []float64{1}, s, 1); err == nil || !strings.Contains(err.Error(), "only 9 of 10 have at least 900") {
		t.Errorf("too few long texts gave %v", err)
	}
	s.MinTexts = 1
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Evaluate(ctx, texts, model, []float64{1}, s, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelling gave %v", err)
	}
	model.Scoring = (*sentvec.Matrix)(randomMatrix(100, 16, 1e30, 1))
	if _, err := Evaluate(t.Context(), texts, model, []float64{1}, s, 1); !errors.Is(err, errDiverged) {
		t.Errorf("huge vectors gave %v", err)
	}
}

func BenchmarkMinimise(b *testing.B) {
	p := newProblem(600, 20000, 300, 0.2, 0.01, 1)
	e := p.examples()
	for b.Loop() {
		if _, err := e.minimise(b.Context(), p.m, p.alpha, 1e-5); err != nil {
			b.Fatal(err)
		}
	}
}

func defaultSettings() Settings {
	values, _ := Schema.Resolve("", nil) // invalid defaults would make NewSettings panic
	s, _ := NewSettings(values)
	return s
}
