package models

import (
	"context"

	"sentbench/configs/settings"
	"sentbench/datasets/corpus"
	"sentbench/wordvec/internal/glove"
)

func init() {
	register(Model{
		Name: "glove",
		Settings: settings.Schema{
			stated(dimSetting, "200"),
			ours(windowSetting, "10"),
			ours(minCountSetting, "5"),
			ours(maxWordsSetting, "0"),
			ours(epochsSetting, "10"),
			ours(seedSetting, "1"),
			stated(rateSetting, "0.05"),
			{Key: "x_max", Default: "10", Least: 1e-9, Most: 1e12, Ours: true},
		},
		train: trainGloVe,
	})
}

func trainGloVe(ctx context.Context, c *corpus.Corpus, s Settings, workDir string) (*Result, error) {
	v, err := glove.Train(ctx, c, glove.Config{
		Dim: s.Dim, Window: s.Window, MinCount: s.MinCount, MaxWords: s.MaxWords, WorkDir: workDir,
		Epochs: s.Own.Int("epochs"), Seed: s.Own.Int("seed"), Rate: s.Own.Float("rate"), XMax: s.Own.Float("x_max"),
	})
	return &Result{Vectors: v}, err
}
