// Package factor makes word vectors from a matrix of association between words:
// shifted PMI, or the matrix M that SIF's model implies. Unseen and negative
// cells are 0, and the vectors are the rows of U·√Σ in the truncated SVD.
package factor

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"sentbench/datasets/corpus"
	"sentbench/internal/parallel"
	"sentbench/internal/progress"
	"sentbench/internal/svd"
	"sentbench/wordvec"
	"sentbench/wordvec/internal/cooccur"
)

// parts is how many tasks share the counting.
const parts = 64

// taskWords is how many words' vectors a goroutine fills at a time.
const taskWords = 256

// Config says which matrix to factorise.
type Config struct {
	Association        Association
	Dim, Window        int
	MinCount, MaxWords int
	WorkDir            string // an existing folder for spilled counts
}

// Result is the vectors, with facts about their matrix.
type Result struct {
	Vectors *wordvec.Vectors
	NonZero int64
	Values  []float64 // the first Dim singular values, descending
}

// Train counts the corpus over a flat window, and factorises the matrix.
func Train(ctx context.Context, c *corpus.Corpus, cfg Config) (*Result, error) {
	const countingShare = 0.25
	vectors := wordvec.FromCorpus(c, c.Vocabulary(cfg.MinCount, cfg.MaxWords))
	matrix, err := build(progress.Part(ctx, 0, countingShare), c, vectors, cfg)
	if err != nil {
		return nil, err
	}
	if matrix.NonZero() == 0 {
		return nil, errors.New("the corpus is too small: no pair of words has a positive cell; use more text, a lower shift or a higher log Z")
	}
	decomposition, err := svd.Truncated(progress.Part(ctx, countingShare, 1), matrix, cfg.Dim)
	if err != nil {
		return nil, err
	}
	vectors.Input = wordvec.NewMatrix(len(vectors.Words), cfg.Dim)
	err = parallel.Chunks(ctx, len(vectors.Words), taskWords, func(lo, hi int) error {
		for d, value := range decomposition.Values {
			root, u := float32(math.Sqrt(value)), decomposition.Vectors.Row(d)
			for w := lo; w < hi; w++ {
				// A word with no cell has the zero vector, not rounding error that
				// a cosine would take for a direction.
				if len(matrix.Rows[w].Values) > 0 {
					vectors.Input.Row(w)[d] = root * u[w]
				}
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return &Result{Vectors: vectors, NonZero: matrix.NonZero(), Values: decomposition.Values}, nil
}

func build(ctx context.Context, c *corpus.Corpus, v *wordvec.Vectors, cfg Config) (_ svd.Sparse, err error) {
	words := len(v.Words)
	counts, err := cooccur.Count(ctx, c, cooccur.Options{Words: words, Window: cfg.Window, Parts: parts}, cfg.WorkDir)
	if err != nil {
		return svd.Sparse{}, err
	}
	defer func() { err = errors.Join(err, counts.Close()) }()

	t := totals{margins: counts.Margins, all: floats.Sum(counts.Margins), counts: v.Counts, tokens: float64(v.Tokens)}
	matrix := svd.Sparse{Rows: make([]svd.Row, words)}
	matrix.Transposed = matrix.Rows
	if !cfg.Association.symmetric {
		matrix.Transposed = make([]svd.Row, words)
	}
	cell := cfg.Association.cell
	return matrix, parallel.ForWith(ctx, parts, counts.NewReader, func(reader *cooccur.Reader, part int) error {
		var scratch svd.Row
		return reader.Part(ctx, part, func(row cooccur.Row) error {
			matrix.Rows[row.Word] = positive(&scratch, row, func(c int32, n float64) float64 { return cell(&t, row.Word, c, n) })
			if !cfg.Association.symmetric { // The counts are symmetric, so a word's row of them is its column too.
				matrix.Transposed[row.Word] = positive(&scratch, row, func(w int32, n float64) float64 { return cell(&t, w, row.Word, n) })
			}
			return nil
		})
	})
}

// positive maps a row of counts to cells, and keeps those above 0.
func positive(scratch *svd.Row, row cooccur.Row, cell func(other int32, count float64) float64) svd.Row {
	columns, values := scratch.Columns[:0], scratch.Values[:0]
	for i, other := range row.Contexts {
		if value := float32(cell(other, row.Counts[i])); value > 0 {
			columns = append(columns, other)
			values = append(values, value)
		}
	}
	scratch.Columns, scratch.Values = columns, values
	return svd.Row{Columns: slices.Clone(columns), Values: slices.Clone(values)}
}
