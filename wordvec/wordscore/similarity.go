// Package wordscore scores word vectors on the similarity of word pairs and on analogies.
package wordscore

import (
	"errors"
	"fmt"

	"sentbench/stats"
	"sentbench/wordvec"
)

// MinCoverage is the least share of a word-level task's items that the vectors
// must cover. A score on fewer would look ordinary and mean nothing.
const MinCoverage = 0.05

// ErrCoverage is the cause when vectors cover less than MinCoverage of a task.
var ErrCoverage = errors.New("the vectors cover too little of the task")

func checkCoverage(covered, total int, items string) error {
	if covered == 0 || float64(covered) < MinCoverage*float64(total) {
		return fmt.Errorf("%w: %d of its %d %s; are they in the same language?", ErrCoverage, covered, total, items)
	}
	return nil
}

// SimilarityScore is the result of a word similarity task.
type SimilarityScore struct {
	Spearman float64
	Coverage float64   // the share of pairs that were scored
	Scored   []int     // those pairs' numbers
	Cosines  []float64 // for each of Scored
}

// Similarity correlates the cosines of word pairs with gold scores, by rank.
// Pair i is words 2i and 2i+1. A pair with an unknown word is skipped.
func Similarity(v *wordvec.Vectors, words []string, gold []float64) (*SimilarityScore, error) {
	if len(words) != 2*len(gold) {
		panic("wordscore: Similarity needs two words for each score")
	}
	s := &SimilarityScore{}
	var scoredGold []float64
	for i, score := range gold {
		a, knownA := v.LookupWord(words[2*i])
		b, knownB := v.LookupWord(words[2*i+1])
		if knownA && knownB {
			s.Scored = append(s.Scored, i)
			scoredGold = append(scoredGold, score)
			s.Cosines = append(s.Cosines, wordvec.Cosine(v.Input.Row(int(a)), v.Input.Row(int(b))))
		}
	}
	err := checkCoverage(len(s.Scored), len(gold), "pairs")
	if err != nil {
		return nil, err
	}
	s.Coverage = float64(len(s.Scored)) / float64(len(gold))
	if s.Spearman, err = stats.Spearman(s.Cosines, scoredGold); err != nil {
		return nil, fmt.Errorf("correlating the %d known pairs: %w", len(s.Scored), err)
	}
	return s, nil
}
