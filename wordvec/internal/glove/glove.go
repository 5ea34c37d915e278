// Package glove trains GloVe vectors (Pennington, Socher and Manning, 2014). With
// x the count of word w near context c, weighted by 1/distance, it minimises
//
//	½ Σ min(1, (x/XMax)^¾) · (w·c + b(w) + b(c) − ln x)²
//
// over the non-zero cells by AdaGrad, and returns w + c for each word.
//
// Words are dealt into blocks, which cuts the matrix into square tiles. A round
// pairs each block of words with a different block of contexts, so its tiles
// share no weights and can be trained side by side in any order; the rounds of
// an epoch form a Latin square. So any number of cores gives the same bytes.
package glove

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"

	"sentbench/datasets/corpus"
	"sentbench/internal/checkpoint"
	"sentbench/internal/kernel"
	"sentbench/internal/parallel"
	"sentbench/internal/progress"
	"sentbench/internal/rawbytes"
	"sentbench/internal/rng"
	"sentbench/wordvec"
)

// Config holds the settings of a run. Those other than MaxWords and Seed must
// be positive.
type Config struct {
	Dim, Window        int
	MinCount, MaxWords int
	Epochs, Seed       int
	Rate, XMax         float64
	WorkDir            string // an existing folder for spilled cells and the checkpoint
}

// Train counts the corpus and fits vectors to the counts. If WorkDir holds a
// checkpoint of the same run, fitting carries on from it.
func Train(ctx context.Context, c *corpus.Corpus, cfg Config) (_ *wordvec.Vectors, err error) {
	const countingShare = 0.1
	v := wordvec.FromCorpus(c, c.Vocabulary(cfg.MinCount, cfg.MaxWords))
	layout := newLayout(len(v.Words), cfg.Dim)
	cells, err := countTiles(progress.Part(ctx, 0, countingShare), c, layout, cfg)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, cells.file.Close()) }()

	m, err := newModel(ctx, layout, cfg)
	if err != nil {
		return nil, err
	}
	if err := fit(progress.Part(ctx, countingShare, 1), m, cells, cfg); err != nil {
		return nil, err
	}
	sums, err := m.summed(ctx)
	if err != nil {
		return nil, err
	}
	v.Input = (*wordvec.Matrix)(sums)
	v.Rate = cfg.Rate
	return v, nil
}

func fit(ctx context.Context, m *model, cells *tiles, cfg Config) error {
	path := filepath.Join(cfg.WorkDir, "glove.checkpoint")
	cfg.WorkDir = ""
	saved := checkpoint.New(path, fmt.Sprint(cfg, kernel.Path(), sha256.Sum256(rawbytes.Of(cells.margins))), m.weights.Data)
	first, err := saved.Restore()
	if err != nil {
		return err
	}
	for round, rounds := first, cfg.Epochs*m.blocks; round < rounds; round++ {
		shift := rng.New(cfg.Seed, "glove rounds", round/m.blocks).Perm(m.blocks)[round%m.blocks]
		err := parallel.For(ctx, m.blocks, func(block int) error {
			t := tile{words: block, contexts: (block + shift) % m.blocks}
			return m.train(ctx, cells, t, rng.Key(cfg.Seed, "glove order", round, block))
		})
		if err != nil {
			return err
		}
		if err := saved.Offer(round + 1); err != nil {
			return err
		}
		progress.Report(ctx, int64(round+1), int64(rounds))
	}
	return parallel.Chunks(ctx, m.weights.Rows, taskRows, func(lo, hi int) error {
		if !m.weights.Slice(lo, hi).Finite() {
			return errDiverged
		}
		return nil
	})
}

var errDiverged = errors.New("training diverged; lower the rate")
