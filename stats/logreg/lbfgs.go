package logreg

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// memory is the recent steps of L-BFGS. gonum's cannot serve: it has no
// preconditioner, and cannot be advanced in step with other problems.
type memory struct {
	pairs                   []pair // oldest first
	spare                   []pair
	lastWeights, lastSlopes []float64
	started                 bool
	dot                     func(u, v []float64) float64
}

type pair struct {
	step, change []float64 // of the weights, and of the gradient
	curvature    float64   // step·change
	alpha        float64
}

const rememberedSteps = 10

func newMemory(dim, steps int, dot func(u, v []float64) float64) memory {
	m := memory{dot: dot, lastWeights: make([]float64, dim), lastSlopes: make([]float64, dim)}
	for range steps {
		m.spare = append(m.spare, pair{step: make([]float64, dim), change: make([]float64, dim)})
	}
	return m
}

func (m *memory) forget() {
	m.spare = append(m.spare, m.pairs...)
	m.pairs = m.pairs[:0]
	m.started = false
}

// observe records the step that led to these weights.
func (m *memory) observe(weights, gradient []float64) {
	if m.started {
		if len(m.spare) == 0 {
			m.spare = append(m.spare, m.pairs[0])
			m.pairs = slices.Delete(m.pairs, 0, 1)
		}
		p := m.spare[len(m.spare)-1]
		floats.SubTo(p.step, weights, m.lastWeights)
		floats.SubTo(p.change, gradient, m.lastSlopes)
		p.curvature = m.dot(p.step, p.change)
		if p.curvature > 0 {
			m.pairs = append(m.pairs, p)
			m.spare = m.spare[:len(m.spare)-1]
		}
	}
	copy(m.lastWeights, weights)
	copy(m.lastSlopes, gradient)
	m.started = true
}

// before and after are the two loops that, around the preconditioner, turn a
// gradient into a direction.
func (m *memory) before(direction, gradient []float64) {
	floats.ScaleTo(direction, -1, gradient)
	for i := len(m.pairs) - 1; i >= 0; i-- {
		p := &m.pairs[i]
		p.alpha = m.dot(p.step, direction) / p.curvature
		floats.AddScaled(direction, -p.alpha, p.change)
	}
}

func (m *memory) after(direction []float64) {
	for _, p := range m.pairs {
		floats.AddScaled(direction, p.alpha-m.dot(p.change, direction)/p.curvature, p.step)
	}
}

// scale stands in for a preconditioner. It is the inverse of the curvature that
// the last step met, or initial if there was none.
func (m *memory) scale(initial float64) float64 {
	if len(m.pairs) == 0 {
		return initial
	}
	last := m.pairs[len(m.pairs)-1]
	return last.curvature / m.dot(last.change, last.change)
}

// searchLine finds where the slope along the direction has nearly vanished. It
// uses slopes alone: near the minimum, float32 cannot tell losses apart. first
// is the slope at 0, and the last call of slopeAt is at the step returned.
func searchLine(first float64, slopeAt func(step float64) float64) float64 {
	const (
		flatEnough = 0.1
		mostTrials = 40
		mostGrowth = 8
	)
	lo, loSlope := 0.0, first
	hi, hiSlope := math.Inf(1), 0.0
	step := 1.0
	for trial := 1; ; trial++ {
		slope := slopeAt(step)
		if math.Abs(slope) <= -flatEnough*first || trial == mostTrials {
			return step
		}
		if slope < 0 {
			lo, loSlope = step, slope
		} else {
			hi, hiSlope = step, slope
		}
		if math.IsInf(hi, 1) {
			step *= first / min(first-slope, first/mostGrowth)
		} else {
			// The secant, kept off the ends so that the bracket always shrinks.
			step = lo + (hi-lo)*min(0.9, max(0.1, loSlope/(loSlope-hiSlope)))
		}
		step = float64(float32(step))
	}
}
