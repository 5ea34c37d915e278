package sentvec

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"sentbench/internal/kernel"
	"sentbench/internal/moments"
	"sentbench/internal/progress"
	"sentbench/internal/svd"
)

const (
	// LeastFitTexts is the fewest non-empty texts from which directions are estimated.
	LeastFitTexts = 10
	// negligible is the share of the whole variance that float32 rounding can explain.
	negligible = 1e-6
)

// projection is a fitted affine map of sentence vectors. With u = v − Centre and
// bᵢ the rows of Basis, it gives u − Σ Removed[i]·(bᵢ·u)·bᵢ, or, if Removed is
// empty, the coordinates bᵢ·u. The zero vector of an empty text stays zero.
type projection struct {
	Centre  []float32 // empty for none
	Basis   *Matrix
	Removed []float32

	transposeOnce   sync.Once
	transposedBasis *Matrix
}

// transposed returns the Basis by columns, which the faster of the two products reads.
func (p *projection) transposed() *Matrix {
	p.transposeOnce.Do(func() { p.transposedBasis = transposedRows(p.Basis, counting(p.Basis.Rows)) })
	return p.transposedBasis
}

// takes reports whether p, which was read from a file, can be applied to vectors of dim dimensions.
func (p *projection) takes(dim int) bool {
	return p != nil && hasCols(p.Basis, dim) && p.Basis.Rows > 0 &&
		slices.Contains([]int{0, dim}, len(p.Centre)) && slices.Contains([]int{0, p.Basis.Rows}, len(p.Removed))
}

func (p *projection) apply(ctx context.Context, vectors *Matrix, memory *arena) (*Matrix, error) {
	k, cols := p.Basis.Rows, vectors.Cols
	if len(p.Removed) == 0 {
		cols = k
	}
	result := memory.matrix(vectors.Rows, cols)
	return result, forRows(ctx, vectors, func(part *Matrix, first int) error {
		out := result.Slice(first, first+part.Rows)
		if len(p.Centre) > 0 {
			part = part.Clone()
			for i := range part.Rows {
				if !isZero(part.Row(i)) {
					kernel.Axpy(part.Row(i), -1, p.Centre)
				}
			}
		}
		if len(p.Removed) == 0 {
			kernel.SetProduct(allRows(out), part.Data, part.Stride, 1, allRows(p.transposed()).Columns(0, k))
			return nil
		}
		along := make([]float32, part.Rows*k)
		kernel.Dots(along, k, allRows(part), allRows(p.Basis))
		for i := range along {
			along[i] *= -p.Removed[i%k]
		}
		copy(out.Data, part.Data)
		kernel.AddProduct(allRows(out), along, k, 1, allRows(p.Basis))
		return nil
	})
}

func enoughForDirections(texts, k int, key string) error {
	if least := max(LeastFitTexts, 2*k); k > 0 && texts < least {
		return fmt.Errorf("common directions cannot be told from %d non-empty texts; with %s=%d, fit on at least %d", texts, key, k, least)
	}
	return nil
}

// commonDirections returns the first k right singular vectors of the uncentred
// matrix of sentence vectors, and their squared singular values up to a factor.
// key is the setting that gave k.
func commonDirections(ctx context.Context, train *moments.Sums, k int, key string) (*Matrix, []float64, error) {
	if err := enoughForDirections(train.Count, k, key); err != nil {
		return nil, nil, err
	}
	if k >= train.Dim {
		return nil, nil, fmt.Errorf("%s=%d would leave nothing of vectors with %d dimensions", key, k, train.Dim)
	}
	gram := train.About(make([]float64, train.Dim))
	basis, values, err := topEigenvectors(ctx, gram, k)
	if err == nil && floats.Sum(values) > (1-negligible)*gram.Trace() {
		err = fmt.Errorf("the training texts are too alike: %s=%d would leave nothing of their vectors", key, k)
	}
	return basis, values, err
}

// topEigenvectors returns the k largest eigenvalues of a positive semi-definite
// matrix, falling, with their unit eigenvectors as rows.
func topEigenvectors(ctx context.Context, s *mat.SymDense, k int) (*Matrix, []float64, error) {
	if trace := s.Trace(); math.IsNaN(trace) || math.IsInf(trace, 0) {
		return nil, nil, errors.New("the vectors are too large to square")
	}
	// The search's own progress is not that of the encoding.
	values, basis, err := svd.Leading(progress.With(ctx, func(_, _ int64) {}), s, k)
	return (*Matrix)(basis), values, err
}

func narrowed(values []float64) []float32 {
	return collect(values, func(x float64) float32 { return float32(x) })
}
