package experiments

import (
	"context"
	"fmt"
	"path/filepath"

	"sentbench/datasets/corpus"
	"sentbench/harness"
	"sentbench/wordvec"
	"sentbench/wordvec/models"
)

// trainJob trains word vectors.
type trainJob struct {
	Model    string
	Settings models.Settings

	model  models.Model
	corpus *harness.Step
}

func (j trainJob) run(ctx context.Context, w *harness.Work) error {
	c, err := corpus.OpenFrequent(w.Input(j.corpus), j.Settings.MinCount, j.Settings.MaxWords)
	if err != nil {
		return err
	}
	defer c.Close()
	// The plan had only a guess at the vocabulary.
	cost := j.model.Estimate(j.Settings, models.Size{Tokens: c.Tokens, Words: len(c.Words)})
	what := fmt.Sprintf("a model of %d words", len(c.Words))
	if err := harness.CheckFits(what, cost.Memory, cost.Disk-harness.DiskUsed(w.Scratch), w.Scratch); err != nil {
		return err
	}
	result, err := j.model.Train(ctx, c, j.Settings, w.Scratch)
	if err != nil {
		return err
	}
	v := result.Vectors
	facts := sourceFacts{Tokens: c.Tokens, Words: v.Size(), Dim: v.Input.Cols}
	if s := result.Spectrum; s != nil {
		facts.NonZero, facts.SigmaFirst, facts.SigmaLast = s.NonZero, s.Values[0], s.Values[len(s.Values)-1]
	}
	if err := writeJSON(w.Dir, factsFile, facts); err != nil {
		return err
	}
	return wordvec.WriteNative(filepath.Join(w.Dir, vectorsFile), v)
}
