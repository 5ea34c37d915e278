package steps

import (
	"context"

	"sentbench/datasets"
	"sentbench/datasets/table"
	"sentbench/datasets/tokenise"
	"sentbench/experiments/internal/gobfile"
	"sentbench/experiments/steps/train"
	"sentbench/harness/step"
	"sentbench/sentvec"
	"sentbench/wordvec"
	"sentbench/wordvec/pretrained"
)

const frequenciesFile = "frequencies.gob"

// LoadVectors is the job that reads a file of word vectors, or another tool's model.
type LoadVectors struct {
	Data       train.Data
	Tokeniser  tokenise.Tokeniser
	Output     bool // the output vectors are needed
	Moments    bool // the whole vocabulary's mean and covariance are needed
	WholeWords bool // a model is to give the vectors of words, and not of its tokens

	// What another tool saved beside the vectors; any may be zero.
	OutputFile, CountsFile step.File
	TrainedAs              string

	// Only the words of these tasks are kept, with the file's first Leading
	// words. If there are no tasks, every word is kept.
	Tasks   []*step.Step
	Leading int
}

// Extras names the files that go with the vectors.
func (j LoadVectors) Extras() wordvec.Extras {
	return wordvec.Extras{Output: j.OutputFile.Path, Counts: j.CountsFile.Path, Model: j.TrainedAs}
}

// Run stores the vectors as training does.
func (j LoadVectors) Run(ctx context.Context, w *step.Work) error {
	options := wordvec.LoadOptions{Moments: j.Moments, SkipOutput: !j.Output, KeepFirst: j.Leading}
	if j.Tasks != nil {
		options.Keep = []string{}
	}
	for _, task := range j.Tasks {
		words, err := wordsOf(w, task)
		if err != nil {
			return err
		}
		options.Keep = append(options.Keep, words...)
	}
	path, err := j.Data.Path(ctx, datasets.Store.Vectors)
	if err != nil {
		return err
	}
	source, err := pretrained.Open(ctx, path, j.Extras())
	if err != nil {
		return err
	}
	load := source.Load
	if j.WholeWords {
		load = source.LoadWords
	}
	v, err := load(ctx, j.Tokeniser, options)
	if err != nil {
		return err
	}
	return train.WriteVectors(w.Dir, v, train.Facts{Words: v.Size(), Dim: v.Input.Cols, Repeats: v.Repeats})
}

// Uses says that loading depends on no model or encoder.
func (LoadVectors) Uses() []string { return nil }

// wordsOf returns the words that scoring a task looks up.
func wordsOf(w *step.Work, task *step.Step) ([]string, error) {
	t, err := OpenTask(w, task)
	if err != nil {
		return nil, err
	}
	words := t.Texts
	if t.Tokenised {
		err := withTokens(w, task, func(tokens *tokenise.Texts) error {
			words = tokens.Words
			return nil
		})
		return words, err
	}
	for _, question := range t.Questions {
		words = append(words, question[:]...)
	}
	return words, nil
}

// LoadFrequencies is the job that reads a list of word frequencies.
type LoadFrequencies struct {
	Data     train.Data
	Encoding string // of a user's file
}

// Run stores each lower-cased word's share of its corpus.
func (j LoadFrequencies) Run(ctx context.Context, w *step.Work) (err error) {
	var shares map[string]float64
	if j.Data.BuiltIn != "" {
		shares, err = j.Data.Store.Frequencies(ctx, j.Data.BuiltIn)
	} else {
		shares, err = table.ReadFrequencies(j.Data.File.Path, j.Encoding)
	}
	if err != nil {
		return err
	}
	return gobfile.Write(w.Dir, frequenciesFile, sentvec.WordTable(shares))
}

// Uses says that loading depends on no model or encoder.
func (LoadFrequencies) Uses() []string { return nil }

// CopyFacts is the job that keeps a source's facts apart from its vectors, so
// that a run whose scores are cached need not verify or even have the vectors.
type CopyFacts struct{ Source *step.Step }

// Run stores the facts for [train.ReadFacts].
func (j CopyFacts) Run(_ context.Context, w *step.Work) error {
	facts, err := train.ReadFacts(w.Input(j.Source))
	if err != nil {
		return err
	}
	return train.WriteFacts(w.Dir, facts)
}

// Uses says that copying depends on no model or encoder.
func (CopyFacts) Uses() []string { return nil }
