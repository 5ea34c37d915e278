package sentvec

import (
	"context"
	"slices"

	"sentbench/internal/kernel"
	"sentbench/wordvec"
)

var wordTransferSettings = slices.Concat(transferSettings, []Setting{batchSetting("16")})

// fitOffsets descends L with v the mean of word vectors that start as the
// prior's. It learns how far each moves, so an unseen word keeps its prior.
func (assign variant) fitOffsets(ctx context.Context, job Job, train *Training) (learntWords, error) {
	offsets := newLearntWords(job, train)
	l, err := newLearner(job, train)
	if err != nil {
		return offsets, err
	}
	alpha := job.Float(lambdaKey) / job.Float("sigma2")
	if err := checkPull(l.rate, alpha); err != nil {
		return offsets, err
	}
	r := assign(job.Vectors)
	r.scoring, r.prior = wordvec.CopyRows(r.scoring, train.Rows), wordvec.CopyRows(r.prior, train.Rows)
	exampleOf, err := r.examples(ctx, l.texts)
	if err != nil {
		return offsets, err
	}

	d := descent{alphas: []float32{float32(alpha)}}
	v, change := newMatrix(l.batch, r.prior.Cols), newMatrix(l.batch, r.prior.Cols)
	return offsets, l.run(ctx, func(batch []int, sample noiseSample, rate float32) {
		clear(v.Data)
		clear(change.Data)
		d.examples = d.examples[:0]
		for t, text := range batch {
			bag, e := l.texts.Texts[text], exampleOf(text)
			d.examples = append(d.examples, e)
			kernel.AddProduct(span(v, t, t+1), bag.Counts, 0, 1, pick(offsets.Vectors, bag.Rows))
			kernel.Scale(v.Row(t), 1/e.known, v.Row(t))
			kernel.Axpy(v.Row(t), 1, e.prior)
		}
		d.step(change, v, r.scoring, sample, rate)
		for t, text := range batch { // ∂v/∂offset is count/|S|
			bag := l.texts.Texts[text]
			kernel.Scale(change.Row(t), 1/float32(bag.Known), change.Row(t))
			kernel.AddProduct(pick(offsets.Vectors, bag.Rows), bag.Counts, 1, 0, span(change, t, t+1))
		}
	})
}

// buildTunedMean encodes a text as the mean of its words' priors and offsets.
func (assign variant) buildTunedMean(job Job, offsets learntWords) (Encoder, error) {
	place := offsets.places(job.Vectors)
	return EncoderFunc(func(ctx context.Context, texts *Bags) (*Matrix, error) {
		vectors, err := texts.Mean(ctx, assign(job.Vectors).prior, nil)
		if err != nil {
			return nil, err
		}
		moved, err := texts.renumber(place).Mean(ctx, offsets.Vectors, nil)
		kernel.Axpy(vectors.Data, 1, moved.Data)
		return vectors, err
	}), nil
}
