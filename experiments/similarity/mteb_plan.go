package similarity

import (
	"fmt"
	"slices"
	"strings"

	"sentbench/datasets"
	"sentbench/experiments/kind"
	"sentbench/harness/records"
)

// followMTEB makes Spearman the main metric, and scores each year of STS whose
// subtasks are all there as one task.
func followMTEB(s *kind.Study) error {
	s.Metrics[0], s.Metrics[1] = s.Metrics[1], s.Metrics[0]
	s.Metrics[0].Role = records.Main
	s.Metrics[1].Role = records.Secondary

	listed := map[string][]string{} // the built-in subtasks, by year
	for _, t := range s.Tasks {
		year := datasets.Group(t.Name)
		if t.Own || !datasets.IsBuiltIn(t.Name) || year == "" {
			continue
		}
		listed[year] = append(listed[year], t.Name)
		subtasks, err := datasets.Expand([]string{year})
		if err != nil {
			return err
		}
		if len(subtasks) > 1 && len(listed[year]) == len(subtasks) {
			slices.Sort(subtasks)
			s.Pools = append(s.Pools, records.Task{
				Name: year, Pools: subtasks, Whole: true, MTEB: strings.ToUpper(year),
				Notes: []string{fmt.Sprintf("Its %d subtasks are pooled, as in MTEB.", len(subtasks))},
			})
		}
	}
	return nil
}

// countedTasks names the tasks that a test across tasks pairs.
func countedTasks(s *kind.Study) []string {
	var evaluation records.Evaluation
	for _, t := range s.Tasks {
		evaluation.Tasks = append(evaluation.Tasks, records.Task{Name: t.Name})
	}
	evaluation.Tasks = append(evaluation.Tasks, s.Pools...)
	var names []string
	for _, t := range evaluation.Tasks {
		if evaluation.Counts(t.Name) {
			names = append(names, t.Name)
		}
	}
	return names
}
