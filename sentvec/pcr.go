package sentvec

import (
	"context"
	"slices"

	"sentbench/internal/moments"
)

func init() {
	registerPostProcessor(postProcessor{
		Info: Info{
			Name:    "pcr",
			Summary: "remove the principal components of the uncentred sentence vectors",
			Settings: []Setting{
				{Key: "components", Help: "how many are removed", Kind: Whole, Default: "1", Least: 1, Most: 10_000},
			},
			CheckTexts: func(v Values, texts int) error { return enoughForDirections(texts, v.Int("components"), "components") },
		},
		fit: fitComponentRemoval,
	})
}

func fitComponentRemoval(ctx context.Context, v Values, train *moments.Sums) (*projection, error) {
	k := v.Int("components")
	basis, _, err := commonDirections(ctx, train, k, "components")
	return &projection{Basis: basis, Removed: slices.Repeat([]float32{1}, k)}, err
}
