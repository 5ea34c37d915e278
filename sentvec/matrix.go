package sentvec

import (
	"context"

	"sentbench/internal/kernel"
	"sentbench/internal/parallel"
	"sentbench/stats/matrix"
)

// Matrix has a row for each word or text.
type Matrix = matrix.Matrix

func newMatrix(rows, cols int) *Matrix { return matrix.New(rows, cols) }

// pick, span and allRows list rows of m as an operand of the kernels' products.
func pick(m *Matrix, rows []int32) kernel.Rows { return (*kernel.Matrix)(m).Pick(rows) }
func span(m *Matrix, lo, hi int) kernel.Rows   { return (*kernel.Matrix)(m).Span(lo, hi) }
func allRows(m *Matrix) kernel.Rows            { return span(m, 0, m.Rows) }

// transposedRows returns the given rows of m as columns, with some zero columns after them.
func transposedRows(m *Matrix, rows []int32) *Matrix {
	const band = 16 // rows at a time, so that whole cache lines are written
	transposed := newMatrix(m.Cols, kernel.SpreadCols(len(rows)))
	for lo := 0; lo < len(rows); lo += band {
		for j := range m.Cols {
			for i, row := range rows[lo:min(lo+band, len(rows))] {
				transposed.Data[j*transposed.Stride+lo+i] = m.Data[int(row)*m.Stride+j]
			}
		}
	}
	return transposed
}

// forRows visits consecutive parts of m in parallel; first is a part's first row.
func forRows(ctx context.Context, m *Matrix, visit func(part *Matrix, first int) error) error {
	return parallel.Chunks(ctx, m.Rows, chunkTexts, func(lo, hi int) error { return visit(m.Slice(lo, hi), lo) })
}

// hasCols reports whether m is a whole matrix with so many columns. The kernels
// trust the shapes that they are given, so those of saved state are checked.
func hasCols(m *Matrix, cols int) bool {
	return m != nil && cols > 0 && m.Cols == cols && m.Stride == kernel.StrideFor(cols) &&
		len(m.Data)%m.Stride == 0 && len(m.Data)/m.Stride == m.Rows
}
