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

// vectorBatches passes some sentence vectors to visit, in one or more parts.
type vectorBatches func(visit func(*Matrix) error) error

// vectorsOf returns the vectors that an encoder gives some texts.
func vectorsOf(ctx context.Context, encoder Encoder, texts Batches) vectorBatches {
	return func(visit func(*Matrix) error) error {
		return Recycling(texts).Each(func(b *Bags) error {
			vectors, err := encoder.Encode(ctx, b)
			if err != nil {
				return err
			}
			return visit(vectors)
		})
	}
}

// momentsOf leaves out zero vectors, which stand for empty texts.
func momentsOf(ctx context.Context, each vectorBatches) (*moments.Sums, error) {
	var sums *moments.Sums
	err := each(func(vectors *Matrix) error {
		if err := checkProjectedDim(vectors.Cols); err != nil {
			return err
		}
		if sums == nil {
			sums = moments.New(vectors.Cols)
		}
		for i := range vectors.Rows {
			if !isZero(vectors.Row(i)) {
				_ = sums.Add(ctx, vectors.Row(i)) // only the end of ctx fails it
			}
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	return sums, sums.Flush(ctx)
}

// fitStep fits one of the method's post-processing steps on the training texts' vectors.
func (m *Method) fitStep(ctx context.Context, step *postProcessor, train vectorBatches) (*projection, error) {
	spread, err := momentsOf(ctx, train)
	if err != nil {
		return nil, err
	}
	fitted, err := step.fit(ctx, m.valuesOf(step), spread)
	if err != nil {
		return nil, m.nameIn(err)
	}
	return fitted, nil
}

func isZero(vector []float32) bool {
	return !slices.ContainsFunc(vector, func(x float32) bool { return x != 0 })
}
