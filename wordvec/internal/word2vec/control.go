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
	// centred holds the cohorts' slopes, less their mean for each vector on this side.
	centred *kernel.Matrix
	// minusShare is the part of a sum of slopes that centring takes from each.
	minusShare *kernel.Matrix
	// sums has each position's sum of slopes.
	sums []float32
	// runCoefficients has runTerms values for each position.
	runCoefficients []float32
}

// runTerms counts a run's vectors on the other side, and then the group's total of them.
const runTerms = skipGramPositions + 1

func newControl(s shape) control {
	return control{
		centred:         kernel.NewPacked(s.groupPositions(), s.groupRuns),
		minusShare:      constantRow(s.groupRuns, -1/float32(s.groupRuns-2)),
		sums:            make([]float32, s.groupPositions()),
		runCoefficients: make([]float32, runTerms*s.groupPositions()),
	}
}

// centreRows finds the slopes for the covariance part of the hidden vectors' gradients.
func (v *control) centreRows(c *cohorts) {
	v.copySlopes(c)
	kernel.AddProduct(v.centred.All(), c.hiddenSums, 1, 0, v.minusShare.All())
	v.dropOwnWords(c)
}

// centreColumns does the same for the output vectors.
func (v *control) centreColumns(c *cohorts) {
	v.copySlopes(c)
	kernel.Series{Blocks: c.count}.AddProduct(v.centred.All(), kernel.Coefficients{Values: v.minusShare.Data}, c.columnSums.All())
	v.dropOwnWords(c)
}

// copySlopes copies the cohorts' slopes with Bessel's correction.
func (v *control) copySlopes(c *cohorts) {
	noiseWords := float32(c.size - 1)
	kernel.Scale(v.centred.Data, noiseWords/(noiseWords-1), c.slopes.Data)
}

func (v *control) dropOwnWords(c *cohorts) {
	for member := range c.pairs {
		v.centred.Data[c.own(member)] = 0
	}
}

// addMeanPart finds the coefficients of each run's terms. The mean over the other
// runs is a share of the group's total less the run's own vectors, so it changes the
// slopes of the run's windows, and takes the total as one more term.
func (v *control) addMeanPart(slopes kernel.Coefficients) {
	const places, runSlopes = skipGramPositions, skipGramPositions * skipGramPositions
	share := 1 / float32(len(v.sums)-places)
	iStep, jStep := uint(slopes.IStep), uint(slopes.JStep)
	for run := range len(v.sums) / places {
		from := (*[runSlopes]float32)(slopes.Values[run*runSlopes:])
		for place, sum := range v.sums[run*places:][:places] {
			to := (*[runTerms]float32)(v.runCoefficients[(run*places+place)*runTerms:])
			mean, at := float32(share*sum), uint(place)*iStep
			for j := range places {
				to[j] = from[at%runSlopes] - mean // The remainder spares a bounds check.
				at += jStep
			}
			to[places] = mean
		}
	}
}
