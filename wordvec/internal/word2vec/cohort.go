package word2vec

import "sentbench/internal/kernel"

// cohorts is scratch space for a group's cohorts. Within each, the members' output
// words serve as each other's noise words. Everything here is listed by member.
type cohorts struct {
	count, size int
	// These say where each member's output vector and its gradient are.
	outputRows, outputSlots []int32
	// pairs has each member's number of target words.
	pairs []float32
	// hiddenSums and outputSums add up the slopes of each vector's scores.
	hiddenSums, outputSums []float32

	// These have a row for each hidden vector, and a column for each output vector of its cohort.
	slopes, targets, weights *kernel.Matrix
	// These have a row for each cohort, and a column for each of its output vectors.
	noiseWeights, columnSums *kernel.Matrix
	ones                     *kernel.Matrix
}

func newCohorts(s shape) *cohorts {
	members := s.groupPositions()
	c := &cohorts{
		count:        s.runPositions,
		size:         s.groupRuns,
		outputRows:   make([]int32, members),
		outputSlots:  make([]int32, members),
		pairs:        make([]float32, members),
		hiddenSums:   make([]float32, members),
		slopes:       kernel.NewPacked(members, s.groupRuns),
		targets:      kernel.NewPacked(members, s.groupRuns),
		weights:      kernel.NewPacked(members, s.groupRuns),
		noiseWeights: kernel.NewPacked(s.runPositions, s.groupRuns),
		columnSums:   kernel.NewPacked(s.runPositions, s.groupRuns),
		ones:         constantRow(s.groupRuns, 1),
	}
	c.outputSums = c.columnSums.Data // A cohort fills whole registers, so rows have no padding.
	return c
}

// own returns the index, in the tall matrices, of a member's score with its own word.
// The size is a power of two.
func (c *cohorts) own(member int) int { return member*c.size + member&(c.size-1) }

// weigh sets the targets and the weights, from pairs and outputRows. A member's own
// output word is its target in CBoW, and is left out in skip-gram.
func (c *cohorts) weigh(t *trainer) {
	perPair := float32(t.cfg.Negative) / float32(c.size-1)
	noiseWeights := c.noiseWeights.Data
	for member, row := range c.outputRows {
		noiseWeights[member] = perPair * t.frequencies.noiseWeight[wordOf(row)]
	}
	kernel.Series{Blocks: c.count}.SetProduct(c.weights.All(), columnsOf(c.pairs, c.size), c.noiseWeights.All())
	for member, pairs := range c.pairs {
		if !t.cfg.CBoW {
			pairs = 0
		}
		c.targets.Data[c.own(member)] = pairs
		c.weights.Data[c.own(member)] = pairs
	}
}

// findSlopes sets the objective's slope in each of the scores, and their sums.
func (c *cohorts) findSlopes(scores []float32) {
	kernel.Residuals(c.slopes.Data, scores, c.targets.Data, c.weights.Data)
	kernel.Dots(c.hiddenSums, 0, c.ones.All(), c.slopes.All())
	kernel.Series{Blocks: c.count}.SetProduct(c.columnSums.All(), allOnes, c.slopes.All())
}
