package sentvec

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"sentbench/datasets/tokenise"
	"sentbench/internal/rng"
	"sentbench/wordvec"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// toyVectors has the words w0, w1, … with Zipfian counts and random vectors off the origin.
func toyVectors(words, dim int) *wordvec.Vectors {
	v := &wordvec.Vectors{Input: newMatrix(words, dim), Output: newMatrix(words, dim), Model: "skipgram", Rate: 0.025,
		Tokeniser: must(tokenise.New("", ""))}
	random := rng.New(1, "toy vectors")
	for w := range words {
		v.Words, v.Counts = append(v.Words, fmt.Sprint("w", w)), append(v.Counts, int64(10_000/(w+1)+1))
		v.Tokens += v.Counts[w]
		for j := range dim {
			v.Input.Row(w)[j], v.Output.Row(w)[j] = float32(random.NormFloat64()/2+0.2), float32(random.NormFloat64()/2-0.1)
		}
	}
	v.Pooling = &wordvec.Pooling{UnitTokens: true}
	return v
}

// toyTexts draws texts of 1 to 8 tokens from the first words of toyVectors.
func toyTexts(n, words int) []string {
	random, texts := rng.New(1, "toy texts"), make([]string, n)
	for i := range texts {
		for range 1 + random.IntN(8) {
			texts[i] += fmt.Sprint("w", min(random.IntN(words), random.IntN(words)), " ")
		}
	}
	return texts
}

func bagsOf(t testing.TB, v *wordvec.Vectors, texts ...string) *Bags {
	return must(NewBags(t.Context(), must(v.Tokeniser.Texts(t.Context(), texts)), v))
}

// method parses a name and settings written as in "sif+pcr a=0.1 components=2".
func method(spec string) *Method { return must(parseSpec(spec)) }

func parseSpec(spec string) (*Method, error) {
	fields, settings := strings.Fields(spec), Settings{}
	for _, field := range fields[1:] {
		key, value, _ := strings.Cut(field, "=")
		settings[key] = value
	}
	return Parse(fields[0], settings)
}

func fit(t testing.TB, spec string, v *wordvec.Vectors, train ...string) *Fitted {
	t.Helper()
	f, err := method(spec).Fit(t.Context(), Source{Vectors: v, Seed: 1}, bagsOf(t, v, train...))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func encode(t testing.TB, f *Fitted, texts ...string) *Matrix {
	t.Helper()
	vectors, err := f.Encode(t.Context(), bagsOf(t, f.source.Vectors, texts...))
	if err != nil {
		t.Fatal(err)
	}
	return vectors
}

func widened(x []float32) []float64 {
	return collect(x, func(v float32) float64 { return float64(v) })
}

// tokenRows returns the row of m for each token of a text.
func tokenRows(v *wordvec.Vectors, m *Matrix, text string) [][]float64 {
	return collect(strings.Fields(text), func(word string) []float64 { return widened(m.Row(slices.Index(v.Words, word))) })
}

func meanOf(rows [][]float64) []float64 {
	mean := make([]float64, len(rows[0]))
	for _, row := range rows {
		floats.AddScaled(mean, 1/float64(len(rows)), row)
	}
	return mean
}

func wantClose(t testing.TB, what string, got []float32, want []float64, tolerance float64) {
	t.Helper()
	if distance := floats.Distance(widened(got), want, math.Inf(1)); !(distance <= tolerance) {
		t.Errorf("%s: off by %g\n got %v\nwant %v", what, distance, got, want)
	}
}

func wantSame(t testing.TB, what string, got, want *Matrix) {
	t.Helper()
	if got.Cols != want.Cols || !slices.Equal(got.Data, want.Data) {
		t.Errorf("%s: the vectors differ", what)
	}
}

func wantError(t testing.TB, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got error %v, want one with %q", err, part)
	}
}
