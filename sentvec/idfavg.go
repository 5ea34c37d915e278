package sentvec

import (
	"context"
	"math"
)

func init() {
	Register(Definition[documentFrequencies]{
		Info: Info{
			Name:        "idf-avg",
			Summary:     "the mean, weighted by inverse document frequency in the training texts",
			Description: Description{Input: "1", Output: "R^d", Hypothesis: "v", Loss: "weighted root L2"},
			Settings: []Setting{
				lambdaSetting,
				{Key: "unseen_df", Help: "document frequency of a word that no training text holds", Default: "1", Least: 1e-6, Most: 1, Ours: true},
			},
			Needs:  needsOutputUnlessLambdaIsZero,
			sweeps: true,
		},
		Fit:   fitIDF,
		Build: buildIDFAverage,
	})
}

type documentFrequencies struct {
	Texts  int
	ByWord WordTable
}

func fitIDF(_ context.Context, job Job, train *Training) (documentFrequencies, error) {
	df := documentFrequencies{Texts: train.Texts, ByWord: make(WordTable, len(train.Rows))}
	for _, row := range train.Rows {
		df.ByWord[job.Vectors.Words[row]] = float64(train.Documents[row])
	}
	return df, nil
}

// buildIDFAverage encodes a text as Σ IDF(w)·(hᵂ + λ·h′ᵂ) / ((1+λ)·Σ IDF(w)),
// with IDF(w) = ln(N/df(w)) + 1.
func buildIDFAverage(job Job, df documentFrequencies) (Encoder, error) {
	unseen := job.Float("unseen_df")
	weights := newWordWeights(job.Vectors.Input.Rows, func(row int32) float64 {
		return math.Log(float64(df.Texts)/max(unseen, df.ByWord[job.Vectors.Words[row]])) + 1
	})
	return sweeper{job.Float(lambdaKey), func(ctx context.Context, texts *Bags, lambdas []float64) ([]*Matrix, error) {
		return blend(ctx, job, lambdas, 1, func(words *Matrix) (*Matrix, error) {
			return texts.sum(ctx, words, weights, totalWeight)
		})
	}}, nil
}

func totalWeight(_ Bag, factors []float32) (total float64) {
	for _, factor := range factors {
		total += float64(factor)
	}
	return total
}
