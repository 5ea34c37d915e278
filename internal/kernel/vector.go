package kernel

import "slices"

func sameLength(a, b []float32) {
	if len(a) != len(b) {
		panic("kernel: lengths differ")
	}
}

// whole returns how many leading values fill whole SIMD registers.
func whole(x []float32) int { return len(x) &^ (Lanes - 1) }

// Dot returns x·y.
func Dot(x, y []float32) float32 {
	sameLength(x, y)
	n := whole(x)
	return dot(x[:n], y) + dotPlain(x[n:], y[n:])
}

var zeros [1024]float32

// Finite reports whether x is free of NaN and infinity, which alone stay when multiplied by zero.
func Finite(x []float32) bool {
	for part := range slices.Chunk(x, len(zeros)) {
		if Dot(part, zeros[:len(part)]) != 0 {
			return false
		}
	}
	return true
}

// Axpy adds a·x to y.
func Axpy(y []float32, a float32, x []float32) {
	sameLength(x, y)
	n := whole(y)
	axpy(y[:n], a, x)
	axpyPlain(y[n:], a, x[n:])
}

// Scale sets dst to a·x. dst may be x.
func Scale(dst []float32, a float32, x []float32) {
	sameLength(dst, x)
	n := whole(dst)
	scale(dst[:n], a, x)
	scalePlain(dst[n:], a, x[n:])
}

// Residuals sets dst[i] to targets[i] − weights[i]·s(scores[i]), with s the
// logistic function. That is the slope, in the score, of the log-likelihood of
// weights[i] trials with targets[i] successes. dst may be any of the others,
// and an element's value does not depend on its place.
func Residuals(dst, scores, targets, weights []float32) {
	sameLength(dst, scores)
	sameLength(dst, targets)
	sameLength(dst, weights)
	n := whole(dst)
	residuals(dst[:n], scores, targets, weights)
	if n < len(dst) {
		var s, t, w [Lanes]float32
		copy(s[:], scores[n:])
		copy(t[:], targets[n:])
		copy(w[:], weights[n:])
		residuals(s[:], s[:], t[:], w[:])
		copy(dst[n:], s[:])
	}
}

// AdaGradPair takes one AdaGrad step on a loss whose gradient is g·y in x and
// g·x in y, with the rate already in g. For each element of x, and likewise y:
//
//	d = g·y;  x −= d/√xSquares;  xSquares += d²
//
// The root is exact to 0.2%, which is ample for a step size. All four slices
// have one length, a multiple of Lanes, and the sums of squares are positive.
func AdaGradPair(x, xSquares, y, ySquares []float32, g float32) {
	if n := len(x); n%Lanes != 0 || len(xSquares) != n || len(y) != n || len(ySquares) != n {
		panic("kernel: bad lengths in AdaGradPair")
	}
	adaGradPair(x, xSquares, y, ySquares, g)
}
