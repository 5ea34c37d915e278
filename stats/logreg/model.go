package logreg

import (
	"context"
	"errors"
	"fmt"

	"sentbench/internal/kernel"
	"sentbench/stats/matrix"
)

// Data is a row of features and a class, from 0, for each example.
type Data struct {
	X       matrix.Table
	Labels  []int
	Classes int
}

func (d Data) check() error {
	if rows, _ := d.X.Dims(); rows != len(d.Labels) {
		panic("logreg: one label is needed for each row")
	}
	if d.Classes < 2 || len(d.Labels) < 2 {
		return fmt.Errorf("a classifier needs 2 classes and 2 texts, not %d and %d", d.Classes, len(d.Labels))
	}
	if !d.X.Finite() {
		return errors.New("the features hold a NaN or an infinity")
	}
	return nil
}

// problems returns how many binary problems the classes need.
func (d Data) problems() int {
	if d.Classes == 2 {
		return 1
	}
	return d.Classes
}

// Choice is the settings that cross-validation chooses.
type Choice struct {
	C          float64
	UnitLength bool // whether each row is scaled to length 1
}

// Model is a fitted classifier.
type Model struct {
	Choice
	transform
	weights *kernel.Matrix // a row for each problem, ending in the intercept
}

// Fit trains a classifier on all of d.
func Fit(ctx context.Context, d Data, c Choice, tolerance float64) (*Model, error) {
	if err := d.check(); err != nil {
		return nil, err
	}
	foldOf := make([]int, len(d.Labels))
	if sparse, ok := d.X.(*matrix.Sparse); ok {
		return newSparseDesign(sparse, c.UnitLength).fit(ctx, d, foldOf, noFold, c.C, tolerance)
	}
	return fit(ctx, newDesign(d, foldOf, 1, c.UnitLength), []int{noFold}, c, tolerance, nil)
}

// fit trains on the rows outside one fold, from start's rows if there are any.
func fit(ctx context.Context, x *design, heldOut []int, c Choice, tolerance float64, start *kernel.Matrix) (*Model, error) {
	m := &Model{Choice: c, transform: x.transform, weights: kernel.NewMatrix(x.problems, x.rows.Cols)}
	return m, eachGroup(ctx, x, heldOut, func(s *solver) error {
		s.startFrom(ctx, start)
		if err := s.solve(ctx, c.C, tolerance); err != nil {
			return err
		}
		s.storeMeans(m.weights)
		return nil
	})
}

// Predict returns the class of each row of x. Ties go to the lower class.
func (m *Model) Predict(x matrix.Table) []int {
	if sparse, ok := x.(*matrix.Sparse); ok {
		return m.predictSparse(sparse)
	}
	return m.predictDense(x.(*matrix.Matrix))
}

func (m *Model) predictSparse(x *matrix.Sparse) []int {
	if m.unitLength {
		x = scaledToUnitLength(x)
	}
	predicted, scores := newBestClasses(x.Rows, m.weights.Rows), make([]float32, x.Rows)
	for problem := range m.weights.Rows {
		w, b := m.Coefficients(problem)
		for i := range scores {
			columns, values := x.Row(i)
			score := b
			for k, column := range columns {
				score += w[column] * float64(values[k])
			}
			scores[i] = float32(score)
		}
		predicted.offer(problem, 0, scores)
	}
	return predicted.class
}

func (m *Model) predictDense(x *matrix.Matrix) []int {
	const rowsAtOnce = 64
	problems := m.weights.Rows
	rows, scores := kernel.NewMatrix(rowsAtOnce, m.weights.Cols), make([]float32, rowsAtOnce*problems)
	predicted := newBestClasses(x.Rows, problems)
	for lo := 0; lo < x.Rows; lo += rowsAtOnce {
		n := min(rowsAtOnce, x.Rows-lo)
		for i := range n {
			m.apply(rows.Row(i), x.Row(lo+i))
		}
		kernel.Dots(scores, n, m.weights.All(), rows.Span(0, n))
		for problem := range problems {
			predicted.offer(problem, lo, scores[problem*n:][:n])
		}
	}
	return predicted.class
}

// Coefficients returns w and b of a class's problem, or with two classes, of
// problem 0, whose positive class is 0. With UnitLength they apply to scaled rows.
func (m *Model) Coefficients(problem int) (w []float64, b float64) {
	row := m.weights.Row(problem)
	w, b = make([]float64, len(m.mean)), float64(row[len(m.mean)])
	for j, mean := range m.mean {
		w[j] = float64(row[j])
		b -= w[j] * float64(mean)
	}
	return w, b
}

// bestClasses finds each row's best class, in whatever order the classes are scored.
type bestClasses struct {
	class []int
	score []float32
}

func newBestClasses(rows, problems int) *bestClasses {
	b := &bestClasses{class: make([]int, rows), score: make([]float32, rows)}
	for i := range b.class {
		b.class[i] = problems // a lone problem's negative class, which scores 0
		if problems > 1 {
			b.score[i] = -3e38
		}
	}
	return b
}

func (b *bestClasses) offer(class, firstRow int, scores []float32) {
	for i, score := range scores {
		if row := firstRow + i; score > b.score[row] || score == b.score[row] && class < b.class[row] {
			b.class[row], b.score[row] = class, score
		}
	}
}
