// Package words scores word vectors themselves, on the similarity of word pairs
// and on analogies.
//
// A source's records are its own score on the items that it covers. Its stored
// items are numbered, so that sources can be compared on the items that they share.
package words

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sentbench/experiments/steps"
	"sentbench/experiments/steps/train"
	"sentbench/harness/records"
	"sentbench/harness/step"
	"sentbench/wordvec"
	"sentbench/wordvec/wordscore"
)

// pairsJob scores one source on word pairs.
type pairsJob struct{ Vectors, Task *step.Step }

func (pairsJob) Uses() []string { return nil }

func (j pairsJob) Run(_ context.Context, w *step.Work) error {
	t, err := steps.OpenTask(w, j.Task)
	if err != nil {
		return err
	}
	v, err := train.OpenVectors(w.Input(j.Vectors))
	if err != nil {
		return err
	}
	defer v.Close()
	tested, gold := t.TestPairs()
	words := make([]string, len(tested))
	for i, text := range tested {
		words[i] = t.Texts[text]
	}
	s, err := wordscore.Similarity(v, words, gold)
	if err != nil {
		return err
	}
	items := &records.Items{Predicted: s.Cosines, Numbers: s.Scored}
	for _, pair := range s.Scored {
		items.Gold = append(items.Gold, gold[pair])
	}
	return steps.WriteScores(w, steps.Score{Values: map[string]float64{"spearman": s.Spearman, "coverage": s.Coverage}, Items: items})
}

// analogiesJob scores every source of a study on one task. A question is easier
// among fewer candidates, so the stored items are answered from the candidates
// that all the sources have.
type analogiesJob struct {
	Vectors []*step.Step
	Task    *step.Step
	Names   []string `step:"location"` // of the sources, for errors
}

func (analogiesJob) Uses() []string { return nil }

func (j analogiesJob) Run(ctx context.Context, w *step.Work) error {
	t, err := steps.OpenTask(w, j.Task)
	if err != nil {
		return err
	}
	shared, err := j.sharedCandidates(w)
	if err != nil {
		return err
	}
	digest := fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q", slices.Sorted(maps.Keys(shared)))))
	scores := make([]steps.Score, len(j.Vectors))
	for i, source := range j.Vectors {
		if scores[i], err = answer(ctx, w.Input(source), t.Questions, shared, digest); err != nil {
			return fmt.Errorf("%s: %w", j.Names[i], err)
		}
	}
	return steps.WriteScores(w, scores...)
}

// sharedCandidates returns the case-folded words that are candidates in every source.
func (j analogiesJob) sharedCandidates(w *step.Work) (map[string]bool, error) {
	var shared map[string]bool
	for _, source := range j.Vectors {
		v, err := train.OpenVectors(w.Input(source))
		if err != nil {
			return nil, err
		}
		kept := map[string]bool{}
		for _, word := range candidates(v) {
			if shared == nil || shared[word] {
				kept[strings.Clone(word)] = true // the word may lie in the mapped file
			}
		}
		shared = kept
		if err := v.Close(); err != nil {
			return nil, err
		}
	}
	return shared, nil
}

// candidates returns a source's possible answers by row, with their case folded.
func candidates(v *wordvec.Vectors) []string {
	words := make([]string, min(wordscore.AnalogyWords, v.Size(), len(v.Words)))
	for row := range words {
		words[row] = wordvec.Fold(v.Words[row])
	}
	return words
}

// answer scores the vectors in dir among their own candidates, and gives their items among the shared ones.
func answer(ctx context.Context, dir string, questions [][4]string, shared map[string]bool, digest string) (steps.Score, error) {
	v, err := train.OpenVectors(dir)
	if err != nil {
		return steps.Score{}, err
	}
	defer v.Close()
	answers, err := wordscore.Analogies(ctx, v, questions)
	if err != nil {
		return steps.Score{}, err
	}
	score := steps.Score{Values: map[string]float64{
		"accuracy": answers.Accuracy, "coverage": answers.Coverage, "questions": float64(len(answers.Scored)),
	}}

	own := candidates(v)
	cut := &wordvec.Vectors{Tokeniser: v.Tokeniser}
	var rows []int
	for row, word := range own {
		if shared[word] {
			rows = append(rows, row)
			cut.Words = append(cut.Words, v.Words[row])
		}
	}
	if len(rows) < len(own) {
		cut.Input = wordvec.CopyRows(v.Input, rows)
		answers, err = wordscore.Analogies(ctx, cut, questions)
		if errors.Is(err, wordscore.ErrCoverage) {
			score.Notes = []string{"The sources share too few of its questions to be compared."}
			return score, nil
		}
		if err != nil {
			return steps.Score{}, err
		}
	}
	score.Items = &records.Items{
		Gold: slices.Repeat([]float64{1}, len(answers.Correct)), Predicted: make([]float64, len(answers.Correct)),
		Numbers: answers.Scored, Candidates: digest,
	}
	for i, correct := range answers.Correct {
		if correct {
			score.Items.Predicted[i] = 1
		}
	}
	return score, nil
}
