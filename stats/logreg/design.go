package logreg

import (
	"math"

	"sentbench/internal/kernel"
	"sentbench/stats/matrix"
)

// noFold stands for the held-out fold of a fit that uses every row.
const noFold = -1

// chunkRows rows are summed in float32; the chunks' sums are added in float64.
const chunkRows = 1152

// transform turns features into a row of the design. Centring changes only the
// intercept, which is free, and leaves a far better conditioned problem.
type transform struct {
	unitLength bool
	mean       []float32
}

func (t transform) scale(dst, features []float32) {
	factor := float32(1)
	if t.unitLength {
		if square := kernel.Dot(features, features); square > 0 {
			factor = float32(1 / math.Sqrt(float64(square)))
		}
	}
	kernel.Scale(dst[:len(features)], factor, features)
}

func (t transform) centre(row []float32) {
	kernel.Axpy(row[:len(t.mean)], -1, t.mean)
	row[len(t.mean)] = 1
}

func (t transform) apply(dst, features []float32) {
	t.scale(dst, features)
	t.centre(dst)
}

// design is dense training data, sorted by fold and ending in a column of ones.
type design struct {
	transform
	rows      *kernel.Matrix
	labels    []int
	problems  int
	chunks    []chunk
	foldSizes []int
	variance  []float64 // of each feature
	slack     []float64 // how far each feature's tolerance is widened
	ones      []float32
}

// chunk is a run of rows in one fold.
type chunk struct{ lo, hi, fold int }

func newDesign(d Data, foldOf []int, folds int, unitLength bool) *design {
	features := d.X.(*matrix.Matrix)
	n, dim := features.Dims()
	x := &design{
		transform: transform{unitLength: unitLength, mean: make([]float32, dim)},
		rows:      kernel.NewMatrix(n, dim+1), labels: make([]int, n), problems: d.problems(),
		foldSizes: make([]int, folds), ones: make([]float32, chunkRows),
	}
	for i := range x.ones {
		x.ones[i] = 1
	}
	for _, fold := range foldOf {
		x.foldSizes[fold]++
	}
	next, start := make([]int, folds), 0
	for fold, size := range x.foldSizes {
		next[fold] = start
		for lo := start; lo < start+size; lo += chunkRows {
			x.chunks = append(x.chunks, chunk{lo, min(lo+chunkRows, start+size), fold})
		}
		start += size
	}
	for i, fold := range foldOf {
		x.scale(x.rows.Row(next[fold]), features.Row(i))
		x.labels[next[fold]] = d.Labels[i]
		next[fold]++
	}
	x.centreColumns()
	return x
}

func (x *design) centreColumns() {
	n, dim := x.rows.Rows, len(x.mean)
	sum := kernel.NewMatrix(1, dim+1)
	for _, c := range x.chunks {
		kernel.AddProduct(sum.All(), x.ones, 0, 1, x.rows.Span(c.lo, c.hi))
	}
	kernel.Scale(x.mean, 1/float32(n), sum.Row(0)[:dim])
	for i := range n {
		x.centre(x.rows.Row(i))
	}

	// A few hundred rows give the columns' sizes closely enough for their two uses.
	stride := max(1, n/500)
	sampled := float64((n + stride - 1) / stride)
	x.variance, x.slack = make([]float64, dim), make([]float64, dim)
	for i := 0; i < n; i += stride {
		for j, v := range x.rows.Row(i)[:dim] {
			x.variance[j] += float64(v) * float64(v) / sampled
		}
	}
	// Beyond this size, float32 rounding alone would exceed the tolerance.
	const usualSize = 4
	for j, mean := range x.mean {
		x.slack[j] = max(1, math.Hypot(math.Sqrt(x.variance[j]), float64(mean))/usualSize)
	}
}

// trainingRows returns how many rows lie outside a fold.
func (x *design) trainingRows(heldOut int) int {
	if heldOut == noFold {
		return x.rows.Rows
	}
	return x.rows.Rows - x.foldSizes[heldOut]
}

// largestEntry measures a gradient in the uncentred coordinates that the tolerance is stated in.
func (x *design) largestEntry(gradient []float64) float64 {
	intercept := gradient[len(x.mean)]
	largest := math.Abs(intercept)
	for j, mean := range x.mean {
		if entry := math.Abs(gradient[j] + float64(mean)*intercept); !(entry <= largest*x.slack[j]) {
			largest = entry / x.slack[j]
		}
	}
	return largest
}
