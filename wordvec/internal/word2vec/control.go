package word2vec

import "sentbench/internal/kernel"

// control is a control variate for one side of skip-gram's noise term.
//
// A sum Σ gⱼ·vⱼ over a cohort is its covariance of g and v, plus the sum of g times
// its mean of v. The chance error of that mean is much of the sum's error, so the
// mean over all the places of the same runs takes its place. On Wikipedia that is
// worth 2 points on analogies. A running mean over earlier batches would be more
// exact, but its lag makes training on a small vocabulary diverge.
type control struct {
	// centred holds a cohort's slopes, less their mean for each vector on this side.
	centred *kernel.Matrix
	// minusShare is the part of a sum of slopes that centring takes from each.
	minusShare *kernel.Matrix
	// sums has each position's sum of slopes.
	sums []float32
	// runSums adds up the other side's vectors in each run, and total over all runs.
	runSums, total *kernel.Matrix
}

func newControl(s shape, dim int) control {
	return control{
		centred:    kernel.NewMatrix(s.groupRuns, s.groupRuns),
		minusShare: constantRow(s.groupRuns, -1/float32(s.groupRuns-2)),
		sums:       make([]float32, s.groupPositions()),
		runSums:    kernel.NewMatrix(s.groupRuns, dim),
		total:      kernel.NewMatrix(1, dim),
	}
}

// centreRows returns the slopes for the covariance part of the hidden vectors' gradients.
func (v *control) centreRows(c *cohort) []float32 {
	v.copySlopes(c)
	kernel.AddProduct(v.centred.All(), c.hiddenSums, 1, 0, v.minusShare.All())
	return v.withoutDiagonal(c)
}

// centreColumns does the same for the output vectors.
func (v *control) centreColumns(c *cohort) []float32 {
	v.copySlopes(c)
	kernel.AddProduct(v.centred.All(), v.minusShare.Data, 0, 0, c.columnSums.All())
	return v.withoutDiagonal(c)
}

// copySlopes copies a cohort's slopes with Bessel's correction.
func (v *control) copySlopes(c *cohort) {
	noiseWords := float32(c.size - 1)
	kernel.Scale(v.centred.Data, noiseWords/(noiseWords-1), c.slopes.Data)
}

func (v *control) withoutDiagonal(c *cohort) []float32 {
	for i := range c.size {
		v.centred.Data[c.diagonal(i)] = 0
	}
	return v.centred.Data
}

var one = []float32{1}

// observe adds up a run's vectors on the other side.
func (v *control) observe(run int, vectors kernel.Rows) {
	kernel.SetProduct(v.runSums.Span(run, run+1), one, 0, 0, vectors)
	if run == v.runSums.Rows-1 {
		kernel.SetProduct(v.total.All(), one, 0, 0, v.runSums.All())
	}
}

// addMeanPart completes a run's gradients, with the mean over the other runs.
func (v *control) addMeanPart(run int, gradients kernel.Rows) {
	share := 1 / float32((v.runSums.Rows-1)*runPositions)
	mean := v.runSums.Slice(run, run+1)
	kernel.Scale(mean.Data, -share, mean.Data)
	kernel.Axpy(mean.Data, share, v.total.Data)
	kernel.AddProduct(gradients, v.sums[run*runPositions:], 1, 0, v.runSums.Span(run, run+1))
}
