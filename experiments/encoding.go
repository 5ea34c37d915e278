package experiments

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"

	"sentbench/harness"
	"sentbench/sentvec"
	"sentbench/wordvec"
)

// methodsAtOnce bounds how many matrices of sentence vectors a sweep holds.
const methodsAtOnce = 6

// encoding says how texts become vectors, by methods that differ only in λ.
// With no methods, the vectors are precomputed.
type encoding struct {
	Methods []string
	Seed    int // 0 for methods that draw nothing, so that seeds share their steps

	methods     []*sentvec.Method
	vectors     *harness.Step
	frequencies *harness.Step // nil unless the methods need a list
}

// variants is the number of matrices that the encoding makes of each task.
func (e encoding) variants() int { return max(1, len(e.methods)) }

// taskSteps are a task and, for a precomputed source, its texts' vectors.
type taskSteps struct{ task, rows *harness.Step }

// open returns what the methods start from, and a function that releases it.
func (e encoding) open(w *harness.Work) (source sentvec.Source, release func(), err error) {
	if e.methods == nil {
		return source, func() {}, nil
	}
	v, err := openVectors(w, e.vectors)
	if err != nil {
		return source, nil, err
	}
	list := sync.OnceValues(func() (map[string]float64, error) { return openFrequencies(w, e.frequencies) })
	return sentvec.Source{
		Vectors: v, Seed: e.Seed,
		Frequencies: func(context.Context, string) (map[string]float64, error) { return list() },
	}, func() { _ = v.Close() }, nil // they were only read
}

// encoder holds one task's texts, ready to be encoded.
type encoder struct {
	methods []*sentvec.Method
	source  sentvec.Source
	bags    *sentvec.Bags
	rows    *wordvec.Matrix // instead, if precomputed
}

func (e encoding) encoder(ctx context.Context, w *harness.Work, source sentvec.Source, t taskSteps) (*encoder, error) {
	if e.methods == nil {
		rows, err := wordvec.ReadMatrix(ctx, filepath.Join(w.Input(t.rows), rowsFile))
		if err == nil && !slices.ContainsFunc(rows.Data, func(x float32) bool { return x != 0 }) {
			err = errors.New("the precomputed vectors are all zero")
		}
		return &encoder{rows: rows}, err
	}
	tokens, err := openTokens(w, t.task)
	if err != nil {
		return nil, err
	}
	bags, err := sentvec.NewBags(ctx, tokens, source.Vectors)
	return &encoder{methods: e.methods, source: source, bags: bags}, err
}

// keep drops all texts but those listed.
func (e *encoder) keep(texts []int) {
	if e.rows != nil {
		e.rows = wordvec.CopyRows(e.rows, texts)
	} else {
		e.bags = e.bags.Pick(texts)
	}
}

// each fits every method on the texts listed in train, or on all if that is
// nil, and visits its vectors of all the texts, in the methods' order.
func (e *encoder) each(ctx context.Context, train []int, visit func(variant int, embedding sentvec.Embedding) error) error {
	if e.rows != nil {
		return visit(0, sentvec.Embedding{Vectors: e.rows})
	}
	for first := 0; first < len(e.methods); first += methodsAtOnce {
		embeddings, err := sentvec.Embed(ctx, e.methods[first:min(first+methodsAtOnce, len(e.methods))], e.source, e.bags, train)
		if err != nil {
			return err
		}
		for i := range embeddings {
			if err := visit(first+i, embeddings[i]); err != nil {
				return err
			}
			embeddings[i].Vectors = nil // free it while the others are scored
		}
	}
	return nil
}

// addCoverage adds the metrics that say how much of the texts was seen.
func (e *encoder) addCoverage(values map[string]float64, frequencyCoverage float64) {
	if e.bags != nil {
		values["coverage"], values["empty_texts"] = e.bags.Coverage(), float64(e.bags.Empty())
	}
	if frequencyCoverage > 0 {
		values["frequency_coverage"] = frequencyCoverage
	}
}
