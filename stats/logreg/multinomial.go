package logreg

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"sentbench/internal/kernel"
	"sentbench/stats/matrix"
)

// FitMultinomial trains one softmax classifier on all of d, as scikit-learn's
// LogisticRegression does. It minimises ½‖W‖² + C·Σᵢ −ln softmax(W·xᵢ + b)[yᵢ].
// It is meant for a few texts of each class.
func FitMultinomial(ctx context.Context, d Data, c, tolerance float64) (*Model, error) {
	if d.Classes == 2 { // scikit-learn too fits two classes as one problem
		return Fit(ctx, d, Choice{C: c}, tolerance)
	}
	if err := d.check(); err != nil {
		return nil, err
	}
	rows, mean, constant := withIntercept(d)
	x := newSparseDesign(rows, false)
	weights, err := newSoftmax(x, d, 1/c).solve(ctx, tolerance*float64(constant))
	if err != nil {
		return nil, err
	}
	m := &Model{Choice: Choice{C: c}, transform: transform{mean: mean}, weights: kernel.NewMatrix(d.Classes, rows.Cols)}
	for column, feature := range x.original {
		for class := range d.Classes {
			m.weights.Row(class)[feature] = float32(weights[column*d.Classes+class])
		}
	}
	for class := range d.Classes {
		m.weights.Row(class)[len(mean)] *= constant
	}
	return m, nil
}

// withIntercept returns the features followed by a constant column, and the mean
// that was taken from them. Only dense ones are centred. If they are large, the
// constant is as large, or the intercept would hardly move.
func withIntercept(d Data) (rows *matrix.Sparse, mean []float32, constant float32) {
	n, dim := d.X.Dims()
	rows = matrix.NewSparse(dim + 1)
	if sparse, ok := d.X.(*matrix.Sparse); ok {
		for i := range n {
			columns, values := sparse.Row(i)
			rows.Append(append(columns, int32(dim)), append(values, 1))
		}
		return rows, make([]float32, dim), 1
	}
	x := newDesign(d, make([]int, n), 1, false)
	constant = float32(max(1, math.Sqrt(slices.Max(x.variance))))
	columns := make([]int32, dim+1)
	for j := range columns {
		columns[j] = int32(j)
	}
	for i := range n {
		x.rows.Row(i)[dim] = constant
		rows.Append(columns, x.rows.Row(i))
	}
	return rows, x.mean, constant
}

// softmax is the multinomial problem. Its objective is FitMultinomial's over C.
type softmax struct {
	x      *sparseDesign // ending in the constant column
	labels []int
	ridge  float64

	// Each has a column for each class.
	scores, moves, residuals *kernel.Matrix // and a row for each text
	byFeature                *kernel.Matrix
}

func newSoftmax(x *sparseDesign, d Data, ridge float64) *softmax {
	perText := func() *kernel.Matrix { return kernel.NewMatrix(x.rows.Rows, d.Classes) }
	return &softmax{
		x: x, labels: d.Labels, ridge: ridge,
		scores: perText(), moves: perText(), residuals: perText(), byFeature: kernel.NewMatrix(x.rows.Cols, d.Classes),
	}
}

// solve returns the weights at the minimum: those of every class for each feature in turn.
func (s *softmax) solve(ctx context.Context, tolerance float64) ([]float64, error) {
	features, classes := s.byFeature.Rows, s.byFeature.Cols
	size, penalisedSize := features*classes, (features-1)*classes
	weights, gradient, direction := make([]float64, size), make([]float64, size), make([]float64, size)
	memory := newMemory(size, rememberedSteps, floats.Dot)
	s.findResiduals(0)
	for range mostIterations {
		multiply(ctx, s.byFeature, s.x.transposed, s.residuals)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for j := range features {
			widen(gradient[j*classes:], s.byFeature.Row(j))
		}
		floats.Scale(-1, gradient)
		floats.AddScaled(gradient[:penalisedSize], s.ridge, weights[:penalisedSize])
		if floats.Norm(gradient, math.Inf(1)) < tolerance*float64(len(s.labels)) {
			return weights, nil
		}

		memory.observe(weights, gradient)
		memory.before(direction, gradient)
		floats.Scale(memory.scale(1/floats.Norm(gradient, 2)), direction)
		memory.after(direction)
		for j := range features { // the weights must move by exactly what the scores move by
			narrow(s.byFeature.Row(j), direction[j*classes:][:classes])
			widen(direction[j*classes:], s.byFeature.Row(j))
		}
		multiply(ctx, s.moves, s.x.rows, s.byFeature)

		w, d := weights[:penalisedSize], direction[:penalisedSize]
		along, square := floats.Dot(w, d), floats.Dot(d, d)
		step := searchLine(floats.Dot(direction, gradient), func(step float64) float64 {
			s.findResiduals(step)
			return s.ridge*(along+step*square) - float64(kernel.Dot(s.residuals.Data, s.moves.Data))
		})
		floats.AddScaled(weights, step, direction)
		kernel.Axpy(s.scores.Data, float32(step), s.moves.Data)
	}
	return nil, notConverged(1 / s.ridge)
}

// findResiduals sets each text's residuals, its true class less the chance of each class, after a step.
func (s *softmax) findResiduals(step float64) {
	const leastScore = -30 // below the best; it keeps chances clear of subnormal numbers, which are slow
	copy(s.residuals.Data, s.scores.Data)
	kernel.Axpy(s.residuals.Data, float32(step), s.moves.Data)
	for i, label := range s.labels {
		row := s.residuals.Row(i)
		best := slices.Max(row)
		for class, score := range row {
			row[class] = float32(math.Exp(float64(max(leastScore, score-best))))
		}
		kernel.Scale(row, float32(-1/sum(row)), row)
		row[label]++
	}
}
