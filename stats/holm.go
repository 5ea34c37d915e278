package stats

// Holm adjusts p-values for being among a family of tests, whose size is at
// least len(p). Rejecting where the adjusted value is at most α keeps the
// chance of any false rejection at most α.
func Holm(p []float64, family int) []float64 {
	adjusted := make([]float64, len(p))
	highest := 0.0
	for smaller, i := range ascending(p) {
		highest = max(highest, float64(family-smaller)*p[i])
		adjusted[i] = min(1, highest)
	}
	return adjusted
}
