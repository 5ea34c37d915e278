package experiments

import (
	"context"
	"os"
	"path/filepath"

	"sentbench/datasets"
	"sentbench/datasets/tokenise"
	"sentbench/harness"
	"sentbench/internal/atomicfile"
	"sentbench/internal/rng"
	"sentbench/sentvec"
)

// taskJob reads a task and tokenises its texts.
type taskJob struct {
	Digest    string
	BuiltIn   string // the task's name in the catalogue, since tasks may share files
	Options   datasets.Options
	Tokeniser *tokenise.Tokeniser // nil where no tokens are needed

	store datasets.Store
	own   *datasets.Task // a user's task, which the planner has read
}

func (j taskJob) run(ctx context.Context, w *harness.Work) (err error) {
	t := j.own
	if t == nil {
		if t, err = j.store.Task(ctx, j.BuiltIn, j.Options); err != nil {
			return err
		}
	}
	stored := storedTask{Task: *t}
	stored.Name = ""
	if t.Kind != datasets.WordPairs {
		stored.Texts = nil
	}
	if stored.Copies, err = findCopies(ctx, t.Texts); err != nil {
		return err
	}
	if err := writeJSON(w.Dir, taskFile, stored); err != nil || j.Tokeniser == nil {
		return err
	}
	tokens, err := j.Tokeniser.Texts(ctx, t.Texts)
	if err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(w.Dir, tokensFile), tokens.Write)
}

// storedTask is a task as its step hands it on.
type storedTask struct {
	datasets.Task
	// Copies gives for each text the first one that has the same bag of lower-cased words.
	Copies []int
}

// testPairs returns the pairs that are scored: the test rows, or all if there is no split.
func (t *storedTask) testPairs() (texts []int, gold []float64) {
	for i, score := range t.Gold {
		if t.Split == nil || t.Split[2*i] == datasets.Test {
			texts = append(texts, 2*i, 2*i+1)
			gold = append(gold, score)
		}
	}
	return texts, gold
}

// findCopies knows a bag by the sum of its words' 64-bit hashes, which no order changes.
func findCopies(ctx context.Context, texts []string) ([]int, error) {
	tokens, err := tokenise.Tokeniser{Kind: tokenise.Words, Case: tokenise.Fold}.Texts(ctx, texts)
	if err != nil {
		return nil, err
	}
	copies := make([]int, len(texts))
	firstWith := map[uint64]int{}
	for i := range copies {
		var bag uint64
		for _, word := range tokens.Text(i) {
			bag += rng.Mix(uint64(word+1) * rng.Golden)
		}
		if _, seen := firstWith[bag]; !seen {
			firstWith[bag] = i
		}
		copies[i] = firstWith[bag]
	}
	return copies, nil
}

// frequenciesJob reads a list of word frequencies.
type frequenciesJob struct {
	Digest string

	store   datasets.Store
	builtIn string
	path    string // of a user's list
}

func (j frequenciesJob) run(ctx context.Context, w *harness.Work) (err error) {
	var shares datasets.Frequencies
	if j.path != "" {
		shares, err = datasets.ReadFrequencies(j.path)
	} else {
		shares, err = j.store.Frequencies(ctx, j.builtIn)
	}
	if err != nil {
		return err
	}
	data, err := sentvec.WordTable(shares).GobEncode()
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(w.Dir, frequenciesFile), data, 0o666)
}
