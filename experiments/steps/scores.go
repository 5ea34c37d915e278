package steps

import (
	"fmt"
	"math"

	"sentbench/experiments/internal/gobfile"
	"sentbench/harness/records"
	"sentbench/harness/step"
)

const scoresFile = "scores.gob"

// Score is the outcome of one cell. A job does not know what its cells are
// called, so studies share a step whatever names they give its source and task.
type Score struct {
	Values map[string]float64 // by metric
	Items  *records.Items     // nil if there are none; its Cell is left empty
	Notes  []string           // sentences about the task, to be shown beside its scores
}

// WriteScores stores a score for each cell that was planned for the step, in that order.
func WriteScores(w *step.Work, scores ...Score) error {
	for _, score := range scores {
		for metric, value := range score.Values {
			if math.IsNaN(value) || math.IsInf(value, 0) {
				return fmt.Errorf("%s is %v", metric, value)
			}
		}
	}
	return gobfile.Write(w.Dir, scoresFile, scores)
}

// ReadScores returns what WriteScores stored in a step's folder.
func ReadScores(dir string) ([]Score, error) { return gobfile.Read[[]Score](dir, scoresFile) }
