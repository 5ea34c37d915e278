//go:build !noasm

package kernel

import "golang.org/x/sys/cpu"

// The AVX-512 kernels give AVX2's bytes, so both go by one name and share cached steps.
const simdName = "avx2"

var (
	hasSIMD   = cpu.X86.HasAVX2 && cpu.X86.HasFMA
	hasAVX512 = hasSIMD && cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL && cpu.X86.HasBMI2
)

// wideDots computes the dot products of a's leading rows, in blocks of four, and
// returns how many rows it took.
func wideDots(dst []float32, step int, a, b *Rows, queue *Prefetcher) int {
	rows := len(a.index) &^ 3
	if !hasAVX512 || rows == 0 {
		return 0
	}
	dotsAVX512(&dst[0], 4*step,
		&a.data[0], &a.index[0], rows, 4*a.stride,
		&b.data[0], &b.index[0], len(b.index), 4*b.stride, 4*a.width, queue.address())
	return rows
}

// wideProduct computes a product's leading columns, in whole registers, and
// returns how many columns it took.
func wideProduct(c *Rows, g []float32, iStep, jStep int, b *Rows, replace bool, queue *Prefetcher) int {
	columns := wideColumns(c.width)
	if columns == 0 {
		return 0
	}
	addProductAVX512(&c.data[0], &c.index[0], len(c.index), 4*c.stride, &g[0], 4*iStep, 4*jStep,
		&b.data[0], &b.index[0], len(b.index), 4*b.stride, 4*columns, replace, queue.address())
	return columns
}

func bandProduct(c *Rows, g []float32, iStep, jStep int, b *Rows, replace bool, queue *Prefetcher, bands []Band) {
	if !hasSIMD || c.width == 0 {
		bandProductByRow(c, g, iStep, jStep, b, replace, queue, bands)
		return
	}
	done := wideColumns(c.width)
	if done > 0 {
		bandProductAVX512(&c.data[0], &c.index[0], len(c.index), 4*c.stride, &g[0], 4*iStep, 4*jStep,
			&b.data[0], &b.index[0], len(b.index), 4*b.stride, 4*done, replace, queue.address(), &bands[0].Lo)
	}
	if done < c.width {
		bandProductAVX2(&c.data[done], &c.index[0], len(c.index), 4*c.stride, &g[0], 4*iStep, 4*jStep,
			&b.data[done], &b.index[0], len(b.index), 4*b.stride, 4*(c.width-done), replace, queue.address(), &bands[0].Lo)
	}
}

// wideResiduals computes the leading residuals, in whole registers, and returns how many it took.
func wideResiduals(dst, scores, targets, weights []float32) int {
	n := wideColumns(len(dst))
	if n > 0 {
		residualsAVX512(dst[:n], scores, targets, weights)
	}
	return n
}

// wideColumns returns how many leading columns fill AVX-512 registers, if there are any.
func wideColumns(width int) int {
	if !hasAVX512 {
		return 0
	}
	return width &^ (2*Lanes - 1)
}

//go:noescape
func dotsAVX512(dst *float32, step int, a *float32, aIndex *int32, aCount, aStride int, b *float32, bIndex *int32, bCount, bStride, width int, queue *byte)

//go:noescape
func addProductAVX512(c *float32, cIndex *int32, cCount, cStride int, coefficients *float32, iStep, jStep int, b *float32, bIndex *int32, bCount, bStride, width int, replace bool, queue *byte)

//go:noescape
func bandProductAVX2(c *float32, cIndex *int32, cCount, cStride int, coefficients *float32, iStep, jStep int, b *float32, bIndex *int32, bCount, bStride, width int, replace bool, queue *byte, bands *int32)

//go:noescape
func bandProductAVX512(c *float32, cIndex *int32, cCount, cStride int, coefficients *float32, iStep, jStep int, b *float32, bIndex *int32, bCount, bStride, width int, replace bool, queue *byte, bands *int32)

//go:noescape
func residualsAVX512(dst, scores, targets, weights []float32)

//go:noescape
func axpyAVX512(y []float32, a float32, x []float32)
