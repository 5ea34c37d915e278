package logreg

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"

	"sentbench/internal/inputerr"
	"sentbench/internal/kernel"
)

// Grid is what a search tries, and how it judges.
type Grid struct {
	Cs         []float64
	UnitLength []bool
	Folds      int
	Seed       int // of the folds
	Tolerance  float64
	// Dev, if set, marks the rows of a development set. They are then the only
	// held-out fold, and stay out of the final fit.
	Dev []bool
	// Groups, if set, numbers the rows. Rows with the same number share a fold.
	Groups []int
}

// DefaultGrid tries C from 0.01 to 10,000, with and without scaling, on 5 folds.
func DefaultGrid() Grid {
	return Grid{Cs: []float64{0.01, 0.1, 1, 10, 100, 1000, 10000}, UnitLength: []bool{false, true}, Folds: 5, Seed: 1, Tolerance: 1e-6}
}

// Validate reports the settings that are out of range.
func (g Grid) Validate() error {
	if len(g.Cs) == 0 {
		return inputerr.Setting("c", "needs at least one value")
	}
	if len(g.UnitLength) == 0 {
		return inputerr.Setting("unit_length", "needs at least one value")
	}
	return errors.Join(checkC(slices.Min(g.Cs)), checkC(max(1, slices.Max(g.Cs))), checkTolerance(g.Tolerance), inputerr.Range("folds", g.Folds, 2, 100))
}

// Selection is the winner of a search.
type Selection struct {
	Choice
	Accuracy float64 // on held-out rows, averaged over the folds
	Model    *Model  // refitted with the Choice
}

// Beats reports whether s is preferred to other, which may be nil: the higher
// accuracy wins, then the smaller C, then no scaling. A full tie does not beat.
func (s *Selection) Beats(other *Selection) bool {
	const rounding = 1e-12
	switch {
	case other == nil:
		return true
	case math.Abs(s.Accuracy-other.Accuracy) > rounding:
		return s.Accuracy > other.Accuracy
	case s.C != other.C:
		return s.C < other.C
	}
	return !s.UnitLength && other.UnitLength
}

// plan says which rows each fit leaves out.
type plan struct {
	foldOf  []int
	folds   int
	heldOut []int // in turn, during the search
	final   int   // in the final fit
}

func (g Grid) plan(labels []int) (plan, error) {
	if g.Dev != nil {
		if !slices.Contains(g.Dev, true) || !slices.Contains(g.Dev, false) {
			return plan{}, errors.New("the training set and the development set must each hold a text")
		}
		p := plan{foldOf: make([]int, len(labels)), folds: 2, heldOut: []int{1}, final: 1}
		for i, dev := range g.Dev {
			if dev {
				p.foldOf[i] = 1
			}
		}
		return p, nil
	}
	p := plan{foldOf: StratifiedFolds(labels, g.Groups, g.Folds, g.Seed), final: noFold}
	p.folds = slices.Max(p.foldOf) + 1 // with fewer groups than folds, each group is a fold
	if p.folds < 2 {
		return plan{}, errors.New("cross-validation needs at least 2 different training texts")
	}
	for fold := range p.folds {
		p.heldOut = append(p.heldOut, fold)
	}
	return p, nil
}

// Search cross-validates every point of the grid, and refits the best.
func Search(ctx context.Context, d Data, g Grid) (*Selection, error) {
	if err := errors.Join(g.Validate(), d.check()); err != nil {
		return nil, err
	}
	p, err := g.plan(d.Labels)
	if err != nil {
		return nil, err
	}
	var (
		best       *Selection
		bestDesign *design
		bestStart  *kernel.Matrix
	)
	for _, unitLength := range g.UnitLength {
		x := newDesign(d, p.foldOf, p.folds, unitLength)
		path, err := followPath(ctx, x, p.heldOut, slices.Sorted(slices.Values(g.Cs)), g.Tolerance)
		if err != nil {
			return nil, err
		}
		for _, point := range path {
			candidate := &Selection{Choice: Choice{C: point.c, UnitLength: unitLength}, Accuracy: x.accuracy(point.predicted, p.heldOut)}
			if candidate.Beats(best) {
				best, bestDesign, bestStart = candidate, x, point.weights
			}
		}
	}
	if best.Model, err = fit(ctx, bestDesign, []int{p.final}, best.Choice, g.Tolerance, bestStart); err != nil {
		return nil, err
	}
	return best, nil
}

// pathPoint is what the folds found at one C.
type pathPoint struct {
	c         float64
	predicted *bestClasses   // for each row, by the fits that did not see it
	weights   *kernel.Matrix // averaged over the folds
}

func followPath(ctx context.Context, x *design, heldOut []int, cs []float64, tolerance float64) ([]pathPoint, error) {
	path := make([]pathPoint, len(cs))
	for i, c := range cs {
		path[i] = pathPoint{c: c, predicted: newBestClasses(x.rows.Rows, x.problems), weights: kernel.NewMatrix(x.problems, x.rows.Cols)}
	}
	var predicting sync.Mutex
	return path, eachGroup(ctx, x, heldOut, func(s *solver) error {
		s.startFrom(ctx, nil)
		for _, point := range path {
			if err := s.solve(ctx, point.c, tolerance); err != nil {
				return err
			}
			s.storeMeans(point.weights)
			s.scoreHeldOut(func(class, firstRow int, scores []float32) {
				predicting.Lock()
				defer predicting.Unlock()
				point.predicted.offer(class, firstRow, scores)
			})
		}
		return nil
	})
}

func (x *design) accuracy(predicted *bestClasses, heldOut []int) float64 {
	correct := make([]int, len(x.foldSizes))
	for _, c := range x.chunks {
		for i := c.lo; i < c.hi; i++ {
			if predicted.class[i] == x.labels[i] {
				correct[c.fold]++
			}
		}
	}
	sum := 0.0
	for _, fold := range heldOut {
		sum += float64(correct[fold]) / float64(x.foldSizes[fold])
	}
	return sum / float64(len(heldOut))
}
