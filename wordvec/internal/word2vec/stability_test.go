package word2vec

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"sentbench/internal/kernel"
	"sentbench/wordvec"
)

func length(vector []float32) float64 { return math.Sqrt(float64(kernel.Dot(vector, vector))) }

func longest(v *wordvec.Vectors) float64 {
	var most float64
	for word := range v.Words {
		most = max(most, length(v.Input.Row(word)), length(v.Output.Row(word)))
	}
	return most
}

// topicalShare returns the share of topicLines' words whose nearest neighbour has their topic.
func topicalShare(v *wordvec.Vectors) float64 {
	var right, all float64
	for i, word := range v.Words {
		if word[1] > '9' {
			continue
		}
		nearest, best := "", math.Inf(-1)
		for j, other := range v.Words {
			similarity := float64(kernel.Dot(v.Input.Row(i), v.Input.Row(j))) / length(v.Input.Row(j))
			if j != i && similarity > best {
				nearest, best = other, similarity
			}
		}
		all++
		if nearest[0] == word[0] {
			right++
		}
	}
	return right / all
}

// Small vocabularies, repetitive text and many pairs for each position all make a
// plain sum of gradients overshoot.
func TestTrainingIsStable(t *testing.T) {
	bursts := topicLines(4000, 12, 15)
	r := rand.New(rand.NewPCG(3, 3))
	for _, phrase := range []string{"xx ", "yy zz ", "ww ww vv "} {
		bursts = slices.Insert(bursts, r.IntN(len(bursts)), strings.Repeat(phrase, 1500))
	}
	for name, texts := range map[string][]string{"12 words": topicLines(4000, 3, 4), "bursts": bursts} {
		c := openTexts(t, texts)
		for _, cfg := range []Config{
			{Window: 5, Negative: 5, Dim: 64},
			{Window: 20, Negative: 50, Dim: 10},
			{Window: 20, Negative: 1, Dim: 50, Sample: 1e-2},
			{Window: 2, Negative: 50, Dim: 32, Sample: 1e-2},
		} {
			for _, cfg.CBoW = range []bool{false, true} {
				cfg.MinCount, cfg.Epochs, cfg.Rate = 1, 5, 0.025
				if cfg.CBoW {
					cfg.Rate = 0.05
				}
				t.Run(fmt.Sprint(name, cfg), func(t *testing.T) {
					v := train(t.Context(), t, c, cfg)
					if got := longest(v); !(got < 30) {
						t.Errorf("a vector has grown to a length of %.0f", got)
					}
					if got := topicalShare(v); got < 0.97 {
						t.Errorf("only %.0f%% of the words have a nearest neighbour of their topic", 100*got)
					}
				})
			}
		}
	}
}

func TestExtremeSettingsStayFinite(t *testing.T) {
	c := openTexts(t, []string{strings.Join(topicLines(300, 2, 5), "")})
	eachModel(t, func(t *testing.T, cfg Config) {
		for _, extreme := range []Config{{Window: 1000, Negative: 1000, Rate: cfg.Rate}, {Window: 3, Negative: 2, Rate: 100}} {
			cfg.Window, cfg.Negative, cfg.Rate = extreme.Window, extreme.Negative, extreme.Rate
			if got := longest(train(t.Context(), t, c, cfg)); !(got < 200) {
				t.Errorf("%+v gave a vector of length %.0f", cfg, got)
			}
		}
	})
}

// With every line alike, a run's places would each hold one word, and so would a cohort.
func TestLinesOfOneLengthGetUnbiasedNoise(t *testing.T) {
	c := openTexts(t, slices.Repeat([]string{"a b"}, 10_000))
	eachModel(t, func(t *testing.T, cfg Config) {
		v := train(t.Context(), t, c, cfg)
		// Each pair comes with one noise pair of the same words on average, so its score settles at 0.
		if score := kernel.Dot(v.Input.Row(0), v.Output.Row(1)); math.Abs(float64(score)) > 0.2 {
			t.Errorf("a and b have the score %.2f, want about 0", score)
		}
	})
}

func TestATinyCorpusSurvivesSubsampling(t *testing.T) {
	f := newFrequencies([]int64{20, 3, 3, 2, 1}, 1e-4)
	if want := (math.Sqrt(20) + 1) + 2*(math.Sqrt(3)+1) + 2 + 1; math.Abs(f.kept-want) > 1e-9 {
		t.Errorf("%.2f of 29 tokens are kept, want %.2f", f.kept, want)
	}
}
