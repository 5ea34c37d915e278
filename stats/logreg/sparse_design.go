package logreg

import (
	"context"
	"math"
	"slices"

	"sentbench/internal/kernel"
	"sentbench/internal/parallel"
	"sentbench/stats/matrix"
)

// sparseDesign is sparse training data, less the columns that are zero throughout.
type sparseDesign struct {
	rows, transposed *matrix.Sparse
	original         []int32   // the number of each column among the features
	features         int       // how many of those there are
	mean             []float32 // of each column
	unitLength       bool
}

func newSparseDesign(features *matrix.Sparse, unitLength bool) *sparseDesign {
	if unitLength {
		features = scaledToUnitLength(features)
	}
	x := &sparseDesign{features: features.Cols, unitLength: unitLength}
	place := make([]int32, features.Cols)
	for _, column := range features.Columns {
		place[column] = 1
	}
	for column, used := range place {
		if used == 1 {
			place[column] = int32(len(x.original))
			x.original = append(x.original, int32(column))
		}
	}
	rows := *features
	rows.Cols = len(x.original)
	rows.Columns = make([]int32, len(features.Columns))
	for k, column := range features.Columns {
		rows.Columns[k] = place[column]
	}
	x.rows = &rows
	x.transposed = rows.Transposed()

	x.mean = make([]float32, rows.Cols)
	for column := range x.mean {
		_, values := x.transposed.Row(column)
		x.mean[column] = float32(sum(values) / float64(rows.Rows))
	}
	return x
}

func sum(values []float32) float64 {
	total := 0.0
	for _, value := range values {
		total += float64(value)
	}
	return total
}

// scaledToUnitLength returns features itself if no row needs scaling, as with TF-IDF.
func scaledToUnitLength(features *matrix.Sparse) *matrix.Sparse {
	const rounding = 1e-5
	scaled := features
	for i := range features.Rows {
		_, values := features.Row(i)
		square := float64(kernel.Dot(values, values))
		if square == 0 || math.Abs(square-1) < rounding {
			continue
		}
		if scaled == features {
			scaled = new(*features)
			scaled.Values = slices.Clone(features.Values)
		}
		_, row := scaled.Row(i)
		kernel.Scale(row, float32(1/math.Sqrt(square)), values)
	}
	return scaled
}

// newModel returns a model over all the features, with zero weights.
func (x *sparseDesign) newModel(c float64, problems int) *Model {
	m := &Model{
		Choice:    Choice{C: c, UnitLength: x.unitLength},
		transform: transform{unitLength: x.unitLength, mean: make([]float32, x.features)},
		weights:   kernel.NewMatrix(problems, x.features+1),
	}
	for column, feature := range x.original {
		m.mean[feature] = x.mean[column]
	}
	return m
}

// multiply sets dst to x·src. Each column of the two belongs to one problem,
// and its values do not depend on the other columns.
func multiply(ctx context.Context, dst *kernel.Matrix, x *matrix.Sparse, src *kernel.Matrix) {
	// The pieces have equally many entries, since rows of words differ a thousandfold in length.
	const entriesPerPiece = 1 << 16
	pieces := len(x.Values)/entriesPerPiece + 1
	firstRow := func(piece int) int {
		row, _ := slices.BinarySearch(x.Starts[:x.Rows], piece*entriesPerPiece)
		return row
	}
	_ = parallel.For(ctx, pieces, func(piece int) error { // fails only with ctx
		lo, hi := firstRow(piece), firstRow(piece+1)
		first := x.Starts[lo]
		targets, sources := dst.Span(lo, hi), src.Pick(x.Columns[first:x.Starts[hi]])
		for row := lo; row < hi; row++ {
			start, end := x.Starts[row], x.Starts[row+1]
			if start == end {
				clear(dst.Row(row))
				continue
			}
			kernel.SetProduct(targets.Slice(row-lo, row-lo+1), x.Values[start:end], 0, 1, sources.Slice(start-first, end-first))
		}
		return nil
	})
}
