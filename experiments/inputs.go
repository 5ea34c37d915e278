package experiments

import (
	"os"
	"path/filepath"

	"sentbench/datasets/tokenise"
	"sentbench/harness"
	"sentbench/sentvec"
	"sentbench/wordvec"
)

// openVectors maps the word vectors of a source's step. Close them after use.
func openVectors(w *harness.Work, source *harness.Step) (*wordvec.Vectors, error) {
	return wordvec.OpenNative(filepath.Join(w.Input(source), vectorsFile))
}

// openTask returns a task without its name. Only word pairs keep their Texts.
func openTask(w *harness.Work, task *harness.Step) (*storedTask, error) {
	return readJSON[*storedTask](w.Input(task), taskFile)
}

// openTokens returns a task's texts, split by its source's tokeniser.
func openTokens(w *harness.Work, task *harness.Step) (*tokenise.Texts, error) {
	data, err := os.ReadFile(filepath.Join(w.Input(task), tokensFile))
	if err != nil {
		return nil, err
	}
	return tokenise.ParseTexts(data)
}

// openFrequencies returns each lower-cased word's share of a corpus.
func openFrequencies(w *harness.Work, list *harness.Step) (map[string]float64, error) {
	data, err := os.ReadFile(filepath.Join(w.Input(list), frequenciesFile))
	if err != nil {
		return nil, err
	}
	var shares sentvec.WordTable
	err = shares.GobDecode(data)
	return shares, err
}
