package svd

import (
	"context"
	"errors"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"
)

// eigen returns a symmetric matrix's eigenvalues, descending, and a vector for each.
func eigen(ctx context.Context, m *mat.Dense) (values []float64, vectors [][]float64, err error) {
	const lineFloats = 8
	n, _ := m.Dims()
	// LAPACK walks down columns. Rows of an odd number of cache lines keep a
	// column from crowding into a few of the cache's sets.
	stride := ((n+lineFloats-1)/lineFloats | 1) * lineFloats
	a := blas64.Symmetric{Uplo: blas.Upper, N: n, Stride: stride, Data: make([]float64, n*stride)}
	for i := range n {
		copy(a.Data[i*stride:], m.RawRowView(i))
	}
	rising, done := make([]float64, n), make(chan bool, 1)
	// At high ranks this takes many seconds and cannot be stopped, only left behind.
	go func() {
		size := []float64{0}
		lapack64.Syev(lapack.EVCompute, a, rising, size, -1)
		done <- lapack64.Syev(lapack.EVCompute, a, rising, make([]float64, int(size[0])), int(size[0]))
	}()
	select {
	case <-ctx.Done():
		return nil, nil, ctx.Err()
	case ok := <-done:
		if !ok {
			return nil, nil, errors.New("the projected eigenproblem did not converge")
		}
	}
	for j, value := range slices.Backward(rising) {
		vector := make([]float64, n)
		for i := range vector {
			vector[i] = a.Data[i*stride+j]
		}
		values = append(values, value)
		vectors = append(vectors, vector)
	}
	return values, vectors, nil
}
