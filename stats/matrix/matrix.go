// Package matrix holds the float32 matrices in which word vectors, sentence
// vectors and a classifier's features pass between packages.
package matrix

import (
	"slices"

	"sentbench/internal/kernel"
)

// Matrix is a row-major matrix. Make one with New, and reach its values through
// Row: the rows in Data are padded with zeros, which must stay zero.
type Matrix struct {
	Rows, Cols int
	Stride     int // values from one row of Data to the next
	Data       []float32
}

// New returns a zero matrix.
func New(rows, cols int) *Matrix { return (*Matrix)(kernel.NewMatrix(rows, cols)) }

// Row returns row i, sharing its memory.
func (m *Matrix) Row(i int) []float32 { return (*kernel.Matrix)(m).Row(i) }

// Slice returns rows lo up to hi, sharing their memory.
func (m *Matrix) Slice(lo, hi int) *Matrix { return (*Matrix)((*kernel.Matrix)(m).Slice(lo, hi)) }

// Clone returns a copy.
func (m *Matrix) Clone() *Matrix { return (*Matrix)((*kernel.Matrix)(m).Clone()) }

// Finite reports whether the matrix is free of NaN and infinity.
func (m *Matrix) Finite() bool { return (*kernel.Matrix)(m).Finite() }

// Dims returns the numbers of rows and columns.
func (m *Matrix) Dims() (rows, cols int) { return m.Rows, m.Cols }

// RowsEqual reports whether rows i and j hold the same values.
func (m *Matrix) RowsEqual(i, j int) bool { return slices.Equal(m.Row(i), m.Row(j)) }
