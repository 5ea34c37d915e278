package train

import (
	"sentbench/harness/step"
	"sentbench/wordvec/models"
)

// DistinctWords guesses how many different words so many tokens hold.
func DistinctWords(tokens int64) int { return models.GuessWords(models.Settings{}, tokens) }

// Step returns the job with its estimates, for about so many tokens. Reading
// them takes slowness times as long as reading plain text.
func (j Corpus) Step(label string, tokens int64, slowness float64, cores int) *step.Step {
	// Words are counted in memory until they spill, and each core has its blocks.
	counts := min(200*int64(DistinctWords(tokens)), 350<<20)
	blocks := min(10*tokens, int64(min(cores, 16))*32<<20)
	return &step.Step{
		Job: j, Kind: "corpus", Label: label,
		Memory: 32<<20 + counts + blocks, Disk: 4 * tokens, Seconds: 1e-7 * max(1, slowness) * float64(tokens),
	}
}

// Step returns the job with its estimates, for a corpus of about so many tokens.
func (j Model) Step(label string, tokens int64) *step.Step {
	model, _ := models.Lookup(j.Name) // Run reports an unknown name
	cost := model.Estimate(j.Settings, models.Size{Tokens: tokens})
	matrices := 2 * 4 * int64(models.GuessWords(j.Settings, tokens)) * int64(j.Settings.Dim)
	return &step.Step{
		Job: j, Kind: "train", Label: label,
		Memory: cost.Memory + 64*int64(DistinctWords(tokens)), Disk: cost.Disk + matrices, Seconds: cost.Seconds,
	}
}

// Needs estimates from the true vocabulary, at which the plan could only guess.
func (j Model) Needs(w *step.Work) (memory, disk int64, err error) {
	model, err := models.Lookup(j.Name)
	if err != nil {
		return 0, 0, err
	}
	c, err := j.openCorpus(w)
	if err != nil {
		return 0, 0, err
	}
	cost := model.Estimate(j.Settings, models.Size{Tokens: c.Tokens, Words: len(c.Words)})
	return cost.Memory, cost.Disk, c.Close()
}
