package models

import (
	"context"
	"path/filepath"

	"sentbench/configs/settings"
	"sentbench/datasets/corpus"
	"sentbench/wordvec/internal/word2vec"
)

func init() {
	register(negativeSampling("skipgram", stated(rateSetting, "0.025")))
	register(negativeSampling("cbow", ours(rateSetting, "0.05")))
}

// negativeSampling returns the model "skipgram" or "cbow", which differ in their rate.
func negativeSampling(name string, rate settings.Setting) Model {
	schema := settings.Schema{
		stated(dimSetting, "300"),
		stated(windowSetting, "5"),
		{Key: "negative", Kind: settings.Whole, Default: "5", Least: 1, Most: 1000},
		stated(minCountSetting, "5"),
		ours(maxWordsSetting, "0"),
		stated(epochsSetting, "5"),
		ours(seedSetting, "1"),
		{Key: "sharing", Retired: "remove it, as the one trainer is now both fast and faithful to word2vec"},
		{Key: "lanes", Retired: "remove it, as one model now uses all the cores that --jobs allows"},
		{Key: "sample", Default: "0.0001", Most: 1},
		rate,
	}
	train := func(ctx context.Context, c *corpus.Corpus, s Settings, workDir string) (*Result, error) {
		v, err := word2vec.Train(ctx, c, word2vec.Config{
			CBoW: name == "cbow", Dim: s.Dim, Window: s.Window, MinCount: s.MinCount, MaxWords: s.MaxWords,
			Negative: s.Own.Int("negative"), Sample: s.Own.Float("sample"), Rate: s.Own.Float("rate"),
			Epochs: s.Own.Int("epochs"), Seed: s.Own.Int("seed"),
			Checkpoint: filepath.Join(workDir, "word2vec.checkpoint"),
		})
		return &Result{Vectors: v}, err
	}
	return Model{Name: name, Settings: schema, HasOutput: true, train: train}
}
