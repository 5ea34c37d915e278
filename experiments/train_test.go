package experiments

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"testing"
	"time"

	"sentbench/harness"
	"sentbench/internal/checkpoint"
	"sentbench/wordvec"
)

// trainExample trains on the example corpus, as the train command does.
func trainExample(ctx context.Context, cacheDir, model string, epochs int, out string) error {
	cache, err := harness.OpenCache(cacheDir)
	if err != nil {
		return err
	}
	defer cache.Close()
	keys := map[string]string{"model": model, "corpus": "../examples/corpus.txt", "dim": "8", "epochs": strconv.Itoa(epochs)}
	_, err = Train(ctx, Options{Cache: cache, Engine: harness.Options{Progress: io.Discard}}, keys, out)
	return err
}

// interruptAtCheckpoint returns a context that ends once the cache holds a checkpoint.
func interruptAtCheckpoint(ctx context.Context, cacheDir string) context.Context {
	ctx, interrupt := context.WithCancel(ctx)
	go func() {
		defer interrupt()
		for ctx.Err() == nil && len(checkpointsIn(cacheDir)) == 0 {
			time.Sleep(time.Millisecond)
		}
	}()
	return ctx
}

func checkpointsIn(cacheDir string) []string {
	found, _ := filepath.Glob(filepath.Join(cacheDir, "*", "work", "*", "*", "scratch", "*.checkpoint"))
	return found
}

func TestInterruptedTrainResumesToTheSameBytes(t *testing.T) {
	usual := checkpoint.Interval
	checkpoint.Interval = 0
	defer func() { checkpoint.Interval = usual }()
	// There are enough epochs for the interrupt to come long before the end.
	for model, epochs := range map[string]int{"skipgram": 800, "glove": 200} {
		t.Run(model, func(t *testing.T) {
			dir, cacheDir := t.TempDir(), t.TempDir()
			whole, resumed := filepath.Join(dir, "whole.bin"), filepath.Join(dir, "resumed.bin")
			if err := trainExample(t.Context(), t.TempDir(), model, epochs, whole); err != nil {
				t.Fatal(err)
			}
			err := trainExample(interruptAtCheckpoint(t.Context(), cacheDir), cacheDir, model, epochs, resumed)
			if !errors.Is(err, context.Canceled) || len(checkpointsIn(cacheDir)) != 1 {
				t.Fatalf("the interrupted run gave %v, and left the checkpoints %v", err, checkpointsIn(cacheDir))
			}
			if _, err := os.Stat(resumed); err == nil {
				t.Error("the interrupted run saved vectors")
			}
			if err := trainExample(t.Context(), cacheDir, model, epochs, resumed); err != nil {
				t.Fatal(err)
			}
			want, wantErr := os.ReadFile(whole)
			got, gotErr := os.ReadFile(resumed)
			if err := errors.Join(wantErr, gotErr); err != nil || string(got) != string(want) {
				t.Errorf("the resumed run saved other vectors (%v)", err)
			}
			if left := checkpointsIn(cacheDir); len(left) > 0 {
				t.Errorf("the finished run left %v", left)
			}
		})
	}
}

func TestTwoSavesUnderOneNameLeaveOneModelsFiles(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a folder cannot be locked")
	}
	plain := &wordvec.Vectors{Words: []string{"a", "b"}, Counts: []int64{2, 1}, Input: wordvec.NewMatrix(2, 2)}
	withOutput := &wordvec.Vectors{Words: []string{"c"}, Counts: []int64{3}, Input: wordvec.NewMatrix(1, 2), Output: wordvec.NewMatrix(1, 2)}
	for range 10 {
		out := filepath.Join(t.TempDir(), "v.npy")
		var saves sync.WaitGroup
		for _, v := range []*wordvec.Vectors{plain, withOutput} {
			saves.Go(func() {
				if err := saveInTurn(t.Context(), out, v); err != nil {
					t.Error(err)
				}
			})
		}
		saves.Wait()
		// CheckSave fails if any side file is not the one that was saved with the vectors.
		if err := wordvec.CheckSave(out); err != nil {
			t.Fatal(err)
		}
	}
}
