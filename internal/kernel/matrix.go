package kernel

import (
	"sync/atomic"
	"unsafe"
)

const (
	// Lanes is the number of columns that the kernels take at a time.
	Lanes = 8
	// lineFloats is the number of values in a 64-byte cache line.
	lineFloats = 16
)

// Matrix is a row-major matrix whose rows are padded with zeros to whole cache
// lines. The kernels read the padding, so it must stay zero.
type Matrix struct {
	Rows, Cols int
	Stride     int // values from one row to the next: StrideFor(Cols), unless the matrix is packed
	Data       []float32
}

// StrideFor returns the padded length of a row.
func StrideFor(cols int) int { return roundUp(cols, lineFloats) }

// SpreadCols returns at least cols columns that fill an odd number of cache
// lines. Where rows lie a power of two apart, a column crowds into a few of the
// cache's sets, and the products run several times slower.
func SpreadCols(cols int) int { return StrideFor(cols) | lineFloats }

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }

// NewMatrix returns a zero matrix whose rows start on cache lines.
func NewMatrix(rows, cols int) *Matrix { return newMatrix(rows, cols, StrideFor(cols)) }

// NewPacked returns a zero matrix whose rows are padded only to a multiple of
// Lanes, which spares a pass over a narrow matrix's Data up to half of its work.
func NewPacked(rows, cols int) *Matrix { return newMatrix(rows, cols, roundUp(cols, Lanes)) }

func newMatrix(rows, cols, stride int) *Matrix {
	size := rows * stride
	data := make([]float32, size+lineFloats)
	skip := int(-uintptr(unsafe.Pointer(&data[0])) % (4 * lineFloats) / 4)
	data = data[skip : skip+size : skip+size]
	preferHugePages(data)
	return &Matrix{Rows: rows, Cols: cols, Stride: stride, Data: data}
}

// Row returns row i without its padding.
func (m *Matrix) Row(i int) []float32 {
	return m.Data[i*m.Stride : i*m.Stride+m.Cols : (i+1)*m.Stride]
}

// Slice returns rows lo up to hi, sharing their memory.
func (m *Matrix) Slice(lo, hi int) *Matrix {
	return &Matrix{Rows: hi - lo, Cols: m.Cols, Stride: m.Stride, Data: m.Data[lo*m.Stride : hi*m.Stride]}
}

// Clone returns a copy.
func (m *Matrix) Clone() *Matrix {
	c := NewMatrix(m.Rows, m.Cols)
	copy(c.Data, m.Data)
	return c
}

// Finite reports whether the matrix is free of NaN and infinity.
func (m *Matrix) Finite() bool { return Finite(m.Data) }

// Rows is a list of rows of one matrix: an operand of the products.
type Rows struct {
	data   []float32
	index  []int32
	stride int
	width  int // a multiple of Lanes
}

// Pick lists the rows with the given numbers, which may repeat.
func (m *Matrix) Pick(index []int32) Rows {
	rows := uint32(m.Rows)
	for _, i := range index {
		if uint32(i) >= rows {
			panic("kernel: row out of range")
		}
	}
	return Rows{data: m.Data[:m.Rows*m.Stride], index: index, stride: m.Stride, width: roundUp(m.Cols, Lanes)}
}

// Span lists rows lo up to hi.
func (m *Matrix) Span(lo, hi int) Rows {
	return Rows{data: m.Data[lo*m.Stride : hi*m.Stride : len(m.Data)], index: counting(hi - lo), stride: m.Stride, width: roundUp(m.Cols, Lanes)}
}

// All lists every row.
func (m *Matrix) All() Rows { return m.Span(0, m.Rows) }

// Len returns the number of rows listed.
func (r Rows) Len() int { return len(r.index) }

// Slice keeps entries lo up to hi of the list.
func (r Rows) Slice(lo, hi int) Rows {
	r.index = r.index[lo:hi:len(r.index)]
	return r
}

// Columns narrows the rows to columns lo up to hi. lo must be a multiple of
// Lanes, and hi is rounded up to one.
func (r Rows) Columns(lo, hi int) Rows {
	hi = roundUp(hi, Lanes)
	if lo%Lanes != 0 || lo < 0 || lo > hi || hi > r.width {
		panic("kernel: columns out of range")
	}
	r.data, r.width = r.data[min(lo, len(r.data)):], hi-lo
	return r
}

func (r Rows) row(i int) []float32 { return r.data[int(r.index[i])*r.stride:][:r.width] }

var longestCount atomic.Pointer[[]int32]

// counting returns 0, 1, …, n−1 from a shared list that is never written again.
func counting(n int) []int32 {
	if list := longestCount.Load(); list != nil && len(*list) >= n {
		return (*list)[:n]
	}
	list := make([]int32, max(2*n, 1024))
	for i := range list {
		list[i] = int32(i)
	}
	longestCount.Store(&list)
	return list[:n]
}
