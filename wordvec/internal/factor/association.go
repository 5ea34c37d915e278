package factor

import "math"

// Association gives a cell of the matrix from n(w,c), the number of times that
// c occurs near w.
type Association struct {
	cell      func(t *totals, w, c int32, count float64) float64
	symmetric bool
}

type totals struct {
	margins []float64 // n(w) = Σ n(w,c)
	all     float64   // N = Σ n(w)
	counts  []int64   // each word's occurrences
	tokens  float64   // their sum
}

// PMI is pointwise mutual information, shifted by log k for a positive k:
//
//	log( n(w,c)·N / (n(w)·n(c)) ) − log k
func PMI(k float64) Association {
	return Association{symmetric: true, cell: func(t *totals, w, c int32, count float64) float64 {
		return math.Log(count * t.all / (t.margins[w] * t.margins[c] * k))
	}}
}

// M is the inner product w·c that SIF's model implies, for a positive a and
// with p(w) the word's share of the tokens in the vocabulary:
//
//	(p(w) + a)/a · ( log(n(w,c)/n(c)) + log Z )
func M(a, logZ float64) Association {
	return Association{cell: func(t *totals, w, c int32, count float64) float64 {
		return (float64(t.counts[w])/t.tokens + a) / a * (math.Log(count/t.margins[c]) + logZ)
	}}
}
