package logreg

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"sentbench/internal/kernel"
	"sentbench/internal/parallel"
)

const (
	mostIterations = 5000
	// bufferStep is an odd number of cache lines, so that rows fall in different cache sets.
	bufferStep = chunkRows + 16
)

// solver advances the problems of a group of classes together. No problem's
// arithmetic depends on which classes share its group.
type solver struct {
	x       *design
	classes []*class
	fits    []*problem // every fold of every class

	// A row for each problem, by its number.
	vectors   *kernel.Matrix // its direction, in float32
	moves     *kernel.Matrix // the products of the design with that direction
	residuals *kernel.Matrix
	partials  []*kernel.Matrix // each chunk's share of its gradient

	buffers sync.Pool // of matrices with a row of bufferStep values for each problem
	scratch *curvatureScratch
}

// class is what the folds of one class share.
type class struct {
	number  int
	targets []float32 // 1 in the rows of this class
	fits    []*problem
	preconditioner
}

// eachGroup calls do with a solver for each group of classes.
func eachGroup(ctx context.Context, x *design, heldOut []int, do func(*solver) error) error {
	// Some 20 problems are enough to hide the time that loading the features takes.
	const problemsPerGroup = 20
	size := max(1, problemsPerGroup/len(heldOut))
	return parallel.Chunks(ctx, x.problems, size, func(lo, hi int) error { return do(newSolver(x, lo, hi, heldOut)) })
}

func newSolver(x *design, firstClass, endClass int, heldOut []int) *solver {
	n, dim, count := x.rows.Rows, x.rows.Cols, (endClass-firstClass)*len(heldOut)
	s := &solver{x: x, vectors: kernel.NewMatrix(count, dim), moves: kernel.NewMatrix(count, n), residuals: kernel.NewMatrix(count, n)}
	s.buffers.New = func() any { return kernel.NewMatrix(count, bufferStep) }
	for range x.chunks {
		s.partials = append(s.partials, kernel.NewMatrix(count, dim))
	}
	for number := firstClass; number < endClass; number++ {
		c := &class{number: number, targets: make([]float32, n), preconditioner: newPreconditioner(x, len(heldOut))}
		for i, label := range x.labels {
			if label == number {
				c.targets[i] = 1
			}
		}
		for _, fold := range heldOut {
			row := len(s.fits)
			p := newProblem(x, c, fold, row, s.moves.Row(row), s.residuals.Row(row))
			c.fits = append(c.fits, p)
			s.fits = append(s.fits, p)
		}
		s.classes = append(s.classes, c)
	}
	return s
}

// startFrom sets each problem to its class's row of start, or else to the best constant.
func (s *solver) startFrom(ctx context.Context, start *kernel.Matrix) {
	for _, p := range s.fits {
		if start == nil {
			p.direction[len(p.direction)-1] = p.logOdds()
		} else {
			widen(p.direction, start.Row(p.class.number))
		}
	}
	s.findMoves(ctx, s.fits)
	for _, p := range s.fits {
		p.slopeAt(1)
		p.advance(1)
	}
	s.findGradients(ctx, s.fits)
}

// solve takes every problem to its minimum at c.
func (s *solver) solve(ctx context.Context, c, tolerance float64) error {
	for _, p := range s.fits {
		p.begin(c)
	}
	active := slices.Clone(s.fits)
	for iteration := 0; ctx.Err() == nil; iteration++ {
		active = slices.DeleteFunc(active, func(p *problem) bool { return p.settle(tolerance) })
		if len(active) == 0 {
			return nil
		}
		if iteration == mostIterations {
			return notConverged(c)
		}
		for _, class := range s.classes {
			s.chooseDirections(class, iteration)
		}
		s.findMoves(ctx, active)
		_ = parallel.For(ctx, len(active), func(i int) error { // fails only with ctx
			p := active[i]
			p.advance(searchLine(floats.Dot(p.direction, p.gradient), p.slopeAt))
			return nil
		})
		s.findGradients(ctx, active)
	}
	return ctx.Err()
}

func notConverged(c float64) error {
	return fmt.Errorf("the classifier did not converge at C = %g; the features may be too large or too small for float32", c)
}

func (s *solver) chooseDirections(c *class, iteration int) {
	var turning []*problem
	for _, p := range c.fits {
		if !p.converged && (iteration > 0 || !p.extrapolate()) {
			turning = append(turning, p)
		}
	}
	if len(turning) == 0 {
		return
	}
	if c.due(iteration, len(turning)) {
		if s.scratch == nil {
			s.scratch = newCurvatureScratch(s.x)
		}
		c.refresh(c.fits, s.scratch)
		for _, p := range turning {
			p.memory.forget()
		}
	}
	rows := make([]int32, len(turning))
	for i, p := range turning {
		p.memory.before(p.direction, p.gradient)
		narrow(s.vectors.Row(p.row), p.direction)
		rows[i] = int32(p.row)
	}
	c.divide(s.vectors, rows, turning[0].ridge)
	for _, p := range turning {
		widen(p.direction, s.vectors.Row(p.row))
		p.memory.after(p.direction)
	}
}

// eachChunk calls do for each chunk, with the numbers of the problems that train
// on it and room for a value for each of those and each row.
func (s *solver) eachChunk(ctx context.Context, problems []*problem, do func(number int, c chunk, rows []int32, values []float32)) {
	_ = parallel.For(ctx, len(s.x.chunks), func(number int) error { // fails only with ctx
		c, rows := s.x.chunks[number], make([]int32, 0, len(problems))
		for _, p := range problems {
			if p.heldOut != c.fold {
				rows = append(rows, int32(p.row))
			}
		}
		values := s.buffers.Get().(*kernel.Matrix)
		defer s.buffers.Put(values)
		do(number, c, rows, values.Data)
		return nil
	})
}

// findMoves multiplies the design by each problem's direction.
func (s *solver) findMoves(ctx context.Context, problems []*problem) {
	for _, p := range problems {
		// The weights must move by exactly what the scores move by.
		narrow(s.vectors.Row(p.row), p.direction)
		widen(p.direction, s.vectors.Row(p.row))
	}
	s.eachChunk(ctx, problems, func(_ int, c chunk, rows []int32, values []float32) {
		kernel.Dots(values, bufferStep, s.vectors.Pick(rows), s.x.rows.Span(c.lo, c.hi))
		for i, row := range rows {
			copy(s.moves.Row(int(row))[c.lo:c.hi], values[i*bufferStep:])
		}
	})
}

// findGradients multiplies each problem's residuals by the design.
func (s *solver) findGradients(ctx context.Context, problems []*problem) {
	s.eachChunk(ctx, problems, func(number int, c chunk, rows []int32, values []float32) {
		for i, row := range rows {
			copy(values[i*bufferStep:], s.residuals.Row(int(row))[c.lo:c.hi])
			clear(s.partials[number].Row(int(row)))
		}
		kernel.AddProduct(s.partials[number].Pick(rows), values, bufferStep, 1, s.x.rows.Span(c.lo, c.hi))
	})
	for _, p := range problems {
		clear(p.lossGradient)
		for number, c := range s.x.chunks {
			if c.fold != p.heldOut {
				for j, v := range s.partials[number].Row(p.row) {
					p.lossGradient[j] -= float64(v)
				}
			}
		}
	}
}

// storeMeans writes each class's weights, averaged over its folds, to its row of dst.
func (s *solver) storeMeans(dst *kernel.Matrix) {
	for _, c := range s.classes {
		mean := make([]float64, dst.Cols)
		for _, p := range c.fits {
			floats.AddScaled(mean, 1/float64(len(c.fits)), p.weights)
		}
		narrow(dst.Row(c.number), mean)
	}
}

// scoreHeldOut yields each problem's scores on the rows that it did not see.
func (s *solver) scoreHeldOut(yield func(class, firstRow int, scores []float32)) {
	values := s.buffers.Get().(*kernel.Matrix)
	defer s.buffers.Put(values)
	for _, p := range s.fits {
		narrow(s.vectors.Row(p.row), p.weights)
	}
	for _, c := range s.x.chunks {
		var rows []int32
		for _, p := range s.fits {
			if p.heldOut == c.fold {
				rows = append(rows, int32(p.row))
			}
		}
		kernel.Dots(values.Data, bufferStep, s.vectors.Pick(rows), s.x.rows.Span(c.lo, c.hi))
		for i, row := range rows {
			yield(s.fits[row].class.number, c.lo, values.Data[i*bufferStep:][:c.hi-c.lo])
		}
	}
}

func narrow(dst []float32, src []float64) {
	for i, v := range src {
		dst[i] = float32(v)
	}
}

func widen(dst []float64, src []float32) {
	for i, v := range src {
		dst[i] = float64(v)
	}
}
