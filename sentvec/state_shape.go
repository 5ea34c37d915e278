package sentvec

import (
	"slices"

	"sentbench/internal/kernel"
	"sentbench/wordvec"
)

// The kernels trust the shapes that they are given, and a file can have the
// right checksum and still come from a faulty writer. So Restore checks them.

// shaped is an encoder's state, or a part of one, that holds shapes.
type shaped interface{ suits(v *wordvec.Vectors) bool }

func (s *State) suits(v *wordvec.Vectors) bool {
	switch state := s.state.(type) {
	case **projection:
		return (*state).takes(v.Input.Cols)
	case shaped:
		return state.suits(v)
	}
	return true
}

func hasCols(m *Matrix, cols int) bool {
	return m != nil && cols > 0 && m.Cols == cols && m.Stride == kernel.StrideFor(cols) &&
		len(m.Data)%m.Stride == 0 && len(m.Data)/m.Stride == m.Rows
}

func (p *projection) takes(dim int) bool {
	return p != nil && hasCols(p.Basis, dim) && p.Basis.Rows > 0 &&
		slices.Contains([]int{0, dim}, len(p.Centre)) && slices.Contains([]int{0, p.Basis.Rows}, len(p.Removed))
}

func (s wordShares) suits(v *wordvec.Vectors) bool { return len(s.List) > 0 || v.Counts != nil }

func (m usifModel) suits(v *wordvec.Vectors) bool {
	return m.Shares.suits(v) && (m.Removal == nil || m.Removal.takes(v.Input.Cols))
}

func (l learntWords) suits(v *wordvec.Vectors) bool {
	return hasCols(l.Vectors, v.Input.Cols) && l.Vectors.Rows == len(l.Words)+1
}

func (p noisePlan) suits(v *wordvec.Vectors) bool {
	outside := func(row int32) bool { return row < 0 || int(row) >= p.Vectors.Rows }
	return hasCols(p.Vectors, v.Input.Cols) && !slices.ContainsFunc(p.Steps, func(s noiseSample) bool {
		return len(s.Rows) == 0 || len(s.Rows) != len(s.Weights) || slices.ContainsFunc(s.Rows, outside)
	})
}

func (m paragraphModel) suits(v *wordvec.Vectors) bool { return m.Scoring.suits(v) && m.Noise.suits(v) }
