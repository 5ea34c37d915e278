package sentvec

import (
	"context"
	"slices"

	"sentbench/internal/rng"
	"sentbench/wordvec"
)

// roles says which of a source's two matrices does what in L.
type roles struct {
	scoring *Matrix // xᵂ
	prior   *Matrix // m is the mean of its rows
	pooled  bool    // a text has one positive term, at the mean of its xᵂ
}

// variant gives the roles of a source's matrices in one of the transfer encoders.
type variant func(v *wordvec.Vectors) roles

// scoreWithInputs pools a CBoW source's input vectors, since that model only
// ever scores their mean.
func scoreWithInputs(v *wordvec.Vectors) roles {
	return roles{scoring: v.Input, prior: v.Output, pooled: v.Model == "cbow"}
}

func scoreWithOutputs(v *wordvec.Vectors) roles { return roles{scoring: v.Output, prior: v.Input} }

var transferSettings = slices.Concat([]Setting{lambdaSetting, sigma2Setting, rateSetting}, descentSettings)

// checkTransfer refuses early what checkPull would, if the rate is not the source's.
func checkTransfer(v Values, _ int) error {
	return checkPull(v.Float("rate"), v.Float(lambdaKey)/v.Float("sigma2"))
}

func needsOutput(Values) Needs { return Needs{Output: true} }

// examples returns the function that gives each text's terms of L.
func (r roles) examples(ctx context.Context, texts *Bags) (func(text int) example, error) {
	priors, err := texts.Mean(ctx, r.prior, nil)
	var means *Matrix
	if err == nil && r.pooled {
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

// fitNoise draws every step's noise sample from the training texts.
func (assign variant) fitNoise(_ context.Context, job Job, train *Training) (noisePlan, error) {
	noise := newNoiseDistribution(job.Values, train)
	return noise.plan(job.Int("steps"), rng.New(job.Seed, "transfer noise"), assign(job.Vectors).scoring, train.Rows), nil
}

// buildDescent encodes a text by descending L from a start that all texts share.
// The vector is where those steps end, which for a small λ is not L's minimiser.
func (assign variant) buildDescent(job Job, noise noisePlan) (Encoder, error) {
	start := make([]float32, job.Vectors.Input.Cols)
	fillUniform(start, rng.Key(job.Seed, "transfer start"), 1/float32(len(start)))
	return sweeper{job.Float(lambdaKey), func(ctx context.Context, texts *Bags, lambdas []float64) (_ []*Matrix, err error) {
		variance := job.Float("sigma2")
		in := inference{
			schedule: newSchedule(job),
			noise:    noise,
			alphas:   collect(lambdas, func(lambda float64) float32 { return float32(lambda / variance) }),
			start:    func(vector []float32, _ int) { copy(vector, start) },
		}
		if err := checkPull(in.rate, slices.Max(lambdas)/variance); err != nil {
			return nil, err
		}
		if in.example, err = assign(job.Vectors).examples(ctx, texts); err != nil {
			return nil, err
		}
		return in.run(ctx, texts)
	}}, nil
}
