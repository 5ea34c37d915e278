package models

import (
	"math"

	"sentbench/internal/kernel"
	"sentbench/internal/svd"
	"sentbench/wordvec/internal/cooccur"
	"sentbench/wordvec/internal/glove"
)

// Size is how large a corpus is.
type Size struct {
	Tokens int64
	Words  int // in the vocabulary that the settings keep; 0 if not yet counted
}

// Cost is a rough forecast of what training takes, not counting the corpus.
type Cost struct {
	Memory  int64   // bytes at the peak
	Disk    int64   // bytes in the work folder
	Seconds float64 // on one core
}

// Estimate forecasts the cost of training with valid settings.
func (m Model) Estimate(s Settings, size Size) Cost {
	if size.Words == 0 {
		size.Words = GuessWords(s, size.Tokens)
	}
	switch m.Name {
	case "skipgram":
		return word2vecCost(s, size, 290)
	case "cbow":
		return word2vecCost(s, size, 200)
	case "glove":
		return gloveCost(s, size)
	case "pmi":
		return factorCost(s, size, 5) // the matrix is its own transpose, and the shift drops about half of its cells
	default:
		return factorCost(s, size, 17) // a cell in the matrix and in its transpose
	}
}

// word2vecCost takes the nanoseconds for one token of one epoch, at the default settings.
func word2vecCost(s Settings, size Size, nanoseconds float64) Cost {
	weights := 4 * matrixBytes(size.Words, (s.Dim+1)/2) // Each half of both vectors is padded by itself.
	work := float64(size.Tokens) * s.Own.Float("epochs") * float64(s.Dim+50) / 350 * float64(s.Window+5) / 10
	return Cost{Memory: weights + weights/8 + buffers(size), Disk: 2 * weights, Seconds: work * nanoseconds / 1e9}
}

func gloveCost(s Settings, size Size) Cost {
	cells, counting := countingCost(s, size)
	weights := 2 * matrixBytes(size.Words, 2*s.Dim+2)
	return Cost{
		Memory:  counting.Memory + weights + matrixBytes(size.Words, s.Dim),
		Disk:    int64(cells)*int64(glove.CellBytes) + max(counting.Disk, 2*weights),
		Seconds: counting.Seconds + cells*s.Own.Float("epochs")*float64(s.Dim+50)*0.35e-9,
	}
}

// factorCost takes the bytes that the matrix needs for each non-zero count.
func factorCost(s Settings, size Size, cellBytes float64) Cost {
	cells, cost := countingCost(s, size)
	cost.Memory += int64(cells*cellBytes) + svd.Memory(size.Words, s.Dim)
	cost.Seconds += float64(s.Dim) * (cells*cellBytes*0.25e-9 + float64(size.Words)*float64(s.Dim)*2.5e-9)
	return cost
}

// GuessWords forecasts the size of the vocabulary by Heaps' law, with constants
// that suit English Wikipedia from millions to billions of tokens.
func GuessWords(s Settings, tokens int64) int {
	words := int(min(float64(tokens), 6.6*math.Pow(float64(tokens)/float64(max(1, s.MinCount)), 0.623)))
	if s.MaxWords > 0 {
		words = min(words, s.MaxWords)
	}
	return words
}

// matrixBytes returns the size of a matrix with a row for each word.
func matrixBytes(words, dim int) int64 { return 4 * int64(words) * int64(kernel.StrideFor(dim)) }

// buffers allows for a trainer's scratch space and its copy of the vocabulary.
func buffers(size Size) int64 { return 16<<20 + 64*int64(size.Words) }

// countingCost forecasts the non-zero cells of the co-occurrence matrix, and
// what counting them takes.
func countingCost(s Settings, size Size) (cells float64, cost Cost) {
	words, held := float64(size.Words), float64(min(size.Tokens, cooccur.SegmentTokens))
	distinct := func(tokens float64) float64 {
		pairs := 2 * float64(s.Window) * tokens
		return min(pairs, words*words, 0.85*math.Pow(pairs, 0.74)*math.Pow(words, 0.29))
	}
	tokens := float64(size.Tokens)
	spilled := distinct(held) * tokens / max(1, held)
	return distinct(tokens), Cost{
		Memory:  int64(8*held) + buffers(size),
		Disk:    int64(5 * spilled),
		Seconds: tokens*float64(s.Window)*10e-9 + spilled*40e-9,
	}
}
