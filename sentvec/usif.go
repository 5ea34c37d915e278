package sentvec

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"sentbench/internal/kernel"
	"sentbench/wordvec"
)

func init() {
	Register(Definition[usifModel]{
		Info: Info{
			Name:        "usif",
			Summary:     "unsupervised SIF: a is estimated, and common directions are removed in part",
			Description: Description{Input: "1", Output: "R^d", Hypothesis: "v", Loss: "linearised negative log, by angle"},
			Settings: []Setting{
				frequenciesSetting,
				{Key: "discourses", Help: "how many common directions are removed", Kind: Whole, Default: "5", Most: 10_000},
				{Key: "length", Help: "the expected tokens in a text; 0 takes the training texts' mean", Default: "0", Most: 1e9},
			},
			Needs:      needsFrequencies,
			CheckTexts: func(v Values, texts int) error { return enoughForDirections(texts, v.Int("discourses"), "discourses") },
			Work:       func(_ Values, words float64) float64 { return 40 * words },
		},
		Fit:   fitUSIF,
		Build: func(job Job, model usifModel) (Encoder, error) { return model.encoder(job.Vectors), nil },
	})
}

type usifModel struct {
	Shares  wordShares
	A       float64
	Rarest  float64     // p(w) of an unlisted word
	Removal *projection // nil for none

	squares *Matrix // of all the input vectors, if fitting made them; it is not saved
}

func (m usifModel) frequencies() wordShares { return m.Shares }

func fitUSIF(ctx context.Context, job Job, train *Training) (model usifModel, err error) {
	if model.Shares, err = fitShares(ctx, job, train); err != nil {
		return model, err
	}
	length := job.Float("length")
	if length == 0 {
		length = float64(train.Known) / float64(train.Texts-train.Empty)
	}
	shares := model.Shares.all(job.Vectors)
	model.Rarest = floats.Min(shares)
	if model.A, err = usifSmoothing(shares, length); err != nil {
		return model, err
	}

	// Where the texts use much of the vocabulary, squaring it once beats squaring each batch's words.
	if words := job.Vectors.Input; 2*len(train.Rows) >= words.Rows {
		model.squares = newMatrix(words.Rows, words.Cols)
		err := forRows(ctx, words, func(part *Matrix, first int) error {
			raise(model.squares.Slice(first, first+part.Rows).Data, part.Data, 2)
			return nil
		})
		if err != nil {
			return model, err
		}
	}

	if k := job.Int("discourses"); k > 0 {
		spread, err := momentsOf(ctx, vectorsOf(ctx, model.encoder(job.Vectors), train))
		if err != nil {
			return model, err
		}
		basis, squares, err := commonDirections(ctx, spread, k, "discourses")
		if err != nil {
			return model, err
		}
		floats.Scale(1/floats.Sum(squares), squares)
		model.Removal = &projection{Basis: basis, Removed: narrowed(squares)}
	}
	return model, nil
}

// usifSmoothing returns a = (1−α)/(α·n/2), where α is the share of the n words
// that are likelier than to be met by chance in a text of the given length.
func usifSmoothing(shares []float64, length float64) (float64, error) {
	n := float64(len(shares))
	chance := 1 - math.Pow(1-1/n, length)
	alpha := float64(floats.Count(func(p float64) bool { return p > chance }, shares)) / n
	if alpha == 0 || alpha == 1 {
		return 0, errors.New("a cannot be estimated: in texts of this length, no word is more frequent than chance; " +
			"use a longer list of frequencies, or lower the setting length")
	}
	return (1 - alpha) / (alpha * n / 2), nil
}

// encoder gives Σ a/(a/2 + p(w))·hᵂ / |S|, with each dimension divided by its
// length over the text's tokens, and then applies the removal.
func (m usifModel) encoder(v *wordvec.Vectors) Encoder {
	weights := newWordWeights(v.Input.Rows, func(row int32) float64 {
		return m.A / (m.A/2 + max(m.Rarest, m.Shares.of(v, row)))
	})
	return EncoderFunc(func(ctx context.Context, texts *Bags) (*Matrix, error) {
		vectors, err := texts.sum(ctx, v.Input, weights, knownTokens)
		if err != nil {
			return nil, err
		}
		squares, err := m.meanSquares(ctx, texts)
		if err != nil {
			return nil, err
		}
		err = forRows(ctx, vectors, func(part *Matrix, first int) error {
			for i := range part.Rows {
				divideByRoots(part.Row(i), squares.Row(first+i), float32(texts.Texts[first+i].Known))
			}
			return nil
		})
		if err != nil || m.Removal == nil {
			return vectors, err
		}
		return m.Removal.apply(ctx, vectors, texts.arena)
	})
}

func (m usifModel) meanSquares(ctx context.Context, texts *Bags) (*Matrix, error) {
	if m.squares != nil {
		return texts.Mean(ctx, m.squares, nil)
	}
	return texts.meanPower(ctx, 2)
}

func divideByRoots(vector, meanSquares []float32, tokens float32) {
	kernel.Scale(meanSquares, tokens, meanSquares)
	for j, square := range meanSquares {
		if square > 0 {
			vector[j] /= float32(math.Sqrt(float64(square)))
		}
	}
}

func (m usifModel) suits(v *wordvec.Vectors) bool {
	return m.Shares.suits(v) && (m.Removal == nil || m.Removal.takes(v.Input.Cols))
}
