package stats

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"sentbench/internal/rng"
)

// statistic scores a resample, given as the number of copies of each kind of item.
type statistic func(counts []float64) float64

// population is a task's items, ready to be resampled.
type population struct {
	items int
	// sizes counts the items of each kind, where a kind's items are alike to the
	// statistic. It is nil if each item is a kind of its own.
	sizes        []float64
	newStatistic func() statistic // one for each goroutine
}

// newPopulation prepares the mean score of the columns in plus, less that of any in minus.
func newPopulation(metric Metric, gold []float64, plus, minus [][]float64) population {
	if metric == MetricAccuracy {
		return accuracyPopulation(gold, plus, minus)
	}
	prepare := func(columns [][]float64) (makers []func() statistic) {
		for _, column := range columns {
			makers = append(makers, counted(metric, gold, column))
		}
		return makers
	}
	added, subtracted := prepare(plus), prepare(minus)
	return population{items: len(gold), newStatistic: func() statistic {
		a, b := meanOf(added), meanOf(subtracted)
		return func(counts []float64) float64 { return a(counts) - b(counts) }
	}}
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

// accuracyPopulation sorts items by what each adds to the score. There are only
// a few such kinds, so a resample's cost does not depend on the task's size.
func accuracyPopulation(gold []float64, plus, minus [][]float64) population {
	// In units of 1/(up·down), an item adds a whole number between −up·down and up·down.
	up, down := len(plus), max(1, len(minus))
	gains := make([]int, len(gold))
	add := func(columns [][]float64, gain int) {
		for _, predicted := range columns {
			for i, p := range predicted {
				if p == gold[i] {
					gains[i] += gain
				}
			}
		}
	}
	add(plus, down)
	add(minus, -up)
	sizes := make([]float64, 2*up*down+1)
	for _, gain := range gains {
		sizes[gain+up*down]++
	}
	mean := func(counts []float64) (sum float64) {
		for kind, count := range counts {
			sum += count * float64(kind-up*down)
		}
		return sum / float64(up*down*len(gold))
	}
	return population{items: len(gold), sizes: sizes, newStatistic: func() statistic { return mean }}
}

// counted does once, for a column, the work that all resamples share.
func counted(metric Metric, gold, predicted []float64) func() statistic {
	switch metric {
	case MetricMacroF1:
		return func() statistic {
			return func(counts []float64) float64 { return countedMacroF1(gold, predicted, counts) }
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
