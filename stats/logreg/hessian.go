package logreg

import (
	"math"

	"sentbench/internal/kernel"
)

// preconditioner is an estimate of a class's inverse Hessian. It changes how
// fast a problem converges, never where to, so the folds can share it.
type preconditioner struct {
	x       *design
	inverse *kernel.Matrix // R with RᵀR the estimate; nil while the diagonal serves
	between []float32

	// A Hessian is made when the steps since the last have cost as much as it
	// will. Both are counted in steps of one problem.
	cost, spent float64
	wait        float64 // what must be spent before the next
}

// sampleSize is how many rows a Hessian is estimated from.
func (x *design) sampleSize() float64 { return max(500, 6*float64(x.rows.Cols)) }

func newPreconditioner(x *design, folds int) preconditioner {
	const expectedSteps = 10 // of each fold; fewer are rare, so they count as spent
	n, dim := float64(x.rows.Rows), float64(x.rows.Cols)
	cost := (0.6*min(n, x.sampleSize()) + dim) * dim / (2 * n) // a triangle, and its elimination
	return preconditioner{x: x, between: make([]float32, folds*x.rows.Cols), cost: max(cost, 2*float64(folds)), spent: expectedSteps * float64(folds)}
}

// due counts a step of some problems, and reports whether a new Hessian should
// come first. Each wipes L-BFGS's memory, so at one C they come ever more rarely.
func (p *preconditioner) due(iteration, problems int) bool {
	if iteration <= 1 {
		p.wait = p.cost
	}
	// The first step at a new C goes so far that a Hessian from before it is wasted.
	due := p.spent >= p.wait && (iteration > 0 || p.inverse == nil)
	if due {
		p.spent, p.wait = 0, 4*p.wait
	}
	p.spent += float64(problems)
	return due
}

// divide multiplies some rows of vectors by the estimate.
func (p *preconditioner) divide(vectors *kernel.Matrix, rows []int32, ridge float64) {
	if p.inverse == nil {
		curvature := float64(p.x.rows.Rows) / 8
		for _, row := range rows {
			vector := vectors.Row(int(row))
			for j, variance := range p.x.variance {
				vector[j] /= float32(ridge + curvature*variance)
			}
			vector[len(vector)-1] /= float32(curvature)
		}
		return
	}
	dim, picked := vectors.Cols, vectors.Pick(rows)
	kernel.Dots(p.between, dim, picked, p.inverse.All())
	for _, row := range rows {
		clear(vectors.Row(int(row)))
	}
	kernel.AddProduct(picked, p.between, dim, 1, p.inverse.All())
}

type curvatureScratch struct {
	curvature, chances []float32      // of each row of the design
	weighted           *kernel.Matrix // a panel of rows, each times its curvature
	system             *kernel.Matrix // the Hessian, then the identity
}

const panelRows = 96

func newCurvatureScratch(x *design) *curvatureScratch {
	n, dim := x.rows.Rows, x.rows.Cols
	return &curvatureScratch{
		curvature: make([]float32, n), chances: make([]float32, chunkRows),
		weighted: kernel.NewMatrix(panelRows, dim), system: kernel.NewMatrix(dim, 2*x.rows.Stride),
	}
}

// refresh estimates the Hessian at the mean of the folds' present scores.
func (p *preconditioner) refresh(fits []*problem, s *curvatureScratch) {
	clear(s.curvature)
	for _, fit := range fits {
		for _, c := range p.x.chunks {
			if c.fold != fit.heldOut {
				curvature := s.curvature[c.lo:c.hi]
				for i, residual := range fit.residuals[c.lo:c.hi] {
					miss := math.Float32frombits(math.Float32bits(residual) &^ (1 << 31))
					curvature[i] += miss * (1 - miss)
				}
			}
		}
	}
	kernel.Scale(s.curvature, 1/float32(len(fits)), s.curvature)

	clear(s.system.Data)
	rows, weights := sampleRows(s.curvature, p.x.sampleSize())
	for lo := 0; lo < len(rows); lo += panelRows {
		hi := min(len(rows), lo+panelRows)
		s.addPanel(p.x.rows, rows[lo:hi], weights[lo:hi])
	}
	if p.inverse == nil {
		p.inverse = kernel.NewMatrix(p.x.rows.Cols, p.x.rows.Cols)
	}
	invertFactor(p.inverse, s.system, float32(fits[0].ridge))
}

// sampleRows picks about size rows, each with a chance in proportion to its
// curvature but at most 1, and weights them to keep the sum unbiased.
func sampleRows(curvature []float32, size float64) (rows []int32, weights []float32) {
	const passes = 4
	certain := float32(math.Inf(1)) // the curvature from which a row is always picked
	for range passes {
		var below, above float64
		for _, h := range curvature {
			if h < certain {
				below += float64(h)
			} else {
				above++
			}
		}
		certain = max(1e-12, float32(below/max(1, size-above)))
	}
	var skipped float32 // the curvature of the rows that no sampled row stands for yet
	for i, h := range curvature {
		if h < certain {
			skipped += h
			if skipped < certain {
				continue
			}
			skipped -= certain
			h = certain
		}
		rows = append(rows, int32(i))
		weights = append(weights, h)
	}
	return rows, weights
}

// addPanel adds weighted outer products of rows to the Hessian's upper triangle.
func (s *curvatureScratch) addPanel(x *kernel.Matrix, rows []int32, weights []float32) {
	const band = 24
	for i, row := range rows {
		kernel.Scale(s.weighted.Row(i), weights[i], x.Row(int(row)))
	}
	picked := x.Pick(rows)
	for lo := 0; lo < x.Cols; lo += band {
		hessian := s.system.Span(lo, min(x.Cols, lo+band)).Columns(lo, x.Cols)
		kernel.AddProduct(hessian, s.weighted.Data[lo:], 1, s.weighted.Stride, picked.Columns(lo, x.Cols))
	}
}

// invertFactor sets dst to U⁻ᵀ, where UᵀU is the Hessian plus the ridge, by
// eliminating on the Hessian and the identity side by side. It is several times
// faster than gonum's float64 Cholesky, which would dominate a search.
func invertFactor(dst, system *kernel.Matrix, ridge float32) {
	const jitter = 1e-5 // keeps a pivot above float32's rounding
	dim, identity := dst.Cols, dst.Stride
	multipliers := make([]float32, dim)
	for i := range dim {
		row := system.Row(i)
		least := jitter*row[i] + 1e-9
		if i < dim-1 {
			least += ridge
		}
		row[i] += least
		row[identity+i] = 1
		for j := range i {
			multipliers[j] = -system.Data[j*system.Stride+i]
		}
		lo, hi := i&^(kernel.Lanes-1), identity+i+1
		kernel.AddProduct(system.Span(i, i+1).Columns(lo, hi), multipliers, 0, 1, system.Span(0, i).Columns(lo, hi))
		kernel.Scale(row[lo:hi], float32(1/math.Sqrt(float64(max(row[i], least)))), row[lo:hi])
		copy(dst.Row(i), row[identity:])
	}
}
