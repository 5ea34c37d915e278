package svd

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"sentbench/internal/kernel"
)

// Reflections is an orthonormal basis, made by a series of Householder
// reflections and held in compact form: a vector x has the coordinates
// x + Σ (zᵢ·x)·yᵢ in it. Columns before first are left alone.
type Reflections struct {
	y, z         *kernel.Matrix
	count, first int
}

// newReflections has room for most reflections. first is a multiple of kernel.Lanes.
func newReflections(most, first, cols int) *Reflections {
	return &Reflections{y: kernel.NewMatrix(most, cols-first), z: kernel.NewMatrix(most, cols-first), first: first}
}

// Spanning returns a basis in which row i of m has only zeros after column i.
// m has no more rows than columns.
func Spanning(m *kernel.Matrix) *Reflections {
	r := newReflections(m.Rows, 0, m.Cols)
	for i := range m.Rows {
		row := m.Slice(i, i+1).Clone()
		r.Enter(row)
		normal := make([]float64, m.Cols-i)
		for j, x := range row.Row(0)[i:] {
			normal[j] = float64(x)
		}
		toNormal(normal)
		r.add(normal)
	}
	return r
}

// toNormal replaces x by the u for which I − uuᵀ takes x to its first axis, and
// returns where on that axis it lands.
func toNormal(x []float64) float64 {
	const tiny = 1e-150 // leaving a shorter x as it is keeps its squares from underflowing
	length := math.Copysign(floats.Norm(x, 2), x[0])
	if math.Abs(length) < tiny {
		clear(x)
		return 0
	}
	x[0] += length
	floats.Scale(1/math.Sqrt(length*x[0]), x)
	return -length
}

// add appends the reflection I − uuᵀ. normal holds u's last values, after zeros.
func (r *Reflections) add(normal []float64) {
	y, z := r.y.Row(r.count), r.z.Slice(r.count, r.count+1)
	narrow(y[len(y)-len(normal):], normal)
	kernel.Scale(z.Row(0), -1, y)
	r.addLowRank(z.All(), r.y, r.z)
	r.count++
}

// Enter replaces each row of m by its coordinates in the basis.
func (r *Reflections) Enter(m *kernel.Matrix) {
	r.addLowRank(m.All().Columns(r.first, m.Cols), r.z, r.y)
}

// Leave undoes Enter.
func (r *Reflections) Leave(m *kernel.Matrix) {
	r.addLowRank(m.All().Columns(r.first, m.Cols), r.y, r.z)
}

// addLowRank adds Σ (fromᵢ·x)·toᵢ to each of the rows x.
func (r *Reflections) addLowRank(rows kernel.Rows, from, to *kernel.Matrix) {
	factors := make([]float32, rows.Len()*r.count)
	kernel.Dots(factors, r.count, rows, from.Span(0, r.count))
	kernel.AddProduct(rows, factors, r.count, 1, to.Span(0, r.count))
}

// narrow rounds values to float32. It drops those so small that their products
// would be subnormal, which is slow; values must be of about unit length.
func narrow(dst []float32, values []float64) {
	for i, x := range values {
		if math.Abs(x) < 1e-18 {
			x = 0
		}
		dst[i] = float32(x)
	}
}
