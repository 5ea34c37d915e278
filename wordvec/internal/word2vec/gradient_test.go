package word2vec

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"sentbench/internal/kernel"
)

// flatten lists the input vectors, and then the output vectors.
func flatten(w *weights) []float64 {
	var theta []float64
	for _, s := range []side{inputSide, outputSide} {
		for word := range w.words {
			left, right := w.halves(s, word)
			for _, v := range slices.Concat(left, right) {
				theta = append(theta, float64(v))
			}
		}
	}
	return theta
}

// objective is word2vec's, with the exact expectations over the radius and over
// count^0.75 in place of samples. CBoW's rule of giving each context word the whole
// error is the gradient of a hidden vector that starts at the mean and moves with the sum.
func objective(tr *trainer, lines [][]int, start, theta []float64) float64 {
	dim := tr.cfg.Dim
	vector := func(all []float64, word int) []float64 { return all[word*dim:][:dim] }
	logS := func(sign float64, h []float64, word int) float64 {
		return -math.Log1p(math.Exp(-sign * floats.Dot(h, vector(theta[len(theta)/2:], word))))
	}
	noise := make([]float64, len(tr.corpus.Counts))
	for word, count := range tr.corpus.Counts {
		noise[word] = math.Pow(float64(count), 0.75)
	}
	floats.Scale(float64(tr.cfg.Negative)/floats.Sum(noise), noise)

	ofWindow := func(centre int, targets []int) float64 {
		h := vector(theta, centre)
		if tr.cfg.CBoW && len(targets) > 0 {
			h = make([]float64, dim)
			for _, context := range targets {
				floats.AddScaled(h, 1/float64(len(targets))-1, vector(start, context))
				floats.Add(h, vector(theta, context))
			}
			targets = []int{centre}
		}
		sum := 0.0
		for _, target := range targets {
			sum += logS(1, h, target)
		}
		for word, share := range noise {
			sum += float64(len(targets)) * share * logS(-1, h, word)
		}
		return sum
	}
	sum := 0.0
	for _, line := range lines {
		for at, centre := range line {
			for radius := 1; radius <= tr.cfg.Window; radius++ {
				sum += ofWindow(centre, slices.Concat(line[max(0, at-radius):at], line[at+1:min(len(line), at+1+radius)]))
			}
		}
	}
	return sum / float64(tr.cfg.Window)
}

// Over many epochs from the same weights, the mean step must be the gradient of word2vec's objective.
func TestStepsFollowTheGradient(t *testing.T) {
	const epochs, rate = 300, 1e-5
	texts := slices.Concat(topicLines(200, 2, 3), topicLines(150, 1, 1)) // One word is far more frequent.
	c := openTexts(t, texts)
	lines := make([][]int, len(texts))
	for i, text := range texts {
		for word := range strings.FieldsSeq(text) {
			lines[i] = append(lines[i], slices.Index(c.Words, word))
		}
	}
	eachModel(t, func(t *testing.T, cfg Config) {
		for _, cfg.Window = range []int{3, 16} { // The wider window has a stride, and is longer than any line.
			cfg.Dim, cfg.Rate = 3, rate
			tr := wideTrainer(t, c, cfg, 1)
			for seed, s := range []side{inputSide, outputSide} {
				if err := tr.weights.randomise(t.Context(), s, seed+1); err != nil {
					t.Fatal(err)
				}
			}
			var saved [laneCount][]float32
			for lane := range saved {
				kernel.Scale(tr.weights.values(lane), 6, tr.weights.values(lane))
				saved[lane] = slices.Clone(tr.weights.values(lane))
			}
			start := flatten(tr.weights)
			got, b := make([]float64, len(start)), new(block)
			for epoch := range epochs {
				if err := tr.sampleBlock(t.Context(), b, epoch); err != nil {
					t.Fatal(err)
				}
				if err := tr.trainBlock(t.Context(), b, 0, math.MaxInt32); err != nil {
					t.Fatal(err)
				}
				step := flatten(tr.weights)
				floats.Sub(step, start)
				floats.AddScaled(got, 1/(rate*epochs), step)
				for lane, values := range saved {
					copy(tr.weights.values(lane), values)
				}
			}
			want := fd.Gradient(nil, func(theta []float64) float64 { return objective(tr, lines, start, theta) }, start, nil)
			if relative := floats.Distance(got, want, 2) / floats.Norm(want, 2); !(relative < 0.025) {
				t.Errorf("at window %d, the step is off the numerical gradient by %.2g of its length", cfg.Window, relative)
			}
		}
	})
}

func TestSubsampling(t *testing.T) {
	const length = 30_000
	p := piece{ids: make([]int32, length)}
	for i := range p.ids {
		p.ids[i] = int32(i % 3) // 2 is out of the vocabulary.
	}
	p.sample(newFrequencies([]int64{9000, 1000}, 0.01).keep, 0, 1)
	kept := make([]float64, 2)
	for _, token := range p.tokens {
		kept[token.word] += 3.0 / length
	}
	if want := []float64{(math.Sqrt(90) + 1) / 90, (math.Sqrt(10) + 1) / 10}; !floats.EqualApprox(kept, want, 0.015) {
		t.Errorf("kept shares %v, want %v", kept, want)
	}
}
