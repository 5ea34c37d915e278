package sentvec

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"sentbench/internal/rng"
	"sentbench/wordvec"
)

// These tests write each loss out in float64, descend it by finite differences,
// and hold the encoders' own gradient steps to the result.

func numericStep(x []float64, rate float64, loss func([]float64) float64) {
	floats.AddScaled(x, -rate, fd.Gradient(nil, loss, x, &fd.Settings{Formula: fd.Central}))
}

func logSigmoid(x float64) float64 { return -math.Log1p(math.Exp(-x)) }

// writtenLoss is L for one text, with a row of tokens for each of its tokens.
func writtenLoss(v []float64, tokens [][]float64, pooled bool, noiseWord func(int32) []float64, sample noiseSample, alpha float64, prior []float64) float64 {
	positives := tokens
	if pooled {
		positives = [][]float64{meanOf(tokens)}
	}
	likelihood := 0.0
	for _, x := range positives {
		likelihood += logSigmoid(floats.Dot(x, v))
		for i, n := range sample.Rows {
			likelihood += float64(sample.Weights[i]) * logSigmoid(-floats.Dot(noiseWord(n), v))
		}
	}
	return -likelihood/float64(len(tokens)) + alpha/2*math.Pow(floats.Distance(v, prior, 2), 2)
}

// forEachCasting gives the roles that each encoder should give each kind of source.
func forEachCasting(t *testing.T, test func(t *testing.T, name string, v *wordvec.Vectors, want roles)) {
	for _, model := range []string{"skipgram", "cbow"} {
		v := toyVectors(8, 5)
		v.Model = model
		t.Run(model+"/input", func(t *testing.T) { test(t, "input-trans", v, roles{v.Input, v.Output, model == "cbow"}) })
		t.Run(model+"/output", func(t *testing.T) { test(t, "output-trans", v, roles{v.Output, v.Input, false}) })
	}
}

var gradientTexts = []string{"w0 w1 w1 w2", "w3", "w4 w0 w5 w6 w7 w0"}

func TestTransferGradient(t *testing.T) {
	forEachCasting(t, func(t *testing.T, name string, v *wordvec.Vectors, want roles) {
		f := fit(t, name+" lambda=3 sigma2=2 steps=4 rate=0.1 noise_sample=5", v, gradientTexts...)
		plan, got := f.state.(*noisePlan), encode(t, f, gradientTexts...)
		noiseWord := func(n int32) []float64 { return widened(plan.Vectors.Row(int(n))) }
		for n := range plan.Vectors.Rows {
			if !slices.ContainsFunc(counting(8), func(w int32) bool { return slices.Equal(plan.Vectors.Row(n), want.scoring.Row(int(w))) }) {
				t.Fatal("a noise word is not scored with the scoring vectors")
			}
		}
		for i, text := range gradientTexts {
			start := make([]float32, 5)
			fillUniform(start, rng.Key(1, "transfer start"), 0.2)
			x := widened(start)
			for step, sample := range plan.Steps {
				numericStep(x, 0.1*(1-float64(step)/4), func(x []float64) float64 {
					return writtenLoss(x, tokenRows(v, want.scoring, text), want.pooled, noiseWord, sample, 1.5, meanOf(tokenRows(v, want.prior, text)))
				})
			}
			wantClose(t, text, got.Row(i), x, 1e-5)
		}
	})
}

// With more words and dimensions than there are frequent words, every kind of
// term is present. A repeated vector and a zero vector make the frequent words dependent.
func TestDescentIsTheSameInTheFrequentWordsBasis(t *testing.T) {
	v := toyVectors(60, 40)
	copy(v.Output.Row(1), v.Output.Row(0))
	clear(v.Output.Row(2))
	texts := []string{strings.Join(v.Words, " "), "w0 w1 w1 w2 w2 w0", "w59 w3 w41 w41", "w58"}
	f := fit(t, "output-trans lambda=2 steps=6 rate=0.05 noise_sample=30", v, texts...)
	plan, got := f.state.(*noisePlan), encode(t, f, texts...)
	noiseWord := func(n int32) []float64 { return widened(plan.Vectors.Row(int(n))) }
	for i, text := range texts {
		start := make([]float32, 40)
		fillUniform(start, rng.Key(1, "transfer start"), 1./40)
		x, tokens, prior := widened(start), tokenRows(v, v.Output, text), meanOf(tokenRows(v, v.Input, text))
		for step, sample := range plan.Steps {
			numericStep(x, 0.05*(1-float64(step)/6), func(x []float64) float64 {
				return writtenLoss(x, tokens, false, noiseWord, sample, 2, prior)
			})
		}
		wantClose(t, text, got.Row(i), x, 1e-5)
	}
}

// replay repeats the batches and samples that a method was fitted with.
func replay(t *testing.T, f *Fitted, update func(batch []int, sample noiseSample, rate float32)) {
	train := must(newTraining(bagsOf(t, f.source.Vectors, gradientTexts...), f.source.Vectors))
	if err := must(newLearner(Job{f.source, f.method.values}, train)).run(t.Context(), update); err != nil {
		t.Fatal(err)
	}
}

// rowsIn returns each token's five values from a flat table of the toy words.
func rowsIn(table []float64, text string) [][]float64 {
	return collect(strings.Fields(text), func(word string) []float64 { return table[5*int(word[1]-'0'):][:5] })
}

func TestWordTransferGradient(t *testing.T) {
	forEachCasting(t, func(t *testing.T, name string, v *wordvec.Vectors, want roles) {
		f := fit(t, "word-"+name+" lambda=3 sigma2=2 steps=3 rate=0.1 noise_sample=5 batch=2", v, gradientTexts...)
		words := slices.Concat(tokenRows(v, want.prior, strings.Join(v.Words, " "))...)
		noiseWord := func(n int32) []float64 { return widened(want.scoring.Row(int(n))) }
		replay(t, f, func(batch []int, sample noiseSample, rate float32) {
			numericStep(words, float64(rate), func(words []float64) (sum float64) {
				for _, i := range batch {
					text := gradientTexts[i]
					sum += writtenLoss(meanOf(rowsIn(words, text)), tokenRows(v, want.scoring, text), want.pooled,
						noiseWord, sample, 1.5, meanOf(tokenRows(v, want.prior, text)))
				}
				return sum
			})
		})
		for _, text := range append(slices.Clone(v.Words), "w1 w3 w3") {
			wantClose(t, text, encode(t, f, text).Row(0), meanOf(rowsIn(words, text)), 1e-5)
		}
	})
}

func TestUnseenWordKeepsItsPrior(t *testing.T) {
	forEachCasting(t, func(t *testing.T, name string, v *wordvec.Vectors, want roles) {
		f := fit(t, "word-"+name, v, "w0 w1", "w2")
		wantClose(t, "w7", encode(t, f, "w7").Row(0), widened(want.prior.Row(7)), 0)
	})
}

func TestParagraphGradient(t *testing.T) {
	v := toyVectors(8, 5)
	f := fit(t, "pv-dbow steps=4 rate=0.5 noise_sample=5 batch=2", v, gradientTexts...)
	const firstText = 8 * 5 // the parameters are every xᵂ, then every text's vector
	parameters := make([]float64, firstText)
	for _, bag := range bagsOf(t, v, gradientTexts...).Texts {
		start := make([]float32, 5)
		startParagraph(start, bag, v.Words, 1)
		parameters = append(parameters, widened(start)...)
	}
	replay(t, f, func(batch []int, sample noiseSample, rate float32) {
		numericStep(parameters, float64(rate), func(p []float64) (sum float64) {
			for _, i := range batch {
				text := p[firstText+5*i:][:5]
				sum += writtenLoss(text, rowsIn(p, gradientTexts[i]), false, func(n int32) []float64 { return p[5*n:][:5] }, sample, 0, text)
			}
			return sum
		})
	})
	for w, word := range v.Words {
		wantClose(t, word, f.state.(*paragraphModel).Scoring.Vectors.Row(w), parameters[5*w:][:5], 1e-5)
	}
}

func TestSquaredLossDescendsToTheAverages(t *testing.T) {
	v, text := toyVectors(8, 5), "w0 w1 w1 w7"
	train := []string{"w0 w1", "w0 w2", "w0", ""}
	idf := []float64{math.Log(4./3) + 1, math.Log(4) + 1, math.Log(4) + 1, math.Log(4) + 1} // w7 is unseen
	inputs, outputs := tokenRows(v, v.Input, text), tokenRows(v, v.Output, text)
	for _, c := range []struct {
		spec    string
		alpha   float64
		weights []float64
	}{
		{"avg", 0, []float64{1, 1, 1, 1}},
		{"avg lambda=3 sigma2=2", 1.5, []float64{1, 1, 1, 1}},
		{"idf-avg", 0, idf},
		{"idf-avg lambda=0.1", 0.1, idf},
	} {
		prior := make([]float64, 5)
		for i, output := range outputs {
			floats.AddScaled(prior, c.weights[i]/floats.Sum(c.weights), output)
		}
		x := make([]float64, 5)
		for range 100 {
			numericStep(x, 0.3, func(x []float64) float64 {
				loss := c.alpha / 2 * math.Pow(floats.Distance(x, prior, 2), 2)
				for i, input := range inputs {
					loss += c.weights[i] / floats.Sum(c.weights) / 2 * math.Pow(floats.Distance(x, input, 2), 2)
				}
				return loss
			})
		}
		wantClose(t, c.spec, encode(t, fit(t, c.spec, v, train...), text).Row(0), x, 1e-6)
	}
}

func TestAlphaZeroAndOneArePlainAverages(t *testing.T) {
	v, text := toyVectors(8, 5), "w0 w1 w1 w7"
	inputs, outputs := tokenRows(v, v.Input, text), tokenRows(v, v.Output, text)
	wantClose(t, "α=0", encode(t, fit(t, "avg", v, text), text+" unknown").Row(0), meanOf(inputs), 1e-6)
	wantClose(t, "α=1", encode(t, fit(t, "avg lambda=1", v, text), text).Row(0), meanOf(append(inputs, outputs...)), 1e-6)
}

func TestMinimiserTendsToThePrior(t *testing.T) {
	forEachCasting(t, func(t *testing.T, name string, v *wordvec.Vectors, want roles) {
		text, previous := gradientTexts[0], math.Inf(1)
		for _, lambda := range []float64{10, 100, 1000, 10_000} {
			f := fit(t, fmt.Sprintf("%s lambda=%v rate=%v steps=200", name, lambda, 0.3/lambda), v, gradientTexts...)
			distance := floats.Distance(widened(encode(t, f, text).Row(0)), meanOf(tokenRows(v, want.prior, text)), 2)
			if distance == 0 || distance > previous/4 {
				t.Errorf("λ=%v: %g from the prior's mean, after %g", lambda, distance, previous)
			}
			previous = distance
		}
		if previous > 0.002 {
			t.Errorf("still %g from the prior's mean", previous)
		}
	})
}

func TestNoiseSampleIsUnbiased(t *testing.T) {
	v := toyVectors(8, 5)
	train := must(newTraining(bagsOf(t, v, strings.Repeat("w1 ", 81)+strings.Repeat("w4 ", 16), "w6"), v))
	noise := newNoiseDistribution(method("output-trans noise_sample=4").values, train)
	mean, random := make([]float32, 3), rng.New(1, "test")
	var sample noiseSample
	for range 4000 {
		noise.draw(&sample, random)
		for i, word := range sample.Rows {
			mean[word] += sample.Weights[i] / 4000
		}
	}
	wantClose(t, "noise words per token", mean, []float64{15 * 27. / 36, 15 * 8. / 36, 15 * 1. / 36}, 0.06)
}
