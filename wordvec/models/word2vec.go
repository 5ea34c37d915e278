package models

import (
	"context"
	"path/filepath"

	"sentbench/datasets/corpus"
	"sentbench/wordvec/word2vec"
)

// word2vecVariant is how skip-gram and CBoW differ.
type word2vecVariant struct {
	cbow        bool
	rate        float64
	nanoseconds float64 // for one token of one epoch, at the default settings
}

// negativeSampling completes a model with what skip-gram and CBoW share.
func negativeSampling(m Model, variant word2vecVariant) Model {
	m.Defaults = Settings{Dim: 300, Window: 5, Negative: 5, MinCount: 5, Epochs: 5, Seed: 1, Sharing: word2vec.DefaultSharing, Sample: 1e-4, Rate: variant.rate}
	m.Keys = []string{"dim", "window", "negative", "min_count", "max_words", "epochs", "seed", "sharing", "lanes", "sample", "rate"}
	m.Stated = append(m.Stated, "dim", "window", "negative", "min_count", "epochs", "sample")
	m.HasOutput = true
	m.estimate = func(s Settings, size Size) Cost {
		weights := 2 * matrixBytes(size.Words, s.Dim)
		work := float64(size.Tokens) * float64(s.Epochs) * float64(s.Dim+50) / 350 * float64(s.Window+s.Negative) / 10
		work *= (8 + float64(word2vec.DefaultSharing)/float64(s.Sharing)) / 9 // a third longer at 4
		return Cost{Memory: weights + weights/8 + buffers(size), Disk: 2 * weights, Seconds: work * variant.nanoseconds / 1e9}
	}
	m.train = func(ctx context.Context, c *corpus.Corpus, s Settings, workDir string) (*Result, error) {
		v, err := word2vec.Train(ctx, c, word2vec.Config{
			CBoW: variant.cbow, Dim: s.Dim, Window: s.Window, Negative: s.Negative, MinCount: s.MinCount, MaxWords: s.MaxWords,
			Sample: s.Sample, Rate: s.Rate, Epochs: s.Epochs, Seed: s.Seed, Sharing: s.Sharing, Lanes: s.Lanes,
			Checkpoint: filepath.Join(workDir, "word2vec.checkpoint"),
		})
		return &Result{Vectors: v}, err
	}
	return m
}
