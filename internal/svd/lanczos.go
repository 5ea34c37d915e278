package svd

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"sentbench/internal/kernel"
	"sentbench/internal/progress"
)

const mostRestarts = 1000

// keptSize is how many Ritz vectors survive a restart. Those past the rank
// widen the gap that sets the speed of convergence.
func keptSize(rank, block int) int { return (rank + rank/4 + 2*block - 1) / block * block }

func basisSize(rank, block int) int {
	return keptSize(rank, block) + max(8, rank*3/4/block)*block
}

// eigenproblem is a positive semi-definite matrix M, of norm at most 1, and how to search it.
type eigenproblem struct {
	// multiply sets each row of dst to Mx, for the same row x of block.
	multiply  func(ctx context.Context, dst, block *kernel.Matrix) error
	rows      int
	block     int     // vectors multiplied at once
	tolerance float64 // bounds ‖Mu − λu‖/λ
	restarts  int     // the most that are tried
}

// lanczos returns the leading eigenvalues, and their eigenvectors as rows.
func lanczos(ctx context.Context, p eigenproblem, rank int) ([]float64, *kernel.Matrix, error) {
	kept, size := keptSize(rank, p.block), basisSize(rank, p.block)
	q := newBasis(size+p.block, p.rows, p.block)
	if _, _, err := q.extend(ctx, 0, 0); err != nil { // a zero block becomes a random one
		return nil, nil, err
	}
	projected := mat.NewSymDense(size, nil) // Q·M·Qᵀ
	for restart, start := 0, 0; restart < p.restarts; restart, start = restart+1, kept {
		coupling, err := p.expand(ctx, q, projected, start)
		if err != nil {
			return nil, nil, err
		}
		values, ritz, err := eigen(ctx, projected, kept)
		if err != nil {
			return nil, nil, err
		}
		converged := p.countConverged(values[:rank], ritz, coupling)
		progress.Report(ctx, int64(converged), int64(rank))
		if converged == rank {
			return values[:rank], q.vectors.Slice(0, rank), q.rotate(ctx, ritz.Slice(0, rank))
		}
		if err := q.rotate(ctx, ritz); err != nil {
			return nil, nil, err
		}
		copy(q.blockAt(kept).Data, q.blockAt(size).Data)
		projected.Zero()
		for i, value := range values {
			projected.SetSym(i, i, value)
		}
	}
	return nil, nil, fmt.Errorf("the singular vectors did not converge in %d restarts", p.restarts)
}

// expand fills the basis and its projected matrix from row start on. It returns
// the components of the last block's image along the spare block that follows it.
func (p eigenproblem) expand(ctx context.Context, q *basis, projected *mat.SymDense, start int) (coupling *mat.Dense, err error) {
	size, _ := projected.Dims()
	// In exact arithmetic a block's image has components only along its neighbours,
	// but the first after a restart has them along every kept vector.
	for at, near := start, 0; at < size; at, near = at+q.block, at {
		end := at + q.block
		if err = p.multiply(ctx, q.blockAt(end), q.blockAt(at)); err != nil {
			return nil, err
		}
		var along *mat.Dense
		if along, coupling, err = q.extend(ctx, near, end); err != nil {
			return nil, err
		}
		for i := range q.block {
			for j, v := range along.RawRowView(i)[:at+i+1] {
				projected.SetSym(at+i, j, v)
			}
		}
	}
	return coupling, nil
}

// countConverged counts the Ritz pairs whose residual is within the tolerance.
func (p eigenproblem) countConverged(values []float64, ritz *kernel.Matrix, coupling *mat.Dense) (converged int) {
	block, _ := coupling.Dims()
	residual := make([]float64, block)
	for i, value := range values {
		clear(residual)
		for j, weight := range ritz.Row(i)[ritz.Cols-block:] {
			floats.AddScaled(residual, float64(weight), coupling.RawRowView(j))
		}
		if floats.Norm(residual, 2) <= p.tolerance*math.Abs(value)+negligible*values[0] {
			converged++
		}
	}
	return converged
}
