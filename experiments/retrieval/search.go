package retrieval

import (
	"context"
	"math"
	"slices"

	"sentbench/internal/kernel"
	"sentbench/internal/parallel"
	"sentbench/sentvec"
	"sentbench/stats/matrix"
)

// A block of queries meets a block of documents in the second-level cache. With
// sparse rows, a document's scores for a block of queries stay in the first.
const queriesAtOnce, documentsAtOnce, sparseQueriesAtOnce = 256, 192, 4096

type hit struct {
	document int
	score    float32
}

// rankings holds the best documents so far for each of a block of queries.
type rankings struct {
	best   [][]hit   // from the highest score down
	toBeat []float32 // the score that a document must exceed to join them
}

// offer takes a document's score for each query. Documents must be offered in
// order, since the earlier of two that tie ranks higher.
func (r rankings) offer(document int, scores []float32) {
	for query, least := range r.toBeat[:len(scores)] {
		if scores[query] > least {
			r.insert(query, hit{document, scores[query]})
		}
	}
}

func (r rankings) insert(query int, h hit) {
	best := r.best[query][:min(len(r.best[query]), depth-1)]
	at := len(best)
	for at > 0 && best[at-1].score < h.score {
		at--
	}
	r.best[query] = slices.Insert(best, at, h)
	if len(r.best[query]) == depth {
		r.toBeat[query] = r.best[query][depth-1].score
	}
}

// search ranks the first rows of e, which are the documents, for each of the
// other rows. It numbers those queries from 0, and calls found from several goroutines.
func search(ctx context.Context, e sentvec.Embedding, documents int, found func(query int, best []hit)) error {
	var rows, blockSize int
	var rank func(lo, hi int, r rankings)
	if e.Sparse != nil {
		rows, blockSize = e.Sparse.Rows, sparseQueriesAtOnce
		rank = func(lo, hi int, r rankings) { rankSparse(ctx, e.Sparse, documents, lo, hi, r) }
	} else {
		d, err := newDense(ctx, (*kernel.Matrix)(e.Vectors))
		if err != nil {
			return err
		}
		rows, blockSize = e.Vectors.Rows, queriesAtOnce
		rank = func(lo, hi int, r rankings) { d.rank(ctx, documents, lo, hi, r) }
	}
	// A score does not depend on the size of the blocks, so each core can have one.
	queries, jobs := rows-documents, parallel.Jobs(ctx)
	return parallel.Chunks(ctx, queries, min(blockSize, (queries+jobs-1)/jobs), func(lo, hi int) error {
		r := rankings{make([][]hit, hi-lo), slices.Repeat([]float32{float32(math.Inf(-1))}, hi-lo)}
		rank(documents+lo, documents+hi, r)
		if err := ctx.Err(); err != nil {
			return err
		}
		for i, best := range r.best {
			found(lo+i, best)
		}
		return nil
	})
}

// dense is vectors that are ranked by their cosines.
type dense struct {
	vectors        *kernel.Matrix
	inverseLengths []float32
}

func newDense(ctx context.Context, vectors *kernel.Matrix) (dense, error) {
	d := dense{vectors, make([]float32, vectors.Rows)}
	return d, parallel.Chunks(ctx, vectors.Rows, 1<<12, func(lo, hi int) error {
		for i := lo; i < hi; i++ {
			d.inverseLengths[i] = inverseLength(vectors.Row(i))
		}
		return nil
	})
}

// rank offers every document to the queries in rows lo up to hi.
func (d dense) rank(ctx context.Context, documents, lo, hi int, r rankings) {
	// With a column for each query, the product needs no sums across a register, and is a third faster.
	queries := kernel.NewMatrix(d.vectors.Cols, hi-lo)
	for query := lo; query < hi; query++ {
		for i, x := range d.vectors.Row(query) {
			queries.Row(i)[query-lo] = x * d.inverseLengths[query]
		}
	}
	block, scores := kernel.NewMatrix(documentsAtOnce, d.vectors.Cols), kernel.NewMatrix(documentsAtOnce, hi-lo)
	for first := 0; first < documents && ctx.Err() == nil; first += documentsAtOnce {
		size := min(documentsAtOnce, documents-first)
		for i := range size {
			kernel.Scale(block.Row(i), d.inverseLengths[first+i], d.vectors.Row(first+i))
		}
		kernel.SetProduct(scores.Span(0, size), block.Data, block.Stride, 1, queries.All())
		for i := range size {
			r.offer(first+i, scores.Row(i))
		}
	}
}

// inverseLength returns 0 for the zero vector, whose cosine with any other is 0.
func inverseLength(vector []float32) float32 {
	squares := float64(kernel.Dot(vector, vector))
	if squares < 1e-30 || squares > 1e30 { // single precision may have lost it
		squares = 0
		for _, x := range vector {
			squares += float64(x) * float64(x)
		}
	}
	if squares == 0 {
		return 0
	}
	return float32(min(1/math.Sqrt(squares), math.MaxFloat32))
}

// rankSparse offers every document to the queries in rows lo up to hi, by their
// dot products. It indexes the queries by word, and so reads the documents once.
func rankSparse(ctx context.Context, rows *matrix.Sparse, documents, lo, hi int, r rankings) {
	block := matrix.NewSparse(rows.Cols)
	for query := lo; query < hi; query++ {
		block.Append(rows.Row(query))
	}
	index, scores := block.Transposed(), make([]float32, hi-lo)
	for document := range documents {
		if document%documentsAtOnce == 0 && ctx.Err() != nil {
			return
		}
		clear(scores)
		words, weights := rows.Row(document)
		for i, word := range words {
			queries, values := index.Row(int(word))
			addScaled(scores, queries, weights[i], values)
		}
		r.offer(document, scores)
	}
}

func addScaled(sums []float32, places []int32, factor float32, values []float32) {
	values = values[:len(places)]
	for i, place := range places {
		sums[place] += factor * values[i]
	}
}
