// Package bound evaluates the PAC-Bayes bound from which Nozawa and Sato derive
// their transfer encoders.
//
// A text's vector v classifies words as the text's own or as noise, by the sign
// of x·v. The posterior is N(v, σ²I) and the prior N(m, σ²I). A prior may not
// see the sample, so each text's tokens are dealt into thirds: m comes from the
// first, v is fitted on the second, and the third shows the risk that the bound
// is about. Each token of those two is paired with one noise word.
package bound

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"sentbench/configs/settings"
	"sentbench/internal/kernel"
	"sentbench/internal/parallel"
	"sentbench/internal/progress"
	"sentbench/internal/rng"
	"sentbench/sentvec"
)

// Chance is the risk of guessing.
const Chance = 0.5

var errDiverged = errors.New("diverged: the word vectors are too large")

// Settings is the protocol, all of which the paper leaves open. NewSettings
// makes it, and Schema explains each field.
type Settings struct {
	MinTokens, MinTexts            int
	Delta                          float64
	MinTemperature, MaxTemperature int
	Tolerance                      float64
	Variance                       float64
	NoisePower                     float64
}

// Schema declares the settings. The defaults suit 20 Newsgroups.
var Schema = settings.Schema{
	{Key: "min_tokens", Help: "known tokens that make a text long enough", Kind: settings.Whole, Default: "900", Least: 3, Most: 1 << 30, Ours: true},
	{Key: "min_texts", Help: "fewer long texts are an error", Kind: settings.Whole, Default: "10", Least: 1, Most: 1 << 30, Ours: true},
	{Key: "delta", Help: "the chance that a text's bound fails", Default: "0.05", Least: 1e-12, Most: 0.5, Ours: true},
	{Key: "min_temperature", Help: "the least j among the temperatures N·2ʲ", Kind: settings.Whole, Default: "-4", Least: -30, Most: 30, Ours: true},
	{Key: "max_temperature", Help: "the greatest such j", Kind: settings.Whole, Default: "3", Least: -30, Most: 30, Ours: true},
	{Key: "gradient_tolerance", Help: "the length of the loss's gradient at which the descent ends", Default: "1e-5", Least: 1e-6, Most: 1, Ours: true},
	{Key: "sigma2", Help: "variance σ² of the prior and the posterior", Default: "1", Least: 1e-6, Most: 1e6, Ours: true},
	{Key: "noise_power", Help: "noise words are drawn by this power of their counts", Default: "0.75", Most: 1, Ours: true},
}

// NewSettings reads values that Schema has resolved.
func NewSettings(v settings.Values) (Settings, error) {
	s := Settings{
		MinTokens: v.Int("min_tokens"), MinTexts: v.Int("min_texts"), Delta: v.Float("delta"),
		MinTemperature: v.Int("min_temperature"), MaxTemperature: v.Int("max_temperature"),
		Tolerance: v.Float("gradient_tolerance"), Variance: v.Float("sigma2"), NoisePower: v.Float("noise_power"),
	}
	if s.MaxTemperature < s.MinTemperature {
		return s, settings.Errorf("max_temperature", "must be at least min_temperature, %d, not %d", s.MinTemperature, s.MaxTemperature)
	}
	return s, nil
}

// Model says which word vectors play which part.
type Model struct {
	Scoring *sentvec.Matrix // x
	Prior   *sentvec.Matrix // m is the mean of these
}

// Summary is the outcome under one λ. Its first four fields are means over the texts.
type Summary struct {
	Bound, EmpiricalRisk, HeldOutRisk, KL float64

	ShareBelowChance float64 // of texts whose bound says something
	ShareHolding     float64 // of texts whose bound is at least the held-out risk
	Texts            int
}

// Evaluate returns a Summary of the long texts for each λ. Noise words come from
// all the texts. Every λ and every Model gets the same split and noise from a seed.
// Each λ must be positive, or the loss may have no minimiser.
func Evaluate(ctx context.Context, texts *sentvec.Bags, model Model, lambdas []float64, s Settings, seed int) ([]Summary, error) {
	long, err := s.longTexts(texts)
	if err != nil {
		return nil, err
	}
	scoring, priors := (*kernel.Matrix)(model.Scoring), (*kernel.Matrix)(model.Prior)
	noise := newNoise(texts, model.Scoring.Rows, s.NoisePower)
	outcomes := make([][]outcome, len(long))
	var done atomic.Int64
	err = parallel.For(ctx, len(long), func(i int) (err error) {
		random := rng.New(seed, "bound", long[i])
		prior, fit, heldOut := thirds(texts.Texts[long[i]], random)
		outcomes[i], err = s.evaluateText(ctx, meanOf(priors, prior),
			newExamples(scoring, fit, noise.draw(len(fit), random)),
			newExamples(scoring, heldOut, noise.draw(len(heldOut), random)), lambdas)
		progress.Report(ctx, done.Add(1), int64(len(long)))
		return err
	})
	if err != nil {
		return nil, err
	}
	summaries := make([]Summary, len(lambdas))
	for k := range summaries {
		summaries[k] = summarise(outcomes, k)
	}
	return summaries, nil
}

func (s Settings) longTexts(texts *sentvec.Bags) (long []int, err error) {
	longest := 0
	for i, text := range texts.Texts {
		longest = max(longest, text.Known)
		if text.Known >= s.MinTokens {
			long = append(long, i)
		}
	}
	if len(long) < s.MinTexts {
		return nil, fmt.Errorf("the bound needs %d long texts, but only %d of %d have at least %d known tokens (the longest has %d); "+
			"lower min_tokens, or use a task with longer texts", s.MinTexts, len(long), texts.Len(), s.MinTokens, longest)
	}
	return long, nil
}

func meanOf(words *kernel.Matrix, rows []int32) *kernel.Matrix {
	mean := kernel.NewMatrix(1, words.Cols)
	kernel.AddProduct(mean.All(), slices.Repeat([]float32{1 / float32(len(rows))}, len(rows)), 0, 1, words.Pick(rows))
	return mean
}

// outcome is one text's under one λ.
type outcome struct{ bound, empirical, heldOut, kl float64 }

func (s Settings) evaluateText(ctx context.Context, m *kernel.Matrix, fit, heldOut *examples, lambdas []float64) ([]outcome, error) {
	outcomes := make([]outcome, len(lambdas))
	for k, lambda := range lambdas {
		u, err := fit.minimise(ctx, m, lambda/s.Variance, s.Tolerance)
		if err != nil {
			return nil, fmt.Errorf("lambda %g: %w", lambda, err)
		}
		v := m.Clone()
		kernel.Axpy(v.Row(0), 1, u)
		empirical := fit.risk(v.All(), s.Variance)
		kl := dot(u, u) / (2 * s.Variance)
		outcomes[k] = outcome{s.best(empirical, kl, 2*fit.tokens), empirical, heldOut.risk(v.All(), s.Variance), kl}
	}
	return outcomes, nil
}

func summarise(outcomes [][]outcome, k int) Summary {
	var sum outcome
	var informative, holding float64
	for _, text := range outcomes {
		o := text[k]
		sum = outcome{sum.bound + o.bound, sum.empirical + o.empirical, sum.heldOut + o.heldOut, sum.kl + o.kl}
		if o.bound < Chance {
			informative++
		}
		if o.bound >= o.heldOut {
			holding++
		}
	}
	n := float64(len(outcomes))
	return Summary{sum.bound / n, sum.empirical / n, sum.heldOut / n, sum.kl / n, informative / n, holding / n, len(outcomes)}
}
