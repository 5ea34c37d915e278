//go:build !(amd64 || arm64) || noasm

package kernel

// Path names the kernels in use.
func Path() string { return "plain" }

func dots(dst []float32, step int, a, b *Rows, _ *Prefetcher) { dotsPlain(dst, step, a, b) }
func addProduct(c *Rows, g []float32, iStep, jStep int, b *Rows, replace bool, _ *Prefetcher) {
	addProductPlain(c, g, iStep, jStep, b, replace)
}

func dot(x, y []float32) float32                { return dotPlain(x, y) }
func axpy(y []float32, a float32, x []float32)  { axpyPlain(y, a, x) }
func scale(y []float32, a float32, x []float32) { scalePlain(y, a, x) }
func residuals(dst, scores, targets, weights []float32) {
	residualsPlain(dst, scores, targets, weights)
}
func adaGradPair(x, xSquares, y, ySquares []float32, g float32) {
	adaGradPairPlain(x, xSquares, y, ySquares, g)
}
