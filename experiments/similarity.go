package experiments

import (
	"context"
	"fmt"

	"sentbench/harness"
	"sentbench/harness/records"
	"sentbench/internal/parallel"
	"sentbench/internal/progress"
	"sentbench/sentvec"
	"sentbench/stats"
	"sentbench/wordvec"
)

// similarityJob correlates cosines with gold scores: a cell for each task, and
// within it for each variant of the encoding. Methods are fitted to each task
// apart, on both sides of its pairs.
type similarityJob struct {
	Encoding encoding

	tasks []taskSteps
	names []string // for errors
}

func (j similarityJob) score(ctx context.Context, w *harness.Work) ([]records.Set, error) {
	source, release, err := j.Encoding.open(w)
	if err != nil {
		return nil, err
	}
	defer release()
	variants := j.Encoding.variants()
	sets := make([]records.Set, len(j.tasks)*variants)
	if len(j.tasks) > 1 {
		ctx = progress.With(ctx, func(int64, int64) {}) // side by side, their reports would clash
	}
	return sets, parallel.For(ctx, len(j.tasks), func(i int) error {
		if err := j.scoreTask(ctx, w, source, j.tasks[i], sets[i*variants:]); err != nil {
			return fmt.Errorf("%s: %w", j.names[i], err)
		}
		return nil
	})
}

func (j similarityJob) scoreTask(ctx context.Context, w *harness.Work, source sentvec.Source, steps taskSteps, sets []records.Set) error {
	t, err := openTask(w, steps.task)
	if err != nil {
		return err
	}
	texts, err := j.Encoding.encoder(ctx, w, source, steps)
	if err != nil {
		return err
	}
	tested, gold := t.testPairs()
	texts.keep(tested)
	return texts.each(ctx, nil, func(variant int, e sentvec.Embedding) error {
		cosines := make([]float64, len(gold))
		for i := range cosines {
			cosines[i] = pairCosine(e.Vectors.Row(2*i), e.Vectors.Row(2*i+1))
		}
		pearson, err := stats.Pearson(gold, cosines)
		if err != nil {
			return fmt.Errorf("the cosines: %w", err)
		}
		spearman, err := stats.Spearman(gold, cosines)
		if err != nil {
			return fmt.Errorf("the cosines: %w", err)
		}
		values := map[string]float64{"pearson": pearson, "spearman": spearman}
		texts.addCoverage(values, e.FrequencyCoverage)
		sets[variant] = metrics(values, gold, cosines)
		return nil
	})
}

// pairCosine is rounded to the vectors' own precision, so that pairs of equal vectors tie.
func pairCosine(x, y []float32) float64 { return float64(float32(wordvec.Cosine(x, y))) }
