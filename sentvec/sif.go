package sentvec

import "context"

func init() {
	Register(Definition[wordShares]{
		Info: Info{
			Name:        "sif",
			Summary:     "the mean, weighted by smooth inverse frequency",
			Description: Description{Input: "1", Output: "R^d", Hypothesis: "v", Loss: "linearised negative log"},
			Settings: []Setting{
				{Key: "a", Help: "the frequency at which a word's weight is one half", Default: "0.001", Least: 1e-12, Most: 1e6, Shown: true},
				frequenciesSetting,
				{Key: "unlisted_p", Help: "p(w) of a word that has no frequency", Default: "0", Most: 1, Ours: true},
			},
			Needs: needsFrequencies,
		},
		Fit:   fitShares,
		Build: buildSIF,
	})
}

// buildSIF encodes a text as Σ a/(a+p(w))·hᵂ / |S|.
func buildSIF(job Job, shares wordShares) (Encoder, error) {
	a, unlisted := job.Float("a"), job.Float("unlisted_p")
	weights := newWordWeights(job.Vectors.Input.Rows, func(row int32) float64 {
		p := shares.of(job.Vectors, row)
		if p == 0 {
			p = unlisted
		}
		return a / (a + p)
	})
	return EncoderFunc(func(ctx context.Context, texts *Bags) (*Matrix, error) {
		return texts.sum(ctx, job.Vectors.Input, weights, knownTokens)
	}), nil
}
