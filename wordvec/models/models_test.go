package models

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sentbench/configs/settings"
	"sentbench/datasets/corpus"
	"sentbench/internal/parallel"
	"sentbench/wordvec"
	"sentbench/wordvec/internal/corpustest"
)

func eachModel(t *testing.T, test func(t *testing.T, m Model)) {
	for _, m := range All() {
		t.Run(m.Name, func(t *testing.T) { test(t, m) })
	}
}

// small scales the defaults down to a corpus of a few hundred words.
func small(m Model) Settings {
	s := m.Defaults
	s.Dim = 12
	if s.Own.Has("sample") {
		s.Own = s.Own.WithNumber("sample", 0)
	}
	if s.Own.Has("shift") {
		s.Own = s.Own.WithNumber("shift", 1)
	}
	return s
}

func TestAModelIsToldWhichSettingItLacks(t *testing.T) {
	defer func() {
		if message := fmt.Sprint(recover()); !strings.Contains(message, "toy must declare window") {
			t.Errorf("register said %q", message)
		}
	}()
	register(Model{Name: "toy", Settings: settings.Schema{ours(dimSetting, "8")}})
}

func TestRegistrations(t *testing.T) {
	eachModel(t, func(t *testing.T, m Model) {
		if _, err := os.Stat(filepath.Join("..", "..", m.File)); err != nil {
			t.Errorf("%s is not a file: %v", m.File, err)
		}
		for _, s := range m.Documented() {
			if s.Help == "" {
				t.Errorf("%s has no help", s.Key)
			}
		}
		if d := m.Description(); slices.Contains([]string{d.Input, d.Output, d.Hypothesis, d.Loss}, "") {
			t.Errorf("the description has a gap: %+v", d)
		}
		less, more := m.Estimate(m.Defaults, Size{Tokens: 1e6}), m.Estimate(m.Defaults, Size{Tokens: 5e9})
		if !(0 < less.Seconds && less.Seconds < more.Seconds && 0 < less.Memory && less.Memory < more.Memory && 0 < less.Disk && less.Disk < more.Disk) {
			t.Errorf("costs do not grow with the corpus: %+v, %+v", less, more)
		}
	})
}

func TestModelsFindTopicsOnAnyNumberOfCores(t *testing.T) {
	c := corpustest.Topics(t, 1600, 40)
	eachModel(t, func(t *testing.T, m Model) {
		one, err1 := m.Train(parallel.WithJobs(t.Context(), 1), c, small(m), t.TempDir())
		five, err5 := m.Train(parallel.WithJobs(t.Context(), 5), c, small(m), t.TempDir())
		if err := errors.Join(err1, err5); err != nil {
			t.Fatal(err)
		}
		v := one.Vectors
		if !slices.Equal(v.Input.Data, five.Vectors.Input.Data) {
			t.Error("1 and 5 jobs differ")
		}
		if purity := corpustest.Purity(v); purity < 0.85 {
			t.Errorf("only %.2f of words are nearest to one of their topic", purity)
		}
		if v.Model != m.Name || (v.Output != nil) != m.HasOutput || (one.Spectrum != nil) != m.Factorises || len(v.Counts) != v.Input.Rows {
			t.Errorf("the result is not what the model declares: %+v", one)
		}
	})
}

func TestRefusedRuns(t *testing.T) {
	stopped, stop := context.WithCancel(t.Context())
	stop()
	eachModel(t, func(t *testing.T, m Model) {
		s := small(m)
		if _, err := m.Train(stopped, corpustest.Topics(t, 100, 10), s, t.TempDir()); !errors.Is(err, context.Canceled) {
			t.Errorf("after cancelling: %v", err)
		}
		if _, err := m.Train(t.Context(), corpustest.New(t, "each word once"), s, t.TempDir()); !strings.Contains(fmt.Sprint(err), "too small") {
			t.Errorf("with no frequent word: %v", err)
		}
		s.Dim, s.MinCount = 2, 1
		if _, err := m.Train(t.Context(), corpustest.New(t, "one", "word", "each"), s, t.TempDir()); !strings.Contains(fmt.Sprint(err), "no line") {
			t.Errorf("with no neighbours: %v", err)
		}
		if s.Dim = 4; (m.Check(s, 3) != nil) != m.Factorises {
			t.Errorf("with more dimensions than words: %v", m.Check(s, 3))
		}
	})
}

func TestBadSettingsAreNamed(t *testing.T) {
	for _, c := range []struct{ model, key, value, want string }{
		{"glove", "dim", "0", "dim: must be between 1 and 4096, not 0"},
		{"glove", "dim", "2.5", `dim: must be a whole number, not "2.5"`},
		{"glove", "rate", "NaN", "rate: must be a number"},
		{"glove", "xmax", "3", `did you mean "x_max"?`},
		{"glove", "negative", "5", "negative: glove has no such setting"},
		{"cbow", "max_words", "1", "at least 2 words"},
		{"pmi", "max_words", "100", "dim: pmi cannot have rank 200"},
	} {
		_, err := registry[c.model].Resolve(map[string]string{c.key: c.value})
		if settings.KeyOf(err) == "" || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %s=%s: got %v, want %s", c.model, c.key, c.value, err, c.want)
		}
	}
}

func TestEverySpellingOfANumberGivesTheSameSettings(t *testing.T) {
	m := registry["sif-m"]
	plain := must(m.Resolve(map[string]string{"dim": "10"}))(t)
	if other := must(m.Resolve(map[string]string{"dim": "1e1", "log_z": "13.0"}))(t); other != plain {
		t.Errorf("%+v differs from %+v", other, plain)
	}
}

func TestOneDivergedRowIsRefused(t *testing.T) {
	c := corpustest.Topics(t, 100, 10)
	for _, value := range []float32{405, float32(math.NaN()), float32(math.Inf(-1))} {
		for _, inOutput := range []bool{false, true} {
			m := registry["skipgram"]
			m.train = func(context.Context, *corpus.Corpus, Settings, string) (*Result, error) {
				v := &wordvec.Vectors{Words: []string{"a", "b", "c"}, Input: wordvec.NewMatrix(3, 2), Output: wordvec.NewMatrix(3, 2)}
				map[bool]*wordvec.Matrix{false: v.Input, true: v.Output}[inOutput].Row(2)[1] = value
				return &Result{Vectors: v}, nil
			}
			if _, err := m.Train(t.Context(), c, small(m), t.TempDir()); !strings.Contains(fmt.Sprint(err), `the vector of "c"`) {
				t.Errorf("a last row with %v gives %v", value, err)
			}
		}
	}
}

func ExampleModel_Train() {
	ctx := context.Background()
	dir, _ := os.MkdirTemp("", "models")
	defer os.RemoveAll(dir)
	_ = corpus.Build(ctx, "../../examples/corpus.txt", dir, corpus.Options{})
	c, _ := corpus.Open(dir)
	defer c.Close()

	model, _ := Lookup("glove")
	settings := model.Defaults
	settings.Dim, settings.MaxWords = 16, 20
	result, err := model.Train(ctx, c, settings, dir)
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(result.Vectors.Input.Rows, "×", result.Vectors.Input.Cols)
	// Output: 20 × 16
}
