package stats

// Class is a class number, from 0. Stored items hold them as float64.
type Class interface{ ~int | ~float64 }

// Accuracy returns the share of predictions that are right, of at least one.
func Accuracy[T Class](gold, predicted []T) float64 {
	samePairs(gold, predicted)
	right := 0
	for i := range gold {
		if gold[i] == predicted[i] {
			right++
		}
	}
	return float64(right) / float64(len(gold))
}

// MacroF1 returns the mean of 2·TP/(2·TP+FP+FN) over the classes that occur in
// either slice, as scikit-learn does. It needs at least one prediction.
func MacroF1[T Class](gold, predicted []T) float64 {
	samePairs(gold, predicted)
	return countedMacroF1(gold, predicted, ones(len(gold)))
}

// countedMacroF1 scores a sample that holds counts[i] copies of item i.
func countedMacroF1[T Class](gold, predicted []T, counts []float64) float64 {
	var hits, mentions []float64
	for i, count := range counts {
		g, p := int(gold[i]), int(predicted[i])
		for len(hits) <= max(g, p) {
			hits = append(hits, 0)
			mentions = append(mentions, 0)
		}
		mentions[g] += count
		mentions[p] += count
		if g == p {
			hits[g] += count
		}
	}
	sum, classes := 0.0, 0.0
	for class, n := range mentions {
		if n > 0 {
			sum += 2 * hits[class] / n
			classes++
		}
	}
	return sum / classes
}
