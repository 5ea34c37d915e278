// Package similarity scores sentence vectors by how well the cosines of pairs
// of texts correlate with the scores that people gave those pairs.
package similarity

import (
	"context"
	"fmt"
	"slices"

	"sentbench/experiments/steps"
	"sentbench/harness/records"
	"sentbench/harness/step"
	"sentbench/internal/parallel"
	"sentbench/internal/progress"
	"sentbench/sentvec"
	"sentbench/stats"
)

// job gives a score for each task, and within it for each variant of a method.
// The method is fitted to each task apart, on both sides of its scored pairs.
type job struct {
	steps.Encoding
	Inputs []steps.Input
	Names  []string `step:"location"` // of the tasks, for errors
}

func (j job) Run(ctx context.Context, w *step.Work) error {
	encoder, err := j.Open(w)
	if err != nil {
		return err
	}
	defer encoder.Close()
	if len(j.Inputs) > 1 {
		ctx = progress.With(ctx, func(int64, int64) {}) // side by side, their reports would clash
	}
	scores := make([][]steps.Score, len(j.Inputs))
	err = parallel.For(ctx, len(j.Inputs), func(i int) (err error) {
		if scores[i], err = scoreTask(ctx, encoder, j.Inputs[i]); err != nil {
			return fmt.Errorf("%s: %w", j.Names[i], err)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return steps.WriteScores(w, slices.Concat(scores...)...)
}

func scoreTask(ctx context.Context, encoder *steps.Encoder, input steps.Input) ([]steps.Score, error) {
	texts, err := encoder.Texts(ctx, input)
	if err != nil {
		return nil, err
	}
	tested, gold := texts.Task.TestPairs()
	groups := groupCopies(texts.Task, tested)
	texts.Keep(tested)
	var scores []steps.Score
	err = texts.Embed(ctx, nil, func(_ int, e sentvec.Embedding) (err error) {
		cosines := make([]float64, len(gold))
		for i := range cosines {
			// Rounding to the vectors' own precision makes pairs of equal vectors tie.
			cosines[i] = float64(float32(e.Cosine(2*i, 2*i+1)))
		}
		values := texts.Coverage(e.FrequencyCoverage)
		if values["pearson"], err = stats.Pearson(gold, cosines); err != nil {
			return fmt.Errorf("the cosines: %w", err)
		}
		if values["spearman"], err = stats.Spearman(gold, cosines); err != nil {
			return fmt.Errorf("the cosines: %w", err)
		}
		scores = append(scores, steps.Score{Values: values, Items: &records.Items{Gold: gold, Predicted: cosines, Groups: groups}})
		return nil
	})
	return scores, err
}

// groupCopies finds the copies among the pairs of the tested texts, so that they count
// as one item in intervals and tests. A built-in task keeps its published items.
func groupCopies(t *steps.Task, tested []int) []int {
	if t.Copies == nil {
		return nil
	}
	pairs := make([]int, len(tested)/2)
	for i := range pairs {
		pairs[i] = tested[2*i] / 2
	}
	return steps.GroupsOf(t.PairCopies(), pairs)
}
