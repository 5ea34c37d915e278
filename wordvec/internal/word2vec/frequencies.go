package word2vec

import "math"

// frequencies holds what the word counts say about each word's chances.
type frequencies struct {
	// keep is the chance, out of 2³¹, that a token survives sub-sampling.
	keep []uint32
	// noiseWeight is a word's share of the noise distribution over its share of
	// the kept tokens. It turns a kept token into an unbiased noise word.
	noiseWeight []float32
	// kept is the expected number of kept tokens in an epoch.
	kept float64
	// medianShare is the share of the kept tokens that the median token's word has.
	medianShare float64
}

func newFrequencies(counts []int64, threshold float64) frequencies {
	var tokens int64
	for _, count := range counts {
		tokens += count
	}
	f := frequencies{keep: make([]uint32, len(counts)), noiseWeight: make([]float32, len(counts))}
	kept, noise := make([]float64, len(counts)), make([]float64, len(counts))
	var allNoise float64
	for word, count := range counts {
		chance := 1.0
		if threshold > 0 {
			// In a tiny corpus the threshold is less than one token, and would keep almost nothing.
			ratio := float64(count) / max(1, float64(tokens)*threshold)
			chance = min(1, (math.Sqrt(ratio)+1)/ratio)
		}
		f.keep[word] = uint32(chance * (1 << 31))
		// The conversions forbid fused multiply-adds. Like the square roots in
		// place of math.Pow, they make every machine round alike.
		kept[word] = float64(chance * float64(count))
		root := math.Sqrt(float64(count))
		noise[word] = float64(root * math.Sqrt(root))
		f.kept += kept[word]
		allNoise += noise[word]
	}
	var before float64
	for word := range counts {
		f.noiseWeight[word] = float32(noise[word] / allNoise / (kept[word] / f.kept))
		if before < f.kept/2 {
			f.medianShare = kept[word] / f.kept
		}
		before += kept[word]
	}
	return f
}
