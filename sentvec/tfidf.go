package sentvec

import "math"

func init() {
	registerLexical(Info{Name: "tfidf", Summary: "TF-IDF weights of the words, at unit length"}, weighting{fit: fitTFIDF})
}

// fitTFIDF weighs a word by (1 + ln tf)·(ln((1+N)/(1+df)) + 1), and scales each row to length 1.
func fitTFIDF(c collection) weigher {
	idf := collect(c.holding, func(df float64) float64 { return math.Log((1+c.texts)/(1+df)) + 1 })
	return func(words []int32, values []float32, _ bool) {
		squares := 0.0
		for i, word := range words {
			weight := idf[word]
			if values[i] > 1 { // most words occur once, and need no logarithm
				weight *= 1 + math.Log(float64(values[i]))
			}
			values[i] = float32(weight)
			squares += float64(values[i]) * float64(values[i])
		}
		scale := 1 / math.Sqrt(squares)
		for i, value := range values {
			values[i] = float32(scale * float64(value))
		}
	}
}
