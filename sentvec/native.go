package sentvec

import (
	"context"
	"math"
	"slices"

	"sentbench/internal/kernel"
	"sentbench/wordvec"
)

func init() {
	Register(Definition[NoState]{
		Info: Info{
			Name:        Native,
			Summary:     "what the library of a Model2Vec or fastText model gives; the default for those",
			Description: Description{Input: "1", Output: "R^d", Hypothesis: "v", Loss: "root L2"},
		},
		Build: buildNative,
	})
}

func buildNative(job Job, _ NoState) (Encoder, error) {
	pooling := job.Vectors.Pooling
	if pooling == nil {
		return nil, ErrNoNative
	}
	return EncoderFunc(func(ctx context.Context, texts *Bags) (vectors *Matrix, err error) {
		texts = truncated(texts, pooling)
		if pooling.UnitTokens {
			vectors, err = meanOfUnitVectors(ctx, texts, job.Vectors.Input)
		} else {
			vectors, err = texts.Mean(ctx, job.Vectors.Input, nil)
		}
		if err != nil || !pooling.UnitLength {
			return vectors, err
		}
		return vectors, forRows(ctx, vectors, func(part *Matrix, _ int) error {
			for i := range part.Rows {
				kernel.Scale(part.Row(i), float32(inverseLength(part.Row(i))), part.Row(i))
			}
			return nil
		})
	}), nil
}

// truncated cuts long texts to their first tokens. A row may then occur in a bag more than once.
func truncated(texts *Bags, pooling *wordvec.Pooling) *Bags {
	cut := &Bags{Texts: slices.Clone(texts.Texts), vectors: texts.vectors}
	ones := slices.Repeat([]float32{1}, pooling.MostTokens)
	for i, bag := range cut.Texts {
		if bag.leading != nil {
			cut.Texts[i] = Bag{Rows: bag.leading, Counts: ones, Known: len(ones)}
		}
	}
	return cut
}

// meanOfUnitVectors leaves zero vectors out of the sum and of its divisor.
func meanOfUnitVectors(ctx context.Context, texts *Bags, words *Matrix) (*Matrix, error) {
	weights := newWordWeights(words.Rows, func(row int32) float64 { return inverseLength(words.Row(int(row))) })
	return texts.sum(ctx, words, weights, func(text Bag, factors []float32) (tokens float64) {
		for j, factor := range factors {
			if factor > 0 {
				tokens += float64(text.Counts[j])
			}
		}
		return max(1, tokens)
	})
}

// inverseLength is 0 for the zero vector.
func inverseLength(vector []float32) float64 {
	if square := kernel.Dot(vector, vector); square > 0 {
		return 1 / math.Sqrt(float64(square))
	}
	return 0
}
