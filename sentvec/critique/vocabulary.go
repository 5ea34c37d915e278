package critique

import (
	"context"
	"math"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"

	"sentbench/internal/kernel"
	"sentbench/internal/parallel"
	"sentbench/internal/progress"
)

const (
	// groupSize is how many directions share a pass over the vocabulary, which
	// is far larger than any cache.
	groupSize = 24
	// blockWords is how many words a pass scores at a time. Sums are float32
	// within a block and float64 across blocks.
	blockWords = 384
)

// inGroups calls do, in parallel, for consecutive ranges of at most groupSize below n.
func inGroups(ctx context.Context, n int, do func(lo, hi int) error) error {
	var done atomic.Int64
	return parallel.Chunks(ctx, n, groupSize, func(lo, hi int) error {
		err := do(lo, hi)
		progress.Report(ctx, done.Add(int64(hi-lo)), int64(n))
		return err
	})
}

// scan visits the words in blocks [lo, hi). scores holds w·c, with a row for each direction c.
func scan(ctx context.Context, words *kernel.Matrix, directions kernel.Rows, visit func(lo, hi int, scores []float32)) error {
	scores := make([]float32, directions.Len()*blockWords)
	for lo := 0; lo < words.Rows && ctx.Err() == nil; lo += blockWords {
		hi := min(words.Rows, lo+blockWords)
		kernel.Dots(scores, hi-lo, directions, words.Span(lo, hi))
		visit(lo, hi, scores[:directions.Len()*(hi-lo)])
	}
	return ctx.Err()
}

// partitions returns Σᵂ exp(r·w·c) for each direction c and each radius r.
func partitions(ctx context.Context, words, directions *kernel.Matrix, radii []float64) ([][]float64, error) {
	sums := make([][]float64, directions.Rows)
	for i := range sums {
		sums[i] = make([]float64, len(radii))
	}
	err := inGroups(ctx, directions.Rows, func(first, end int) error {
		return scan(ctx, words, directions.Span(first, end), func(lo, hi int, scores []float32) {
			for i, z := range sums[first:end] {
				for k, r := range radii {
					sum := 0.0
					for _, score := range scores[i*(hi-lo):][:hi-lo] {
						sum += exp(r * float64(score))
					}
					z[k] += sum
				}
			}
		})
	})
	// The squares of the sums must be finite too, for their spread.
	const largest = 1e150
	for _, z := range sums {
		if err == nil && slices.ContainsFunc(z, func(v float64) bool { return !(v > 0 && v < largest) }) {
			err = errTooLong
		}
	}
	return sums, err
}

// expectation is what p(w|c) ∝ exp(gᵂ·w·c) gives for one c.
type expectation struct {
	logZ float64
	mean []float64 // of gᵂ·w: the gradient of logZ
}

// expectations sums over the whole vocabulary. It divides each direction's
// terms by the largest so far, so that none overflows.
func expectations(ctx context.Context, words *kernel.Matrix, gains []float32, directions kernel.Rows) ([]expectation, error) {
	n := directions.Len()
	results, sums := make([]expectation, n), make([]float64, n)
	shifts := slices.Repeat([]float64{math.Inf(-1)}, n)
	for i := range results {
		results[i].mean = make([]float64, words.Cols)
	}
	partial := kernel.NewMatrix(n, words.Cols)
	err := scan(ctx, words, directions, func(lo, hi int, scores []float32) {
		for i := range n {
			row, top := scores[i*(hi-lo):][:hi-lo], float32(math.Inf(-1))
			for j, gain := range gains[lo:hi] {
				row[j] *= gain
				if row[j] > top {
					top = row[j]
				}
			}
			if float64(top) > shifts[i] {
				shrink := math.Exp(shifts[i] - float64(top))
				floats.Scale(shrink, results[i].mean)
				sums[i], shifts[i] = sums[i]*shrink, float64(top)
			}
			sum, shift := 0.0, shifts[i]
			for j, gain := range gains[lo:hi] {
				term := exp(float64(row[j]) - shift)
				sum += term
				row[j] = float32(term) * gain
			}
			sums[i] += sum
		}
		clear(partial.Data)
		kernel.AddProduct(partial.All(), scores, hi-lo, 1, words.Span(lo, hi))
		for i, result := range results {
			for j, v := range partial.Row(i) {
				result.mean[j] += float64(v)
			}
		}
	})
	for i := range results {
		results[i].logZ = shifts[i] + math.Log(sums[i])
		floats.Scale(1/sums[i], results[i].mean)
	}
	return results, err
}

// meanWord returns the vocabulary's mean of gᵂ·w.
func meanWord(ctx context.Context, words *kernel.Matrix, gains []float32) ([]float64, error) {
	uniform, err := expectations(ctx, words, gains, kernel.NewMatrix(1, words.Cols).All())
	return uniform[0].mean, err
}
