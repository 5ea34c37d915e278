package logreg

import (
	"context"
	"math"
	"slices"
	"sync"

	"sentbench/internal/kernel"
	"sentbench/internal/parallel"
)

// sparseSolver advances several problems together, so that they share each
// pass over the design. No problem's arithmetic depends on the others.
type sparseSolver struct {
	x      *sparseDesign
	active []*sparseProblem

	// A column for each active problem.
	byRow, byFeature *kernel.Matrix
}

// SparseProblemsAtOnce says how many problems share a pass over so many sparse
// rows. Each takes about 256 bytes a row.
func SparseProblemsAtOnce(rows int) int {
	if rows > 100_000 {
		return kernel.Lanes
	}
	return 4 * kernel.Lanes
}

// solvePaths takes each class on each fold through the values of C in turn. It
// calls solved, perhaps from several goroutines, whenever a problem reaches a minimum.
func (x *sparseDesign) solvePaths(ctx context.Context, d Data, foldOf, heldOut []int, cs []float64, tolerance float64, solved func(*sparseProblem)) error {
	return parallel.Chunks(ctx, d.problems()*len(heldOut), SparseProblemsAtOnce(x.rows.Rows), func(lo, hi int) error {
		s := &sparseSolver{x: x, byRow: kernel.NewMatrix(x.rows.Rows, hi-lo), byFeature: kernel.NewMatrix(x.rows.Cols, hi-lo)}
		for i := lo; i < hi; i++ {
			p := newSparseProblem(d.Labels, foldOf, i/len(heldOut), heldOut[i%len(heldOut)], cs[0])
			if !p.isOneSided() {
				s.active = append(s.active, p)
				continue
			}
			for ; p.solved < len(cs); p.solved++ {
				solved(p)
			}
		}
		for len(s.active) > 0 {
			s.findGradients(ctx)
			converged := s.converged(tolerance)
			err := parallel.For(ctx, len(s.active), func(i int) error {
				p := s.active[i]
				p.finishGradient()
				if slices.Contains(converged, p) {
					solved(p)
					p.solved++
					if p.solved == len(cs) {
						return nil
					}
					p.begin(cs[p.solved])
				} else {
					p.step()
				}
				if p.iterations > mostIterations {
					return notConverged(cs[p.solved])
				}
				return nil
			})
			if err != nil {
				return err
			}
			s.active = slices.DeleteFunc(s.active, func(p *sparseProblem) bool { return p.solved == len(cs) })
		}
		return nil
	})
}

// findGradients leaves each active problem's gradient in the centred weights in
// its column of byFeature, and gives the problem the product of that with the design.
func (s *sparseSolver) findGradients(ctx context.Context) {
	for _, m := range []*kernel.Matrix{s.byRow, s.byFeature} { // narrower rows leave more of them in the cache
		m.Cols = len(s.active)
		m.Stride = (m.Cols + kernel.Lanes - 1) / kernel.Lanes * kernel.Lanes
	}
	// These fail only with ctx.
	_ = parallel.For(ctx, len(s.active), func(i int) error {
		s.active[i].startGradient()
		return nil
	})
	const rowsAtOnce = 256
	_ = parallel.Chunks(ctx, s.byRow.Rows, rowsAtOnce, func(lo, hi int) error {
		block := s.byRow.Slice(lo, hi)
		clear(block.Data)
		for column, p := range s.active {
			for i, value := range p.gradient[lo:hi] {
				block.Data[i*block.Stride+column] = float32(value)
			}
		}
		return nil
	})
	multiply(ctx, s.byFeature, s.x.transposed, s.byRow)
	multiply(ctx, s.byRow, s.x.rows, s.byFeature)
	_ = parallel.Chunks(ctx, s.byRow.Rows, rowsAtOnce, func(lo, hi int) error {
		block := s.byRow.Slice(lo, hi)
		for column, p := range s.active {
			_, products := halves(p.gradient)
			for i := range products[lo:hi] {
				products[lo+i] = float64(block.Data[i*block.Stride+column])
			}
		}
		return nil
	})
}

// converged lists the active problems whose gradients are small enough, in the
// uncentred coordinates that the tolerance is stated in. It goes feature by
// feature, since the first few rule out most problems.
func (s *sparseSolver) converged(tolerance float64) []*sparseProblem {
	type candidate struct {
		column           int
		limit, intercept float32
	}
	var candidates []candidate
	for column, p := range s.active {
		if limit := tolerance * float64(p.trainingRows); math.Abs(p.interceptSlope()) < limit {
			candidates = append(candidates, candidate{column, float32(limit), float32(p.interceptSlope())})
		}
	}
	for feature := 0; feature < len(s.x.mean) && len(candidates) > 0; feature++ {
		row, mean := s.byFeature.Row(feature), s.x.mean[feature]
		for i := len(candidates) - 1; i >= 0; i-- {
			c := candidates[i]
			if entry := row[c.column] + float32(mean*c.intercept); !(-c.limit < entry && entry < c.limit) {
				candidates = slices.Delete(candidates, i, i+1)
			}
		}
	}
	var problems []*sparseProblem
	for _, c := range candidates {
		problems = append(problems, s.active[c.column])
	}
	return problems
}

// followPath cross-validates each C.
func (x *sparseDesign) followPath(ctx context.Context, d Data, folds plan, cs []float64, tolerance float64) (path, error) {
	predicted := make([]*bestClasses, len(cs))
	for i := range predicted {
		predicted[i] = newBestClasses(x.rows.Rows, d.problems())
	}
	found := path{refit: func(i int) (*Model, error) { return x.fit(ctx, d, folds.foldOf, folds.final, cs[i], tolerance) }}
	heldOut := folds.heldOut
	var finals [][]float64 // the weights of the final fit at each C
	if d.problems() == 1 { // the folds leave a SIMD lane spare, in which the final fit costs nothing
		heldOut = slices.Compact(append(slices.Clip(heldOut), folds.final))
		finals = make([][]float64, len(cs))
		found.refit = func(i int) (*Model, error) {
			m := x.newModel(cs[i], 1)
			x.storeWeights(m.weights.Row(0), finals[i])
			return m, nil
		}
	}
	var predicting sync.Mutex
	err := x.solvePaths(ctx, d, folds.foldOf, heldOut, cs, tolerance, func(p *sparseProblem) {
		predicting.Lock()
		defer predicting.Unlock()
		for row, fold := range folds.foldOf {
			if fold == p.heldOut {
				predicted[p.solved].offer(p.class, row, p.scores[row:row+1])
			}
		}
		if finals != nil && p.heldOut == folds.final {
			finals[p.solved] = p.solution()
		}
	})
	for _, best := range predicted {
		found.accuracies = append(found.accuracies, heldOutAccuracy(best.class, d.Labels, folds.foldOf, folds.heldOut))
	}
	return found, err
}

// fit trains on the rows outside one fold.
func (x *sparseDesign) fit(ctx context.Context, d Data, foldOf []int, heldOut int, c, tolerance float64) (*Model, error) {
	m := x.newModel(c, d.problems())
	return m, x.solvePaths(ctx, d, foldOf, []int{heldOut}, []float64{c}, tolerance, func(p *sparseProblem) {
		x.storeWeights(m.weights.Row(p.class), p.solution())
	})
}

// storeWeights turns a problem's solution into a row of a model.
func (x *sparseDesign) storeWeights(weights []float32, solution []float64) {
	for column, feature := range x.original {
		rows, values := x.transposed.Row(column)
		weight := 0.0
		for k, row := range rows {
			weight += solution[row] * float64(values[k])
		}
		weights[feature] = float32(weight)
	}
	weights[x.features] = float32(solution[x.rows.Rows])
}
