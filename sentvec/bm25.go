package sentvec

import "math"

func init() {
	registerLexical(Info{Name: "bm25", Summary: "Okapi BM25, for retrieval"}, weighting{fit: fitBM25, searchOnly: true})
}

// fitBM25 leaves a query its counts, and weighs a document's word by
//
//	ln(1 + (N−df+0.5)/(df+0.5)) · tf/(tf + k1·(1 − b + b·length/mean length))
//
// so that the dot product of the two rows is the document's score.
func fitBM25(c collection) weigher {
	const k1, b = 1.5, 0.75
	idf := collect(c.holding, func(df float64) float64 { return math.Log1p((c.texts - df + 0.5) / (df + 0.5)) })
	return func(words []int32, values []float32, isDocument bool) {
		if !isDocument {
			return
		}
		length := 0.0
		for _, count := range values {
			length += float64(count)
		}
		saturation := k1 * (1 - b + b*length/c.meanLength)
		for i, word := range words {
			count := float64(values[i])
			values[i] = float32(idf[word] * count / (count + saturation))
		}
	}
}
