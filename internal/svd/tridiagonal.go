package svd

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/gonum"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"

	"sentbench/internal/kernel"
	"sentbench/internal/parallel"
	"sentbench/internal/rng"
)

var errNoEigenvectors = errors.New("the eigenvectors did not converge")

// tridiagonal is a symmetric matrix with values only on and beside its diagonal.
type tridiagonal struct{ diagonal, beside []float64 }

// reduction brings a symmetric matrix A to tridiagonal form, as LAPACK's dsytd2
// does. Step k reflects by I − uuᵀ, which takes uwᵀ + wuᵀ from A, where
// w = Au − (u·Au/2)·u. One pass over A does that, and finds the next step's Au.
type reduction struct {
	tridiagonal
	rows     [][]float64 // each from the diagonal on; after step k, rows[k][1:] holds its u
	w        []float64
	partials [][]float64 // each task's share of Au
}

// reduce returns the finished reduction of scale·s.
func reduce(ctx context.Context, s *mat.SymDense, scale float64) (*reduction, error) {
	const mostTasks, taskRows, batchSteps = 16, 32, 32
	n, raw := s.SymmetricDim(), s.RawSymmetric()
	r := &reduction{tridiagonal: tridiagonal{make([]float64, n), make([]float64, n-1)}, w: make([]float64, n)}
	for i := range n {
		r.rows = append(r.rows, floats.ScaleTo(make([]float64, n-i), scale, raw.Data[i*raw.Stride:][i:n]))
	}
	for range min(mostTasks, 1+n/taskRows) {
		r.partials = append(r.partials, make([]float64, n))
	}
	for first := 0; first < n && ctx.Err() == nil; first += batchSteps {
		lengths := slices.Repeat([]int{1, len(r.partials)}, min(batchSteps, n-first))
		parallel.Phases(ctx, len(r.partials), lengths, func(_, phase, task int) {
			if phase%2 == 0 {
				r.beginStep(first + phase/2)
			} else {
				r.pass(first+phase/2, task)
			}
		})
	}
	return r, ctx.Err()
}

// beginStep completes the last step's w, and then finds step k's u.
func (r *reduction) beginStep(k int) {
	if k > 0 {
		u, w := r.rows[k-1][1:], r.w[k:]
		clear(w)
		for _, partial := range r.partials {
			floats.Add(w, partial[k:])
		}
		floats.AddScaled(w, -floats.Dot(u, w)/2, u)
		r.reflectRow(k-1, k)
	}
	r.diagonal[k] = r.rows[k][0]
	if k < len(r.beside) {
		r.beside[k] = toNormal(r.rows[k][1:])
	}
}

// reflectRow applies step k to row i.
func (r *reduction) reflectRow(k, i int) {
	u, w := r.rows[k][i-k:], r.w[i:]
	floats.AddScaled(r.rows[i], -u[0], w)
	floats.AddScaled(r.rows[i], -w[0], u)
}

// pass applies step k−1 to one task's rows, and sums their share of step k's Au.
func (r *reduction) pass(k, task int) {
	partial := r.partials[task]
	clear(partial[k:])
	for i := k + 1 + task; i < len(r.rows); i += len(r.partials) {
		if k > 0 {
			r.reflectRow(k-1, i)
		}
		row, u := r.rows[i], r.rows[k][i-k:]
		partial[i] += floats.Dot(row, u)
		floats.AddScaled(partial[i+1:], u[0], row[1:])
	}
}

// restore takes rows from the basis of the tridiagonal form to that of the first matrix.
func (r *reduction) restore(ctx context.Context, vectors *kernel.Matrix) error {
	const blockSteps, taskRows = 64, 32
	steps := len(r.beside)
	blocks := make([]*Reflections, (steps+blockSteps-1)/blockSteps)
	err := parallel.Chunks(ctx, steps, blockSteps, func(lo, hi int) error {
		block := newReflections(hi-lo, lo, vectors.Cols)
		for _, row := range r.rows[lo:hi] {
			block.add(row[1:])
		}
		blocks[lo/blockSteps] = block
		return nil
	})
	if err != nil {
		return err
	}
	return parallel.Chunks(ctx, vectors.Rows, taskRows, func(lo, hi int) error {
		for _, block := range slices.Backward(blocks) {
			block.Leave(vectors.Slice(lo, hi))
		}
		return nil
	})
}

// values returns the eigenvalues, descending.
func (t tridiagonal) values() ([]float64, error) {
	values := slices.Clone(t.diagonal)
	if !(gonum.Implementation{}).Dsterf(len(values), values, slices.Clone(t.beside)) {
		return nil, errNoEigenvectors
	}
	slices.Reverse(values)
	return values, nil
}

// vectors returns a unit row for each of some descending eigenvalues, by
// inverse iteration, as LAPACK's dstein does. t's norm must be about 1.
func (t tridiagonal) vectors(ctx context.Context, values []float64) (*kernel.Matrix, error) {
	// Vectors whose values lie further apart come out orthogonal to float32's precision.
	const clusterGap = 1e-8
	starts := []int{0}
	for i := 1; i <= len(values); i++ {
		if i == len(values) || values[i-1]-values[i] > clusterGap {
			starts = append(starts, i)
		}
	}
	vectors := kernel.NewMatrix(len(values), len(t.diagonal))
	newScratch := func() *[]float64 { return new([]float64) }
	return vectors, parallel.ForWith(ctx, len(starts)-1, newScratch, func(scratch *[]float64, c int) error {
		var near [][]float64 // the vectors of the last values, within clusterGap of this one
		for i := starts[c]; i < starts[c+1] && ctx.Err() == nil; i++ {
			for values[i-len(near)]-values[i] > clusterGap {
				near = near[1:]
			}
			vector, err := t.vector(values[i], i, near, scratch)
			if err != nil {
				return err
			}
			near = append(near, vector)
			narrow(vectors.Row(i), vector)
		}
		return nil
	})
}

// vector returns an eigenvector for value that is orthogonal to the others given.
func (t tridiagonal) vector(value float64, seed int, others [][]float64, scratch *[]float64) ([]float64, error) {
	const iterations, mostTries, nudge = 3, 10, 1e-14
	n, random := len(t.diagonal), rng.New(seed, "inverse iteration")
	x := make([]float64, n)
	for i := range x {
		x[i] = random.Float64() - 0.5
	}
	shift, done := value+nudge, 0
	for range mostTries {
		// Gtsv overwrites the matrix and the right-hand side, so it takes copies.
		work := (*scratch)[:0]
		work = append(work, x...)
		work = append(work, t.diagonal...)
		work = append(work, t.beside...)
		work = append(work, t.beside...)
		*scratch = work
		solution, shifted := work[:n], lapack64.Tridiagonal{N: n, D: work[n : 2*n], DL: work[2*n : 3*n-1], DU: work[3*n-1:]}
		floats.AddConst(-shift, shifted.D)
		solved := lapack64.Gtsv(blas.NoTrans, shifted, blas64.General{Rows: n, Cols: 1, Stride: 1, Data: solution})
		for _, other := range others {
			floats.AddScaled(solution, -floats.Dot(solution, other), other)
		}
		length := math.Sqrt(floats.Dot(solution, solution))
		if !solved || !(length > 0 && length <= math.MaxFloat64) {
			shift += nudge // it was exactly an eigenvalue
			continue
		}
		floats.ScaleTo(x, 1/length, solution)
		done++
		if done == iterations {
			return x, nil
		}
	}
	return nil, errNoEigenvectors
}
