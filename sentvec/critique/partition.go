package critique

import (
	"context"

	"sentbench/internal/kernel"
	"sentbench/internal/rng"
	"sentbench/stats"
)

// Partition describes Z(c) over some unit vectors c. SIF takes it for a constant.
type Partition struct {
	Mean, StdDev      float64
	ShareAtLeastWords float64 // of the c with Z(c) ≥ Words
	Words             int     // n, the size of the vocabulary
}

// Alpha is the weight of p(w) in SIF's model, for one value of a.
type Alpha struct {
	A float64
	// Premise solves a = (1−α)/(αZ), which gives 1/(1+aZ).
	Premise float64
	// Claimed is the critique's lower limit, (n/a)/(n/a+1). It does not follow from that premise.
	Claimed float64
}

// Alpha takes the mean for Z.
func (p Partition) Alpha(a float64) Alpha {
	return Alpha{A: a, Premise: 1 / (1 + a*p.Mean), Claimed: 1 / (1 + a/float64(p.Words))}
}

func (m *model) partition(ctx context.Context, directions *kernel.Matrix) (Partition, error) {
	sums, err := partitions(ctx, m.words, directions, []float64{1})
	if err != nil {
		return Partition{}, err
	}
	z, atLeast := make([]float64, len(sums)), 0.0
	for i := range sums {
		z[i] = sums[i][0]
		if z[i] >= float64(m.words.Rows) {
			atLeast++
		}
	}
	return Partition{stats.Mean(z), stats.StdDev(z), atLeast / float64(len(z)), m.words.Rows}, nil
}

// randomDirections draws uniformly from the unit sphere.
func randomDirections(n, dim, seed int) *kernel.Matrix {
	random := rng.New(seed, "critique directions")
	directions, normal := kernel.NewMatrix(n, dim), make([]float64, dim)
	for i := range n {
		for j := range normal {
			normal[j] = random.NormFloat64()
		}
		setUnit(directions.Row(i), normal)
	}
	return directions
}
