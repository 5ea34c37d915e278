package wordvec

import (
	"context"
	"errors"

	"gonum.org/v1/gonum/mat"

	"sentbench/internal/moments"
)

// Moments describe the input vectors of a whole vocabulary, each word counted once.
type Moments struct {
	Mean       []float64
	Covariance []float64 // dim × dim, by rows: Σ (h−mean)(h−mean)ᵀ / words
}

// Moments returns those of the whole vocabulary. If Load kept only some words,
// it must have been asked for them. The result is the same either way, and must
// not be changed.
func (v *Vectors) Moments(ctx context.Context) (*Moments, error) {
	if v.moments != nil {
		return v.moments, nil
	}
	if v.part != nil {
		return nil, errors.New("only some words were loaded, without the moments of the whole vocabulary")
	}
	return MomentsOfParts(ctx, v.Input.Cols, 1, func(int) (*Matrix, error) { return v.Input, nil })
}

// MomentsOfParts measures vectors that are made a part at a time.
func MomentsOfParts(ctx context.Context, dim, parts int, part func(i int) (*Matrix, error)) (*Moments, error) {
	sums := moments.New(dim)
	for i := range parts {
		vectors, err := part(i)
		if err != nil {
			return nil, err
		}
		for row := range vectors.Rows {
			if err := sums.Add(ctx, vectors.Row(row)); err != nil {
				return nil, err
			}
		}
	}
	return finishMoments(ctx, sums)
}

func finishMoments(ctx context.Context, sums *moments.Sums) (*Moments, error) {
	if err := sums.Flush(ctx); err != nil {
		return nil, err
	}
	mean := sums.Mean()
	return &Moments{Mean: mean, Covariance: mat.DenseCopyOf(sums.About(mean)).RawMatrix().Data}, nil
}
