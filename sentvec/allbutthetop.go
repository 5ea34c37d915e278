package sentvec

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/mat"

	"sentbench/configs/settings"
)

func init() {
	Register(Definition[*projection]{
		Info: Info{
			Name:        "all-but-the-top",
			Summary:     "the mean, after the vocabulary's own mean and top principal components are removed",
			Description: Description{Input: "1", Output: "R^d", Hypothesis: "v", Loss: "root L2, to projected vectors"},
			Settings: []Setting{
				{Key: "directions", Help: "how many components are removed; 0 takes dim/100, rounded, and at least 1", Kind: Whole, Default: "0", Most: 10_000, Ours: true},
			},
			Needs: func(Values) Needs { return Needs{Moments: true} },
			Check: checkTopDirections,
		},
		Fit:   fitAllButTheTop,
		Build: buildAllButTheTop,
	})
}

func topDirections(v Values, dim int) int {
	if k := v.Int("directions"); k > 0 {
		return k
	}
	return max(1, (dim+50)/100)
}

func checkTopDirections(v Values, dim int) error {
	if k := topDirections(v, dim); dim > 0 && k >= dim {
		return settings.Errorf("directions", "removing %d would leave nothing of vectors with %d dimensions", k, dim)
	}
	return checkProjectedDim(dim)
}

// fitAllButTheTop reads the whole vocabulary, and none of the texts.
func fitAllButTheTop(ctx context.Context, job Job, _ *Training) (*projection, error) {
	dim := job.Vectors.Input.Cols
	k := topDirections(job.Values, dim)
	if words := job.Vectors.Size(); words <= k+1 {
		return nil, settings.Errorf("directions", "removing %d would leave nothing of a vocabulary of %d words", k, words)
	}
	vocabulary, err := job.Vectors.Moments(ctx)
	if err != nil {
		return nil, err
	}
	basis, _, err := topEigenvectors(ctx, mat.NewSymDense(dim, vocabulary.Covariance), k)
	return &projection{Centre: narrowed(vocabulary.Mean), Basis: basis, Removed: slices.Repeat([]float32{1}, k)}, err
}

// buildAllButTheTop projects each text's mean, which is the mean of its
// projected words because the map is affine.
func buildAllButTheTop(job Job, removal *projection) (Encoder, error) {
	return EncoderFunc(func(ctx context.Context, texts *Bags) (*Matrix, error) {
		means, err := texts.Mean(ctx, job.Vectors.Input, nil)
		if err != nil {
			return nil, err
		}
		return removal.apply(ctx, means, texts.arena)
	}), nil
}
