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

// A block of queries meets a block of documents in the second-level cache.
const queriesAtOnce, documentsAtOnce = 256, 192

type hit struct {
	document int
	score    float32
}

// ranking holds the best documents so far, from the highest score down.
type ranking []hit

// offer takes the scores of the documents from first on. Documents must be
// offered in order, since the earlier of two that tie ranks higher.
func (r *ranking) offer(first int, scores []float32) {
	hits, least := *r, float32(math.Inf(-1))
	if len(hits) == depth {
		least = hits[depth-1].score
	}
	for i, score := range scores {
		if score <= least {
			continue
		}
		hits = hits[:min(len(hits), depth-1)]
		at := len(hits)
		for at > 0 && hits[at-1].score < score {
			at--
		}
		hits = slices.Insert(hits, at, hit{first + i, score})
		if len(hits) == depth {
			least = hits[depth-1].score
		}
	}
	*r = hits
}

// search ranks the first rows of e, which are the documents, for each of the
// other rows. It numbers those queries from 0, and calls found from several goroutines.
func search(ctx context.Context, e sentvec.Embedding, documents int, found func(query int, best []hit)) error {
	if e.Sparse != nil {
		return searchSparse(ctx, e.Sparse, documents, found)
	}
	return searchDense(ctx, (*kernel.Matrix)(e.Vectors), documents, found)
}

// searchDense ranks by the cosine. A score does not depend on the size of the blocks.
func searchDense(ctx context.Context, vectors *kernel.Matrix, documents int, found func(query int, best []hit)) error {
	inverseLengths := make([]float32, vectors.Rows)
	err := parallel.Chunks(ctx, vectors.Rows, 1<<12, func(lo, hi int) error {
		for i := lo; i < hi; i++ {
			inverseLengths[i] = inverseLength(vectors.Row(i))
		}
		return nil
	})
	if err != nil {
		return err
	}
	count, jobs := vectors.Rows-documents, parallel.Jobs(ctx)
	return parallel.Chunks(ctx, count, min(queriesAtOnce, (count+jobs-1)/jobs), func(lo, hi int) error {
		queries := vectors.Slice(documents+lo, documents+hi).Clone()
		for i := range queries.Rows {
			kernel.Scale(queries.Row(i), inverseLengths[documents+lo+i], queries.Row(i))
		}
		rankings := make([]ranking, queries.Rows)
		block := kernel.NewMatrix(documentsAtOnce, vectors.Cols)
		scores := make([]float32, queries.Rows*documentsAtOnce)
		for first := 0; first < documents && ctx.Err() == nil; first += documentsAtOnce {
			size := min(documentsAtOnce, documents-first)
			for i := range size {
				kernel.Scale(block.Row(i), inverseLengths[first+i], vectors.Row(first+i))
			}
			kernel.Dots(scores, size, queries.All(), block.Span(0, size))
			for i := range rankings {
				rankings[i].offer(first, scores[i*size:(i+1)*size])
			}
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		for i, best := range rankings {
			found(lo+i, best)
		}
		return nil
	})
}

// inverseLength returns 0 for the zero vector, whose cosine with any other is 0.
func inverseLength(vector []float32) float32 {
	squares := 0.0
	for _, x := range vector {
		squares += float64(x) * float64(x)
	}
	if squares == 0 {
		return 0
	}
	return float32(min(1/math.Sqrt(squares), math.MaxFloat32))
}

// searchSparse ranks by the dot product, through an inverted index.
func searchSparse(ctx context.Context, rows *matrix.Sparse, documents int, found func(query int, best []hit)) error {
	index := rows.Transposed()
	newScores := func() []float32 { return make([]float32, rows.Rows) }
	return parallel.ForWith(ctx, rows.Rows-documents, newScores, func(scores []float32, query int) error {
		clear(scores)
		words, weights := rows.Row(documents + query)
		for i, word := range words {
			texts, values := index.Row(int(word))
			weight := weights[i]
			for k, text := range texts {
				scores[text] += weight * values[k]
			}
		}
		var best ranking
		best.offer(0, scores[:documents])
		found(query, best)
		return nil
	})
}
