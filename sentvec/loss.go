package sentvec

import (
	"slices"

	"sentbench/internal/kernel"
)

// example is one text's part in the loss
//
//	L(v) = −[ Σ count(w)·ln s(xᵂ·v) + noise·Σ weight(n)·ln s(−xⁿ·v) ] / |S| + α/2·‖v − m‖²
//
// where w runs over the text's positive terms, n over a noiseSample, and α = λ/σ².
type example struct {
	words  kernel.Rows // xᵂ
	counts []float32
	known  float32   // |S|
	noise  float32   // how many tokens' worth of noise words the text has
	prior  []float32 // m; unused where α is 0
}

// tokenExample gives each of a text's tokens a positive term and noise words.
func tokenExample(text Bag, words *Matrix) example {
	return example{words: pick(words, text.Rows), counts: text.Counts, known: float32(text.Known), noise: float32(text.Known)}
}

// pooledExample gives a text the one positive term in row i of means, and one
// token's noise words, as CBoW does.
func pooledExample(text Bag, means *Matrix, i int) example {
	return example{words: span(means, i, i+1), counts: once, known: float32(text.Known), noise: 1}
}

var once = []float32{1}

// descent takes gradient steps on a block of texts, each under the same values
// of α. Row t·len(alphas)+k of a block belongs to text t and alphas[k], so one
// pass over a text's words serves every α, and the noise terms are one product.
type descent struct {
	alphas   []float32
	examples []example

	// After a step these hold −rate·∂L/∂(x·v): by block row and noise word,
	// and by text, α and word.
	noiseSlopes, wordSlopes []float32
	zeros                   []float32
}

func resized(buffer []float32, n int) []float32 { return slices.Grow(buffer[:0], n)[:n] }

// step adds −rate·∇L(v) to dst, which may be v.
func (d *descent) step(dst, v *Matrix, noiseWords *Matrix, sample noiseSample, rate float32) {
	per, drawn := len(d.alphas), len(sample.Rows)
	rows, noise := per*len(d.examples), pick(noiseWords, sample.Rows)
	d.noiseSlopes = resized(d.noiseSlopes, rows*drawn)
	d.zeros = resized(d.zeros, drawn)
	d.wordSlopes = d.wordSlopes[:0]
	kernel.Dots(d.noiseSlopes, drawn, span(v, 0, rows), noise)

	for t := range d.examples {
		e, first := &d.examples[t], t*per
		terms, filled := len(e.counts), len(d.wordSlopes)
		d.wordSlopes = slices.Grow(d.wordSlopes, per*terms)[:filled+per*terms]
		slopes := d.wordSlopes[filled:]
		kernel.Dots(slopes, terms, span(v, first, first+per), e.words)
		for k, alpha := range d.alphas {
			row := first + k
			positive, negative := slopes[k*terms:][:terms], d.noiseSlopes[row*drawn:][:drawn]
			kernel.Residuals(positive, positive, e.counts, e.counts)
			kernel.Scale(positive, rate/e.known, positive)
			kernel.Residuals(negative, negative, d.zeros, sample.Weights)
			kernel.Scale(negative, rate*(e.noise/e.known), negative)
			if alpha != 0 {
				kernel.Axpy(dst.Row(row), -rate*alpha, v.Row(row))
				kernel.Axpy(dst.Row(row), rate*alpha, e.prior)
			}
		}
		kernel.AddProduct(span(dst, first, first+per), slopes, terms, 1, e.words)
	}
	kernel.AddProduct(span(dst, 0, rows), d.noiseSlopes, drawn, 1, noise)
}

// moveWords follows a step under one α: it adds −rate·∂L/∂x to every positive
// and noise word. v must hold what the step saw.
func (d *descent) moveWords(v *Matrix, noiseWords *Matrix, sample noiseSample) {
	slopes := d.wordSlopes
	for t, e := range d.examples {
		kernel.AddProduct(e.words, slopes, 1, 0, span(v, t, t+1))
		slopes = slopes[len(e.counts):]
	}
	kernel.AddProduct(pick(noiseWords, sample.Rows), d.noiseSlopes, 1, len(sample.Rows), span(v, 0, len(d.examples)))
}
