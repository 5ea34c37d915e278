package wordvec_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sentbench/datasets"
	"sentbench/internal/mirrortest"
	"sentbench/wordvec"
	"sentbench/wordvec/wordscore"
)

func TestOtherToolsFiles(t *testing.T) {
	dir := mirrortest.Path(t, "vector-formats")
	type outcome struct {
		words, dim int
		word       string // one that must be there
		refusal    string
	}
	cases := map[string]outcome{
		"finalfusion_similarity.bin":               {words: 41, dim: 100},
		"finalfusion_similarity.txt":               {words: 41, dim: 100},
		"finalfusion_similarity.nodims":            {words: 41, dim: 100},
		"finalfusion_utf8-incomplete.bin":          {words: 3, dim: 3, word: "zee\xbfn"},
		"gensim_euclidean_vectors.bin":             {words: 2747, dim: 10},
		"gensim_high_precision.kv.bin":             {words: 2, dim: 2, word: "horse.n.01"},
		"gensim_lee_fasttext.vec":                  {words: 1762, dim: 10},
		"gensim_crime-and-punishment.vec":          {words: 291, dim: 5, word: "и"},
		"embeddingsjl_nbsp.glove.txt":              {words: 3, dim: 300, word: ".\u00a0.\u00a0."},
		"torchtext_glove.6B.zip/glove.6B.50d.txt":  {words: 1, dim: 50},
		"torchtext_glove.6B.zip/glove.6B.100d.txt": {words: 1, dim: 100},
		"torchtext_glove.6B.zip/glove.6B.200d.txt": {words: 1, dim: 200},
		"torchtext_glove.6B.zip/glove.6B.300d.txt": {words: 1, dim: 300},
		"torchtext_glove.6B.zip":                   {refusal: "has 4 members"},
		"gensim_crime-and-punishment.bin":          {refusal: "fastText model"},
		"gensim_pretrained.vec":                    {refusal: "cut short: its header promises 3 vectors, and it holds 1"},
	}
	for name := range cases {
		file, _, _ := strings.Cut(name, "/")
		mirrortest.Path(t, "vector-formats", file)
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if _, ok := cases[entry.Name()]; !ok {
			t.Errorf("%s has no case", entry.Name())
		}
	}
	loaded := map[string]*wordvec.Vectors{}
	for name, want := range cases {
		v, err := wordvec.Load(t.Context(), filepath.Join(dir, name), wordvec.LoadOptions{})
		switch loaded[name] = v; {
		case want.refusal != "":
			if err == nil || !strings.Contains(err.Error(), want.refusal) {
				t.Errorf("%s: got %v, want %q", name, err, want.refusal)
			}
		case err != nil:
			t.Fatal(err)
		case len(v.Words) != want.words || v.Input.Cols != want.dim || want.word != "" && !slices.Contains(v.Words, want.word):
			t.Errorf("%s: %d × %d, want %+v", name, len(v.Words), v.Input.Cols, want)
		}
	}
	binary := loaded["finalfusion_similarity.bin"]
	for _, name := range []string{"finalfusion_similarity.txt", "finalfusion_similarity.nodims"} {
		if text := loaded[name]; !slices.Equal(text.Words, binary.Words) || !slices.Equal(text.Input.Data, binary.Input.Data) {
			t.Errorf("%s differs from the binary file", name)
		}
	}
}

// The figures are those of NumPy and SciPy for the same file.
func TestGloVeScores(t *testing.T) {
	path := mirrortest.Path(t, "glove", "glove.6B.50d.subset.txt.gz")
	store := datasets.Store{Mirror: mirrortest.Path(t), Cache: t.TempDir(), Offline: true}
	for _, want := range []struct {
		task      string
		score     float64
		questions int
	}{{"wordsim353", 50.33, 0}, {"men", 65.74, 0}, {"simlex999", 26.46, 0}, {"analogy-google", 49.69, 14_877}, {"analogy-msr", 43.71, 4750}} {
		t.Run(want.task, func(t *testing.T) {
			mirrortest.Need(t, store, want.task)
			task, err := store.Task(t.Context(), want.task, datasets.Options{})
			if err != nil {
				t.Fatal(err)
			}
			v, err := wordvec.Load(t.Context(), path, wordvec.LoadOptions{Keep: append([]string{}, task.Texts...), KeepFirst: wordscore.AnalogyWords})
			if err != nil {
				t.Fatal(err)
			}
			score, questions := 0.0, 0
			if task.Kind == datasets.Analogies {
				got, err := wordscore.Analogies(t.Context(), v, task.Questions)
				if err != nil {
					t.Fatal(err)
				}
				score, questions = got.Accuracy, len(got.Scored)
			} else {
				got, err := wordscore.Similarity(v, task.Texts, task.Gold)
				if err != nil {
					t.Fatal(err)
				}
				score = got.Spearman
			}
			t.Logf("%.3f", 100*score)
			if math.Abs(100*score-want.score) > 0.05 || questions != want.questions {
				t.Errorf("got %.3f on %d questions, want %+v", 100*score, questions, want)
			}
		})
	}
}
