package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"sentbench/datasets/corpus"
	"sentbench/datasets/tokenise"
	"sentbench/internal/parallel"
	"sentbench/wordvec/models"
)

const projectedCores = 16

// project prints, for tokenising a corpus and training each model on it, the time on
// one core, the work when it is cut up for 16, and the time that 16 would take.
func project(ctx context.Context, path string) error {
	dir, err := os.MkdirTemp("", "project")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	fmt.Printf("| stage | seconds on 1 core | work at %d jobs | projected seconds | of which serial | speed-up |\n|---|--:|--:|--:|--:|--:|\n", projectedCores)

	var ids string
	err = projectStage(ctx, "tokenising", dir, func(ctx context.Context, workDir string) error {
		ids = workDir
		return corpus.Build(ctx, path, ids, corpus.Options{Tokeniser: tokenise.Tokeniser{Kind: "text8", Case: "fold"}})
	})
	if err != nil {
		return err
	}
	c, err := corpus.Open(ids)
	if err != nil {
		return err
	}
	defer c.Close()
	for _, name := range []string{"skipgram", "cbow", "glove", "pmi"} {
		model, err := models.Lookup(name)
		if err != nil {
			return err
		}
		err = projectStage(ctx, name, dir, func(ctx context.Context, workDir string) error {
			_, err := model.Train(ctx, c, model.Defaults, workDir)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func projectStage(ctx context.Context, name, dir string, do func(ctx context.Context, workDir string) error) error {
	timed := func(ctx context.Context) (float64, error) {
		workDir := filepath.Join(dir, fmt.Sprint(name, parallel.Jobs(ctx)))
		if err := os.Mkdir(workDir, 0o700); err != nil {
			return 0, err
		}
		start := time.Now()
		err := do(ctx, workDir)
		return time.Since(start).Seconds(), err
	}
	alone, err := timed(parallel.WithJobs(ctx, 1))
	if err != nil {
		return err
	}
	ctx, projection := parallel.WithProjection(ctx, projectedCores)
	work, err := timed(ctx)
	if err != nil {
		return err
	}
	serial := work - projection.Tasks.Seconds()
	projected := serial + projection.CriticalPath.Seconds()
	fmt.Printf("| %s | %.2f | %.2f× | %.2f | %.2f | %.1f× |\n", name, alone, work/alone, projected, serial, alone/projected)
	return nil
}
