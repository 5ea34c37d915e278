package word2vec

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"sentbench/datasets/corpus"
	"sentbench/datasets/tokenise"
	"sentbench/internal/checkpoint"
	"sentbench/internal/filetest"
	"sentbench/internal/kernel"
	"sentbench/internal/parallel"
	"sentbench/internal/progress"
	"sentbench/wordvec"
)

func openTexts(t testing.TB, texts []string) *corpus.Corpus {
	t.Helper()
	dir := t.TempDir()
	if err := corpus.Build(t.Context(), filetest.Lines(t, texts...), dir, corpus.Options{Tokeniser: tokenise.Tokeniser{Kind: "words", Case: "fold"}}); err != nil {
		t.Fatal(err)
	}
	c, err := corpus.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { c.Close() })
	return c
}

// topicLines draws each line from the words of one topic, such as a0, a1, ….
func topicLines(lines, topics, wordsPerTopic int) []string {
	r, texts := rand.New(rand.NewPCG(1, 1)), make([]string, lines)
	for i := range texts {
		topic := 'a' + r.IntN(topics)
		for range 1 + r.IntN(14) {
			texts[i] += fmt.Sprintf("%c%d ", topic, r.IntN(wordsPerTopic))
		}
	}
	return texts
}

func eachModel(t *testing.T, test func(t *testing.T, cfg Config)) {
	for _, isCBoW := range []bool{false, true} {
		t.Run(fmt.Sprint("cbow=", isCBoW), func(t *testing.T) {
			test(t, Config{CBoW: isCBoW, Dim: 20, Window: 3, Negative: 2, MinCount: 1, Rate: 0.05, Epochs: 1, Seed: 1})
		})
	}
}

func train(ctx context.Context, t testing.TB, c *corpus.Corpus, cfg Config) *wordvec.Vectors {
	t.Helper()
	v, err := Train(ctx, c, cfg)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func sameVectors(a, b *wordvec.Vectors) bool {
	return slices.Equal(a.Input.Data, b.Input.Data) && slices.Equal(a.Output.Data, b.Output.Data)
}

// Lines follow each other at random, so a window that crossed them would blur the topics.
func TestTopicsAreRecovered(t *testing.T) {
	c := openTexts(t, topicLines(4000, 5, 20))
	eachModel(t, func(t *testing.T, cfg Config) {
		cfg.Epochs = 2
		v := train(t.Context(), t, c, cfg)
		for i, word := range v.Words {
			for j, other := range v.Words {
				if predicted := kernel.Dot(v.Input.Row(i), v.Output.Row(j)) > -0.7; predicted != (word[0] == other[0]) {
					t.Fatalf("%s predicts %s: %v", word, other, predicted)
				}
			}
		}
	})
}

// wideTrainer has batches of many groups, which a corpus this small would not get.
func wideTrainer(t *testing.T, c *corpus.Corpus, cfg Config, jobs int) *trainer {
	t.Helper()
	reach, err := findReach(c, cfg.Window)
	if err != nil {
		t.Fatal(err)
	}
	f := newFrequencies(c.Counts, cfg.Sample)
	s := newShape(cfg, f, reach)
	s.batchGroups = 7
	return newTrainer(c, cfg, f, s, jobs)
}

// Two jobs share out the lanes, and five the groups.
func TestSameBytesAtAnyJobs(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	c := openTexts(t, topicLines(2000, 26, 100))
	eachModel(t, func(t *testing.T, cfg Config) {
		cfg.Sample = 1e-3
		weights := func(jobs int) []float32 {
			tr := wideTrainer(t, c, cfg, jobs)
			if err := tr.run(parallel.WithJobs(t.Context(), jobs)); err != nil {
				t.Fatal(err)
			}
			return slices.Concat(tr.weights.values(0), tr.weights.values(1))
		}
		want := weights(1)
		for _, jobs := range []int{2, 5} {
			if !slices.Equal(want, weights(jobs)) {
				t.Errorf("%d jobs gave other vectors than 1", jobs)
			}
		}
		cfg.Seed++
		if slices.Equal(want, weights(1)) {
			t.Error("the seed changes nothing")
		}
	})
}

func TestResumedRunGivesTheSameBytes(t *testing.T) {
	usual := checkpoint.Interval
	checkpoint.Interval = 0
	defer func() { checkpoint.Interval = usual }()
	c := openTexts(t, topicLines(100, 4, 10))
	eachModel(t, func(t *testing.T, cfg Config) {
		cfg.Epochs = 3
		want := train(t.Context(), t, c, cfg)
		cfg.Checkpoint = filepath.Join(t.TempDir(), "checkpoint")
		for _, damaged := range []bool{false, true} {
			os.Remove(cfg.Checkpoint)
			ctx, stop := context.WithCancel(t.Context())
			if _, err := Train(progress.With(ctx, func(_, _ int64) { stop() }), c, cfg); !errors.Is(err, context.Canceled) {
				t.Fatalf("an interrupted run gave %v", err)
			}
			wantBlocks := 2
			if damaged {
				saved, _ := os.ReadFile(cfg.Checkpoint)
				saved[100] ^= 1
				if err := os.WriteFile(cfg.Checkpoint, saved, 0o600); err != nil {
					t.Fatal(err)
				}
				wantBlocks = 3
			}
			blocks := 0
			got := train(progress.With(t.Context(), func(_, _ int64) { blocks++ }), t, c, cfg)
			if !sameVectors(got, want) || blocks != wantBlocks {
				t.Errorf("damaged=%v: ran %d blocks, want %d; same vectors: %v", damaged, blocks, wantBlocks, sameVectors(got, want))
			}
		}
	})
}

func TestJoiningKeepsEveryValue(t *testing.T) {
	const words = 5
	for dim := 1; dim <= 70; dim++ {
		w := newWeights(words, dim, 1)
		want := [2]*kernel.Matrix{kernel.NewMatrix(words, dim), kernel.NewMatrix(words, dim)}
		for s, vectors := range want {
			if err := w.randomise(t.Context(), side(s), s); err != nil {
				t.Fatal(err)
			}
			for word := range words {
				left, right := w.halves(side(s), word)
				copy(vectors.Row(word), slices.Concat(left, right))
			}
		}
		input, output := w.join()
		if !reflect.DeepEqual([2]*kernel.Matrix{input, output}, want) || slices.Contains(output.Row(words-1), 0) {
			t.Fatalf("at dimension %d, the vectors or their padding changed", dim)
		}
	}
}

func TestFailuresAreErrors(t *testing.T) {
	good := Config{Dim: 8, Window: 2, Negative: 2, MinCount: 1, Rate: 0.025, Epochs: 1}
	for _, test := range []struct {
		cause string
		texts []string
		spoil func(*Config)
	}{
		{"at least 9 times", []string{"a b"}, func(cfg *Config) { cfg.MinCount = 9 }},
		{"nothing was learned", []string{"a", "b", "a"}, func(*Config) {}},
	} {
		cfg := good
		test.spoil(&cfg)
		if _, err := Train(t.Context(), openTexts(t, test.texts), cfg); err == nil || !strings.Contains(err.Error(), test.cause) {
			t.Errorf("got %v, want an error with %q", err, test.cause)
		}
	}
}

func BenchmarkTrain(b *testing.B) {
	c := openTexts(b, topicLines(100_000, 26, 2000))
	for _, isCBoW := range []bool{false, true} {
		b.Run(fmt.Sprint("cbow=", isCBoW), func(b *testing.B) {
			for b.Loop() {
				train(b.Context(), b, c, Config{CBoW: isCBoW, Dim: 300, Window: 5, Negative: 5, MinCount: 1, Rate: 0.025, Epochs: 1})
			}
		})
	}
}
