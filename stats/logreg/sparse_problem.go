package logreg

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"sentbench/internal/kernel"
)

// Sparse features usually far outnumber the texts, but the weights are always a
// combination of the centred rows: w = Xᵀa. So a sparse problem keeps each of
// its vectors in two halves, of a value for each row and one for the intercept.
// The first half holds a, and the second Xw = XXᵀa. The dot product of two such
// vectors is then the first half of one times the second half of the other.

func halves(vector []float64) (coefficients, products []float64) {
	return vector[:len(vector)/2], vector[len(vector)/2:]
}

func dotOfHalves(u, v []float64) float64 { return floats.Dot(u[:len(u)/2], v[len(v)/2:]) }

// sparseProblem is one class against the rest, on the rows outside one fold.
// Its objective is that of a [problem].
type sparseProblem struct {
	class, heldOut int
	trainingRows   int
	interceptScale float64 // the value of the constant feature

	// An entry for each row. Targets and trains are 0 in the held-out fold.
	targets, trains, scores, moves, residuals []float32

	// In two halves.
	weights, gradient, direction []float64
	previous                     []float64 // the solution at the C before the last

	ridge      float64
	memory     memory
	solved     int // values of C so far
	iterations int // at this one
}

func newSparseProblem(labels, foldOf []int, class, heldOut int, c float64) *sparseProblem {
	const remembered = 5
	n := len(labels)
	perRow := func() []float32 { return make([]float32, n) }
	vector := func() []float64 { return make([]float64, 2*(n+1)) }
	p := &sparseProblem{
		class: class, heldOut: heldOut, interceptScale: 1, ridge: 1 / c,
		targets: perRow(), trains: perRow(), scores: perRow(), moves: perRow(), residuals: perRow(),
		weights: vector(), gradient: vector(), direction: vector(), previous: vector(),
		memory: newMemory(2*(n+1), remembered, dotOfHalves),
	}
	for i, label := range labels {
		if foldOf[i] == heldOut {
			continue
		}
		p.trains[i] = 1
		p.trainingRows++
		if label == class {
			p.targets[i] = 1
		}
	}

	// It starts as the best constant.
	coefficients, products := halves(p.direction)
	coefficients[n] = logOdds(sum(p.targets), p.trainingRows)
	if p.isOneSided() {
		const certain = 30 // log-odds at which the gradient is far below any useful tolerance
		coefficients[n] = math.Copysign(certain, coefficients[n])
	}
	products[n] = coefficients[n]
	p.findMoves()
	p.findResiduals(1)
	p.advance(1)
	p.scaleIntercept()
	return p
}

// isOneSided reports whether the class has none of the training rows, or all.
// There is then no minimum to step towards, and the first constant is the answer at every C.
func (p *sparseProblem) isOneSided() bool {
	positives := int(sum(p.targets))
	return positives == 0 || positives == p.trainingRows
}

// scaleIntercept gives the intercept about the curvature that the weights have.
// With less than the ridge, steps would grow so long that the part of a which
// Xᵀ sends to zero could grow without bound.
func (p *sparseProblem) scaleIntercept() {
	const usualEigenvalue, leastCurvature = 10, 1e-3
	curvature := leastCurvature
	for _, residual := range p.residuals {
		miss := math.Abs(float64(residual))
		curvature += miss * (1 - miss)
	}
	n := len(p.residuals)
	scale := math.Sqrt(p.ridge/curvature + usualEigenvalue/float64(n))
	for _, at := range []int{n, 2*n + 1} {
		p.weights[at] *= p.interceptScale / scale
		p.previous[at] *= p.interceptScale / scale
		p.gradient[at] *= scale / p.interceptScale
	}
	p.interceptScale = scale
}

// interceptSlope is the derivative of the objective in the intercept.
func (p *sparseProblem) interceptSlope() float64 {
	return p.gradient[len(p.gradient)-1] / p.interceptScale
}

// startGradient sets the first half of the gradient. Its mean is removed, which
// has the effect of centring the design.
func (p *sparseProblem) startGradient() {
	n := len(p.scores)
	coefficients, products := halves(p.gradient)
	residuals := sum(p.residuals)
	mean := (p.ridge*floats.Sum(p.weights[:n]) - residuals) / float64(n)
	for i, residual := range p.residuals {
		// Rounding here keeps the halves consistent, since the design multiplies float32 values.
		coefficients[i] = float64(float32(p.ridge*p.weights[i] - float64(residual) - mean))
	}
	coefficients[n] = -p.interceptScale * residuals
	products[n] = coefficients[n]
}

// finishGradient centres the second half of the gradient, once the caller has filled it in.
func (p *sparseProblem) finishGradient() {
	_, products := halves(p.gradient)
	products = penalised(products)
	floats.AddConst(-floats.Sum(products)/float64(len(products)), products)
}

// step moves towards the minimum at the present C.
func (p *sparseProblem) step() {
	p.memory.observe(p.weights, p.gradient)
	p.memory.before(p.direction, p.gradient)
	floats.Scale(p.memory.scale(1/(p.ridge+1)), p.direction)
	p.memory.after(p.direction)
	if dotOfHalves(p.direction, p.gradient) >= 0 { // rounding has spoilt the remembered steps
		p.memory.forget()
		floats.ScaleTo(p.direction, -1/(p.ridge+1), p.gradient)
	}
	p.followDirection()
}

// begin moves on to the next C, and takes a first step along the path so far.
func (p *sparseProblem) begin(c float64) {
	gradient, gradientProducts := halves(p.gradient)
	weights, weightProducts := halves(p.weights)
	floats.AddScaled(penalised(gradient), 1/c-p.ridge, penalised(weights))
	floats.AddScaled(penalised(gradientProducts), 1/c-p.ridge, penalised(weightProducts))
	p.ridge = 1 / c
	p.iterations = 0
	p.memory.forget()
	p.scaleIntercept()

	floats.SubTo(p.direction, p.weights, p.previous)
	copy(p.previous, p.weights)
	// If the weights are zero, the minimum has not moved. The gradient is then only
	// rounding error, and a search along it would find no end.
	const roundingPerRow = 1e-7
	if noise := roundingPerRow * float64(p.trainingRows); dotOfHalves(p.gradient, p.gradient) < noise*noise {
		return
	}
	if p.solved > 1 && dotOfHalves(p.direction, p.gradient) < 0 {
		p.memory.observe(p.weights, p.gradient)
		p.followDirection()
	} else {
		p.step()
	}
}

func (p *sparseProblem) followDirection() {
	p.iterations++
	p.findMoves()
	weights, _ := halves(p.weights)
	direction, products := halves(p.direction)
	along := floats.Dot(penalised(weights), penalised(products))
	square := floats.Dot(penalised(direction), penalised(products))
	p.advance(searchLine(dotOfHalves(p.direction, p.gradient), func(step float64) float64 {
		p.findResiduals(step)
		return p.ridge*(along+step*square) - float64(kernel.Dot(p.residuals, p.moves))
	}))
}

// findMoves sets how far a whole step along the direction moves each row's score.
func (p *sparseProblem) findMoves() {
	_, products := halves(p.direction)
	intercept := p.interceptScale * products[len(p.moves)]
	for i := range p.moves {
		p.moves[i] = float32(products[i] + intercept)
	}
}

// findResiduals sets the residuals to what they are after a step.
func (p *sparseProblem) findResiduals(step float64) {
	copy(p.residuals, p.scores)
	kernel.Axpy(p.residuals, float32(step), p.moves)
	kernel.Residuals(p.residuals, p.residuals, p.targets, p.trains)
}

func (p *sparseProblem) advance(step float64) {
	floats.AddScaled(p.weights, step, p.direction)
	kernel.Axpy(p.scores, float32(step), p.moves)
}

// solution returns how much of each uncentred row the weights hold, and then the intercept.
func (p *sparseProblem) solution() []float64 {
	n := len(p.scores)
	solution := slices.Clone(p.weights[:n+1])
	floats.AddConst(-floats.Sum(solution[:n])/float64(n), solution[:n])
	solution[n] *= p.interceptScale
	return solution
}
