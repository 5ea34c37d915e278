package task

import (
	"cmp"
	"fmt"
	"slices"

	"sentbench/internal/rng"
)

// Capped returns a labelled task cut down to at most n texts, in their order.
// Each class of each part keeps its share, and each class keeps a training text.
// The choice is the same every time. Other kinds of task, and any task when n is
// 0, are returned whole.
func (t *Task) Capped(n int) (*Task, error) {
	if t.Kind != Labelled || n <= 0 || n >= len(t.Texts) {
		return t, nil
	}
	// A stratum is the texts of one class in one part. Those for training come first.
	strata := make([][]int, int(Test+1)*len(t.Classes))
	for _, i := range shuffled(len(t.Texts), "cap") {
		stratum := t.Labels[i]
		if t.Split != nil {
			stratum += int(t.Split[i]) * len(t.Classes)
		}
		strata[stratum] = append(strata[stratum], i)
	}
	// Rounding the running total keeps each share within one text and the sum exact.
	quotas := make([]int, len(strata))
	seen, given := 0, 0
	for i, stratum := range strata {
		seen += len(stratum)
		quotas[i] = seen*n/len(t.Texts) - given
		given += quotas[i]
	}
	for class := range t.Classes {
		if quotas[class] > 0 || len(strata[class]) == 0 {
			continue
		}
		if largest := slices.Index(quotas, slices.Max(quotas)); quotas[largest] > 1 {
			quotas[largest]--
			quotas[class]++
		}
	}
	var kept []int
	for i, stratum := range strata {
		kept = append(kept, stratum[:quotas[i]]...)
	}
	slices.Sort(kept)

	capped := *t
	capped.Texts = pick(t.Texts, kept)
	capped.Labels = pick(t.Labels, kept)
	if t.Split != nil {
		capped.Split = pick(t.Split, kept)
	}
	if err := capped.Check(); err != nil {
		return nil, fmt.Errorf("%s cut down to %d texts: %w", t.Name, n, err)
	}
	return &capped, nil
}

// Shuffled returns texts in an order that is fixed by their number and by purpose.
func Shuffled(texts []string, purpose string) []string {
	return pick(texts, shuffled(len(texts), purpose))
}

// shuffled returns the numbers below n in an order fixed by purpose alone.
func shuffled(n int, purpose string) []int {
	key := rng.Key(0, purpose)
	draw := func(i int) uint64 { return rng.Mix(key + uint64(i)*rng.Golden) }
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(draw(a), draw(b)) })
	return order
}

func pick[T any](values []T, indices []int) []T {
	picked := make([]T, len(indices))
	for i, index := range indices {
		picked[i] = values[index]
	}
	return picked
}
