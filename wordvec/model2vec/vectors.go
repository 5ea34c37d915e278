package model2vec

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"sentbench/internal/kernel"
	"sentbench/internal/parallel"
	"sentbench/wordvec"
)

// tensors give a token the vector embeddings[mapping[id]]·weights[id]. The last two may be nil.
type tensors struct{ embeddings, mapping, weights *tensor }

func findTensors(file io.ReaderAt, size int64) (tensors, error) {
	found, err := readTensors(file, size, "embeddings", "embedding.weight", "mapping", "weights")
	if err != nil {
		return tensors{}, err
	}
	t := tensors{cmp.Or(found["embeddings"], found["embedding.weight"]), found["mapping"], found["weights"]}
	if t.embeddings == nil {
		return t, errors.New("it has no tensor named embeddings or embedding.weight, so this is not a static model; " + precomputeAdvice)
	}
	if len(t.embeddings.Shape) != 2 {
		return t, fmt.Errorf("the embeddings have %d axes, and a matrix has 2", len(t.embeddings.Shape))
	}
	return t, nil
}

func (t tensors) rows() int { return int(t.embeddings.Shape[0]) }
func (t tensors) dim() int  { return int(t.embeddings.Shape[1]) }

// check refuses tensors that are not for so many tokens. Spare rows are the sign of another model's tokeniser.
func (t tensors) check(tokens int) error {
	serves := func(list *tensor) bool { return list == nil || len(list.Shape) == 1 && list.Shape[0] == int64(tokens) }
	switch {
	case t.dim() > wordvec.MaxDim:
		return fmt.Errorf("the vectors have %d dimensions, and the limit is %d", t.dim(), wordvec.MaxDim)
	case max(tokens, t.rows())*kernel.StrideFor(t.dim()) > MaxValues:
		return fmt.Errorf("the model has %d vectors of %d dimensions, and the limit is %d values", max(tokens, t.rows()), t.dim(), MaxValues)
	case t.mapping == nil && t.rows() < tokens:
		return fmt.Errorf("the tokeniser has %d tokens, but the embeddings have only %d rows", tokens, t.rows())
	case t.mapping == nil && t.rows() > tokens:
		return fmt.Errorf("the embeddings have %d rows, but the tokeniser has only %d tokens; is it another model's?", t.rows(), tokens)
	case !serves(t.mapping):
		return fmt.Errorf("the tokeniser has %d tokens, but the mapping has the shape %.40s", tokens, fmt.Sprint(t.mapping.Shape))
	case !serves(t.weights):
		return fmt.Errorf("the tokeniser has %d tokens, but the weights have the shape %.40s", tokens, fmt.Sprint(t.weights.Shape))
	case t.mapping != nil && !t.mapping.isInteger():
		return fmt.Errorf("the mapping holds %s, and not whole numbers", t.mapping.Type)
	}
	return nil
}

func (t tensors) vectors(ctx context.Context, file io.ReaderAt, tokens int) (*wordvec.Matrix, error) {
	vectors, err := t.readEmbeddings(ctx, file)
	if err != nil {
		return nil, err
	}
	if t.mapping != nil {
		rows, err := t.readMapping(file, tokens)
		if err != nil {
			return nil, err
		}
		vectors = wordvec.CopyRows(vectors, rows)
	}
	if t.weights != nil {
		raw, err := t.weights.read(file, 0, tokens, nil)
		if err != nil {
			return nil, err
		}
		weights := make([]float32, tokens)
		t.weights.decode(weights, raw)
		for id, weight := range weights {
			kernel.Scale(vectors.Row(id), weight, vectors.Row(id))
		}
	}
	if !vectors.Finite() {
		return nil, errors.New("the model holds values that are not finite numbers")
	}
	return vectors, nil
}

func (t tensors) readEmbeddings(ctx context.Context, file io.ReaderAt) (*wordvec.Matrix, error) {
	const chunkValues = 1 << 16
	embeddings := wordvec.NewMatrix(t.rows(), t.dim())
	chunkRows := chunkValues / t.dim()
	newBuffer := func() *[]byte { return new([]byte) }
	return embeddings, parallel.ForWith(ctx, (t.rows()+chunkRows-1)/chunkRows, newBuffer, func(buffer *[]byte, chunk int) (err error) {
		first := chunk * chunkRows
		rows := min(chunkRows, t.rows()-first)
		if *buffer, err = t.embeddings.read(file, first*t.dim(), rows*t.dim(), *buffer); err != nil {
			return err
		}
		rowBytes := len(*buffer) / rows
		for i := range rows {
			t.embeddings.decode(embeddings.Row(first+i), (*buffer)[i*rowBytes:][:rowBytes])
		}
		return nil
	})
}

func (t tensors) readMapping(file io.ReaderAt, tokens int) ([]int, error) {
	raw, err := t.mapping.read(file, 0, tokens, nil)
	if err != nil {
		return nil, err
	}
	rows := make([]int, tokens)
	for id := range rows {
		rows[id] = int(t.mapping.integer(raw, id))
		if rows[id] < 0 || rows[id] >= t.rows() {
			return nil, fmt.Errorf("the mapping is out of range: it gives token %d the row %d, and the embeddings have %d rows", id, rows[id], t.rows())
		}
	}
	return rows, nil
}
