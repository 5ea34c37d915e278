package sentvec

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"sentbench/internal/parallel"
	"sentbench/internal/progress"
	"sentbench/stats/matrix"
	"sentbench/wordvec"
)

// Embedding is what one method makes of a task's texts.
type Embedding struct {
	Vectors           *Matrix        // a row for each text; equal methods may share it
	Sparse            *matrix.Sparse // in place of Vectors, for a lexical method
	FrequencyCoverage float64        // see Fitted.FrequencyCoverage
}

// Cosine returns the cosine of two texts' rows, or 0 if either is zero.
func (e Embedding) Cosine(i, j int) float64 {
	if e.Sparse != nil {
		return e.Sparse.Cosine(i, j)
	}
	return wordvec.Cosine(e.Vectors.Row(i), e.Vectors.Row(j))
}

// Pick returns a copy of the listed texts' rows.
func (e Embedding) Pick(texts []int) matrix.Table {
	if e.Sparse != nil {
		return e.Sparse.Pick(texts)
	}
	return wordvec.CopyRows(e.Vectors, texts)
}

// Embed fits each method on the texts whose indices are in train, or on all if
// train is nil, and encodes every text. It gives the bytes that Fit and Encode
// give, but encodes once for each Family. Texts that the vectors hardly cover
// are refused, since any score on them would mislead.
//
// Lexical methods need no source, take their texts from [NewLexicalBags], and
// cannot share a call with other methods.
func Embed(ctx context.Context, methods []*Method, source Source, texts *Bags, train []int) ([]Embedding, error) {
	if len(methods) > 0 && !slices.ContainsFunc(methods, func(m *Method) bool { return !m.Lexical() }) {
		return embedLexical(ctx, methods, texts, train)
	}
	census := texts.Census()
	if err := census.Check(); err != nil {
		return nil, err
	}
	if 2*census.Empty > census.Texts {
		return nil, fmt.Errorf("the vectors cover no token in %d of the %d texts; %s", census.Empty, census.Texts, coverageAdvice)
	}
	trainTexts := texts
	if train != nil {
		trainTexts = texts.Pick(train)
	}
	training, err := newTraining(trainTexts, source.Vectors)
	if err != nil {
		return nil, err
	}

	var families [][]int
	for i, m := range methods {
		if err := m.checkSource(source); err != nil {
			return nil, err
		}
		at := slices.IndexFunc(families, func(f []int) bool { return methods[f[0]].Family() == m.Family() })
		if at < 0 {
			at = len(families)
			families = append(families, nil)
		}
		families[at] = append(families[at], i)
	}

	results := make([]Embedding, len(methods))
	shares := shareProgress(ctx, len(families))
	return results, parallel.For(ctx, len(families), func(f int) error {
		family := collect(families[f], func(i int) *Method { return methods[i] })
		encoded, err := encodeFamily(shares[f], family, source, texts, training)
		if err != nil {
			return err
		}
		for k, i := range families[f] {
			results[i] = encoded[k]
			if results[i].Vectors, err = methods[i].PostProcess(ctx, encoded[k].Vectors, train); err != nil {
				return err
			}
		}
		return nil
	})
}

// encodeFamily returns each method's vectors before post-processing.
func encodeFamily(ctx context.Context, family []*Method, source Source, texts *Bags, train *Training) ([]Embedding, error) {
	first := family[0]
	fitted, err := first.fitEncoder(ctx, source, train)
	if err != nil {
		return nil, err
	}
	lambdas := slices.Compact(slices.Sorted(slices.Values(collect(family, (*Method).Lambda))))
	byLambda := make([]*Matrix, 1)
	if first.encoder.sweeps {
		byLambda, err = fitted.encoder.(sweeper).sweep(ctx, texts, lambdas)
	} else {
		byLambda[0], err = fitted.encoder.Encode(ctx, texts)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", first.Name(), err)
	}
	return collect(family, func(m *Method) Embedding {
		return Embedding{Vectors: byLambda[slices.Index(lambdas, m.Lambda())], FrequencyCoverage: fitted.FrequencyCoverage()}
	}), nil
}

// PostProcess fits each step that follows the encoder on the rows in train, or on
// all if that is nil, and applies it to all. It leaves vectors unchanged.
func (m *Method) PostProcess(ctx context.Context, vectors *Matrix, train []int) (*Matrix, error) {
	for _, step := range m.after {
		if err := m.checkFinite(ctx, vectors); err != nil {
			return nil, err
		}
		trainVectors := vectors
		if train != nil {
			trainVectors = wordvec.CopyRows(vectors, train)
		}
		fitted, err := m.fitStep(ctx, step, func(visit func(*Matrix) error) error { return visit(trainVectors) })
		if err != nil {
			return nil, err
		}
		if vectors, err = fitted.apply(ctx, vectors, nil); err != nil {
			return nil, err
		}
	}
	return vectors, m.checkFinite(ctx, vectors)
}

// shareProgress returns a context for each of n equal tasks that run side by side.
func shareProgress(ctx context.Context, n int) []context.Context {
	const whole = 1 << 16
	var sum atomic.Int64
	contexts := make([]context.Context, n)
	for i := range contexts {
		var own atomic.Int64
		contexts[i] = progress.With(ctx, func(done, total int64) {
			now := whole * done / max(1, total)
			progress.Report(ctx, sum.Add(now-own.Swap(now)), int64(n)*whole)
		})
	}
	return contexts
}
