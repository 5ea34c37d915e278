package svd

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"sentbench/internal/kernel"
	"sentbench/internal/parallel"
)

// Lanczos steps on a dense matrix are cheap, so its tolerance is tighter. A matrix
// that needs many restarts is beyond float32, and is decomposed in full instead.
const denseTolerance, denseRestarts = 1e-6, 8

// Leading returns the k largest eigenvalues of a positive semi-definite matrix,
// descending, and a row for each: its unit eigenvector, signed so that its entry
// of largest magnitude is positive.
func Leading(ctx context.Context, s *mat.SymDense, k int) (values []float64, vectors *kernel.Matrix, err error) {
	if trace := s.Trace(); trace > 0 && trace <= math.MaxFloat64 && 4*basisSize(k, firstBlock) < s.SymmetricDim() {
		values, vectors, _ = denseLanczos(ctx, s, k) // any failure leaves it to eigen
	}
	// Lanczos may have missed copies of a value that fills its block.
	if values == nil || mostRepeats(values) >= firstBlock {
		values, vectors, err = eigen(ctx, s, k)
	}
	if err != nil {
		return nil, nil, err
	}
	for i := range k {
		setSigned(vectors.Row(i), vectors.Row(i))
	}
	return values, vectors, nil
}

// denseLanczos is Leading, less the signs, for k far below the size of s.
func denseLanczos(ctx context.Context, s *mat.SymDense, k int) ([]float64, *kernel.Matrix, error) {
	const taskRows = 64
	n, trace, raw := s.SymmetricDim(), s.Trace(), s.RawSymmetric()
	scaled := kernel.NewMatrix(n, n)
	err := parallel.Chunks(ctx, n, taskRows, func(lo, hi int) error {
		for j := range hi {
			for i := max(lo, j); i < hi; i++ {
				x := float32(raw.Data[j*raw.Stride+i] / trace)
				scaled.Data[i*scaled.Stride+j] = x
				scaled.Data[j*scaled.Stride+i] = x
			}
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	multiply := func(ctx context.Context, dst, block *kernel.Matrix) error {
		return parallel.Chunks(ctx, n, taskRows, func(lo, hi int) error {
			kernel.Dots(dst.Data[lo:], dst.Stride, block.All(), scaled.Span(lo, hi))
			return nil
		})
	}
	values, vectors, err := lanczos(ctx, eigenproblem{multiply, n, firstBlock, denseTolerance, denseRestarts}, k)
	if err != nil {
		return nil, nil, err
	}
	floats.Scale(trace, values)
	return values, vectors, nil
}

// eigen returns the k largest eigenvalues of a symmetric matrix, descending, and
// a unit row for each. The values have float64's precision, and the rows float32's.
//
// Gonum's EigenSym takes tens of times as long at 2,048 rows, since it has neither
// inverse iteration nor a fast product, and uses one core.
func eigen(ctx context.Context, s *mat.SymDense, k int) ([]float64, *kernel.Matrix, error) {
	norm := s.Norm(math.Inf(1))
	if !(norm <= math.MaxFloat64) {
		return nil, nil, errors.New("the matrix is not finite")
	}
	if norm == 0 {
		norm = 1
	}
	reduced, err := reduce(ctx, s, 1/norm)
	if err != nil {
		return nil, nil, err
	}
	values, err := reduced.values()
	if err != nil {
		return nil, nil, err
	}
	values = values[:k]
	vectors, err := reduced.vectors(ctx, values)
	if err != nil {
		return nil, nil, err
	}
	floats.Scale(norm, values)
	return values, vectors, reduced.restore(ctx, vectors)
}
