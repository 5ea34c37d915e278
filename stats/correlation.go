package stats

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Pearson returns the linear correlation of at least two pairs.
func Pearson(x, y []float64) (float64, error) {
	if err := check(2, x, y); err != nil {
		return 0, err
	}
	if constant(x) || constant(y) {
		return 0, ErrConstant
	}
	r := stat.Correlation(x, y, ones(len(x)))
	if err := check(1, []float64{r}); err != nil {
		return 0, err // the squares overflowed or vanished
	}
	return max(-1, min(1, r)), nil
}

// Spearman returns the Pearson correlation of the Ranks.
func Spearman(x, y []float64) (float64, error) {
	if err := check(2, x, y); err != nil {
		return 0, err
	}
	return Pearson(Ranks(x), Ranks(y))
}

// Ranks returns each value's rank, from 1. Tied values share their mean rank.
func Ranks(x []float64) []float64 {
	ranks := make([]float64, len(x))
	rankInto(ranks, x, ascending(x), ones(len(x)))
	return ranks
}

// ascending returns the indices of x in the order of its values.
func ascending(x []float64) []int {
	// Sorting the values with their indices spares a cache miss in each comparison.
	type entry struct {
		value float64
		index int
	}
	entries, order := make([]entry, len(x)), make([]int, len(x))
	for i, value := range x {
		entries[i] = entry{value, i}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.value, b.value) })
	for i, e := range entries {
		order[i] = e.index
	}
	return order
}

// rankInto ranks a sample that holds counts[i] copies of x[i].
func rankInto(ranks, x []float64, order []int, counts []float64) {
	below := 0.0
	for lo := 0; lo < len(order); {
		hi, tied := lo+1, counts[order[lo]]
		for ; hi < len(order) && x[order[hi]] == x[order[lo]]; hi++ {
			tied += counts[order[hi]]
		}
		for _, i := range order[lo:hi] {
			ranks[i] = below + (tied+1)/2
		}
		below += tied
		lo = hi
	}
}
