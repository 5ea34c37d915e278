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

// lanczos returns the leading eigenvectors of AAᵀ as rows.
func lanczos(ctx context.Context, op *operator, rank int) (*kernel.Matrix, error) {
	block := op.left.Cols
	kept, size := keptSize(rank, block), basisSize(rank, block)
	q := newBasis(size+block, op.left.Rows, block)
	if _, _, err := q.extend(ctx, 0, 0); err != nil { // a zero block becomes a random one
		return nil, err
	}
	projected := mat.NewDense(size, size, nil) // Q·AAᵀ·Qᵀ
	for restart, start := 0, 0; restart < mostRestarts; restart, start = restart+1, kept {
		coupling, err := expand(ctx, op, q, projected, start)
		if err != nil {
			return nil, err
		}
		values, ritz, err := eigen(ctx, projected)
		if err != nil {
			return nil, err
		}
		converged := countConverged(values[:rank], ritz, coupling)
		progress.Report(ctx, int64(converged), int64(rank))
		if converged == rank {
			return q.vectors.Slice(0, rank), q.rotate(ctx, narrow(ritz[:rank]))
		}
		if err := q.rotate(ctx, narrow(ritz[:kept])); err != nil {
			return nil, err
		}
		copy(q.blockAt(kept).Data, q.blockAt(size).Data)
		projected.Zero()
		for i, value := range values[:kept] {
			projected.Set(i, i, value)
		}
	}
	return nil, fmt.Errorf("the singular vectors did not converge in %d restarts", mostRestarts)
}

// expand fills the basis and its projected matrix from row start on. It returns
// the components of the last block's image along the spare block that follows it.
func expand(ctx context.Context, op *operator, q *basis, projected *mat.Dense, start int) (coupling *mat.Dense, err error) {
	size, _ := projected.Dims()
	// In exact arithmetic a block's image has components only along its neighbours,
	// but the first after a restart has them along every kept vector.
	for at, near := start, 0; at < size; at, near = at+q.block, at {
		end := at + q.block
		if err = op.applyGram(ctx, q.blockAt(end), q.blockAt(at)); err != nil {
			return nil, err
		}
		var along *mat.Dense
		if along, coupling, err = q.extend(ctx, near, end); err != nil {
			return nil, err
		}
		for i := range q.block {
			for j, v := range along.RawRowView(i)[:at+i+1] {
				projected.Set(at+i, j, v)
				projected.Set(j, at+i, v)
			}
		}
	}
	return coupling, nil
}

// countConverged counts the Ritz pairs whose residual is within the tolerance.
func countConverged(values []float64, ritz [][]float64, coupling *mat.Dense) (converged int) {
	block, _ := coupling.Dims()
	residual := make([]float64, block)
	for i, value := range values {
		clear(residual)
		for j, weight := range ritz[i][len(ritz[i])-block:] {
			floats.AddScaled(residual, weight, coupling.RawRowView(j))
		}
		if floats.Norm(residual, 2) <= Tolerance*math.Abs(value)+negligible*values[0] {
			converged++
		}
	}
	return converged
}
