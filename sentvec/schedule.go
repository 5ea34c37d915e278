package sentvec

import (
	"cmp"
	"context"
	"runtime"
	"sync/atomic"

	"sentbench/configs/settings"
	"sentbench/internal/progress"
	"sentbench/internal/rng"
)

// fallbackRate serves vectors that do not record the rate they were trained at.
const fallbackRate = 0.025

var rateSetting = Setting{Key: "rate", Help: "the first step's size; 0 takes the source's rate, or 0.025 if that is unknown", Default: "0", Most: 100}

// descentSettings belong to every encoder that descends L, as does a rate.
var descentSettings = []Setting{
	{Key: "steps", Help: "gradient steps for each text", Kind: Whole, Default: "50", Least: 1, Most: 10_000},
	{Key: "negatives", Help: "noise words for each token", Kind: Whole, Default: "15", Least: 1, Most: 1000},
	{Key: "noise_power", Help: "noise words are drawn by this power of their counts", Default: "0.75", Most: 2},
	{Key: "noise_sample", Help: "draws in the sample that stands for a step's noise words", Kind: Whole, Default: "256", Least: 1, Most: 4096, Ours: true},
}

// schedule is a rate that falls linearly: η·(1 − step/steps), from step 0.
type schedule struct {
	steps int
	rate  float64
}

func newSchedule(job Job) schedule {
	return schedule{job.Int("steps"), cmp.Or(job.Float("rate"), job.Vectors.Rate, fallbackRate)}
}

func (s schedule) at(step int) float32 { return float32(s.rate * (1 - float64(step)/float64(s.steps))) }

// checkPull refuses a prior so strong that a step towards it lands further away.
func checkPull(rate, alpha float64) error {
	if rate*alpha > 2 {
		return settings.Errorf(lambdaKey, "the descent diverges at lambda/sigma2 = %v and rate %v; lower lambda, or set rate to at most %.3g",
			alpha, rate, 1/alpha)
	}
	return nil
}

// fillUniform draws each value evenly from ±bound, by the stream that key names.
func fillUniform(vector []float32, key uint64, bound float32) {
	for i := range vector {
		vector[i] = float32(int32(rng.Mix(key+uint64(i)*rng.Golden))) * (bound / (1 << 31))
	}
}

// mostBlockTexts is how many texts descend together: enough to repay loading a
// step's noise words, and few enough for their own words to stay in the last-level cache.
const mostBlockTexts = 64

// inference finds each text's vector by its own descent, with all else frozen.
type inference struct {
	schedule
	panels  [][]panel // by step
	alphas  []float32
	example func(text int) example
	start   func(vector []float32, text int)
}

// run returns the vectors of the texts under each α.
func (in inference) run(ctx context.Context, texts *Bags, dim int) ([]*Matrix, error) {
	per := len(in.alphas)
	results := collect(in.alphas, func(float32) *Matrix { return newMatrix(texts.Len(), dim) })
	filled := nonEmpty(texts)
	// A text's vector does not depend on its block, so the size may follow the machine.
	blockTexts := min(mostBlockTexts, 1+len(filled)/runtime.GOMAXPROCS(0))
	type scratch struct {
		descent
		block *Matrix
	}
	newScratch := func() *scratch { return &scratch{descent{alphas: in.alphas}, newMatrix(blockTexts*per, dim)} }
	var done atomic.Int64
	return results, forChunks(ctx, len(filled), blockTexts, newScratch, func(s *scratch, lo, hi int) error {
		s.examples = s.examples[:0]
		for t, text := range filled[lo:hi] {
			s.examples = append(s.examples, in.example(text))
			for k := range per {
				in.start(s.block.Row(t*per+k), text)
			}
		}
		for step, panels := range in.panels {
			if err := ctx.Err(); err != nil {
				return err
			}
			s.step(s.block, s.block, in.at(step), panels...)
		}
		for t, text := range filled[lo:hi] {
			for k, result := range results {
				copy(result.Row(text), s.block.Row(t*per+k))
			}
		}
		progress.Report(ctx, done.Add(int64(hi-lo)), int64(len(filled)))
		return nil
	})
}

// nonEmpty lists the texts that have a known word.
func nonEmpty(texts *Bags) []int {
	var indices []int
	for i, bag := range texts.Texts {
		if bag.Known > 0 {
			indices = append(indices, i)
		}
	}
	return indices
}

// descentWork counts the rows that a text's descent reads.
func descentWork(v Values, words float64) float64 {
	return 2 * v.Float("steps") * (words + v.Float("noise_sample"))
}
