// Package nearest finds the rows of a matrix that are nearest to a vector, by cosine.
package nearest

import (
	"cmp"
	"context"
	"slices"

	"sentbench/internal/parallel"
	"sentbench/wordvec"
)

// Neighbour is a row, with its cosine to a query.
type Neighbour struct {
	Row    int
	Cosine float64
}

// Neighbours keeps the rows with the highest cosines to one query. Of equal
// ones it keeps the earlier. Zero rows have no direction, and are left out.
type Neighbours struct {
	Query []float32
	Top   int         // how many are kept
	Found []Neighbour // from the nearest
}

// Add looks through more rows, which are numbered from first.
func (n *Neighbours) Add(ctx context.Context, rows *wordvec.Matrix, first int) error {
	const chunkRows = 1 << 13
	best := make([][]Neighbour, (rows.Rows+chunkRows-1)/chunkRows)
	err := parallel.Chunks(ctx, rows.Rows, chunkRows, func(lo, hi int) error {
		found := make([]Neighbour, 0, hi-lo)
		for i := lo; i < hi; i++ {
			if !IsZero(rows.Row(i)) {
				found = append(found, Neighbour{first + i, wordvec.Cosine(n.Query, rows.Row(i))})
			}
		}
		best[lo/chunkRows] = n.best(found)
		return nil
	})
	n.Found = n.best(slices.Concat(append(best, n.Found)...))
	return err
}

func (n *Neighbours) best(found []Neighbour) []Neighbour {
	slices.SortFunc(found, func(a, b Neighbour) int { return cmp.Or(cmp.Compare(b.Cosine, a.Cosine), cmp.Compare(a.Row, b.Row)) })
	return slices.Clone(found[:min(n.Top, len(found))])
}

// IsZero reports whether every value of a vector is 0.
func IsZero(vector []float32) bool {
	return !slices.ContainsFunc(vector, func(x float32) bool { return x != 0 })
}
