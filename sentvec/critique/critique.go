// Package critique puts numbers on the three arguments of Karipbayeva,
// Sorokina and Assylbekov against SIF, whose model of a sentence about c is
//
//	p(w|c) = α·p(w) + (1−α)·exp(w·c)/Z(c),  Z(c) = Σᵂ exp(w·c),  a = (1−α)/(αZ)
//
// Every Z here is the true sum over the vocabulary.
package critique

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"sentbench/configs/settings"
	"sentbench/internal/kernel"
	"sentbench/internal/progress"
	"sentbench/internal/rng"
	"sentbench/sentvec"
)

var errTooLong = errors.New("diverged: the word vectors are too long for exp(w·c) to be summed")

// Settings says how much to measure. The paper computes none of it. NewSettings
// makes it, and Schema explains each field.
type Settings struct {
	A                          float64
	AlphaAt                    []float64
	Directions                 int
	Radii                      []float64
	GapSentences, MAPSentences int
	Tolerance                  float64
}

// Schema declares the settings. The defaults span the range of a that Arora et al. recommend.
var Schema = settings.Schema{
	{Key: "a", Help: "a in the SIF weights", Default: "0.001", Least: 1e-12, Most: 1e6, Ours: true},
	{Key: "alpha_at", Help: "the values of a at which to give α", Kind: settings.Reals, Default: "0.0001,0.001", Least: 1e-12, Most: 1e6, Ours: true},
	{Key: "directions", Help: "random directions, and at most as many sentences, for Z", Kind: settings.Whole, Default: "1000", Least: 2, Most: 1e6, Ours: true},
	{Key: "radii", Help: "the values of ‖c‖ for the linearisation's gap", Kind: settings.Reals, Default: "0,0.1,0.2,0.3,0.4,0.5,0.6,0.7,0.8,0.9,1", Most: 1, Ours: true},
	{Key: "gap_sentences", Help: "the most sentences for that gap", Kind: settings.Whole, Default: "200", Least: 1, Most: 1e6, Ours: true},
	{Key: "map_sentences", Help: "the most sentences for the MAP estimate", Kind: settings.Whole, Default: "200", Least: 1, Most: 1e6, Ours: true},
	{Key: "map_tolerance", Help: "the gradient along the sphere, relative to its terms, at which that estimate ends", Default: "0.0001", Least: 1e-5, Most: 0.1, Ours: true},
}

// NewSettings reads values that Schema has resolved.
func NewSettings(v settings.Values) (Settings, error) {
	s := Settings{
		A: v.Float("a"), AlphaAt: v.Floats("alpha_at"), Directions: v.Int("directions"), Radii: v.Floats("radii"),
		GapSentences: v.Int("gap_sentences"), MAPSentences: v.Int("map_sentences"), Tolerance: v.Float("map_tolerance"),
	}
	return s, cmp.Or(checkList("alpha_at", s.AlphaAt), checkList("radii", s.Radii))
}

func checkList(key string, values []float64) error {
	const longest = 1000
	distinct := slices.Compact(slices.Sorted(slices.Values(values)))
	if len(values) > longest || len(distinct) < len(values) {
		return settings.Errorf(key, "must list from 1 to %d numbers, each once", longest)
	}
	return nil
}

// Findings holds the measurements.
type Findings struct {
	Random, SIF Partition // Z for random unit c, and for unit SIF vectors
	Alphas      []Alpha
	Gaps        []Gap
	MAP         Estimate
}

// model is a vocabulary, with a sample of sentences.
type model struct {
	words  *kernel.Matrix
	shares []float64 // p(w)
	gains  []float32 // gᵂ = a/(a+p(w))

	sentences  []sentvec.Bag
	sif        [][]float64    // Σ gᵂ·w/|S| for each sentence
	directions *kernel.Matrix // the same at unit length
}

// Measure runs all three arguments. words holds the whole vocabulary's input
// vectors, in which texts were looked up, and shares each one's p(w). The seed
// picks the directions and the sentences.
func Measure(ctx context.Context, words *sentvec.Matrix, shares []float64, texts *sentvec.Bags, s Settings, seed int) (*Findings, error) {
	m := newModel((*kernel.Matrix)(words), shares, s.A)
	m.sample(texts, max(s.Directions, s.GapSentences, s.MAPSentences), seed)
	if len(m.sentences) == 0 {
		return nil, errors.New("no text has a word with a vector")
	}
	var f Findings
	var err error
	if f.Random, err = m.partition(progress.Part(ctx, 0, 0.2), randomDirections(s.Directions, words.Cols, seed)); err != nil {
		return nil, err
	}
	if f.SIF, err = m.partition(progress.Part(ctx, 0.2, 0.4), m.first(s.Directions)); err != nil {
		return nil, err
	}
	for _, a := range s.AlphaAt {
		f.Alphas = append(f.Alphas, f.Random.Alpha(a))
	}
	if f.Gaps, err = m.gaps(progress.Part(ctx, 0.4, 0.6), m.first(s.GapSentences), f.Random.Alpha(s.A).Premise, s.Radii); err != nil {
		return nil, err
	}
	if f.MAP, err = m.estimate(progress.Part(ctx, 0.6, 1), m.first(s.MAPSentences), s.Tolerance); err != nil {
		return nil, err
	}
	return &f, nil
}

func newModel(words *kernel.Matrix, shares []float64, a float64) *model {
	if len(shares) != words.Rows {
		panic("critique: a share is needed for each word")
	}
	m := &model{words: words, shares: shares, gains: make([]float32, len(shares))}
	for row, p := range shares {
		m.gains[row] = float32(a / (a + p))
	}
	return m
}

// sample takes up to n texts in a random order, skipping those whose SIF vector
// is zero and so has no direction.
func (m *model) sample(texts *sentvec.Bags, n, seed int) {
	for _, index := range rng.New(seed, "critique sentences").Perm(texts.Len()) {
		text, sif := texts.Texts[index], make([]float32, m.words.Cols)
		for i, row := range text.Rows {
			kernel.Axpy(sif, m.gains[row]*text.Counts[i]/float32(text.Known), m.words.Row(int(row)))
		}
		if kernel.Dot(sif, sif) > 0 {
			m.sentences = append(m.sentences, text)
			m.sif = append(m.sif, widened(sif))
		}
		if len(m.sentences) == n {
			break
		}
	}
	m.directions = kernel.NewMatrix(len(m.sif), m.words.Cols)
	for i, sif := range m.sif {
		setUnit(m.directions.Row(i), sif)
	}
}

// first returns the directions of the first n sentences, or of all.
func (m *model) first(n int) *kernel.Matrix { return m.directions.Slice(0, min(n, m.directions.Rows)) }
