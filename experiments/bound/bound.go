// Package bound evaluates the transfer paper's PAC-Bayes bound on the long
// training texts of a task.
package bound

import (
	"context"

	"sentbench/datasets"
	"sentbench/experiments/steps"
	"sentbench/harness/step"
	"sentbench/sentvec/bound"
)

// The methods whose losses the bound is about.
const (
	inputTrans  = "input-trans"
	outputTrans = "output-trans"
)

// job gives a score for each λ.
type job struct {
	steps.Encoding // only the word vectors
	Input          steps.Input

	Loss     string
	Lambdas  []float64
	Protocol bound.Settings
}

func (j job) Run(ctx context.Context, w *step.Work) error {
	texts, err := j.OpenTexts(ctx, w, j.Input)
	if err != nil {
		return err
	}
	defer texts.Encoder.Close()
	if texts.Task.Split != nil {
		texts.Keep(texts.Task.Indices(datasets.Train))
	}
	if err := texts.Bags.Census().Check(); err != nil {
		return err
	}

	v := texts.Encoder.Source.Vectors
	model := bound.Model{Scoring: v.Input, Prior: v.Output}
	if j.Loss == outputTrans {
		model = bound.Model{Scoring: v.Output, Prior: v.Input}
	}
	summaries, err := bound.Evaluate(ctx, texts.Bags, model, j.Lambdas, j.Protocol, j.Seed)
	if err != nil {
		return err
	}
	var scores []steps.Score
	for _, s := range summaries {
		scores = append(scores, steps.Score{Values: map[string]float64{
			"bound": s.Bound, "empirical_risk": s.EmpiricalRisk, "heldout_risk": s.HeldOutRisk, "kl": s.KL,
			"share_below_chance": s.ShareBelowChance, "share_holding": s.ShareHolding, "texts": float64(s.Texts),
		}})
	}
	return steps.WriteScores(w, scores...)
}
