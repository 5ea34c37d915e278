// Package train holds the steps that tokenise a corpus and train word vectors.
//
// Training can take hours, so these steps have a package of their own. It
// imports no encoder, kind of evaluation or report, and an edit to one of those
// therefore retrains nothing.
package train

import (
	"context"

	"sentbench/datasets"
	"sentbench/datasets/corpus"
	"sentbench/experiments/internal/gobfile"
	"sentbench/harness/step"
	"sentbench/wordvec/models"
)

// Corpus is the job that tokenises a corpus.
type Corpus struct {
	Data    Data
	Options corpus.Options

	// If Whole is set, the job keeps only the first Share of that step's tokens.
	Whole *step.Step
	Share float64
}

// Run writes the corpus as word ids.
func (j Corpus) Run(ctx context.Context, w *step.Work) error {
	path, err := j.Data.Path(ctx, datasets.Store.Corpus)
	if err != nil {
		return err
	}
	if j.Whole != nil {
		whole, err := corpus.OpenFrequent(w.Input(j.Whole), 1, 1)
		if err != nil {
			return err
		}
		j.Options.MaxTokens = max(1, int64(j.Share*float64(whole.Tokens)))
		if err := whole.Close(); err != nil {
			return err
		}
	}
	return corpus.Build(ctx, path, w.Dir, j.Options)
}

// Uses says that tokenising depends on no model.
func (Corpus) Uses() []string { return nil }

// Model is the job that trains word vectors.
type Model struct {
	Name     string
	Settings models.Settings
	Corpus   *step.Step
}

// Run trains, and stores the vectors for [OpenVectors].
func (j Model) Run(ctx context.Context, w *step.Work) error {
	model, err := models.Lookup(j.Name)
	if err != nil {
		return err
	}
	c, err := j.openCorpus(w)
	if err != nil {
		return err
	}
	defer c.Close()
	result, err := model.Train(ctx, c, j.Settings, w.Scratch)
	if err != nil {
		return err
	}
	v := result.Vectors
	return WriteVectors(w.Dir, v, Facts{Tokens: c.Tokens, Words: v.Size(), Dim: v.Input.Cols, Spectrum: result.Spectrum})
}

// Uses names the model's file, so that an edit to another model does not retrain this one.
func (j Model) Uses() []string {
	model, _ := models.Lookup(j.Name) // Run reports an unknown name
	return []string{model.File}
}

func (j Model) openCorpus(w *step.Work) (*corpus.Corpus, error) {
	return corpus.OpenFrequent(w.Input(j.Corpus), j.Settings.MinCount, j.Settings.MaxWords)
}

// Survey is the job that runs before any training. It measures the corpus of
// each model. Its inputs include every step that reads data, so a fault in any
// data shows before the first model is begun.
type Survey struct {
	Models []Model
	Data   []*step.Step
}

// Size is what a [Survey] finds of one model's corpus.
type Size struct {
	Tokens int64
	Words  int      // that the model's settings keep
	Notes  []string // on how the corpus was read
}

const sizesFile = "sizes.gob"

// Run writes a Size for each model.
func (j Survey) Run(_ context.Context, w *step.Work) error {
	type vocabulary struct {
		dir                string
		minCount, maxWords int
	}
	measured := map[vocabulary]Size{}
	var sizes []Size
	for _, model := range j.Models {
		v := vocabulary{w.Input(model.Corpus), model.Settings.MinCount, model.Settings.MaxWords}
		if _, known := measured[v]; !known {
			c, err := model.openCorpus(w)
			if err != nil {
				return err
			}
			measured[v] = Size{Tokens: c.Tokens, Words: len(c.Words), Notes: c.Notes}
			if err := c.Close(); err != nil {
				return err
			}
		}
		sizes = append(sizes, measured[v])
	}
	return gobfile.Write(w.Dir, sizesFile, sizes)
}

// ReadSizes returns what a Survey wrote in dir, in the order of its models.
func ReadSizes(dir string) ([]Size, error) { return gobfile.Read[[]Size](dir, sizesFile) }
