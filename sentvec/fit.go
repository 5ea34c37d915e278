package sentvec

import (
	"context"
	"errors"
	"fmt"

	"sentbench/configs/settings"
)

// Fitted is a method with what it has learnt. It is safe for concurrent use.
type Fitted struct {
	method      *Method
	source      Source
	state       any // as the encoder's Definition made it
	encoder     Encoder
	projections []*projection // one for each post-processing step
	trainRows   []int32
}

// Fit learns from training texts, which must have been looked up in
// source.Vectors. It reads them once, and once more for each thing that it
// estimates from their vectors.
func (m *Method) Fit(ctx context.Context, source Source, texts Batches) (*Fitted, error) {
	train, err := newTraining(texts, source.Vectors)
	if err != nil {
		return nil, err
	}
	f, err := m.fitEncoder(ctx, source, train)
	if err != nil {
		return nil, err
	}
	for _, step := range m.after {
		fitted, err := m.fitStep(ctx, step, vectorsOf(ctx, f, texts))
		if err != nil {
			return nil, err
		}
		f.projections = append(f.projections, fitted)
	}
	return f, nil
}

// fitEncoder is Fit without the post-processing steps.
func (m *Method) fitEncoder(ctx context.Context, source Source, train *Training) (*Fitted, error) {
	m = m.ForSource(source.Vectors.Counts != nil)
	if err := m.checkSource(source); err != nil {
		return nil, err
	}
	f := &Fitted{method: m, source: source, state: m.encoder.newState(), trainRows: train.Rows}
	job := Job{source, m.values}
	var err error
	if m.encoder.fit != nil {
		err = m.encoder.fit(ctx, job, train, f.state)
	}
	if err == nil {
		f.encoder, err = m.encoder.build(job, f.state)
	}
	if err != nil {
		return nil, m.nameIn(err)
	}
	return f, nil
}

func (m *Method) checkSource(source Source) error {
	if m.IsPrecomputed() {
		return settings.Errorf("method", "%s is for eval's --precomputed vectors; name an encoder, as in avg+pcr", m)
	}
	if m.Lexical() {
		return settings.Errorf("method", "%s is a baseline to score against, and gives no sentence vectors; use it with eval or in a study", m)
	}
	return m.Check(source.Vectors.Output != nil, source.Vectors.Input.Cols)
}

// nameIn puts the method's name in an error.
func (m *Method) nameIn(err error) error { return fmt.Errorf("%s: %w", m, err) }

// Method returns the method that was fitted, with frequencies=auto settled.
func (f *Fitted) Method() *Method { return f.method }

// Dim returns the length of a sentence vector.
func (f *Fitted) Dim() int {
	none, err := f.Encode(context.Background(), &Bags{vectors: f.source.Vectors})
	if err != nil {
		return 0 // any other call of Encode gives the cause
	}
	return none.Cols
}

// Encode returns a row for each text.
func (f *Fitted) Encode(ctx context.Context, texts *Bags) (*Matrix, error) {
	texts.mustIndex(f.source.Vectors)
	vectors, err := f.encoder.Encode(ctx, texts)
	if err != nil {
		return nil, f.method.nameIn(err)
	}
	for _, p := range f.projections {
		if vectors, err = p.apply(ctx, vectors, texts.arena); err != nil {
			return nil, err
		}
	}
	return vectors, f.method.checkFinite(ctx, vectors)
}

var errDiverged = errors.New("diverged: a sentence vector is not finite; the word vectors, or the rate, are too large")

func (m *Method) checkFinite(ctx context.Context, vectors *Matrix) error {
	return forRows(ctx, vectors, func(part *Matrix, _ int) error {
		if !part.Finite() {
			return m.nameIn(errDiverged)
		}
		return nil
	})
}

// frequencyUser is the state of an encoder that weights words by frequency.
type frequencyUser interface{ frequencies() wordShares }

// FrequencyCoverage returns the share of the training texts' known tokens that
// have a frequency. It is 0 for a method that uses none, and otherwise at least
// LeastFrequencyCoverage.
func (f *Fitted) FrequencyCoverage() float64 {
	if user, ok := f.state.(frequencyUser); ok {
		return user.frequencies().Coverage
	}
	return 0
}

// WordShare returns p(w) for a row of the word vectors: 0 for an unlisted word,
// or for a method that uses no frequencies.
func (f *Fitted) WordShare(row int32) float64 {
	if user, ok := f.state.(frequencyUser); ok {
		return user.frequencies().of(f.source.Vectors, row)
	}
	return 0
}
