package logreg

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"sentbench/internal/kernel"
)

// problem is one class against the rest, on the rows outside one fold. Its
// objective is the package's over C: the log-loss plus ½·ridge·‖w‖².
type problem struct {
	x       *design
	class   *class
	heldOut int
	row     int // in the solver's matrices
	ridge   float64

	// An entry for each column of the design.
	weights, direction     []float64
	gradient, lossGradient []float64
	previous               []float64 // the solution at the C before the last

	// An entry for each row of the design; those of the held-out fold stay 0.
	scores, moves, residuals []float32

	memory    memory
	solved    int // values of C so far
	converged bool
}

func newProblem(x *design, c *class, heldOut, row int, moves, residuals []float32) *problem {
	vector := func() []float64 { return make([]float64, x.rows.Cols) }
	return &problem{
		x: x, class: c, heldOut: heldOut, row: row,
		weights: vector(), direction: vector(), gradient: vector(), lossGradient: vector(), previous: vector(),
		scores: make([]float32, x.rows.Rows), moves: moves, residuals: residuals,
		memory: newMemory(x.rows.Cols, rememberedSteps, floats.Dot),
	}
}

// penalised drops the intercept.
func penalised(vector []float64) []float64 { return vector[:len(vector)-1] }

func (p *problem) logOdds() float64 {
	positives := 0.0
	for _, c := range p.x.chunks {
		if c.fold != p.heldOut {
			positives += float64(kernel.Dot(p.class.targets[c.lo:c.hi], p.x.ones[:c.hi-c.lo]))
		}
	}
	return logOdds(positives, p.x.trainingRows(p.heldOut))
}

func logOdds(positives float64, rows int) float64 {
	return math.Log((positives + 0.5) / (float64(rows) - positives + 0.5))
}

// begin moves on to the next C, and points the direction along the path so far.
func (p *problem) begin(c float64) {
	p.ridge, p.converged = 1/c, false
	p.memory.forget()
	floats.SubTo(p.direction, p.weights, p.previous)
	copy(p.previous, p.weights)
	p.solved++
}

// extrapolate reports whether the direction that begin set is worth a step.
func (p *problem) extrapolate() bool {
	return p.solved > 1 && floats.Dot(p.direction, p.gradient) < 0
}

// settle completes the gradient after a step, and reports whether it is small enough.
func (p *problem) settle(tolerance float64) bool {
	copy(p.gradient, p.lossGradient)
	floats.AddScaled(penalised(p.gradient), p.ridge, penalised(p.weights))
	p.memory.observe(p.weights, p.gradient)
	p.converged = p.x.largestEntry(p.gradient) < tolerance*float64(p.x.trainingRows(p.heldOut))
	return p.converged
}

// slopeAt returns the objective's derivative along the direction after a step,
// and leaves the residuals as they are there.
func (p *problem) slopeAt(step float64) float64 {
	w, d := penalised(p.weights), penalised(p.direction)
	slope := p.ridge * (floats.Dot(w, d) + step*floats.Dot(d, d))
	for _, c := range p.x.chunks {
		if c.fold == p.heldOut {
			continue
		}
		residuals, moves := p.residuals[c.lo:c.hi], p.moves[c.lo:c.hi]
		copy(residuals, p.scores[c.lo:c.hi])
		kernel.Axpy(residuals, float32(step), moves)
		kernel.Residuals(residuals, residuals, p.class.targets[c.lo:c.hi], p.x.ones[:len(moves)])
		slope -= float64(kernel.Dot(residuals, moves))
	}
	return slope
}

func (p *problem) advance(step float64) {
	floats.AddScaled(p.weights, step, p.direction)
	kernel.Axpy(p.scores, float32(step), p.moves)
}
