package sentvec

import (
	"context"
	"math"

	"sentbench/internal/kernel"
)

// basis is an orthonormal basis, as a product of Householder reflections in
// compact form: a vector x has the coordinates x + Σ (zᵢ·x)·yᵢ in it.
type basis struct{ y, z *Matrix }

// spanningBasis returns a basis in which row i of words has zeros after column i.
func spanningBasis(words *Matrix) basis {
	y, z := words.Clone(), newMatrix(words.Rows, words.Cols)
	for i := range words.Rows {
		earlier := basis{y.Slice(0, i), z.Slice(0, i)}
		earlier.enter(y.Slice(i, i+1))
		normal := y.Row(i)
		clear(normal[:i])
		normal[i] += float32(math.Copysign(length(normal), float64(normal[i])))
		if size := length(normal); size > 0 {
			for j, x := range normal {
				normal[j] = float32(float64(x) * math.Sqrt2 / size)
			}
		}
		kernel.Scale(z.Row(i), -1, normal)
		earlier.leave(z.Slice(i, i+1))
	}
	return basis{y, z}
}

func length(x []float32) float64 {
	sum := 0.0
	for _, value := range x {
		sum += float64(value) * float64(value)
	}
	return math.Sqrt(sum)
}

// enter replaces each row of m by its coordinates in b, and leave undoes that.
func (b basis) enter(m *Matrix) { addLowRank(m, b.z, b.y) }
func (b basis) leave(m *Matrix) { addLowRank(m, b.y, b.z) }

// addLowRank adds Σ (fromᵢ·x)·toᵢ to each row x of m.
func addLowRank(m, from, to *Matrix) {
	factors := make([]float32, m.Rows*from.Rows)
	kernel.Dots(factors, from.Rows, allRows(m), allRows(from))
	kernel.AddProduct(allRows(m), factors, from.Rows, 1, allRows(to))
}

// changeBasis applies a basis's enter or leave to large matrices, in parallel.
func changeBasis(ctx context.Context, change func(*Matrix), matrices ...*Matrix) error {
	for _, m := range matrices {
		err := forRows(ctx, m, func(part *Matrix, _ int) error {
			change(part)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
