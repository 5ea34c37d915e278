package word2vec

import "math"

const (
	// runPositions is the length of a run.
	runPositions = 8
	// tilePositions positions of a run are served by one product.
	tilePositions = 4

	// mostBatchPositions gives 16 cores two groups of skip-gram each.
	mostBatchPositions = 4096
	// fewestBatches is how many steps a small corpus should get before batches grow.
	fewestBatches = 10_000
	// mostBatchContexts bounds a batch's memory when windows are very wide.
	mostBatchContexts = 1 << 16

	// mostRatePairs bounds the rate times the pairs that a skip-gram position has in
	// one step. The default settings have 0.15.
	mostRatePairs = 0.2
)

// shape says how the text is cut up. It follows from the settings and the word
// counts, and never from the machine.
type shape struct {
	// stride is 1 unless skip-gram's windows are too wide for one step. A position
	// then takes its window in stride steps, each with every stride-th word.
	stride int
	// band is the most context words that a run can have.
	band        int
	groupRuns   int
	batchGroups int
}

func newShape(cfg Config, f frequencies) shape {
	// A CBoW position has one target word where skip-gram's has a window of them,
	// so a smaller cohort gives it enough noise words.
	s := shape{stride: 1, groupRuns: 8}
	if !cfg.CBoW {
		meanPairs := float64(cfg.Window + 1)
		s.stride = int(min(meanPairs, math.Ceil(cfg.Rate*meanPairs/mostRatePairs)))
		s.groupRuns = 16
	}
	s.band = runPositions + 2*(cfg.Window/s.stride+1)

	// A word that is often repeated within a batch gets a shortened step. That does
	// no harm to the frequent words, but the median token's word should be spared it.
	positions := min(
		1/f.medianShare,
		f.kept*float64(cfg.Epochs)/fewestBatches,
		mostBatchPositions,
		float64(mostBatchContexts/s.band*runPositions),
	)
	s.batchGroups = max(1, int(positions)/s.groupPositions())
	return s
}

func (s shape) groupPositions() int { return s.groupRuns * runPositions }
