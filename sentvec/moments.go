package sentvec

import (
	"context"
	"fmt"
	"slices"

	"sentbench/internal/moments"
)

// MaxProjectedDim limits the vectors whose principal axes are found, which
// takes memory by the square of their length and time by its cube.
const MaxProjectedDim = 4096

func checkProjectedDim(dim int) error {
	if dim > MaxProjectedDim {
		return fmt.Errorf("the principal axes of %d dimensions cannot be found; the limit is %d", dim, MaxProjectedDim)
	}
	return nil
}

// momentsOf returns the moments of the vectors that an encoder gives some texts.
func momentsOf(ctx context.Context, encoder Encoder, texts Batches) (*moments.Sums, error) {
	var sums *moments.Sums
	err := texts.Each(func(b *Bags) error {
		vectors, err := encoder.Encode(ctx, b)
		if err == nil {
			sums, err = addRows(ctx, sums, vectors)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return sums, sums.Flush(ctx)
}

// momentsOfRows is momentsOf for vectors that are already encoded.
func momentsOfRows(ctx context.Context, vectors *Matrix) (*moments.Sums, error) {
	sums, err := addRows(ctx, nil, vectors)
	if err != nil {
		return nil, err
	}
	return sums, sums.Flush(ctx)
}

// addRows starts the sums if they are nil. Zero vectors stand for empty texts,
// and are left out.
func addRows(ctx context.Context, sums *moments.Sums, vectors *Matrix) (*moments.Sums, error) {
	if sums == nil {
		if err := checkProjectedDim(vectors.Cols); err != nil {
			return nil, err
		}
		sums = moments.New(vectors.Cols)
	}
	for i := range vectors.Rows {
		if isZero(vectors.Row(i)) {
			continue
		}
		if err := sums.Add(ctx, vectors.Row(i)); err != nil {
			return nil, err
		}
	}
	return sums, nil
}

func isZero(vector []float32) bool {
	return !slices.ContainsFunc(vector, func(x float32) bool { return x != 0 })
}
