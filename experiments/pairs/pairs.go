// Package pairs scores sentence vectors on labelled pairs of texts. With two
// classes, such as duplicate or not, the cosine ranks the pairs. With more, a
// classifier learns from each pair's two vectors.
package pairs

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"sentbench/datasets"
	"sentbench/experiments/steps"
	"sentbench/harness/records"
	"sentbench/harness/step"
	"sentbench/sentvec"
	"sentbench/stats"
)

// rankJob scores one task of two classes under each variant of a method.
type rankJob struct {
	steps.Encoding
	Input steps.Input

	Positive    []string // labels that the user says mean "alike"
	GroupCopies bool     // set for a user's task, whose copies of a pair are resampled together
}

func (j rankJob) Run(ctx context.Context, w *step.Work) error {
	texts, err := j.OpenTexts(ctx, w, j.Input)
	if err != nil {
		return err
	}
	defer texts.Encoder.Close()
	t := byPair(texts.Task)
	positive, err := positiveClass(t.Classes, j.Positive)
	if err != nil {
		return err
	}
	var known, tested []int // pairs
	for pair := range t.Labels {
		if t.Split == nil || t.Split[pair] == datasets.Test {
			tested = append(tested, pair)
		} else {
			known = append(known, pair)
		}
	}

	var scores []steps.Score
	err = texts.Embed(ctx, textsOf(known), func(_ int, e sentvec.Embedding) error {
		measure := func(pairs []int) (gold, cosines []float64) {
			for _, pair := range pairs {
				gold = append(gold, indicator(t.Labels[pair] == positive))
				// Rounding to the vectors' own precision makes pairs of equal vectors tie.
				cosines = append(cosines, float64(float32(e.Cosine(2*pair, 2*pair+1))))
			}
			return gold, cosines
		}
		score := steps.Score{
			Values: texts.Coverage(e.FrequencyCoverage),
			Items:  &records.Items{Classes: []string{t.Classes[1-positive], t.Classes[positive]}},
			Notes:  []string{fmt.Sprintf("A high cosine is taken to mean %.40q.", t.Classes[positive])},
		}
		score.Items.Gold, score.Items.Predicted = measure(tested)
		if err := scoreRanking(score); err != nil {
			return err
		}
		if known != nil {
			gold, cosines := measure(known)
			scoreDecisions(score, gold, cosines)
		}
		j.noteCopies(&score, t.Copies, known, tested)
		scores = append(scores, score)
		return nil
	})
	if err != nil {
		return err
	}
	return steps.WriteScores(w, scores...)
}

func scoreRanking(s steps.Score) (err error) {
	gold, cosines := s.Items.Gold, s.Items.Predicted
	if slices.Min(cosines) == slices.Max(cosines) {
		return errors.New("every pair has the same cosine, so there is nothing to rank by")
	}
	if s.Values["average_precision"], err = stats.AveragePrecision(gold, cosines); err != nil {
		return err
	}
	s.Values["roc_auc"], err = stats.ROCAUC(gold, cosines)
	return err
}

// scoreDecisions labels the test pairs by a threshold that is chosen on the known ones.
func scoreDecisions(s steps.Score, knownGold, knownCosines []float64) {
	threshold, gold := bestThreshold(knownGold, knownCosines), s.Items.Gold
	decisions := make([]float64, len(gold))
	for i, cosine := range s.Items.Predicted {
		decisions[i] = indicator(cosine >= threshold)
	}
	s.Items.Scores = map[string][]float64{"accuracy": decisions, "f1": decisions}
	s.Values["threshold"] = threshold
	s.Values["accuracy"] = stats.Accuracy(gold, decisions)
	s.Values["f1"] = stats.F1(gold, decisions)
	majority := indicator(stats.Mean(knownGold) > 0.5)
	s.Values["majority_accuracy"] = stats.Accuracy(gold, slices.Repeat([]float64{majority}, len(gold)))
}

// bestThreshold returns the lowest of the cosines with the best accuracy, where
// a pair is called positive if its cosine is at least the threshold.
func bestThreshold(gold, cosines []float64) float64 {
	// Raising the threshold past a cosine gains each negative pair that has it, and loses each positive one.
	gains := map[float64]float64{}
	for i, cosine := range cosines {
		gains[cosine] += 1 - 2*gold[i]
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(cosines)))
	best, bestGain, gain := distinct[0], 0.0, 0.0
	for _, cosine := range distinct {
		if gain > bestGain {
			best, bestGain = cosine, gain
		}
		gain += gains[cosine]
	}
	return best
}

// noteCopies counts the test pairs that are known pairs too, and groups the copies among them.
func (j rankJob) noteCopies(s *steps.Score, copies, known, tested []int) {
	isKnown := map[int]bool{}
	for _, pair := range known {
		isKnown[copies[pair]] = true
	}
	repeated := 0
	for _, pair := range tested {
		if isKnown[copies[pair]] {
			repeated++
		}
	}
	if j.GroupCopies {
		s.Items.Groups = steps.GroupsOf(copies, tested)
	}
	s.Values["test_in_train"] = float64(repeated)
	if repeated > 0 {
		s.Notes = append(s.Notes, fmt.Sprintf("%d of its %d test pairs are also training pairs.", repeated, len(tested)))
	}
}

// byPair returns a task with a part and a first copy for each pair, as it has a
// label for each. A pair in the other order is a copy, since it gets the same features.
func byPair(t *steps.Task) *steps.Task {
	pairs := &steps.Task{Task: datasets.Task{Labels: t.Labels, Classes: t.Classes}, Copies: t.PairCopies()}
	for text := 0; text < len(t.Split); text += 2 {
		pairs.Split = append(pairs.Split, t.Split[text])
	}
	return pairs
}

// textsOf lists both sides of each pair. It returns nil for no pairs, so that a method is then fitted on all.
func textsOf(pairs []int) []int {
	var texts []int
	for _, pair := range pairs {
		texts = append(texts, 2*pair, 2*pair+1)
	}
	return texts
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
