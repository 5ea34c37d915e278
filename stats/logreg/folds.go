package logreg

import (
	"cmp"
	"slices"

	"sentbench/internal/rng"
)

// StratifiedFolds gives each example a fold. Examples with the same number in
// groups share a fold; if groups is nil, each example stands alone. The folds'
// sizes and their counts of each class then differ by at most one, and with
// groups they are as even as dealing out the largest groups first makes them.
// No fold is empty unless there are fewer groups than folds.
func StratifiedFolds(labels, groups []int, folds, seed int) []int {
	order := rng.New(seed, "folds").Perm(len(labels))
	slices.SortStableFunc(order, func(a, b int) int { return labels[a] - labels[b] })
	members := gather(order, groups)
	slices.SortStableFunc(members, func(a, b []int) int { return len(b) - len(a) })

	sizes := make([]int, folds)
	classSizes := map[int][]int{}
	for _, label := range labels {
		if classSizes[label] == nil {
			classSizes[label] = make([]int, folds)
		}
	}
	foldOf := make([]int, len(labels))
	for _, group := range members {
		ofClass := classSizes[labels[group[0]]]
		emptiest := 0
		for fold := range folds {
			if cmp.Or(ofClass[fold]-ofClass[emptiest], sizes[fold]-sizes[emptiest]) < 0 {
				emptiest = fold
			}
		}
		for _, example := range group {
			foldOf[example] = emptiest
			classSizes[labels[example]][emptiest]++
			sizes[emptiest]++
		}
	}
	return foldOf
}

// gather lists the examples of each group, in the given order.
func gather(order, groups []int) (members [][]int) {
	if groups == nil {
		return slices.Collect(slices.Chunk(order, 1))
	}
	places := map[int]int{}
	for _, example := range order {
		place, seen := places[groups[example]]
		if !seen {
			place = len(members)
			places[groups[example]] = place
			members = append(members, nil)
		}
		members[place] = append(members[place], example)
	}
	return members
}
