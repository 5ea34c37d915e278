package word2vec

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"sentbench/internal/kernel"
)

// flatten lists the input vectors, and then the output vectors.
func flatten(tr *trainer) []float64 {
	var theta []float64
	for _, weights := range []*kernel.Matrix{tr.input, tr.output} {
		for word := range weights.Rows {
			for _, v := range weights.Row(word) {
				theta = append(theta, float64(v))
			}
		}
	}
	return theta
}

// objective is the package's formula on a block's windows, with the exact
// expectation over count^0.75 in place of a sample. CBoW's rule of giving each
// context word the whole error is the gradient of a hidden vector that starts at
// the mean and moves with the sum.
func objective(tr *trainer, tokens []token, start, theta []float64) float64 {
	dim := tr.cfg.Dim
	vector := func(all []float64, word int32) []float64 { return all[int(word)*dim:][:dim] }
	logS := func(sign float64, h []float64, word int32) float64 {
		return -math.Log1p(math.Exp(-sign * floats.Dot(h, vector(theta[len(theta)/2:], word))))
	}
	noise := make([]float64, len(tr.corpus.Counts))
	for word, count := range tr.corpus.Counts {
		noise[word] = math.Pow(float64(count), 0.75)
	}
	floats.Scale(float64(tr.cfg.Negative)/floats.Sum(noise), noise)

	sum := 0.0
	for at, centre := range tokens {
		targets := slices.Concat(tokens[at-int(centre.before):at], tokens[at+1:at+1+int(centre.after)])
		h := vector(theta, centre.word)
		if tr.cfg.CBoW && len(targets) > 0 {
			h = make([]float64, dim)
			for _, context := range targets {
				floats.AddScaled(h, 1/float64(len(targets))-1, vector(start, context.word))
				floats.Add(h, vector(theta, context.word))
			}
			targets = []token{centre}
		}
		for _, target := range targets {
			sum += logS(1, h, target.word)
		}
		for word, share := range noise {
			sum += float64(len(targets)) * share * logS(-1, h, int32(word))
		}
	}
	return sum
}

// Over many orders of the runs, the mean step must be the gradient of word2vec's objective.
func TestStepsFollowTheGradient(t *testing.T) {
	const orders, rate = 100, 1e-5
	texts := slices.Concat(topicLines(300, 2, 3), topicLines(200, 1, 1)) // One word is far more frequent.
	c := openTexts(t, texts)
	eachModel(t, func(t *testing.T, cfg Config) {
		for _, stride := range []int{1, 3} {
			if cfg.CBoW && stride > 1 {
				continue
			}
			cfg.Dim, cfg.Rate = 3, rate
			tr := wideTrainer(c, cfg, 1)
			tr.shape.stride = stride
			for seed, weights := range []*kernel.Matrix{tr.input, tr.output} {
				if err := randomise(t.Context(), weights, seed+1); err != nil {
					t.Fatal(err)
				}
				kernel.Scale(weights.Data, 6, weights.Data)
			}
			input, output, start := tr.input.Clone(), tr.output.Clone(), flatten(tr)
			b := new(block)
			if err := tr.sampleBlock(t.Context(), b, 0); err != nil {
				t.Fatal(err)
			}
			got := make([]float64, len(start))
			for order := range uint64(orders) {
				b.shuffleRuns(len(b.order), order<<32)
				if err := tr.trainBlock(t.Context(), b, 0, math.MaxInt32); err != nil {
					t.Fatal(err)
				}
				step := flatten(tr)
				floats.Sub(step, start)
				floats.AddScaled(got, 1/(rate*orders), step)
				copy(tr.input.Data, input.Data)
				copy(tr.output.Data, output.Data)
			}
			want := fd.Gradient(nil, func(theta []float64) float64 { return objective(tr, b.tokens, start, theta) }, start, nil)
			if relative := floats.Distance(got, want, 2) / floats.Norm(want, 2); !(relative < 0.025) {
				t.Errorf("at stride %d, the step is off the numerical gradient by %.2g of its length", stride, relative)
			}
		}
	})
}

func TestSubsamplingAndRadii(t *testing.T) {
	const length, window = 30_000, 4
	p := piece{ids: make([]int32, length)}
	for i := range p.ids {
		p.ids[i] = int32(i % 3) // 2 is out of the vocabulary.
	}
	p.sample(newFrequencies([]int64{9000, 1000}, 0.01).keep, window, 1)
	kept, radii := make([]float64, 2), make([]float64, window+1)
	for _, token := range p.tokens {
		kept[token.word] += 3.0 / length
		radii[token.after] += 1 / float64(len(p.tokens))
	}
	if want := []float64{(math.Sqrt(90) + 1) / 90, (math.Sqrt(10) + 1) / 10}; !floats.EqualApprox(kept, want, 0.015) {
		t.Errorf("kept shares %v, want %v", kept, want)
	}
	if !floats.EqualApprox(radii, []float64{0, 0.25, 0.25, 0.25, 0.25}, 0.02) {
		t.Errorf("radii have shares %v", radii)
	}
}
