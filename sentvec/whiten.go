package sentvec

import (
	"context"
	"errors"
	"fmt"
	"math"

	"sentbench/internal/kernel"
	"sentbench/internal/moments"
)

func init() {
	registerPostProcessor(postProcessor{
		Info: Info{
			Name:    "whiten",
			Summary: "centre the sentence vectors, and give each principal axis unit variance",
			Settings: []Setting{
				{Key: "dimensions", Help: "how many leading axes are kept; 0 keeps all", Kind: Whole, Default: "0", Most: 100_000, Ours: true},
			},
		},
		fit: fitWhitening,
	})
}

// fitWhitening finds v ↦ Λ^(−1/2)·Uᵀ·(v − μ), where U·Λ·Uᵀ is the covariance.
func fitWhitening(ctx context.Context, v Values, train *moments.Sums) (*projection, error) {
	k := v.Int("dimensions")
	if k == 0 {
		k = train.Dim
	}
	if k > train.Dim {
		return nil, fmt.Errorf("dimensions=%d is more than the vectors' %d", k, train.Dim)
	}
	// Whitening k+1 texts in k dimensions puts them all equally far apart.
	if least := max(LeastFitTexts, k+k/4); train.Count < least {
		return nil, fmt.Errorf("%d non-empty texts are too few to whiten %d dimensions; fit on at least %d, or lower the setting dimensions",
			train.Count, k, least)
	}
	mean := train.Mean()
	basis, variances, err := topEigenvectors(ctx, train.About(mean), k)
	if err != nil {
		return nil, err
	}
	centre := narrowed(mean)
	if variances[0] <= negligible*negligible*float64(kernel.Dot(centre, centre)) {
		return nil, errors.New("the training texts are too alike to whiten: their vectors do not vary")
	}
	for i, variance := range variances {
		scale := 0.0 // an axis along which nothing varies, as after +pcr, holds only rounding errors
		if variance > negligible*variances[0] {
			scale = 1 / math.Sqrt(variance)
		}
		kernel.Scale(basis.Row(i), float32(scale), basis.Row(i))
	}
	return &projection{Centre: centre, Basis: basis}, nil
}
