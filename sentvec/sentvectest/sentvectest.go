// Package sentvectest checks that an encoder keeps the promises of package
// sentvec. An encoder in another module needs one test:
//
//	func TestMine(t *testing.T) { sentvectest.Run(t, "mine") }
package sentvectest

import (
	"bytes"
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"sentbench/datasets/corpus"
	"sentbench/datasets/demo"
	"sentbench/internal/parallel"
	"sentbench/sentvec"
	"sentbench/wordvec"
	"sentbench/wordvec/models"
)

// Run checks a method, such as "mine" or "mine(k=2)", on the demo's texts and
// on skip-gram vectors of the demo's corpus.
func Run(t *testing.T, method string) {
	t.Helper()
	s := suite{t: t}
	var err error
	s.method, err = sentvec.Parse(method, nil)
	s.check(err)
	s.vectors, err = demoVectors()
	s.check(err)
	texts := demo.TopicTexts()
	s.checkRepeatable(texts)
	s.checkLearning(texts)
}

var demoVectors = sync.OnceValues(func() (*wordvec.Vectors, error) {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "sentvectest")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "corpus.txt")
	if err := os.WriteFile(path, []byte(strings.Join(demo.Corpus(), "\n")), 0o666); err != nil {
		return nil, err
	}
	if err := corpus.Build(ctx, path, dir, corpus.Options{}); err != nil {
		return nil, err
	}
	c, err := corpus.Open(dir)
	if err != nil {
		return nil, err
	}
	defer c.Close()
	model, _ := models.Lookup("skipgram") // it and these settings are valid
	settings, _ := model.Resolve(map[string]string{"dim": "24", "min_count": "1", "sample": "1e-3", "epochs": "3"})
	result, err := model.Train(ctx, c, settings, dir)
	if err != nil {
		return nil, err
	}
	return result.Vectors, nil
})

type suite struct {
	t       *testing.T
	method  *sentvec.Method
	vectors *wordvec.Vectors
}

func (s suite) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s suite) bags(texts ...string) *sentvec.Bags {
	tokens, err := s.vectors.Tokeniser.Texts(s.t.Context(), texts)
	s.check(err)
	bags, err := sentvec.NewBags(s.t.Context(), tokens, s.vectors)
	s.check(err)
	return bags
}

func (s suite) fit(jobs, seed int, texts []string) *sentvec.Fitted {
	f, err := s.method.Fit(parallel.WithJobs(s.t.Context(), jobs), sentvec.Source{Vectors: s.vectors, Seed: seed}, s.bags(texts...))
	s.check(err)
	return f
}

func (s suite) encode(f *sentvec.Fitted, texts ...string) []float32 {
	rows, err := f.Encode(s.t.Context(), s.bags(texts...))
	s.check(err)
	if rows.Rows != len(texts) || rows.Cols != f.Dim() {
		s.t.Fatalf("%d texts give %d × %d values, and the dimension is %d", len(texts), rows.Rows, rows.Cols, f.Dim())
	}
	return rows.Data
}

func (s suite) wantSame(cause string, got, want []float32) {
	if !slices.Equal(got, want) {
		s.t.Errorf("the vectors depend on %s", cause)
	}
}

// withOnly returns the suite with just the vectors of some texts' words, in other rows.
func (s suite) withOnly(texts []string) suite {
	path := filepath.Join(s.t.TempDir(), "vectors.bin")
	s.check(wordvec.Save(path, s.vectors))
	var err error
	s.vectors, err = wordvec.Load(s.t.Context(), path, wordvec.LoadOptions{Keep: strings.Fields(strings.Join(texts, " ")), Moments: true})
	s.check(err)
	return s
}

// checkRepeatable checks what a text's vector may and may not depend on.
func (s suite) checkRepeatable(labelled []demo.Text) {
	var texts []string
	for _, text := range labelled[:320] {
		texts = append(texts, strings.Join(strings.Fields(text.Words)[:3], " "))
	}
	train, test := texts[:300], texts[300:]
	f := s.fit(1, 1, train)
	want := s.encode(f, test...)

	if slices.ContainsFunc(s.encode(f, "", "1 2 3"), func(x float32) bool { return x != 0 }) {
		s.t.Error("a text with no known word is not the zero vector")
	}
	var alone, reordered []float32
	for _, text := range test {
		words := strings.Fields(text + " 1")
		slices.Reverse(words)
		alone = append(alone, s.encode(f, text)...)
		reordered = append(reordered, s.encode(f, strings.Join(words, " "))...)
	}
	s.wantSame("the other texts being encoded", alone, want)
	s.wantSame("word order or unknown words", reordered, want)
	s.wantSame("the number of cores", s.encode(s.fit(5, 1, train), test...), want)
	if differs := !slices.Equal(s.encode(s.fit(1, 2, train), test...), want); differs != s.method.Seeded() {
		s.t.Errorf("another seed changes the vectors: %v; Seeded: %v", differs, s.method.Seeded())
	}

	subset := s.withOnly(texts)
	refitted := subset.fit(1, 1, train)
	s.wantSame("which unused words are loaded", subset.encode(refitted, test...), want)
	var saved, again bytes.Buffer
	s.check(errors.Join(f.Save(&saved), refitted.Save(&again)))
	if !bytes.Equal(saved.Bytes(), again.Bytes()) {
		s.t.Error("two fits are saved differently")
	}
	state, err := sentvec.ReadState(&saved)
	s.check(err)
	restored, err := state.Restore(subset.vectors)
	s.check(err)
	s.wantSame("whether the state was saved and restored", subset.encode(restored, test...), want)

	cancelled, cancel := context.WithCancel(s.t.Context())
	cancel()
	if _, err := f.Encode(cancelled, s.bags(texts...)); !errors.Is(err, context.Canceled) {
		s.t.Errorf("after cancelling, Encode gives the error %v", err)
	}
}

// checkLearning checks that the vectors tell the demo's topics apart. Each test
// text gets the class whose training texts have the nearest mean.
func (s suite) checkLearning(labelled []demo.Text) {
	var all, train []string
	for _, text := range labelled {
		all = append(all, text.Words)
		if !text.Test {
			train = append(train, text.Words)
		}
	}
	rows, err := s.fit(2, 1, train).Encode(s.t.Context(), s.bags(all...))
	s.check(err)
	vectors := mat.NewDense(rows.Rows, rows.Cols, nil)
	vectors.Apply(func(i, j int, _ float64) float64 { return float64(rows.Row(i)[j]) }, vectors)
	var components stat.PC
	components.PrincipalComponents(vectors, nil)
	if variances := components.VarsTo(nil); len(variances) < 2 || variances[1] <= 1e-4*variances[0] {
		s.t.Error("the vectors lie on a line")
	}

	sums, sizes := map[string][]float64{}, map[string]float64{}
	for i, text := range labelled {
		if sums[text.Class] == nil {
			sums[text.Class] = make([]float64, rows.Cols)
		}
		if !text.Test {
			floats.Add(sums[text.Class], vectors.RawRowView(i))
			sizes[text.Class]++
		}
	}
	for class, sum := range sums {
		floats.Scale(1/sizes[class], sum)
	}
	right := 0.0
	for i, text := range labelled {
		nearest, least := "", math.Inf(1)
		for class, mean := range sums {
			if distance := floats.Distance(vectors.RawRowView(i), mean, 2); distance < least {
				nearest, least = class, distance
			}
		}
		if text.Test && nearest == text.Class {
			right++
		}
	}
	if accuracy := right / float64(len(all)-len(train)); accuracy < 1./demo.Topics+0.07 {
		s.t.Errorf("accuracy %.3f is within four standard errors of chance", accuracy)
	}
}
