package wordvec

import (
	"cmp"
	"context"
	"slices"

	"sentbench/configs/settings"
	"sentbench/datasets/table"
	"sentbench/internal/inputerr"
)

// Extras name what another tool saved beside its word vectors. Any may be empty.
type Extras struct {
	// Output is a file of output vectors, with the same rows in the same order:
	// in any format of word vectors, or .npy with no list of words.
	Output string
	// Counts lists words with their counts in the training corpus.
	Counts string
	// Model is "skipgram" or "cbow". Output vectors mean another thing in each.
	Model string
}

// Add makes i describe the vectors together with their extras. Its errors are
// laid on the setting "trained_as".
func (i *Info) Add(e Extras) error {
	if models := []string{"skipgram", "cbow"}; e.Model != "" && !slices.Contains(models, e.Model) {
		return settings.Errorf("trained_as", "%w", inputerr.Unknown("model", e.Model, models))
	}
	if e.Model != "" {
		i.Model = e.Model
	}
	if e.Output != "" && i.Model == "" {
		return settings.Errorf("trained_as", "with output vectors, say whether the model is skipgram or cbow, since input-trans follows its loss")
	}
	if e.Output != "" {
		i.HasOutput = true
		i.Files = append(i.Files, e.Output)
	}
	if e.Counts != "" {
		i.HasCounts = true
		i.Files = append(i.Files, e.Counts)
	}
	return nil
}

// loadCounts matches counts to the vocabulary by word. An unlisted word has the count 0.
func (e Extras) loadCounts(v *Vectors, rows *selection) error {
	byWord, err := table.ReadCounts(e.Counts)
	if err != nil {
		return err
	}
	countsOf := func(words []string) []int64 {
		counts := make([]int64, len(words))
		for i, word := range words {
			counts[i] = byWord[word]
		}
		return counts
	}
	all := countsOf(rows.seen.Words())
	listed := 0
	v.Tokens = 0
	for _, count := range all {
		v.Tokens += count
		listed += int(min(count, 1))
	}
	if 2*listed < len(all) {
		return inputerr.At(e.Counts, 0, "only %d of the vectors' %d words have a count here; is it of the same model?", listed, len(all))
	}
	v.Counts = countsOf(v.Words)
	if v.part != nil {
		v.part.Counts = all
	}
	return nil
}

func (e Extras) loadOutput(ctx context.Context, v *Vectors, rows *selection) (*Matrix, error) {
	f, err := openFile(ctx, e.Output, true)
	if err != nil {
		return nil, err
	}
	defer f.close()
	if f.dim != v.Input.Cols {
		return nil, inputerr.At(e.Output, 0, "the output vectors have %d dimensions, and the word vectors %d", f.dim, v.Input.Cols)
	}
	return readOutput(ctx, f, v, rows)
}

// readOutput returns those of f's rows that were kept of the input vectors.
func readOutput(ctx context.Context, f *file, v *Vectors, rows *selection) (*Matrix, error) {
	output := NewMatrix(len(rows.kept), f.dim)
	row, filled := 0, 0
	var misplaced error
	err := f.scan(ctx, nil, func(int) {}, func(word []byte, values []float32) {
		if filled < output.Rows && int(rows.kept[filled]) == row {
			if !f.npy && string(word) != v.Words[filled] && misplaced == nil {
				misplaced = inputerr.At(f.path, 0, "output vector %d is of %s, but word vector %d is of %s; both files must list the same words in the same order",
					row+1, quote(word), row+1, quote([]byte(v.Words[filled])))
			}
			copy(output.Row(filled), values)
			filled++
		}
		row++
	})
	if err == nil && row != rows.rows {
		err = inputerr.At(f.path, 0, "there are %d output vectors for %d word vectors", row, rows.rows)
	}
	return output, cmp.Or(err, misplaced)
}
