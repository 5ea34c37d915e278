package results

import (
	"sentbench/harness/records"
	"sentbench/stats"
)

// TwoModelsOnly is the caveat of a test between sources whose training was not repeated.
const TwoModelsOnly = "This speaks of these two models only: with one model a side, it cannot tell a better setting from a luckier training run. " +
	"A study with several seeds can."

// OneModelOnly is that caveat where the other side was retrained, or needs no training.
const OneModelOnly = "One side is a single model, so this speaks of that model only, and not of its setting."

// Training returns the variance that the luck of training adds to a side's mean
// score over some tasks. It returns none unless each seed trained its own vectors.
func (s Side) Training(tasks []Scores) []stats.Variance {
	source, _ := s.Study.Source(s.Source)
	if source.Replicates < 2 {
		return nil
	}
	means := make([]float64, source.Replicates)
	for _, task := range tasks {
		if len(task.Values[s]) != len(means) {
			return nil
		}
		for seed, value := range task.Values[s] {
			means[seed] += value / float64(len(tasks))
		}
	}
	return []stats.Variance{stats.VarianceOfMean(means)}
}

// training returns the variances that training adds to a question, and a caveat
// for the sides of which it is unknown. Sides that share their vectors share their luck.
func (q Question) training(tasks []Scores) (variances []stats.Variance, caveat string) {
	a, b := q.A[0], q.B[0]
	if a.Study == b.Study && a.Source == b.Source {
		return nil, ""
	}
	singleModels := 0
	for _, side := range []Side{a, b} {
		variance := side.Training(tasks)
		variances = append(variances, variance...)
		if source, _ := side.Study.Source(side.Source); variance == nil && source.Origin != records.Lexical {
			singleModels++
		}
	}
	return variances, []string{"", OneModelOnly, TwoModelsOnly}[singleModels]
}
