package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

const (
	// MostExact is the number of pairs up to which Wilcoxon's p-values are exact.
	MostExact = 500
	// FewestPairs is the number of pairs below which no two-sided p-value can be under 0.05.
	FewestPairs = 6
	// Tie is the distance within which two differences are equal, so that 0.3−0.2 ties with 0.8−0.7.
	Tie = 1e-12
)

// SignedRank is the outcome of Wilcoxon's test.
type SignedRank struct {
	N     int     // pairs that differ; the others are dropped
	WPlus float64 // the sum of the ranks of |x−y| where x > y
	Exact bool

	PGreater  float64 // against the alternative that x tends to exceed y
	PLess     float64
	PTwoSided float64 // twice the smaller of the two, at most 1
	LeastP    float64 // the one-sided p-value if one side won all N pairs; no outcome gives less

	// RankBiserial is the effect size (W⁺−W⁻)/(W⁺+W⁻): 1 if x wins every pair, −1 if y does.
	RankBiserial float64
}

// Wilcoxon runs the paired signed-rank test on at least one pair. Differences
// within Tie of zero are dropped, and those within Tie of each other share their mean rank.
// Up to MostExact pairs the distribution is
// exact, with ties too; beyond, it is the tie-corrected normal one without a
// continuity correction.
func Wilcoxon(x, y []float64) (SignedRank, error) {
	if err := check(1, x, y); err != nil {
		return SignedRank{}, err
	}
	var sizes []float64
	var wins []bool
	for i := range x {
		if size := math.Abs(x[i] - y[i]); size > Tie {
			sizes = append(sizes, size)
			wins = append(wins, x[i] > y[i])
		}
	}
	order := ascending(sizes)
	for i := 1; i < len(order); i++ {
		if smaller := sizes[order[i-1]]; sizes[order[i]]-smaller <= Tie {
			sizes[order[i]] = smaller
		}
	}
	ranks := Ranks(sizes)
	test := SignedRank{N: len(ranks), Exact: len(ranks) <= MostExact, LeastP: math.Ldexp(1, -len(ranks))}
	total, squares := 0.0, 0.0
	for i, rank := range ranks {
		total += rank
		squares += rank * rank
		if wins[i] {
			test.WPlus += rank
		}
	}
	if test.Exact {
		test.PLess, test.PGreater = exactTails(ranks, test.WPlus, total)
	} else {
		// Σrank²/4 is the variance, with the correction for ties already in it.
		z := (test.WPlus - total/2) / math.Sqrt(squares/4)
		test.PLess, test.PGreater = distuv.UnitNormal.CDF(z), distuv.UnitNormal.CDF(-z)
	}
	test.PTwoSided = min(1, 2*min(test.PLess, test.PGreater))
	if test.N > 0 {
		test.RankBiserial = 2*test.WPlus/total - 1
	}
	return test, nil
}

// exactTails returns P(W ≤ w) and P(W ≥ w) when each rank counts with chance ½.
// Doubled, the ranks are whole numbers even with ties.
func exactTails(ranks []float64, w, total float64) (below, above float64) {
	ways := make([]float64, int(2*total)+1)
	ways[0] = 1
	reach := 0
	for _, rank := range ranks {
		step := int(2 * rank)
		for sum := reach; sum >= 0; sum-- {
			ways[sum+step] += ways[sum]
		}
		reach += step
	}
	for sum, n := range ways {
		if sum <= int(2*w) {
			below += n
		}
		if sum >= int(2*w) {
			above += n
		}
	}
	return min(1, math.Ldexp(below, -len(ranks))), min(1, math.Ldexp(above, -len(ranks)))
}
