package wordscore

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"sentbench/internal/filetest"
	"sentbench/internal/parallel"
	"sentbench/wordvec"
)

func load(t *testing.T, text string, keep ...string) *wordvec.Vectors {
	t.Helper()
	v, err := wordvec.Load(t.Context(), filetest.Lines(t, text), wordvec.LoadOptions{Keep: keep})
	check(t, err)
	return v
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestSimilarity(t *testing.T) {
	v := load(t, "Cat 1 0\ncat -1 0\ndog 3 4\ncar 0 2\nnothing 0 0\n")
	words := []string{"cat", "DOG", "cat", "emu", "dog", "car", "cat", "nothing"}
	got, err := Similarity(v, words, []float64{9, 5, 3, 1})
	check(t, err)
	if math.Abs(got.Spearman-0.5) > 1e-12 || got.Coverage != 0.75 || !slices.Equal(got.Scored, []int{0, 2, 3}) || !slices.Equal(got.Cosines, []float64{0.6, 0.8, 0}) {
		t.Errorf("got %+v", got)
	}
	if _, err := Similarity(v, []string{"chat", "chien"}, []float64{1}); !errors.Is(err, ErrCoverage) {
		t.Errorf("another language: %v", err)
	}
}

func TestAnalogiesExcludeEveryCaseOfTheQuestionsWords(t *testing.T) {
	v := load(t, "man 1 0 0\nking 1 0 1\nwoman 0 1 0\nWoman -0.3 1 0.7\nqueen -1 -1 -1\nQueen 0 9 9\nprince 1 0 0.5\n")
	got, err := Analogies(t.Context(), v, [][4]string{{"Man", "king", "woman", "queen"}, {"man", "king", "emu", "queen"}, {"man", "king", "woman", "prince"}})
	check(t, err)
	if got.Accuracy != 0.5 || !slices.Equal(got.Scored, []int{0, 2}) || !slices.Equal(got.Correct, []bool{true, false}) {
		t.Errorf("got %+v", got)
	}
}

func TestAnalogiesMatchTheFormulaAtAnyJobs(t *testing.T) {
	v, random := &wordvec.Vectors{Input: wordvec.NewMatrix(900, 13)}, rand.New(rand.NewPCG(5, 6))
	for i := range v.Input.Rows {
		v.Words = append(v.Words, fmt.Sprint("w", i))
		for j := range v.Input.Cols {
			v.Input.Row(i)[j] = float32(random.NormFloat64())
		}
	}
	questions := make([][4]string, 100)
	for i := range questions {
		q := random.Perm(len(v.Words))[:3]
		best, highest := 0, math.Inf(-1)
		for x := range v.Words {
			row := v.Input.Row(x)
			score := wordvec.Cosine(row, v.Input.Row(q[1])) - wordvec.Cosine(row, v.Input.Row(q[0])) + wordvec.Cosine(row, v.Input.Row(q[2]))
			if score > highest && !slices.Contains(q, x) {
				best, highest = x, score
			}
		}
		questions[i] = [4]string{v.Words[q[0]], v.Words[q[1]], v.Words[q[2]], v.Words[best]}
	}
	for _, jobs := range []int{1, 3} {
		if got, err := Analogies(parallel.WithJobs(t.Context(), jobs), v, questions); err != nil || got.Accuracy != 1 || got.Coverage != 1 {
			t.Errorf("%d jobs: got %+v, %v", jobs, got, err)
		}
	}
}

func TestAnalogiesRefuseVectorsWithGaps(t *testing.T) {
	v := load(t, "a 1\nb 2\nc 3\n", "a", "c")
	_, err := Analogies(t.Context(), v, [][4]string{{"a", "c", "a", "c"}})
	filetest.WantError(t, err, "need the first 3 words")
}

func ExampleAnalogies() {
	ctx := context.Background()
	v, err := wordvec.Load(ctx, "../testdata/royal.txt", wordvec.LoadOptions{})
	if err != nil {
		log.Fatal(err)
	}
	score, err := Analogies(ctx, v, [][4]string{{"man", "king", "woman", "queen"}, {"man", "king", "boy", "prince"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("accuracy", score.Accuracy, "coverage", score.Coverage)
	// Output: accuracy 1 coverage 0.5
}
