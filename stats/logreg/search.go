package logreg

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"

	"sentbench/internal/kernel"
	"sentbench/stats/matrix"
)

// Grid is what a search tries, and how it judges. It needs at least one C, all
// positive, one scaling and two folds. float32 resolves no Tolerance below 10⁻⁷.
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
	if err := d.check(); err != nil {
		return nil, err
	}
	p, err := g.plan(d.Labels)
	if err != nil {
		return nil, err
	}
	cs := slices.Sorted(slices.Values(g.Cs))
	sparse, isSparse := d.X.(*matrix.Sparse)
	scalings := g.UnitLength
	if isSparse && slices.Contains(scalings, false) && scaledToUnitLength(sparse) == sparse {
		scalings = []bool{false} // scaling would change nothing, and lose the tie
	}
	var best *Selection
	var refit func() (*Model, error)
	for _, unitLength := range scalings {
		var found path
		if isSparse {
			found, err = newSparseDesign(sparse, unitLength).followPath(ctx, d, p, cs, g.Tolerance)
		} else {
			found, err = newDesign(d, p.foldOf, p.folds, unitLength).followPath(ctx, p, cs, g.Tolerance)
		}
		if err != nil {
			return nil, err
		}
		for i, c := range cs {
			candidate := &Selection{Choice: Choice{C: c, UnitLength: unitLength}, Accuracy: found.accuracies[i]}
			if candidate.Beats(best) {
				best = candidate
				refit = func() (*Model, error) { return found.refit(i) }
			}
		}
	}
	if best.Model, err = refit(); err != nil {
		return nil, err
	}
	return best, nil
}

// path is what cross-validation found at each C, with one scaling.
type path struct {
	accuracies []float64
	refit      func(i int) (*Model, error) // trains the final model at one of them
}

// followPath cross-validates each C.
func (x *design) followPath(ctx context.Context, folds plan, cs []float64, tolerance float64) (path, error) {
	predicted := make([]*bestClasses, len(cs)) // for each row, by the fits that did not see it
	weights := make([]*kernel.Matrix, len(cs)) // averaged over the folds
	for i := range cs {
		predicted[i] = newBestClasses(x.rows.Rows, x.problems)
		weights[i] = kernel.NewMatrix(x.problems, x.rows.Cols)
	}
	var predicting sync.Mutex
	err := eachGroup(ctx, x, folds.heldOut, func(s *solver) error {
		s.startFrom(ctx, nil)
		for i, c := range cs {
			if err := s.solve(ctx, c, tolerance); err != nil {
				return err
			}
			s.storeMeans(weights[i])
			s.scoreHeldOut(func(class, firstRow int, scores []float32) {
				predicting.Lock()
				defer predicting.Unlock()
				predicted[i].offer(class, firstRow, scores)
			})
		}
		return nil
	})
	found := path{refit: func(i int) (*Model, error) {
		return fit(ctx, x, []int{folds.final}, Choice{C: cs[i], UnitLength: x.unitLength}, tolerance, weights[i])
	}}
	foldOf := slices.Sorted(slices.Values(folds.foldOf)) // the design's rows are sorted by fold
	for _, best := range predicted {
		found.accuracies = append(found.accuracies, heldOutAccuracy(best.class, x.labels, foldOf, folds.heldOut))
	}
	return found, err
}

// heldOutAccuracy averages the accuracies of the held-out folds.
func heldOutAccuracy(predicted, labels, foldOf, heldOut []int) float64 {
	folds := slices.Max(foldOf) + 1
	correct, sizes := make([]int, folds), make([]int, folds)
	for i, fold := range foldOf {
		sizes[fold]++
		if predicted[i] == labels[i] {
			correct[fold]++
		}
	}
	total := 0.0
	for _, fold := range heldOut {
		total += float64(correct[fold]) / float64(sizes[fold])
	}
	return total / float64(len(heldOut))
}
