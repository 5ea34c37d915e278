package critique

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"sentbench/internal/kernel"
)

// Gap is how far the log-likelihood ℓ is from its tangent at 0, at c = Radius
// times a sentence's unit SIF vector. SIF's derivation maximises the tangent at
// radius 1. Both figures are in nats per token, and are means over sentences.
type Gap struct {
	Radius float64
	Size   float64 // |ℓ(c) − ℓ(0) − ∇ℓ(0)·c|
	Gain   float64 // ℓ(c) − ℓ(0), for scale
}

// gaps takes the directions of the first sentences.
func (m *model) gaps(ctx context.Context, directions *kernel.Matrix, alpha float64, radii []float64) ([]Gap, error) {
	sums, err := partitions(ctx, m.words, directions, radii)
	if err != nil {
		return nil, err
	}
	centre, err := meanWord(ctx, m.words, slices.Repeat([]float32{1}, m.words.Rows))
	if err != nil {
		return nil, err
	}
	gaps := make([]Gap, len(radii))
	for i, text := range m.sentences[:directions.Rows] {
		c := directions.Row(i)
		drift := floats.Dot(centre, widened(c)) // the slope of ln Z at 0
		for k, r := range radii {
			var gain, tangent float64
			for j, row := range text.Rows {
				score := float64(kernel.Dot(m.words.Row(int(row)), c))
				weight := float64(text.Counts[j]) / float64(text.Known)
				common, topical := alpha*m.shares[row], (1-alpha)/float64(m.words.Rows)
				gain += weight * math.Log((common+topical*exp(r*score)*(float64(m.words.Rows)/sums[i][k]))/(common+topical))
				tangent += weight * r * topical / (common + topical) * (score - drift)
			}
			n := float64(directions.Rows)
			gaps[k] = Gap{r, gaps[k].Size + math.Abs(gain-tangent)/n, gaps[k].Gain + gain/n}
		}
	}
	return gaps, nil
}
