// Package corpustest makes small corpora for the trainers' tests.
package corpustest

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"sentbench/datasets/corpus"
	"sentbench/internal/filetest"
	"sentbench/internal/kernel"
	"sentbench/internal/rng"
	"sentbench/wordvec"
)

// New returns a corpus with the given lines, open until the test ends.
func New(t testing.TB, lines ...string) *corpus.Corpus {
	t.Helper()
	dir := t.TempDir()
	if err := corpus.Build(t.Context(), filetest.Lines(t, lines...), dir, corpus.Options{}); err != nil {
		t.Fatal(err)
	}
	c, err := corpus.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = c.Close() }) // it was only read
	return c
}

// Topics returns a corpus in which each line of 20 tokens draws mostly on one
// of 8 topics. A word's first letter names its topic.
func Topics(t testing.TB, lines, wordsPerTopic int) *corpus.Corpus {
	t.Helper()
	const topics, tokens, strays = 8, 20, 0.1
	r, texts := rng.New(1, "topics"), make([]string, lines)
	for i := range texts {
		var line strings.Builder
		for range tokens {
			topic := i % topics
			if r.Float64() < strays {
				topic = r.IntN(topics)
			}
			fmt.Fprintf(&line, "%c%d ", 'a'+topic, int(float64(wordsPerTopic)*r.Float64()*r.Float64()))
		}
		texts[i] = line.String()
	}
	return New(t, texts...)
}

// Purity returns the share of words whose nearest neighbour is of their own
// topic. Chance is 1/8.
func Purity(v *wordvec.Vectors) float64 {
	agree := 0
	for i, word := range v.Words {
		nearest, best := "", math.Inf(-1)
		for j, other := range v.Words {
			y := v.Input.Row(j)
			if score := float64(kernel.Dot(v.Input.Row(i), y)) / math.Sqrt(float64(kernel.Dot(y, y))); j != i && score > best {
				nearest, best = other, score
			}
		}
		if strings.HasPrefix(nearest, word[:1]) {
			agree++
		}
	}
	return float64(agree) / float64(len(v.Words))
}
