package experiments

import (
	"context"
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
