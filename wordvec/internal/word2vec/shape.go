package word2vec

import (
	"math"

	"sentbench/datasets/corpus"
)

const (
	// These are the lengths of a run.
	skipGramPositions = 8
	cbowPositions     = 12

	// mostBatchGroups gives 16 cores two groups each.
	mostBatchGroups = 32
	// fewestBatches is how many steps a small corpus should get before batches grow.
	fewestBatches = 10_000
	// mostBatchRows bounds a batch's memory when windows are very wide.
	mostBatchRows = 1 << 16

	// mostRatePairs bounds the rate times the pairs that a skip-gram position has in
	// one step. The default settings have 0.15.
	mostRatePairs = 0.2
)

// shape says how the text is cut up. It follows from the settings and the
// corpus, and never from the machine.
type shape struct {
	runPositions int
	// window is the setting, and reach is the part of it that some line is long enough to fill.
	window, reach int
	// stride is 1 unless skip-gram's windows are too wide for one run. A run then has
	// every stride-th token of a longer stretch, on each side.
	stride int
	// overhang is how many more context words than positions a run has at each end.
	overhang    int
	groupRuns   int
	batchGroups int
}

func newShape(cfg Config, f frequencies, reach int) shape {
	s := shape{window: cfg.Window, reach: reach, stride: 1}
	if cfg.CBoW {
		// A CBoW position has one target word where skip-gram's has a window of them,
		// so a smaller cohort gives it enough noise words.
		s.runPositions, s.groupRuns = cbowPositions, 8
		s.overhang = cbowOverhang(s)
	} else {
		s.runPositions, s.groupRuns = skipGramPositions, 16
		meanPairs := float64(min(cfg.Window+1, 2*reach))
		forRate := min(meanPairs, cfg.Rate*meanPairs/mostRatePairs)
		s.stride = int(math.Ceil(max(forRate, float64(reach+1)/skipGramPositions)))
	}
	// A word that is often repeated within a batch gets a shortened step. That does
	// no harm to the frequent words, but the median token's word should be spared it.
	positions := min(1/f.medianShare, f.kept*float64(cfg.Epochs)/fewestBatches)
	s.batchGroups = max(1, min(int(positions)/s.groupPositions(), mostBatchGroups, mostBatchRows/s.groupRows()))
	return s
}

// findReach returns the greatest distance within a line, but at least 1 and at most
// window. Without it, a wide window would cost its full time on short lines.
func findReach(c *corpus.Corpus, window int) (int, error) {
	reach, length := 1, 0
	buffer := make([]int32, pieceIDs)
	for from := int64(0); from < c.Len() && reach < window; from += pieceIDs {
		ids := buffer[:min(pieceIDs, c.Len()-from)]
		if err := c.Read(ids, from); err != nil {
			return 0, err
		}
		for _, id := range ids {
			length++
			if id == corpus.EndOfLine {
				length = 0
			}
			reach = max(reach, length-1)
		}
	}
	return min(reach, window), nil
}

// stretch is the number of tokens that a run's positions are taken from.
func (s shape) stretch() int { return s.runPositions * s.stride }

// band is the number of a run's context words.
func (s shape) band() int { return s.runPositions + 2*s.overhang }

func (s shape) groupPositions() int { return s.groupRuns * s.runPositions }

// groupRows counts a group's centre words and context words.
func (s shape) groupRows() int { return s.groupRuns * (s.runPositions + s.band()) }

func (s shape) batchRows() int { return s.batchGroups * s.groupRows() }
