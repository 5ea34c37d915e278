package matrix

import (
	"math"
	"slices"
)

// Table is a row of features for each example: a [*Matrix] or a [*Sparse].
type Table interface {
	Dims() (rows, cols int)
	// Finite reports whether the table is free of NaN and infinity.
	Finite() bool
	// RowsEqual reports whether rows i and j hold the same values.
	RowsEqual(i, j int) bool
}

// Sparse is a matrix that lists only the values that are not zero, row by row.
type Sparse struct {
	Rows, Cols int
	Starts     []int   // row i is entries Starts[i] up to Starts[i+1]
	Columns    []int32 // of each entry, rising within a row
	Values     []float32
}

// NewSparse returns a matrix with no rows yet.
func NewSparse(cols int) *Sparse { return &Sparse{Cols: cols, Starts: []int{0}} }

// NewSparseSized returns a matrix whose rows have so many entries each, for the caller to fill in.
func NewSparseSized(sizes []int, cols int) *Sparse {
	starts := make([]int, len(sizes)+1)
	for i, size := range sizes {
		starts[i+1] = starts[i] + size
	}
	entries := starts[len(sizes)]
	s := &Sparse{Rows: len(sizes), Cols: cols, Starts: starts, Columns: make([]int32, entries), Values: make([]float32, entries)}
	return s
}

// Append adds a copy of a row, whose columns must rise.
func (s *Sparse) Append(columns []int32, values []float32) {
	s.Columns = append(s.Columns, columns...)
	s.Values = append(s.Values, values...)
	s.Starts = append(s.Starts, len(s.Values))
	s.Rows++
}

// Row returns the entries of row i, sharing their memory.
func (s *Sparse) Row(i int) (columns []int32, values []float32) {
	lo, hi := s.Starts[i], s.Starts[i+1]
	return s.Columns[lo:hi:hi], s.Values[lo:hi:hi]
}

// Dims returns the numbers of rows and columns.
func (s *Sparse) Dims() (rows, cols int) { return s.Rows, s.Cols }

// Finite reports whether the matrix is free of NaN and infinity.
func (s *Sparse) Finite() bool { return (&Matrix{Data: s.Values}).Finite() }

// RowsEqual reports whether rows i and j have the same entries.
func (s *Sparse) RowsEqual(i, j int) bool {
	iColumns, iValues := s.Row(i)
	jColumns, jValues := s.Row(j)
	return slices.Equal(iColumns, jColumns) && slices.Equal(iValues, jValues)
}

// Pick returns a copy of the listed rows.
func (s *Sparse) Pick(rows []int) *Sparse {
	sizes := make([]int, len(rows))
	for i, row := range rows {
		sizes[i] = s.Starts[row+1] - s.Starts[row]
	}
	picked := NewSparseSized(sizes, s.Cols)
	for i, row := range rows {
		columns, values := s.Row(row)
		copy(picked.Columns[picked.Starts[i]:], columns)
		copy(picked.Values[picked.Starts[i]:], values)
	}
	return picked
}

// Transposed returns a copy with a row for each column. For texts by words, that is an inverted index.
func (s *Sparse) Transposed() *Sparse {
	sizes := make([]int, s.Cols)
	for _, column := range s.Columns {
		sizes[column]++
	}
	t := NewSparseSized(sizes, s.Rows)
	next := slices.Clone(t.Starts)
	for row := range s.Rows {
		columns, values := s.Row(row)
		for k, column := range columns {
			at := next[column]
			t.Columns[at] = int32(row)
			t.Values[at] = values[k]
			next[column]++
		}
	}
	return t
}

// Dot returns the dot product of rows i and j.
func (s *Sparse) Dot(i, j int) float64 {
	iColumns, iValues := s.Row(i)
	jColumns, jValues := s.Row(j)
	sum := 0.0
	for a, b := 0, 0; a < len(iColumns) && b < len(jColumns); {
		switch {
		case iColumns[a] < jColumns[b]:
			a++
		case iColumns[a] > jColumns[b]:
			b++
		default:
			sum += float64(iValues[a]) * float64(jValues[b])
			a++
			b++
		}
	}
	return sum
}

// Cosine returns the cosine of rows i and j, or 0 if either is zero.
func (s *Sparse) Cosine(i, j int) float64 {
	if lengths := math.Sqrt(s.Dot(i, i) * s.Dot(j, j)); lengths > 0 {
		return s.Dot(i, j) / lengths
	}
	return 0
}
