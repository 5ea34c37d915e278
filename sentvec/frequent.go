package sentvec

import (
	"cmp"
	"context"
	"slices"

	"sentbench/internal/kernel"
	"sentbench/internal/rawbytes"
	"sentbench/internal/svd"
	"sentbench/wordvec"
)

// frequentWords are the words that a descent draws most often as noise. Most
// texts hold many of them too, so they make up about a fifth of its terms.
//
// L has the same form in any orthonormal basis. In one whose first k axes span
// these k words, each has only k values, and one product serves a word as both
// noise and a positive term. That saves a seventh of the work, and only rounding changes.
type frequentWords struct {
	basis   *svd.Reflections
	vectors *Matrix          // k × k, in that basis
	places  map[string]int32 // by the bytes of a word's own vector, as a plan does not name its words
}

func newFrequentWords(plan noisePlan) *frequentWords {
	weights := make([]float32, plan.Vectors.Rows)
	for _, sample := range plan.Steps {
		for i, row := range sample.Rows {
			weights[row] += sample.Weights[i]
		}
	}
	rows := counting(len(weights))
	slices.SortStableFunc(rows, func(a, b int32) int { return cmp.Compare(weights[b], weights[a]) })
	const most = 80 // beyond it, a word is in too few texts and samples to repay a place
	k := min(most, len(rows), kernel.StrideFor(plan.Vectors.Cols/4), plan.Vectors.Cols)

	f := &frequentWords{vectors: newMatrix(k, k), places: map[string]int32{}}
	words := wordvec.CopyRows(plan.Vectors, rows[:k])
	for i := range k {
		f.places[string(rawbytes.Of(words.Row(i)))] = int32(i)
	}
	f.basis = svd.Spanning((*kernel.Matrix)(words))
	f.enter(words)
	for i := range k {
		copy(f.vectors.Row(i), words.Row(i))
	}
	return f
}

// enter replaces each row of m by its coordinates in f's basis, and leave undoes that.
func (f *frequentWords) enter(m *Matrix) { f.basis.Enter((*kernel.Matrix)(m)) }
func (f *frequentWords) leave(m *Matrix) { f.basis.Leave((*kernel.Matrix)(m)) }

// changeBasis applies enter or leave to large matrices, in parallel.
func changeBasis(ctx context.Context, change func(*Matrix), matrices ...*Matrix) error {
	for _, m := range matrices {
		err := forRows(ctx, m, func(part *Matrix, _ int) error {
			change(part)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// placesOf returns, for each row of words, the number of the frequent word with that vector, or -1.
func (f *frequentWords) placesOf(words *Matrix) []int32 {
	return collect(counting(words.Rows), func(row int32) int32 {
		if place, found := f.places[string(rawbytes.Of(words.Row(int(row))))]; found {
			return place
		}
		return -1
	})
}

// split divides weighted rows into the weight of each frequent word, and the
// other rows with theirs. places gives each row's place.
func (f *frequentWords) split(rows []int32, weights []float32, places []int32) (frequent []float32, rest []int32, restWeights []float32) {
	frequent = make([]float32, f.vectors.Rows)
	rest, restWeights = make([]int32, 0, len(rows)), make([]float32, 0, len(rows))
	for i, row := range rows {
		if place := places[row]; place >= 0 {
			frequent[place] += weights[i]
		} else {
			rest = append(rest, row)
			restWeights = append(restWeights, weights[i])
		}
	}
	return frequent, rest, restWeights
}

// panels returns, for each step and in f's basis, the frequent words and then the other noise words.
func (f *frequentWords) panels(plan noisePlan) [][]panel {
	places := f.placesOf(plan.Vectors)
	rest := noisePlan{Vectors: plan.Vectors.Clone(), Steps: make([]noiseSample, len(plan.Steps))}
	f.enter(rest.Vectors)

	all := counting(f.vectors.Rows)
	transposed := transposedRows(f.vectors, all)
	panels := make([][]panel, len(plan.Steps))
	for step, sample := range plan.Steps {
		frequent, other := noiseSample{Rows: all}, &rest.Steps[step]
		frequent.Weights, other.Rows, other.Weights = f.split(sample.Rows, sample.Weights, places)
		panels[step] = []panel{newPanel(f.vectors, frequent)}
		panels[step][0].transposed = transposed
	}
	for step, other := range rest.panels() {
		if other.words.Len() > 0 {
			panels[step] = append(panels[step], other)
		}
	}
	return panels
}
