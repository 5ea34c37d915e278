// Package moments accumulates the mean and covariance of a stream of vectors.
package moments

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"sentbench/internal/kernel"
	"sentbench/internal/parallel"
)

const (
	// Sums run in float32 over a chunk of vectors, and in float64 beyond. A chunk
	// has at least as many vectors as dimensions, which repays widening its products.
	fewestChunkRows = 512
	// A goroutine fills this many rows of the matrix of products at a time.
	bandRows = 32
)

// Sums cuts vectors into chunks of its own, so its results do not depend on how
// they arrive. Call Flush after the last Add; an error means that ctx has ended.
type Sums struct {
	Count, Dim int

	shift    []float32 // taken from every vector, so that the sums do not cancel
	sums     []float64
	products []float64      // Dim × Dim; only the upper triangle is complete
	chunk    *kernel.Matrix // with some zero columns after the vectors
	waiting  int            // rows of chunk that are not summed yet
}

// New returns empty sums for vectors of dim dimensions.
func New(dim int) *Sums {
	return &Sums{Dim: dim, chunk: kernel.NewMatrix(max(fewestChunkRows, dim), kernel.SpreadCols(dim)), sums: make([]float64, dim), products: make([]float64, dim*dim)}
}

// Add takes a copy of one more vector.
func (s *Sums) Add(ctx context.Context, vector []float32) error {
	copy(s.chunk.Row(s.waiting), vector)
	s.waiting++
	if s.waiting < s.chunk.Rows {
		return nil
	}
	return s.Flush(ctx)
}

// Flush sums the vectors that are waiting.
func (s *Sums) Flush(ctx context.Context) error {
	if s.waiting == 0 {
		return nil
	}
	chunk := s.chunk.Slice(0, s.waiting)
	s.Count += s.waiting
	s.waiting = 0
	if s.shift == nil {
		s.shift = columnSums(chunk)
		kernel.Scale(s.shift, 1/float32(chunk.Rows), s.shift)
	}
	for i := range chunk.Rows {
		kernel.Axpy(chunk.Row(i), -1, s.shift)
	}
	addWidened(s.sums, columnSums(chunk)[:s.Dim])
	newBand := func() *kernel.Matrix { return kernel.NewMatrix(bandRows, chunk.Cols) }
	return parallel.ForWith(ctx, (s.Dim+bandRows-1)/bandRows, newBand, func(band *kernel.Matrix, b int) error {
		lo, hi := b*bandRows, min(s.Dim, (b+1)*bandRows)
		kernel.SetProduct(band.Span(0, hi-lo).Columns(lo, s.Dim), chunk.Data[lo:], 1, chunk.Stride, chunk.All().Columns(lo, s.Dim))
		for i := lo; i < hi; i++ {
			addWidened(s.products[i*s.Dim+lo:], band.Row(i - lo)[lo:s.Dim])
		}
		return nil
	})
}

func columnSums(m *kernel.Matrix) []float32 {
	sums := kernel.NewMatrix(1, m.Cols)
	kernel.AddProduct(sums.All(), []float32{1}, 0, 0, m.All())
	return sums.Row(0)
}

func addWidened(sums []float64, values []float32) {
	for j, x := range values {
		sums[j] += float64(x)
	}
}

// Mean returns the mean of at least one vector.
func (s *Sums) Mean() []float64 {
	mean := make([]float64, s.Dim)
	for j := range mean {
		mean[j] = float64(s.shift[j]) + s.sums[j]/float64(s.Count)
	}
	return mean
}

// About returns the mean of (v−c)(v−c)ᵀ: the covariance if c is the mean, and
// the Gram matrix over the count if c is zero.
func (s *Sums) About(c []float64) *mat.SymDense {
	n, mean := float64(s.Count), s.Mean()
	second := mat.NewSymDense(s.Dim, nil)
	for i := range s.Dim {
		products, row := s.products[i*s.Dim:], second.RawSymmetric().Data[i*s.Dim:]
		for j := i; j < s.Dim; j++ {
			covariance := products[j]/n - s.sums[i]*s.sums[j]/(n*n)
			row[j] = covariance + (mean[i]-c[i])*(mean[j]-c[j])
		}
	}
	return second
}
