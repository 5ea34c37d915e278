// Package arguments measures the critique's three arguments against SIF on the
// sentences of a task.
package arguments

import (
	"context"

	"sentbench/experiments/steps"
	"sentbench/harness/step"
	"sentbench/sentvec/critique"
)

// job gives the scores that its plan's cells list.
type job struct {
	steps.Encoding // SIF, which supplies p(w)
	Input          steps.Input

	Protocol   critique.Settings
	SampleSeed int
}

func (j job) Run(ctx context.Context, w *step.Work) error {
	texts, err := j.OpenTexts(ctx, w, j.Input)
	if err != nil {
		return err
	}
	defer texts.Encoder.Close()
	sif, err := texts.Encoder.Methods[0].Fit(ctx, texts.Encoder.Source, texts.Bags)
	if err != nil {
		return err
	}
	words := texts.Encoder.Source.Vectors.Input
	shares := make([]float64, words.Rows)
	for row := range shares {
		shares[row] = sif.WordShare(int32(row))
	}
	f, err := critique.Measure(ctx, words, shares, texts.Bags, j.Protocol, j.SampleSeed)
	if err != nil {
		return err
	}

	var scores []steps.Score
	add := func(values map[string]float64) { scores = append(scores, steps.Score{Values: values}) }
	for _, z := range []critique.Partition{f.Random, f.SIF} {
		add(map[string]float64{
			"z_mean": z.Mean, "z_spread": z.StdDev / z.Mean, "z_over_n": z.Mean / float64(z.Words),
			"share_z_at_least_n": z.ShareAtLeastWords, "words": float64(z.Words),
		})
	}
	for _, alpha := range f.Alphas {
		add(map[string]float64{"alpha_premise": alpha.Premise, "alpha_claimed": alpha.Claimed})
	}
	for _, gap := range f.Gaps {
		add(map[string]float64{"gap_per_token": gap.Size, "gain_per_token": gap.Gain})
	}
	add(map[string]float64{"cosine_sif": f.MAP.CosineSIF, "cosine_centred_sif": f.MAP.CosineCentredSIF})
	return steps.WriteScores(w, scores...)
}
