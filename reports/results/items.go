package results

import (
	"slices"

	"sentbench/harness/records"
	"sentbench/stats"
)

// Side is a setup with its study, so that sides may come from several studies or runs.
type Side struct {
	Study *Study
	Setup
}

// Sides returns each setup with this study.
func (s *Study) Sides(setups ...Setup) []Side {
	sides := make([]Side, len(setups))
	for i, setup := range setups {
		sides[i] = Side{s, setup}
	}
	return sides
}

// Items returns the side's items on a task by rising seed, or nil if none were stored.
func (s Side) Items(task string) []records.Items { return s.Study.items[key{s.Setup, task, ""}] }

// Scores holds a metric on one task for several sides, on the same items.
type Scores struct {
	// Values has each side's score by seed. A side without a score is absent.
	Values map[Side][]float64
	// Outcomes has the items behind Values. It is nil unless every side has the same ones stored.
	Outcomes map[Side]stats.Outcomes
	// Shared is the number of items that all the sides cover, if Cut says that the scores were taken on those.
	Shared int
	Cut    bool
	// Unequal says that the sides were scored on different items, and that what
	// is stored cannot make them equal. Values then holds each side's own score.
	Unequal bool
}

// SideBySide scores the sides that recorded a metric on a task. Where each
// source covers only some of the items, it takes those that all of them cover.
func SideBySide(listed []Side, task, metric string) Scores {
	scores := Scores{Values: map[Side][]float64{}}
	var sides []Side // each once, or its items would count twice
	for _, side := range listed {
		if values := side.Study.Values(side.Setup, task, metric); values != nil && scores.Values[side] == nil {
			scores.Values[side] = values
			sides = append(sides, side)
		}
	}
	if sides == nil {
		return scores
	}
	evaluation := sides[0].Study.Evaluation(task, metric)
	described := evaluation.Metric(metric)
	leaves := []string{task}
	if pool, _ := evaluation.Task(task); pool.Pools != nil {
		leaves = pool.Pools
	}

	outcomes := map[Side]stats.Outcomes{}
	for _, leaf := range leaves {
		cells := itemsOf(sides, leaf, described)
		if cells == nil {
			scores.Unequal = evaluation.Partial && !sameCoverage(sides, task, evaluation)
			return scores
		}
		shared, same := sharedItems(slices.Concat(cells...))
		if !same {
			scores.Unequal = true
			return scores
		}
		for i, side := range sides {
			outcomes[side] = appendItems(outcomes[side], cells[i], shared, described)
		}
		scores.Cut = cells[0][0].Numbers != nil && len(sides) > 1
	}
	scores.Outcomes = outcomes
	if scores.Cut {
		scores.rescore(described.Statistic)
	}
	return scores
}

// rescore replaces the recorded values with those on the shared items. If these
// are too few to give a score, no side has one.
func (s *Scores) rescore(statistic stats.Metric) {
	for side, outcomes := range s.Outcomes {
		s.Shared = len(outcomes.Gold)
		values, err := outcomes.Scores(statistic)
		if err != nil {
			s.Values, s.Outcomes = nil, nil
			return
		}
		s.Values[side] = values
	}
}

// itemsOf returns each side's items by seed, or nil unless all of them have what the metric needs.
func itemsOf(sides []Side, task string, metric records.Metric) [][]records.Items {
	lacksColumn := func(items records.Items) bool { return len(predictions(items, metric)) == 0 }
	var cells [][]records.Items
	for _, side := range sides {
		seeds := side.Items(task)
		if metric.Statistic == "" || seeds == nil || slices.ContainsFunc(seeds, lacksColumn) {
			return nil
		}
		cells = append(cells, seeds)
	}
	return cells
}

func predictions(items records.Items, metric records.Metric) []float64 {
	if own := items.Scores[metric.Name]; own != nil || metric.Statistic == stats.MetricMean {
		return own
	}
	return items.Predicted
}

// sharedItems returns the numbers of the items that every cell has, or nil if
// the cells number none. same is false if the cells cannot be made alike.
func sharedItems(cells []records.Items) (shared map[int]bool, same bool) {
	first, counts := cells[0], map[int]int{}
	for _, cell := range cells {
		if cell.Candidates != first.Candidates || (cell.Numbers == nil) != (first.Numbers == nil) {
			return nil, false
		}
		if cell.Numbers == nil && (cell.Len() != first.Len() || !slices.Equal(cell.Gold, first.Gold)) {
			return nil, false
		}
		for _, number := range cell.Numbers {
			counts[number]++
		}
	}
	shared = map[int]bool{}
	for number, count := range counts {
		shared[number] = count == len(cells)
	}
	return shared, true
}

// appendItems adds the shared items of one task to outcomes, seed by seed.
func appendItems(outcomes stats.Outcomes, seeds []records.Items, shared map[int]bool, metric records.Metric) stats.Outcomes {
	appendShared := func(to, column []float64, numbers []int) []float64 {
		if numbers == nil && to == nil {
			return slices.Clip(column)
		}
		for i, value := range column {
			if numbers == nil || shared[numbers[i]] {
				to = append(to, value)
			}
		}
		return to
	}
	gold := seeds[0].Gold
	if gold == nil {
		gold = make([]float64, seeds[0].Len())
	}
	outcomes.Groups = nil
	if outcomes.Gold == nil && seeds[0].Numbers == nil { // groups are of one whole task
		outcomes.Groups = seeds[0].Groups
	}
	outcomes.Gold = appendShared(outcomes.Gold, gold, seeds[0].Numbers)
	for seed, items := range seeds {
		if seed == len(outcomes.Predicted) {
			outcomes.Predicted = append(outcomes.Predicted, nil)
		}
		outcomes.Predicted[seed] = appendShared(outcomes.Predicted[seed], predictions(items, metric), items.Numbers)
	}
	return outcomes
}

// sameCoverage reports whether the sides covered equally much of a task, which
// is all that rows without items can say.
func sameCoverage(sides []Side, task string, evaluation records.Evaluation) bool {
	for _, metric := range evaluation.With(records.Coverage) {
		first, _ := sides[0].Study.Mean(sides[0].Setup, task, metric.Name)
		for _, side := range sides {
			if covered, _ := side.Study.Mean(side.Setup, task, metric.Name); covered != first {
				return false
			}
		}
	}
	return true
}
