package models

import (
	"fmt"
	"math"
	"os"
	"testing"

	"sentbench/datasets"
	"sentbench/datasets/corpus"
	"sentbench/datasets/tokenise"
	"sentbench/internal/mirrortest"
	"sentbench/wordvec"
	"sentbench/wordvec/wordscore"
)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// wiki17m skips the test unless slow tests are asked for and have their data.
func wiki17m(t *testing.T) (*corpus.Corpus, datasets.Store) {
	if os.Getenv("SENTBENCH_SLOW") != "1" {
		t.Skip("trains on 17 million tokens: set SENTBENCH_SLOW=1")
	}
	store, dir := datasets.Store{Mirror: mirrortest.Path(t), Cache: t.TempDir(), Offline: true}, t.TempDir()
	options := corpus.Options{Tokeniser: tokenise.Tokeniser{Kind: tokenise.Text8}, MaxTokens: 17_000_000}
	if err := corpus.Build(t.Context(), mirrortest.Path(t, "wiki-50m", "wiki-50m.txt.zst"), dir, options); err != nil {
		t.Fatal(err)
	}
	c := must(corpus.Open(dir))(t)
	t.Cleanup(func() { c.Close() })
	return c, store
}

// points scores vectors on a word-level task, out of 100.
func points(t *testing.T, store datasets.Store, v *wordvec.Vectors, name string) (score float64) {
	mirrortest.Need(t, store, name)
	task := must(store.Task(t.Context(), name, datasets.Options{}))(t)
	if task.Kind == datasets.Analogies {
		score = 100 * must(wordscore.Analogies(t.Context(), v, task.Questions))(t).Accuracy
	} else {
		score = 100 * must(wordscore.Similarity(v, task.Texts, task.Gold))(t).Spearman
	}
	t.Logf("%s: %.2f", name, score)
	return score
}

// The figures are SciPy's svds on the same matrices.
func TestPMIAndMMatchSciPy(t *testing.T) {
	c, store := wiki17m(t)
	for _, want := range []struct {
		model       string
		window      int
		cells       int64
		first, last float64
		scores      [3]float64
	}{
		{"pmi", 2, 6_243_952, 561.97, 87.09, [3]float64{63.86, 31.58, 27.65}},
		{"sif-m", 2, 11_329_131, 177_478.5, 530.10, [3]float64{58.57, 20.84, 25.20}},
		{"pmi", 5, 11_780_739, 781.31, 105.03, [3]float64{66.78, 31.75, 22.35}},
		{"sif-m", 5, 24_084_527, 187_407.2, 630.48, [3]float64{62.43, 26.39, 23.85}},
	} {
		t.Run(fmt.Sprint(want.model, "/", want.window), func(t *testing.T) {
			m := registry[want.model]
			s := m.Defaults
			s.Window = want.window
			got := must(m.Train(t.Context(), c, s, t.TempDir()))(t)
			cells, first, last := got.Spectrum.NonZero, got.Spectrum.Values[0], got.Spectrum.Values[s.Dim-1]
			if cells != want.cells || math.Abs(first/want.first-1) > 1e-4 || math.Abs(last/want.last-1) > 1e-4 {
				t.Errorf("%d cells and values from %g to %g, want %+v", cells, first, last, want)
			}
			for i, task := range []string{"wordsim353", "analogy-google", "analogy-msr"} {
				if score := points(t, store, got.Vectors, task); math.Abs(score-want.scores[i]) > 0.5 {
					t.Errorf("%s is %.2f, want %.2f", task, score, want.scores[i])
				}
			}
		})
	}
}

// The figures are those of the authors' C trainer at the same settings.
func TestGloVeKeepsUpWithStanford(t *testing.T) {
	c, store := wiki17m(t)
	m := registry["glove"]
	got := must(m.Train(t.Context(), c, m.Defaults, t.TempDir()))(t)
	for task, theirs := range map[string]float64{"wordsim353": 49.6, "men": 51.9, "simlex999": 20.7, "analogy-google": 36.7, "analogy-msr": 33.3} {
		if score := points(t, store, got.Vectors, task); score < theirs-2 {
			t.Errorf("%s is %.1f, against %.1f", task, score, theirs)
		}
	}
}
