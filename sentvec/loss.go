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

	// sharedCounts holds count(w) for the words of a step's first panel. Those
	// positive terms are then left out of words.
	sharedCounts []float32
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

// panel lists words that every text scores in one step.
type panel struct {
	words   kernel.Rows
	cols    int       // a word's values after the first cols are zero, and left out
	weights []float32 // weight(n), then zeros up to a whole cache line

	// transposed, if set, has a column for each weight. Short rows are scored faster from it.
	transposed *Matrix
}

func newPanel(words *Matrix, sample noiseSample) panel {
	weights := make([]float32, kernel.StrideFor(len(sample.Rows)))
	copy(weights, sample.Weights)
	return panel{words: pick(words, sample.Rows), cols: words.Cols, weights: weights}
}

// score writes each word's product with each row of v to scores, from the given column on.
func (p *panel) score(scores *Matrix, column int, v *Matrix) {
	if p.transposed == nil {
		kernel.Dots(scores.Data[column:], scores.Stride, allRows(v).Columns(0, p.cols), p.words)
		return
	}
	kernel.SetProduct(allRows(scores).Columns(column, column+len(p.weights)), v.Data, v.Stride, 1, allRows(p.transposed).Columns(0, len(p.weights)))
}

// descent takes gradient steps on a block of texts, each under the same values
// of α. Row t·len(alphas)+k of a block belongs to text t and alphas[k], so one
// pass over a text's words serves every α, and each panel is one product.
type descent struct {
	alphas   []float32
	examples []example

	// After a step these hold −rate·∂L/∂(x·v): by block row and the panels'
	// words, and by text, α and word.
	sharedSlopes *Matrix
	wordSlopes   []float32

	weights, successes, trials []float32 // scratch space
}

func resized(buffer []float32, n int) []float32 { return slices.Grow(buffer[:0], n)[:n] }

// step adds −rate·∇L(v) to dst, which may be v.
func (d *descent) step(dst, v *Matrix, rate float32, panels ...panel) {
	per := len(d.alphas)
	rows := per * len(d.examples)
	d.weights = d.weights[:0]
	for _, p := range panels {
		d.weights = append(d.weights, p.weights...)
	}
	if d.sharedSlopes == nil || d.sharedSlopes.Rows < rows || d.sharedSlopes.Cols < len(d.weights) {
		d.sharedSlopes = newMatrix(rows, len(d.weights))
	}
	shared := d.sharedSlopes.Slice(0, rows)
	column := 0
	for _, p := range panels {
		p.score(shared, column, v.Slice(0, rows))
		column += len(p.weights)
	}

	d.wordSlopes = d.wordSlopes[:0]
	for t := range d.examples {
		e, first := &d.examples[t], t*per
		d.toSharedSlopes(e, shared.Slice(first, first+per), rate)
		d.stepOwnTerms(e, dst.Slice(first, first+per), v.Slice(first, first+per), rate)
	}

	column = 0
	for _, p := range panels {
		kernel.AddProduct(span(dst, 0, rows).Columns(0, p.cols), shared.Data[column:], shared.Stride, 1, p.words)
		column += len(p.weights)
	}
}

// toSharedSlopes turns one text's scores of the panels' words into slopes.
func (d *descent) toSharedSlopes(e *example, scores *Matrix, rate float32) {
	n := len(d.weights)
	d.setSuccesses(n, e.sharedCounts, rate/e.known)
	d.trials = append(d.trials[:0], d.successes...)
	kernel.Axpy(d.trials, rate*(e.noise/e.known), d.weights)
	for k := range scores.Rows {
		row := scores.Row(k)[:n]
		kernel.Residuals(row, row, d.successes, d.trials)
	}
}

// stepOwnTerms adds the part of the step that comes from one text's words and its prior.
func (d *descent) stepOwnTerms(e *example, dst, v *Matrix, rate float32) {
	n, filled := e.paddedTerms(), len(d.wordSlopes)
	d.wordSlopes = slices.Grow(d.wordSlopes, v.Rows*n)[:filled+v.Rows*n]
	slopes := d.wordSlopes[filled:]
	kernel.Dots(slopes, n, allRows(v), e.words)
	d.setSuccesses(n, e.counts, rate/e.known)
	for k, alpha := range d.alphas {
		row := slopes[k*n:][:n]
		kernel.Residuals(row, row, d.successes, d.successes)
		if alpha != 0 {
			kernel.Axpy(dst.Row(k), -rate*alpha, v.Row(k))
			kernel.Axpy(dst.Row(k), rate*alpha, e.prior)
		}
	}
	kernel.AddProduct(allRows(dst), slopes, n, 1, e.words)
}

// paddedTerms rounds the number of e's own terms up to what the kernels take at a time.
func (e *example) paddedTerms() int { return kernel.StrideFor(len(e.counts)) }

// setSuccesses makes d.successes factor·counts, followed by zeros up to length n.
func (d *descent) setSuccesses(n int, counts []float32, factor float32) {
	d.successes = resized(d.successes, n)
	clear(d.successes[copy(d.successes, counts):])
	kernel.Scale(d.successes, factor, d.successes)
}

// moveWords follows a step under one α and one panel: it adds −rate·∂L/∂x to
// every positive and noise word. v must hold what the step saw.
func (d *descent) moveWords(v *Matrix, noise panel) {
	slopes := d.wordSlopes
	for t, e := range d.examples {
		kernel.AddProduct(e.words, slopes, 1, 0, span(v, t, t+1))
		slopes = slopes[e.paddedTerms():]
	}
	kernel.AddProduct(noise.words, d.sharedSlopes.Data, 1, d.sharedSlopes.Stride, span(v, 0, len(d.examples)))
}
