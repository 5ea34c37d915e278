package stats

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"sentbench/internal/rng"
)

// statistic scores a resample, given as the number of copies of each kind of item.
type statistic func(counts []float64) float64

// population is a task's items, ready to be resampled.
type population struct {
	items int // a group of items counts as one
	// sizes counts the items of each kind, where a kind's items are alike to the
	// statistic. It is nil if each item is a kind of its own.
	sizes        []float64
	newStatistic func() statistic // one for each goroutine
}

// numberGroups gives each item's group a number from 0, and counts the groups.
func (o Outcomes) numberGroups() (groupOf []int, groups int) {
	groupOf = make([]int, len(o.Gold))
	if o.Groups == nil {
		for i := range groupOf {
			groupOf[i] = i
		}
		return groupOf, len(groupOf)
	}
	numbers := map[int]int{}
	for i, group := range o.Groups {
		if _, seen := numbers[group]; !seen {
			numbers[group] = len(numbers)
		}
		groupOf[i] = numbers[group]
	}
	return groupOf, len(numbers)
}

// newPopulation prepares the mean score of the predictions in o, less that of any in minus.
func newPopulation(metric Metric, o Outcomes, minus [][]float64) population {
	if metric == MetricAccuracy {
		return accuracyPopulation(o, minus)
	}
	groupOf, groups := o.numberGroups()
	if isSmooth(metric, o.Gold, groups) {
		return batchedPopulation(metric, o, minus)
	}
	prepare := func(columns [][]float64) (makers []func() statistic) {
		for _, column := range columns {
			makers = append(makers, counted(metric, o.Gold, column))
		}
		return makers
	}
	added, subtracted := prepare(o.Predicted), prepare(minus)
	return population{items: groups, newStatistic: func() statistic {
		a, b := meanOf(added), meanOf(subtracted)
		ofItems := make([]float64, len(o.Groups))
		return func(counts []float64) float64 {
			if o.Groups != nil {
				counts = spread(ofItems, counts, groupOf)
			}
			return a(counts) - b(counts)
		}
	}}
}

// spread gives each item its group's count, scaled so that the items' counts sum to their number.
func spread(ofItems, ofGroups []float64, groupOf []int) []float64 {
	for i, group := range groupOf {
		ofItems[i] = ofGroups[group]
	}
	floats.Scale(float64(len(ofItems))/floats.Sum(ofItems), ofItems)
	return ofItems
}

func meanOf(makers []func() statistic) statistic {
	var parts []statistic
	for _, newStatistic := range makers {
		parts = append(parts, newStatistic())
	}
	return func(counts []float64) (mean float64) {
		for _, part := range parts {
			mean += part(counts) / float64(len(parts))
		}
		return mean
	}
}

// accuracyPopulation sorts groups of items by what each adds to the score. There
// are only a few such kinds, so a resample's cost does not depend on the task's size.
func accuracyPopulation(o Outcomes, minus [][]float64) population {
	// In units of 1/(up·down), an item gains a whole number between −up·down and up·down.
	type kind struct{ gain, items int }
	up, down := len(o.Predicted), max(1, len(minus))
	groupOf, groups := o.numberGroups()
	kindOf := make([]kind, groups)
	for _, group := range groupOf {
		kindOf[group].items++
	}
	add := func(columns [][]float64, gain int) {
		for _, predicted := range columns {
			for i, p := range predicted {
				if p == o.Gold[i] {
					kindOf[groupOf[i]].gain += gain
				}
			}
		}
	}
	add(o.Predicted, down)
	add(minus, -up)
	sizeOf := map[kind]float64{}
	for _, k := range kindOf {
		sizeOf[k]++
	}
	kinds := slices.SortedFunc(maps.Keys(sizeOf), func(a, b kind) int { return cmp.Or(a.gain-b.gain, a.items-b.items) })
	sizes := make([]float64, len(kinds))
	for i, k := range kinds {
		sizes[i] = sizeOf[k]
	}
	mean := func(counts []float64) float64 {
		var gain, items float64
		for i, count := range counts {
			gain += count * float64(kinds[i].gain)
			items += count * float64(kinds[i].items)
		}
		return gain / (float64(up*down) * items)
	}
	return population{items: groups, sizes: sizes, newStatistic: func() statistic { return mean }}
}

// counted does once, for a column, the work that all resamples share.
func counted(metric Metric, gold, predicted []float64) func() statistic {
	switch metric {
	case MetricMacroF1:
		return func() statistic {
			return func(counts []float64) float64 { return countedMacroF1(gold, predicted, counts) }
		}
	case MetricAveragePrecision, MetricROCAUC:
		ranked := countedRanking(metric, gold, predicted)
		return func() statistic { return ranked }
	case MetricF1:
		return func() statistic {
			return func(counts []float64) float64 { return countedF1(gold, predicted, counts) }
		}
	case MetricMean:
		return func() statistic {
			return func(counts []float64) (sum float64) {
				for i, count := range counts {
					sum += count * predicted[i]
				}
				return sum / float64(len(counts))
			}
		}
	case MetricPearson:
		x, y := centred(gold), centred(predicted)
		return func() statistic {
			return func(counts []float64) float64 { return countedPearson(x, y, counts) }
		}
	}
	goldOrder, predictedOrder := ascending(gold), ascending(predicted)
	return func() statistic {
		x, y := make([]float64, len(gold)), make([]float64, len(gold))
		return func(counts []float64) float64 {
			rankInto(x, gold, goldOrder, counts)
			rankInto(y, predicted, predictedOrder, counts)
			return countedPearson(x, y, counts)
		}
	}
}

func centred(x []float64) []float64 {
	mean, shifted := Mean(x), slices.Clone(x)
	for i := range shifted {
		shifted[i] -= mean
	}
	return shifted
}

// countedPearson takes one pass, which is accurate for ranks and centred values.
// It returns NaN if either side is constant. The counts sum to their number.
func countedPearson(x, y, counts []float64) float64 {
	var sx, sy, sxx, syy, sxy float64
	x, y = x[:len(counts)], y[:len(counts)]
	for i, count := range counts {
		cx, cy := count*x[i], count*y[i]
		sx, sy, sxx, syy, sxy = sx+cx, sy+cy, sxx+cx*x[i], syy+cy*y[i], sxy+cx*y[i]
	}
	const rounding = 1e-12
	n := float64(len(counts))
	xSpread, ySpread := sxx-sx*sx/n, syy-sy*sy/n
	if xSpread <= rounding*sxx || ySpread <= rounding*syy {
		return math.NaN()
	}
	return (sxy - sx*sy/n) / math.Sqrt(xSpread*ySpread)
}

func (p population) kinds() int {
	if p.sizes == nil {
		return p.items
	}
	return len(p.sizes)
}

// draw sets counts to one resample.
func (p population) draw(counts []float64, random *rand.Rand) {
	clear(counts)
	if p.sizes == nil {
		// Each half of a random word picks an item; this loop is half of a bootstrap's time.
		n, key := uint64(p.items), random.Uint64()
		for left := p.items; left > 0; left -= 2 {
			key += rng.Golden
			bits := rng.Mix(key)
			counts[bits>>32*n>>32]++
			if left > 1 {
				counts[uint64(uint32(bits))*n>>32]++
			}
		}
		return
	}
	// A multinomial draw is a binomial one for each kind, from the draws that are left.
	draws, pool := float64(p.items), float64(p.items)
	for kind, size := range p.sizes {
		switch {
		case size == pool:
			counts[kind] = draws
		case size > 0 && draws > 0:
			counts[kind] = distuv.Binomial{N: draws, P: size / pool, Src: random}.Rand()
		}
		draws, pool = draws-counts[kind], pool-size
	}
}
