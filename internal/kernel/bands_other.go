//go:build !amd64 || noasm

package kernel

// Only amd64 has a kernel for bands.
func bandProduct(c *Rows, g []float32, iStep, jStep int, b *Rows, replace bool, queue *Prefetcher, bands []Band) {
	bandProductByRow(c, g, iStep, jStep, b, replace, queue, bands)
}
