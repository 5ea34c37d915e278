package sentvec

import (
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"sentbench/wordvec"
)

// noiseSample stands for the noise words of one token. Its weights sum to the
// number of those words, and its sum is an unbiased estimate of theirs.
type noiseSample struct {
	Rows    []int32
	Weights []float32
}

// noiseDistribution draws the training texts' words, numbered by their place in
// Training.Rows, in proportion to a power of their counts.
type noiseDistribution struct {
	cumulative []float64
	negatives  int
	draws      int
}

func newNoiseDistribution(v Values, train *Training) noiseDistribution {
	d := noiseDistribution{negatives: v.Int("negatives"), draws: v.Int("noise_sample")}
	total, power := 0.0, v.Float("noise_power")
	d.cumulative = collect(train.Rows, func(row int32) float64 {
		total += math.Pow(float64(train.Counts[row]), power)
		return total
	})
	return d
}

// draw refills s. It draws once from each of equal parts of the distribution,
// which lowers the variance, and lists a word that is drawn again only once.
func (d noiseDistribution) draw(s *noiseSample, random *rand.Rand) {
	s.Rows, s.Weights = s.Rows[:0], s.Weights[:0]
	last := len(d.cumulative) - 1
	part, weight := d.cumulative[last]/float64(d.draws), float32(d.negatives)/float32(d.draws)
	for i := range d.draws {
		word := int32(min(last, sort.SearchFloat64s(d.cumulative, (float64(i)+random.Float64())*part)))
		if n := len(s.Rows); n > 0 && s.Rows[n-1] == word {
			s.Weights[n-1] += weight
		} else {
			s.Rows = append(s.Rows, word)
			s.Weights = append(s.Weights, weight)
		}
	}
}

// noisePlan holds a sample for each step, with the vectors that they index.
type noisePlan struct {
	Vectors *Matrix
	Steps   []noiseSample
}

// plan draws a sample for each step. Word i's vector is row rows[i] of words.
func (d noiseDistribution) plan(steps int, random *rand.Rand, words *Matrix, rows []int32) noisePlan {
	plan := noisePlan{Steps: make([]noiseSample, steps)}
	var drawn []int32
	place := map[int32]int32{}
	for step := range plan.Steps {
		sample := &plan.Steps[step]
		d.draw(sample, random)
		for i, word := range sample.Rows {
			if _, seen := place[word]; !seen {
				place[word] = int32(len(drawn))
				drawn = append(drawn, rows[word])
			}
			sample.Rows[i] = place[word]
		}
	}
	plan.Vectors = wordvec.CopyRows(words, drawn)
	return plan
}

// panels returns each step's noise words.
func (p noisePlan) panels() []panel {
	return collect(p.Steps, func(sample noiseSample) panel { return newPanel(p.Vectors, sample) })
}

func (p noisePlan) suits(v *wordvec.Vectors) bool {
	outside := func(row int32) bool { return row < 0 || int(row) >= p.Vectors.Rows }
	return hasCols(p.Vectors, v.Input.Cols) && !slices.ContainsFunc(p.Steps, func(s noiseSample) bool {
		return len(s.Rows) == 0 || len(s.Rows) != len(s.Weights) || slices.ContainsFunc(s.Rows, outside)
	})
}
