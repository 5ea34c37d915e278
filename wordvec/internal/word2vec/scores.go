package word2vec

import "sentbench/internal/kernel"

// scores holds the dot products that a group's slopes depend on. Each lane finds
// them over its own columns, and the lanes' parts are then added.
type scores struct {
	all []float32 // the fields below, one after another
	// cohorts is laid out like the cohorts' slopes, and windows like the group's windows.
	cohorts, windows []float32
	// squares has the mean squared length of some hidden vectors, and of some output vectors.
	squares []float32
}

func newScores(s shape, withWindows bool) scores {
	cohorts, windows := s.groupPositions()*s.groupRuns, 0
	if withWindows {
		windows = s.groupPositions() * s.band()
	}
	all := kernel.NewMatrix(1, cohorts+windows+2).Data
	return scores{all: all, cohorts: all[:cohorts], windows: all[cohorts:][:windows], squares: all[cohorts+windows:][:2]}
}

// measure sets the mean squared length of one side from the given rows.
func (s *scores) measure(of side, m *kernel.Matrix, rows []int32) {
	var sum float32
	for _, row := range rows {
		vector := m.Row(int(row))
		sum += kernel.Dot(vector, vector)
	}
	s.squares[of] = sum / float32(len(rows))
}

// leverage returns how far a unit of slope moves a score, when it moves a vector
// along a partner from the given side: their mean squared length. The constant allows
// for the partner's moving too, which is what counts while vectors are short.
func (s *scores) leverage(partners side) float32 {
	const coupling = 4
	return coupling + s.squares[partners]
}
