package sentvec

import (
	"context"
	"slices"

	"sentbench/internal/kernel"
)

// Map returns a matrix with a row for each text. It calls fill, from several
// goroutines, with the zero row of each text that has a known word.
func (b *Bags) Map(ctx context.Context, cols int, fill func(row []float32, text Bag)) (*Matrix, error) {
	vectors := newMatrix(b.Len(), cols)
	return vectors, forRows(ctx, vectors, func(part *Matrix, first int) error {
		for i, bag := range b.Texts[first : first+part.Rows] {
			if bag.Known > 0 {
				fill(part.Row(i), bag)
			}
		}
		return nil
	})
}

// Mean returns Σ weight(w)·xᵂ / |S| for each text, where xᵂ is row w of words.
// A nil weight is 1. It is called about once for each word, from several goroutines.
func (b *Bags) Mean(ctx context.Context, words *Matrix, weight func(row int32) float64) (*Matrix, error) {
	if weight == nil {
		return b.sum(ctx, words, nil, knownTokens)
	}
	return b.sum(ctx, words, newWordWeights(words.Rows, weight), knownTokens)
}

func knownTokens(text Bag, _ []float32) float64 { return float64(text.Known) }

// sum returns Σ weight(w)·xᵂ / divisor for each text. divisor sees the text,
// and the factor (count × weight) of each of its distinct words.
func (b *Bags) sum(ctx context.Context, words *Matrix, weights *wordWeights, divisor func(text Bag, factors []float32) float64) (*Matrix, error) {
	sums := b.arena.matrix(b.Len(), words.Cols)
	newScratch := func() *[]float32 { return new([]float32) }
	return sums, forChunks(ctx, b.Len(), chunkTexts, newScratch, func(scratch *[]float32, lo, hi int) error {
		for i := lo; i < hi; i++ {
			bag := b.Texts[i]
			if bag.Known == 0 {
				clear(sums.Row(i))
				continue
			}
			factors := bag.Counts
			if weights != nil {
				*scratch = weights.factors(*scratch, bag)
				factors = *scratch
			}
			// Reading a fresh page before writing it would make it fault twice.
			kernel.SetProduct(span(sums, i, i+1), factors, 0, 1, pick(words, bag.Rows))
			kernel.Scale(sums.Row(i), float32(1/divisor(bag, factors)), sums.Row(i))
		}
		return nil
	})
}

// meanOfDerived is Mean over vectors that derive computes, once for each word
// that the texts use.
func (b *Bags) meanOfDerived(ctx context.Context, derive func(vector []float32, row int32)) (*Matrix, error) {
	used := b.used()
	derived := newMatrix(len(used), b.vectors.Input.Cols)
	err := forRows(ctx, derived, func(part *Matrix, first int) error {
		for i := range part.Rows {
			derive(part.Row(i), used[first+i])
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return b.renumber(placesOf(used, len(b.vectors.Words))).Mean(ctx, derived, nil)
}

// blend returns (average(h) + α·average(h′)) / (1+α) for α = λ/variance and each
// λ. It averages each matrix once, and the output vectors only if some λ > 0.
func blend(ctx context.Context, job Job, lambdas []float64, variance float64, average func(words *Matrix) (*Matrix, error)) ([]*Matrix, error) {
	inputs, err := average(job.Vectors.Input)
	if err != nil {
		return nil, err
	}
	var outputs *Matrix
	if slices.Max(lambdas) > 0 {
		if outputs, err = average(job.Vectors.Output); err != nil {
			return nil, err
		}
	}
	return collect(lambdas, func(lambda float64) *Matrix {
		if lambda == 0 {
			return inputs
		}
		alpha, blended := lambda/variance, newMatrix(inputs.Rows, inputs.Cols)
		kernel.Scale(blended.Data, float32(1/(1+alpha)), inputs.Data)
		kernel.Axpy(blended.Data, float32(alpha/(1+alpha)), outputs.Data)
		return blended
	}), ctx.Err()
}

func needsOutputUnlessLambdaIsZero(v Values) Needs { return Needs{Output: v.Float(lambdaKey) > 0} }

// meanPower returns the mean of the input vectors' element-wise p-th powers.
func (b *Bags) meanPower(ctx context.Context, p int) (*Matrix, error) {
	return b.meanOfDerived(ctx, func(powers []float32, row int32) {
		raise(powers, b.vectors.Input.Row(int(row)), p)
	})
}

// raise sets each of powers to the p-th power of the same element of values.
func raise(powers, values []float32, p int) {
	copy(powers, values)
	for range p - 1 {
		for j, x := range values {
			powers[j] *= x
		}
	}
}
