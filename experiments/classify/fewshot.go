package classify

import (
	"context"
	"slices"

	"sentbench/experiments/steps"
	"sentbench/internal/parallel"
	"sentbench/internal/rng"
	"sentbench/sentvec"
	"sentbench/stats"
	"sentbench/stats/logreg"
)

// MTEB trains a multinomial classifier on a few texts of each class, and averages over draws of them.
const (
	draws         = 10
	textsPerClass = 8
	fewShotC      = 1
)

// classifyDraws labels the round's test texts once for each draw.
func (j Job) classifyDraws(ctx context.Context, t *steps.Task, r round, e sentvec.Embedding) ([][]int, error) {
	if allAlike(e.Pick(r.train)) {
		return nil, errAllAlike
	}
	test, predicted := e.Pick(r.test), make([][]int, draws)
	return predicted, parallel.For(ctx, draws, func(draw int) error {
		var texts, labels []int
		counts := make([]int, len(t.Classes))
		for _, i := range rng.New(j.Grid.Seed, "draw", draw).Perm(len(r.train)) {
			if label := t.Labels[r.train[i]]; counts[label] < textsPerClass {
				counts[label]++
				texts = append(texts, r.train[i])
				labels = append(labels, label)
			}
		}
		model, err := logreg.FitMultinomial(ctx, logreg.Data{X: e.Pick(texts), Labels: labels, Classes: len(t.Classes)}, fewShotC, j.Grid.Tolerance)
		if err == nil {
			predicted[draw] = model.Predict(test)
		}
		return err
	})
}

// scoreDraws averages the draws' scores. Its items hold the predictions of the
// first draw, and for each text the share of the draws that were right.
func (j Job) scoreDraws(texts *steps.Texts, rounds []round, fits []fit) steps.Score {
	scores := make([]steps.Score, draws)
	for draw := range scores {
		scores[draw] = j.score(texts, rounds, fits, draw)
	}
	first := scores[0]
	for _, metric := range []string{"accuracy", "macro_f1", "accuracy_unseen"} {
		if _, recorded := first.Values[metric]; !recorded {
			continue
		}
		var values []float64
		for _, score := range scores {
			values = append(values, score.Values[metric])
		}
		first.Values[metric] = stats.Mean(values)
	}
	shares := make([]float64, len(first.Items.Gold))
	for i, gold := range first.Items.Gold {
		for _, score := range scores {
			if score.Items.Predicted[i] == gold {
				shares[i]++
			}
		}
		shares[i] /= draws
	}
	first.Items.Scores = map[string][]float64{"accuracy": shares}
	first.Notes = slices.Insert(first.Notes, 0, "As in MTEB, each score is the mean of 10 draws of up to 8 training texts a class.")
	return first
}
