package bound

import (
	"context"
	"fmt"
	"math"

	"sentbench/internal/kernel"
)

const (
	mostSteps     = 10_000
	mostLineSteps = 50
	// lineTolerance is the share of its first slope at which a line search ends.
	lineTolerance = 0.01
)

// objective is the encoders' loss on fixed examples, as a function of u = v − m:
//
//	L(u) = −Σ ln s(y·x·(m+u)) / |S| + α/2·‖u‖²
//
// It is strongly convex for α > 0.
type objective struct {
	*examples
	alpha     float64
	residuals []float32
}

// gradient sets its one row to ∇L(u). scores holds x·(m+u).
func (o *objective) gradient(gradient *kernel.Matrix, u, scores []float32) {
	kernel.Residuals(o.residuals, scores, o.positives, o.totals)
	kernel.Scale(o.residuals, float32(-1/o.tokens), o.residuals)
	kernel.Scale(gradient.Row(0), float32(o.alpha), u)
	kernel.AddProduct(gradient.All(), o.residuals, 0, 1, o.words)
}

// minimise returns the u at which ‖∇L‖ ≤ tolerance, by conjugate gradients from
// u = 0. Searching along a line needs only the scores, so a step reads the word
// vectors twice, however many points it tries.
func (e *examples) minimise(ctx context.Context, m *kernel.Matrix, alpha, tolerance float64) ([]float32, error) {
	o := objective{e, alpha, make([]float32, len(e.totals))}
	u, scores := make([]float32, m.Cols), e.scores(m.All())
	gradient, before, direction := kernel.NewMatrix(1, m.Cols), kernel.NewMatrix(1, m.Cols), kernel.NewMatrix(1, m.Cols)
	for step := 0; step < mostSteps && ctx.Err() == nil; step++ {
		gradient, before = before, gradient
		o.gradient(gradient, u, scores)
		g, old, d := gradient.Row(0), before.Row(0), direction.Row(0)
		square := dot(g, g)
		if square <= tolerance*tolerance {
			return u, nil
		}
		if math.IsNaN(square) || math.IsInf(square, 0) {
			return nil, errDiverged
		}
		// Polak and Ribière's rule, which restarts by itself when progress stalls.
		if step > 0 {
			keep := max(0, (square-dot(g, old))/dot(old, old))
			if keep*dot(g, d) >= square {
				keep = 0 // the direction would lead uphill
			}
			kernel.Scale(d, float32(keep), d)
		}
		kernel.Axpy(d, -1, g)
		changes := e.scores(direction.All())
		length := float32(o.search(scores, changes, dot(u, d), dot(d, d)))
		kernel.Axpy(u, length, d)
		kernel.Axpy(scores, length, changes)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return nil, fmt.Errorf("the loss did not reach its minimum in %d steps; raise lambda or gradient_tolerance", mostSteps)
}

// search minimises L(u + t·d) by Newton's method, kept inside a bracket.
// changes holds x·d.
func (o *objective) search(scores, changes []float32, ud, dd float64) (t float64) {
	low, high, first := 0.0, math.Inf(1), 0.0
	for step := range mostLineSteps {
		copy(o.residuals, scores)
		kernel.Axpy(o.residuals, float32(t), changes)
		kernel.Residuals(o.residuals, o.residuals, o.positives, o.totals)
		var slope, curvature float64
		for i, residual := range o.residuals {
			change, expected := changes[i], o.positives[i]-residual
			slope -= float64(residual * change)
			curvature += float64(expected * (1 - expected/o.totals[i]) * change * change)
		}
		slope = slope/o.tokens + o.alpha*(ud+t*dd)
		curvature = max(0, curvature)/o.tokens + o.alpha*dd
		if step == 0 {
			first = -slope
		}
		if first <= 0 || math.Abs(slope) <= lineTolerance*first {
			break
		}
		if slope < 0 {
			low = t
		} else {
			high = t
		}
		t -= slope / curvature
		if t <= low || t >= high {
			t = (low + high) / 2
		}
	}
	return t
}
