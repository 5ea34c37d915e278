package sentvec

import (
	"context"
	"slices"

	"sentbench/internal/kernel"
	"sentbench/internal/rng"
	"sentbench/wordvec"
)

// The four transfer encoders share this file, since they share their code.
func init() {
	Register(scoreWithInputs.descending("input-trans", "sign(h_w·v)", "a descent that scores with input vectors, pulled to the mean output vector"))
	Register(scoreWithOutputs.descending("output-trans", "sign(v·h'_w)", "a descent that scores with output vectors, pulled to the mean input vector"))
	Register(scoreWithInputs.tuning("word-input-trans", "sign(h_w·v)", "the mean of word vectors that are tuned on the loss of input-trans"))
	Register(scoreWithOutputs.tuning("word-output-trans", "sign(v·h'_w)", "the mean of word vectors that are tuned on the loss of output-trans"))
}

// descending defines the encoder that descends L in each text's own vector.
func (way variant) descending(name, hypothesis, summary string) Definition[noisePlan] {
	info := transferInfo(name, hypothesis, summary)
	info.Work = descentWork
	info.sweeps = true
	return Definition[noisePlan]{Info: info, Fit: way.fitNoise, Build: way.buildDescent}
}

// tuning defines the encoder that descends L in the vectors of the words.
func (way variant) tuning(name, hypothesis, summary string) Definition[learntWords] {
	info := transferInfo(name, hypothesis+", v a mean of word vectors", summary)
	info.Settings = append(info.Settings, batchSetting("16"))
	info.Work = learningWork
	return Definition[learntWords]{Info: info, Fit: way.fitOffsets, Build: way.buildTunedMean}
}

func transferInfo(name, hypothesis, summary string) Info {
	return Info{
		Name:        name,
		Summary:     summary,
		Description: Description{Input: "x_w", Output: "binary", Hypothesis: hypothesis, Loss: "zero-one"},
		Settings:    slices.Concat([]Setting{lambdaSetting, sigma2Setting, rateSetting}, descentSettings),
		Seeded:      true,
		Needs:       func(Values) Needs { return Needs{Output: true} },
		// With rate=0 the rate is the source's, so checkPull runs again later.
		Check: func(v Values, _ int) error { return checkPull(v.Float("rate"), v.Float(lambdaKey)/v.Float("sigma2")) },
	}
}

// roles says which of a source's two matrices does what in L.
type roles struct {
	scoring *Matrix // xᵂ
	prior   *Matrix // m is the mean of its rows
	pooled  bool    // a text has one positive term, at the mean of its xᵂ
}

// variant says which of a source's matrices scores. The other gives the prior.
type variant int

const (
	scoreWithInputs variant = iota
	scoreWithOutputs
)

func (way variant) roles(v *wordvec.Vectors) roles {
	if way == scoreWithOutputs {
		return roles{scoring: v.Output, prior: v.Input}
	}
	// CBoW only ever scores the mean of its input vectors.
	return roles{scoring: v.Input, prior: v.Output, pooled: v.Model == "cbow"}
}

// examples returns the function that gives each text's terms of L. Row i of
// priors is text i's m.
func (r roles) examples(ctx context.Context, texts *Bags, priors *Matrix) (_ func(text int) example, err error) {
	var means *Matrix
	if r.pooled {
		means, err = texts.Mean(ctx, r.scoring, nil)
	}
	return func(i int) (e example) {
		if r.pooled {
			e = pooledExample(texts.Texts[i], means, i)
		} else {
			e = tokenExample(texts.Texts[i], r.scoring)
		}
		e.prior = priors.Row(i)
		return e
	}, err
}

// examplesInBasis gives the examples in the frequent words' basis, with those
// words' terms moved to their panel.
func (r roles) examplesInBasis(ctx context.Context, texts *Bags, frequent *frequentWords) (func(text int) example, error) {
	priors, err := texts.Mean(ctx, r.prior, nil)
	if err != nil {
		return nil, err
	}
	used := texts.used()
	texts = texts.renumber(placesOf(used, r.scoring.Rows))
	r.scoring = wordvec.CopyRows(r.scoring, used)
	places := frequent.placesOf(r.scoring)
	if err := changeBasis(ctx, frequent.enter, priors, r.scoring); err != nil {
		return nil, err
	}
	exampleOf, err := r.examples(ctx, texts, priors)
	if r.pooled {
		return exampleOf, err
	}
	return func(i int) example {
		e, bag := exampleOf(i), texts.Texts[i]
		var rest []int32
		e.sharedCounts, rest, e.counts = frequent.split(bag.Rows, bag.Counts, places)
		e.words = pick(r.scoring, rest)
		return e
	}, err
}

// fitNoise draws every step's noise sample from the training texts.
func (way variant) fitNoise(_ context.Context, job Job, train *Training) (noisePlan, error) {
	noise := newNoiseDistribution(job.Values, train)
	return noise.plan(job.Int("steps"), rng.New(job.Seed, "transfer noise"), way.roles(job.Vectors).scoring, train.Rows), nil
}

// buildDescent encodes a text by descending L from a start that all texts share.
// The vector is where those steps end, which for a small λ is not L's minimiser.
func (way variant) buildDescent(job Job, noise noisePlan) (Encoder, error) {
	frequent := newFrequentWords(noise)
	panels := frequent.panels(noise)
	start := newMatrix(1, job.Vectors.Input.Cols)
	fillUniform(start.Row(0), rng.Key(job.Seed, "transfer start"), 1/float32(start.Cols))
	frequent.enter(start)
	return sweeper{job.Float(lambdaKey), func(ctx context.Context, texts *Bags, lambdas []float64) (_ []*Matrix, err error) {
		variance := job.Float("sigma2")
		in := inference{
			schedule: newSchedule(job),
			panels:   panels,
			alphas:   collect(lambdas, func(lambda float64) float32 { return float32(lambda / variance) }),
			start:    func(vector []float32, _ int) { copy(vector, start.Row(0)) },
		}
		if err := checkPull(in.rate, slices.Max(lambdas)/variance); err != nil {
			return nil, err
		}
		if in.example, err = way.roles(job.Vectors).examplesInBasis(ctx, texts, frequent); err != nil {
			return nil, err
		}
		results, err := in.run(ctx, texts, start.Cols)
		if err != nil {
			return nil, err
		}
		return results, changeBasis(ctx, frequent.leave, results...)
	}}, nil
}

// fitOffsets descends L with v the mean of word vectors that start as the
// prior's. It learns how far each moves, so an unseen word keeps its prior.
func (way variant) fitOffsets(ctx context.Context, job Job, train *Training) (learntWords, error) {
	offsets := newLearntWords(job, train)
	l, err := newLearner(job, train)
	if err != nil {
		return offsets, err
	}
	alpha := job.Float(lambdaKey) / job.Float("sigma2")
	if err := checkPull(l.rate, alpha); err != nil {
		return offsets, err
	}
	r := way.roles(job.Vectors)
	r.scoring, r.prior = wordvec.CopyRows(r.scoring, train.Rows), wordvec.CopyRows(r.prior, train.Rows)
	priors, err := l.texts.Mean(ctx, r.prior, nil)
	if err != nil {
		return offsets, err
	}
	exampleOf, err := r.examples(ctx, l.texts, priors)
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
		d.step(change, v, rate, newPanel(r.scoring, sample))
		for t, text := range batch { // ∂v/∂offset is count/|S|
			bag := l.texts.Texts[text]
			kernel.Scale(change.Row(t), 1/float32(bag.Known), change.Row(t))
			kernel.AddProduct(pick(offsets.Vectors, bag.Rows), bag.Counts, 1, 0, span(change, t, t+1))
		}
	})
}

// buildTunedMean encodes a text as the mean of its words' priors and offsets.
func (way variant) buildTunedMean(job Job, offsets learntWords) (Encoder, error) {
	place := offsets.places(job.Vectors)
	return EncoderFunc(func(ctx context.Context, texts *Bags) (*Matrix, error) {
		vectors, err := texts.Mean(ctx, way.roles(job.Vectors).prior, nil)
		if err != nil {
			return nil, err
		}
		moved, err := texts.renumber(place).Mean(ctx, offsets.Vectors, nil)
		kernel.Axpy(vectors.Data, 1, moved.Data)
		return vectors, err
	}), nil
}
