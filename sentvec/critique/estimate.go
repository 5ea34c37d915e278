package critique

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"sentbench/internal/kernel"
	"sentbench/stats"
)

const mostSteps = 2000

// Estimate compares SIF with the MAP estimate of c, uniform on the unit sphere,
// under p(w|c) ∝ exp(gᵂ·w·c). The two would be the same if the normaliser were
// constant. Both cosines are means over sentences.
type Estimate struct {
	CosineSIF        float64
	CosineCentredSIF float64 // with the SIF vector less the vocabulary's mean of gᵂ·w
}

// estimate takes the directions of the first sentences.
func (m *model) estimate(ctx context.Context, directions *kernel.Matrix, tolerance float64) (Estimate, error) {
	centre, err := meanWord(ctx, m.words, m.gains)
	if err != nil {
		return Estimate{}, err
	}
	found := directions.Clone()
	err = inGroups(ctx, found.Rows, func(lo, hi int) error { return m.maximise(ctx, found.Slice(lo, hi), m.sif[lo:hi], tolerance) })
	if err != nil {
		return Estimate{}, err
	}
	plain, centred := make([]float64, found.Rows), make([]float64, found.Rows)
	for i := range found.Rows {
		c := widened(found.Row(i))
		plain[i], centred[i] = cosine(c, m.sif[i]), cosine(c, difference(m.sif[i], centre))
	}
	return Estimate{stats.Mean(plain), stats.Mean(centred)}, nil
}

// maximise moves each row of points, a unit vector, to a maximum on the sphere of
// its sentence's log-likelihood per token, sif·c − ln Z(c). All sentences that
// have not converged share each pass over the vocabulary.
func (m *model) maximise(ctx context.Context, points *kernel.Matrix, sif [][]float64, tolerance float64) error {
	ascents, active := make([]ascent, points.Rows), make([]int32, points.Rows)
	for i := range active {
		active[i] = int32(i)
	}
	for range mostSteps {
		results, err := expectations(ctx, m.words, m.gains, points.Pick(active))
		if err != nil {
			return err
		}
		var unconverged []int32
		for k, i := range active {
			c := points.Row(int(i))
			here := newEvaluation(widened(c), sif[i], results[k])
			if math.IsNaN(here.value) {
				return errTooLong
			}
			if floats.Norm(here.gradient, 2) > tolerance*here.scale {
				setUnit(c, ascents[i].next(here))
				unconverged = append(unconverged, i)
			}
		}
		active = unconverged
		if len(active) == 0 {
			return nil
		}
	}
	return fmt.Errorf("a MAP estimate did not settle in %d steps; raise map_tolerance", mostSteps)
}

// evaluation is the log-likelihood at a point of the sphere.
type evaluation struct {
	at       []float64
	value    float64
	gradient []float64 // less its part along at
	scale    float64   // the size of the gradient's terms
}

func newEvaluation(c, sif []float64, e expectation) evaluation {
	gradient := difference(sif, e.mean)
	floats.AddScaled(gradient, -floats.Dot(gradient, c), c)
	return evaluation{c, floats.Dot(sif, c) - e.logZ, gradient, floats.Norm(sif, 2) + floats.Norm(e.mean, 2)}
}

// ascent is gradient ascent with Barzilai and Borwein's step, cut back
// whenever it lowers the log-likelihood.
type ascent struct {
	best evaluation
	step float64
}

// next takes what was found at the last point that it proposed, and proposes another.
func (c *ascent) next(here evaluation) []float64 {
	const rounding = 1e-6 // of float32 scores, relative to the scale
	switch {
	case c.best.at == nil:
		c.best, c.step = here, 1/here.scale
	case here.value < c.best.value-rounding*here.scale:
		c.step /= 4
	default:
		moved, gradientFall := difference(here.at, c.best.at), difference(c.best.gradient, here.gradient)
		if curvature := floats.Dot(moved, gradientFall); curvature > 0 {
			c.step = curvature / floats.Dot(gradientFall, gradientFall)
		} else {
			c.step *= 2
		}
		c.best = here
		c.step = min(c.step, 1/floats.Norm(here.gradient, 2)) // A step turns by at most 45°.
	}
	point := slices.Clone(c.best.at)
	floats.AddScaled(point, c.step, c.best.gradient)
	return point
}
