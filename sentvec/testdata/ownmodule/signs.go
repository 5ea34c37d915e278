package main

import (
	"context"
	"errors"

	"sentbench/configs/settings"
	"sentbench/sentvec"
)

func init() {
	sentvec.Register(sentvec.Definition[sentvec.WordTable]{
		Info: sentvec.Info{
			Name:    "signs",
			Summary: "random projections of the word vectors, with common words weighted down",
			Settings: []sentvec.Setting{
				{Key: "components", Help: "length of a vector", Kind: sentvec.Whole, Default: "12", Least: 1, Most: 100, Shown: true},
			},
			Seeded: true,
			Needs:  func(sentvec.Values) sentvec.Needs { return sentvec.Needs{Output: true} },
			Check: func(v sentvec.Values, dim int) error {
				if dim > 0 && v.Int("components") > dim {
					return settings.Errorf("components", "the vectors have only %d dimensions", dim)
				}
				return nil
			},
			CheckTexts: func(_ sentvec.Values, texts int) error {
				if texts < 2 {
					return errors.New("signs needs 2 texts")
				}
				return nil
			},
		},
		Fit:   countTexts,
		Build: buildSigns,
	})
}

func countTexts(_ context.Context, job sentvec.Job, train *sentvec.Training) (sentvec.WordTable, error) {
	counts := sentvec.WordTable{}
	return counts, train.Each(func(texts *sentvec.Bags) error {
		for _, text := range texts.Texts {
			for _, row := range text.Rows {
				counts[job.Vectors.Words[row]]++
			}
		}
		return nil
	})
}

func buildSigns(job sentvec.Job, counts sentvec.WordTable) (sentvec.Encoder, error) {
	return sentvec.EncoderFunc(func(ctx context.Context, texts *sentvec.Bags) (*sentvec.Matrix, error) {
		return texts.Map(ctx, job.Int("components"), func(vector []float32, text sentvec.Bag) {
			for i, row := range text.Rows {
				weight := text.Counts[i] / float32(text.Known) / float32(1+counts[job.Vectors.Words[row]]/1000)
				random := job.Random("signs")
				for k := range vector {
					for j, x := range job.Vectors.Input.Row(int(row)) {
						sign := float32(2*random.IntN(2) - 1)
						vector[k] += weight * sign * (x + job.Vectors.Output.Row(int(row))[j])
					}
				}
			}
		})
	}), nil
}
