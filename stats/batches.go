package stats

import (
	"math"

	"sentbench/internal/rng"
)

const (
	batches       = 2_000
	fewestBatched = 20 * batches
)

// moments holds the count of some pairs, and their sums of x, y, x², y² and xy.
type moments [6]float64

// pearson returns NaN if either side is constant.
func (m moments) pearson() float64 {
	const rounding = 1e-12
	n, sx, sy, sxx, syy, sxy := m[0], m[1], m[2], m[3], m[4], m[5]
	xSpread, ySpread := sxx-sx*sx/n, syy-sy*sy/n
	if xSpread <= rounding*sxx || ySpread <= rounding*syy {
		return math.NaN()
	}
	return (sxy - sx*sy/n) / math.Sqrt(xSpread*ySpread)
}

// batchedPopulation deals the groups of items at random into batches, which are
// resampled in their place. Pearson's correlation depends only on sums over the
// items, and those vary as much either way, so a resample's cost does not
// depend on the task's size.
func batchedPopulation(o Outcomes, minus [][]float64) population {
	groupOf, _ := o.numberGroups()
	gold := centred(o.Gold)
	prepare := func(columns [][]float64) (makers []func() statistic) {
		for _, column := range columns {
			sums := make([]moments, batches)
			for i, y := range centred(column) {
				x := gold[i]
				sums[rng.Mix(uint64(groupOf[i])*rng.Golden)%batches].add(1, &moments{1, x, y, x * x, y * y, x * y})
			}
			makers = append(makers, func() statistic { return func(counts []float64) float64 { return total(sums, counts).pearson() } })
		}
		return makers
	}
	a, b := meanOf(prepare(o.Predicted)), meanOf(prepare(minus))
	return population{items: batches, newStatistic: func() statistic {
		return func(counts []float64) float64 { return a(counts) - b(counts) }
	}}
}

func (m *moments) add(times float64, other *moments) {
	for k := range m {
		m[k] += times * other[k]
	}
}

func total(sums []moments, counts []float64) (m moments) {
	for i, count := range counts {
		m.add(count, &sums[i])
	}
	return m
}
