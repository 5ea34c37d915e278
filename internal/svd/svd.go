// Package svd finds the largest singular values of a sparse matrix A, and their
// left singular vectors, by thick-restart block Lanczos on AAᵀ. Leading does the
// same for a dense covariance matrix.
//
// It iterates to convergence, since a fixed number of power steps is not enough
// where the spectrum is flat. Long vectors are float32 and go through the SIMD
// kernels; sums across them, and the small projected problem, are float64. Work
// is cut by the data alone, so any number of cores gives the same bytes.
package svd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"sentbench/internal/kernel"
	"sentbench/internal/parallel"
)

const (
	// Tolerance bounds ‖AAᵀu − σ²u‖/σ² for each vector, as Lanczos estimates it.
	Tolerance = 1e-5
	// negligible is the share of σ₁² below which float32 resolves no residual.
	negligible = 1e-12
	// firstBlock is how many vectors are multiplied at once: a cache line's worth.
	firstBlock = 16
)

// Result is a truncated decomposition.
type Result struct {
	Values []float64 // descending
	// Vectors has a row for each value: its unit left singular vector, signed
	// so that its entry of largest magnitude is positive.
	Vectors *kernel.Matrix
}

// Truncated returns the first rank singular values and left vectors of a.
func Truncated(ctx context.Context, a Sparse, rank int) (*Result, error) {
	if most := min(len(a.Rows), len(a.Transposed)); rank < 1 || rank > most {
		return nil, fmt.Errorf("a %d × %d matrix has no decomposition of rank %d", len(a.Rows), len(a.Transposed), rank)
	}
	norm := a.frobeniusNorm()
	if !(norm > 0 && norm < math.MaxFloat32) {
		return nil, errors.New("the matrix is zero or not finite")
	}
	// A block finds no more copies of a repeated value than it has vectors, so
	// a value that fills it calls for a wider one.
	for block := firstBlock; ; block *= 2 {
		op := newOperator(a, norm, block)
		solve, small := iterate, basisSize(rank, block)+2*block > len(a.Rows)
		if small {
			solve = direct
		}
		vectors, err := solve(ctx, op, rank)
		if err != nil {
			return nil, err
		}
		result, err := measure(ctx, op, vectors)
		if err != nil || small || mostRepeats(result.Values) < block {
			return result, err
		}
	}
}

// Memory returns about how many bytes Truncated takes, beside the matrix.
func Memory(rows, rank int) int64 {
	return 4 * int64(rows) * int64(min(rows, basisSize(rank, firstBlock))+2*rank+4*firstBlock)
}

// iterate returns the leading eigenvectors of AAᵀ as rows.
func iterate(ctx context.Context, op *operator, rank int) (*kernel.Matrix, error) {
	_, vectors, err := lanczos(ctx, eigenproblem{op.applyGram, op.left.Rows, op.left.Cols, Tolerance, mostRestarts}, rank)
	return vectors, err
}

// direct serves a matrix with too few rows for a Lanczos basis to leave any out.
func direct(ctx context.Context, op *operator, rank int) (*kernel.Matrix, error) {
	n := len(op.a.Rows)
	gram := mat.NewDense(n, n, nil)
	for _, column := range op.a.Transposed {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for p, i := range column.Columns {
			row, x := gram.RawRowView(int(i)), float64(column.Values[p])
			for q, j := range column.Columns {
				row[j] += x * float64(column.Values[q])
			}
		}
	}
	_, vectors, err := eigen(ctx, mat.NewSymDense(n, gram.RawMatrix().Data), rank)
	return vectors, err
}

// setSigned copies u with the sign that makes its entry of largest magnitude positive.
func setSigned(dst, u []float32) {
	sign := float32(1)
	if -slices.Min(u) > slices.Max(u) {
		sign = -1
	}
	kernel.Scale(dst, sign, u)
}

// measure takes each value as ‖Aᵀu‖, which unlike the root of an eigenvalue
// stays accurate near zero, and puts the vectors in order and sign.
func measure(ctx context.Context, op *operator, vectors *kernel.Matrix) (*Result, error) {
	rank, block := vectors.Rows, op.right.Cols
	squares := make([]float64, rank)
	for lo := 0; lo < rank; lo += block {
		hi := min(rank, lo+block)
		if err := op.applyTransposed(ctx, vectors.Slice(lo, hi)); err != nil {
			return nil, err
		}
		for i := range op.right.Rows {
			for v, x := range op.right.Row(i)[:hi-lo] {
				squares[lo+v] += float64(x) * float64(x)
			}
		}
	}
	result := &Result{Vectors: kernel.NewMatrix(rank, vectors.Cols)}
	order := descending(squares)
	for _, from := range order {
		result.Values = append(result.Values, math.Sqrt(squares[from])/float64(op.scale))
	}
	return result, parallel.For(ctx, rank, func(i int) error {
		setSigned(result.Vectors.Row(i), vectors.Row(order[i]))
		return nil
	})
}

// descending lists the indices of values from the largest to the smallest.
func descending(values []float64) []int {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(values[j], values[i]) })
	return order
}

// mostRepeats returns the length of the longest run of nearly equal values,
// leaving out the last run, since more copies of that would change nothing.
func mostRepeats(values []float64) int {
	most, start := 0, 0
	for i := 1; i < len(values); i++ {
		if values[i-1]-values[i] > 10*Tolerance*values[i]+math.Sqrt(negligible)*values[0] {
			most = max(most, i-start)
			start = i
		}
	}
	return most
}
