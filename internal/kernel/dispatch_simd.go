//go:build (amd64 || arm64) && !noasm

package kernel

// Path names the kernels in use. Machines with the same path compute the same bytes.
func Path() string {
	if hasSIMD {
		return simdName
	}
	return "plain"
}

func dots(dst []float32, step int, a, b *Rows, queue *Prefetcher) {
	if !hasSIMD || a.width == 0 {
		dotsPlain(dst, step, a, b)
		return
	}
	if done := wideDots(dst, step, a, b, queue); done < len(a.index) {
		dotsSIMD(&dst[done*step], 4*step,
			&a.data[0], &a.index[done], len(a.index)-done, 4*a.stride,
			&b.data[0], &b.index[0], len(b.index), 4*b.stride, 4*a.width, queue.address())
	}
}

func addProduct(c *Rows, g []float32, iStep, jStep int, b *Rows, replace bool, queue *Prefetcher) {
	if !hasSIMD || c.width == 0 {
		addProductPlain(c, g, iStep, jStep, b, replace)
		return
	}
	if done := wideProduct(c, g, iStep, jStep, b, replace, queue); done < c.width {
		addProductSIMD(&c.data[done], &c.index[0], len(c.index), 4*c.stride, &g[0], 4*iStep, 4*jStep,
			&b.data[done], &b.index[0], len(b.index), 4*b.stride, 4*(c.width-done), replace, queue.address())
	}
}

func dot(x, y []float32) float32 {
	if hasSIMD {
		return dotSIMD(x, y)
	}
	return dotPlain(x, y)
}

func axpy(y []float32, a float32, x []float32) {
	switch {
	case hasAVX512:
		axpyAVX512(y, a, x)
	case hasSIMD:
		axpySIMD(y, a, x)
	default:
		axpyPlain(y, a, x)
	}
}

func scale(dst []float32, a float32, x []float32) {
	if hasSIMD {
		scaleSIMD(dst, a, x)
	} else {
		scalePlain(dst, a, x)
	}
}

func residuals(dst, scores, targets, weights []float32) {
	if !hasSIMD {
		residualsPlain(dst, scores, targets, weights)
		return
	}
	if done := wideResiduals(dst, scores, targets, weights); done < len(dst) {
		residualsSIMD(dst[done:], scores[done:], targets[done:], weights[done:])
	}
}

func adaGradPair(x, xSquares, y, ySquares []float32, g float32) {
	if hasSIMD {
		adaGradPairSIMD(x, xSquares, y, ySquares, g)
	} else {
		adaGradPairPlain(x, xSquares, y, ySquares, g)
	}
}

// In the assembly, steps, strides and widths are in bytes, and the first slice
// gives the length of all, a multiple of Lanes.

//go:noescape
func dotsSIMD(dst *float32, step int, a *float32, aIndex *int32, aCount, aStride int, b *float32, bIndex *int32, bCount, bStride, width int, queue *byte)

//go:noescape
func addProductSIMD(c *float32, cIndex *int32, cCount, cStride int, coefficients *float32, iStep, jStep int, b *float32, bIndex *int32, bCount, bStride, width int, replace bool, queue *byte)

//go:noescape
func dotSIMD(x, y []float32) float32

//go:noescape
func axpySIMD(y []float32, a float32, x []float32)

//go:noescape
func scaleSIMD(dst []float32, a float32, x []float32)

//go:noescape
func residualsSIMD(dst, scores, targets, weights []float32)

//go:noescape
func adaGradPairSIMD(x, xSquares, y, ySquares []float32, factor float32)
