package retrieval

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"sentbench/internal/parallel"
	"sentbench/sentvec"
	"sentbench/stats/matrix"
)

// Each row has ones in 0, 1 or 4 of its columns, so every cosine is exact and most documents tie.
func TestSearchAgreesWithAStableSort(t *testing.T) {
	ctx := t.Context()
	rapid.Check(t, func(t *rapid.T) {
		const columns = 9
		documents, queries := rapid.IntRange(1, 2*documentsAtOnce+5).Draw(t, "documents"), rapid.IntRange(1, 7).Draw(t, "queries")
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		dense, sparse := matrix.New(documents+queries, columns), matrix.NewSparse(columns)
		for row := range dense.Rows {
			var filled []int32
			for _, column := range slices.Sorted(slices.Values(random.Perm(columns)[:[]int{0, 1, 4}[random.IntN(3)]])) {
				dense.Row(row)[column] = 1
				filled = append(filled, int32(column))
			}
			sparse.Append(filled, slices.Repeat([]float32{float32(1 / math.Sqrt(float64(len(filled))))}, len(filled)))
		}
		for _, e := range []sentvec.Embedding{{Vectors: dense}, {Sparse: sparse}} {
			found := make([][]hit, queries)
			err := search(parallel.WithJobs(ctx, 1+random.IntN(3)), e, documents, func(query int, best []hit) { found[query] = best })
			if err != nil {
				t.Fatal(err)
			}
			for query := range queries {
				var want []hit
				for document := range documents {
					want = append(want, hit{document, float32(e.Cosine(documents+query, document))})
				}
				slices.SortStableFunc(want, func(a, b hit) int { return cmp.Compare(b.score, a.score) })
				if want = want[:min(depth, documents)]; !slices.Equal(found[query], want) {
					t.Fatalf("query %d: found %v, want %v", query, found[query], want)
				}
			}
		}
	})
}

func TestAQueryIsScoredAsTrecEvalDoes(t *testing.T) {
	ranking := make([]hit, depth)
	for place := range ranking {
		ranking[place].document = place
	}
	items := newItems(1)
	scoreQuery(items, 0, ranking, map[int]float64{1: 1, 3: 2, 10: 1, 500: 1})
	ideal := 2 + 1/math.Log2(3) + 1/math.Log2(4) + 1/math.Log2(5)
	for metric, want := range map[string]float64{ndcg: (1/math.Log2(3) + 2/math.Log2(5)) / ideal, mrr: 0.5, recall: 0.75} {
		if got := items.Scores[metric][0]; math.Abs(got-want) > 1e-12 {
			t.Errorf("%s is %v, want %v", metric, got, want)
		}
	}
}
