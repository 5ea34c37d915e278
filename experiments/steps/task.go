// Package steps holds the cached steps that every kind of evaluation builds on:
// reading tasks and vectors, encoding texts and storing scores. Training is in
// package train, beneath this one.
//
// Each job computes from plain settings and from the files of its inputs. None
// knows of studies, or of the kinds of evaluation.
package steps

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/edsrzf/mmap-go"

	"sentbench/datasets"
	"sentbench/datasets/subword"
	"sentbench/datasets/tokenise"
	"sentbench/experiments/internal/gobfile"
	"sentbench/experiments/steps/train"
	"sentbench/harness/step"
	"sentbench/internal/atomicfile"
)

const (
	taskFile   = "task.gob"
	tokensFile = "tokens.bin"
)

// ReadTask is the job that stores a task for the steps that score it.
type ReadTask struct {
	Data    train.Data // a built-in task
	Options datasets.Options

	// In place of those two, a user's task. Its digest keys the step, which saves hashing its texts again.
	Own       *datasets.Task `step:"location"`
	OwnDigest string

	Tokeniser     *tokenise.Tokeniser // nil if the texts are wanted whole
	TokeniserFile step.File           // the tokenizer.json, if the tokeniser is a model's own
}

// Task is a task as [ReadTask] stored it. It has no name, and a tokenised one has no Texts.
type Task struct {
	datasets.Task
	Tokenised bool
	// Copies gives for each text the first one that has the same bag of lower-cased words,
	// in a user's task without identifiers. Only a task with labels, or a user's scored pairs, has it.
	Copies []int
}

// Run stores the task for [OpenTask].
func (j ReadTask) Run(ctx context.Context, w *step.Work) (err error) {
	read := j.Own
	if read == nil {
		if read, err = j.Data.Store.Task(ctx, j.Data.BuiltIn, j.Options); err != nil {
			return err
		}
	}
	t := Task{Task: *read, Tokenised: j.Tokeniser != nil}
	t.Name = ""
	var tokens *tokenise.Texts
	if t.Labels != nil || j.Own != nil && t.Kind == datasets.Pairs {
		if tokens, err = folded.Texts(ctx, t.Texts); err != nil {
			return err
		}
		t.Copies = findCopies(tokens)
		if j.Own != nil {
			if t.Copies, err = joinNearCopies(ctx, t.Texts, t.Copies); err != nil {
				return err
			}
		}
	}
	if t.Tokenised {
		if tokens == nil || *j.Tokeniser != folded {
			if tokens, err = j.tokenise(ctx, t.Texts); err != nil {
				return err
			}
		}
		if err := atomicfile.WriteUnsynced(filepath.Join(w.Dir, tokensFile), tokens.Write); err != nil {
			return err
		}
		t.Texts = nil
	}
	return gobfile.Write(w.Dir, taskFile, t)
}

func (j ReadTask) tokenise(ctx context.Context, texts []string) (*tokenise.Texts, error) {
	if j.Tokeniser.Kind != tokenise.Model {
		return j.Tokeniser.Texts(ctx, texts)
	}
	subwords, err := subword.Read(ctx, j.TokeniserFile.Path)
	if err != nil {
		return nil, err
	}
	return subwords.Texts(ctx, texts, j.Tokeniser.Case == tokenise.Fold)
}

// Uses says that reading a task depends on no model or encoder.
func (ReadTask) Uses() []string { return nil }

// OpenTask returns what a ReadTask step stored.
func OpenTask(w *step.Work, task *step.Step) (*Task, error) {
	return gobfile.Read[*Task](w.Input(task), taskFile)
}

// withTokens maps a task's tokens into memory while use runs. Only their Words may be kept.
func withTokens(w *step.Work, task *step.Step, use func(*tokenise.Texts) error) error {
	file, err := os.Open(filepath.Join(w.Input(task), tokensFile))
	if err != nil {
		return err
	}
	defer file.Close()
	data, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return err
	}
	tokens, err := tokenise.ParseTexts(data)
	if err == nil {
		err = use(tokens)
	}
	return errors.Join(err, data.Unmap())
}

// TestPairs returns the two texts and the gold score of each pair that is
// scored: the test rows, or all rows if the task has no split.
func (t *Task) TestPairs() (texts []int, gold []float64) {
	for i, score := range t.Gold {
		if t.Split == nil || t.Split[2*i] == datasets.Test {
			texts = append(texts, 2*i, 2*i+1)
			gold = append(gold, score)
		}
	}
	return texts, gold
}
