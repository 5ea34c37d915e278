package demo_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/blas/blas32"

	"sentbench/datasets"
	"sentbench/datasets/corpus"
	"sentbench/datasets/demo"
	"sentbench/datasets/tokenise"
	"sentbench/internal/filetest"
	"sentbench/sentvec"
	"sentbench/stats"
	"sentbench/wordvec"
	"sentbench/wordvec/models"
	"sentbench/wordvec/wordscore"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestCorpus(t *testing.T) {
	lines := demo.Corpus()
	if !slices.Equal(lines, demo.Corpus()) {
		t.Error("the corpus differs from call to call")
	}
	counts, tokens := map[string]int{}, 0
	for word := range strings.FieldsSeq(strings.Join(lines, " ")) {
		counts[word]++
		tokens++
	}
	letters := regexp.MustCompile(`^[a-z]+$`)
	for word, count := range counts {
		if !letters.MatchString(word) || count < 5 {
			t.Errorf("%q, seen %d times, would not reach a vocabulary", word, count)
		}
	}
	item := must(datasets.Lookup("demo"))
	if share := float64(tokens) / float64(item.Tokens); share < 0.95 || share > 1.05 || len(counts) != item.Words {
		t.Errorf("%d tokens of %d words, but the catalogue says %d of %d", tokens, len(counts), item.Tokens, item.Words)
	}
}

func TestSomeTrainingTextsAreLong(t *testing.T) {
	long := 0
	for _, text := range demo.TopicTexts() {
		if !text.Test && len(strings.Fields(text.Words)) >= demo.LongText {
			long++
		}
	}
	if long < 50 {
		t.Errorf("only %d long texts", long)
	}
}

func task(t *testing.T, name string) *datasets.Task {
	return must(datasets.Store{}.Task(t.Context(), name, datasets.Options{}))
}

// meanPearson scores a method over the sentence pairs.
func meanPearson(t *testing.T, v *wordvec.Vectors, method string) float64 {
	source := sentvec.Source{Vectors: v}
	var scores []float64
	for _, name := range must(datasets.Expand([]string{"demo-sts"})) {
		pairs := task(t, name)
		bags := must(sentvec.NewBags(t.Context(), must(v.Tokeniser.Texts(t.Context(), pairs.Texts)), v))
		m := must(sentvec.Embed(t.Context(), []*sentvec.Method{must(sentvec.Parse(method, nil))}, source, bags, nil))[0].Vectors
		cosines := make([]float64, len(pairs.Gold))
		for i := range cosines {
			a, b := vector(m.Row(2*i)), vector(m.Row(2*i+1))
			cosines[i] = float64(blas32.Dot(a, b) / (blas32.Nrm2(a) * blas32.Nrm2(b)))
		}
		scores = append(scores, must(stats.Pearson(cosines, pairs.Gold)))
	}
	return stats.Mean(scores)
}

func vector(x []float32) blas32.Vector { return blas32.Vector{N: len(x), Inc: 1, Data: x} }

func TestSkipGramFindsWhatWasPlanted(t *testing.T) {
	if testing.Short() {
		t.Skip("trains a model")
	}
	dir := t.TempDir()
	must(0, corpus.Build(t.Context(), filetest.Lines(t, demo.Corpus()...), dir, corpus.Options{Tokeniser: must(tokenise.New("text8", "fold"))}))
	c := must(corpus.Open(dir))
	defer c.Close()
	train := func(sample float64) *wordvec.Vectors {
		model := must(models.Lookup("skipgram"))
		settings := must(model.Resolve(map[string]string{"dim": "32", "sample": fmt.Sprint(sample)}))
		return must(model.Train(t.Context(), c, settings, t.TempDir())).Vectors
	}
	v := train(1e-4)

	nouns := task(t, "demo-wordsim")
	avg, sif := meanPearson(t, v, "avg"), meanPearson(t, v, "sif")
	for name, score := range map[string]float64{
		"word similarity":     must(wordscore.Similarity(v, nouns.Texts, nouns.Gold)).Spearman,
		"analogies":           must(wordscore.Analogies(t.Context(), v, task(t, "demo-analogy").Questions)).Accuracy,
		"sentence similarity": sif,
	} {
		if score < 0.5 || score > 0.98 {
			t.Errorf("%s scores %.3f: near chance, or too near 1 to show a change", name, score)
		}
	}
	if sif < avg+0.02 {
		t.Errorf("weighting makes little difference: avg %.3f, sif %.3f", avg, sif)
	}
	if unsampled := meanPearson(t, train(0), "sif"); sif < unsampled+0.02 {
		t.Errorf("sub-sampling makes little difference: %.3f with it, %.3f without", sif, unsampled)
	}
}
