// Package compare tests whether two methods or sources differ. It finds the two
// sides, their tasks and the metric, and words what [results.Compare] answers.
package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sentbench/harness/records"
	"sentbench/internal/inputerr"
	"sentbench/reports/results"
)

// Query says what to compare. A selector is a method ("sif+pcr"), a source
// ("skipgram") or both ("sif+pcr@skipgram"), each with any params in brackets
// ("avg(lambda=0)"). It must match one setting.
type Query struct {
	A, B                  string       // selectors; "" picks a run's only setting
	Study, Source, Method string       // narrow both sides, if set
	Tasks                 []string     // leaf tasks or their groups; nil means all that both have
	Metric                string       // "" means the tasks' main one
	Seed                  int          // of the bootstrap
	RunB                  *results.Run // if set, B comes from this run
}

// Comparison is the outcome of a Query.
type Comparison struct {
	A, B   results.Side
	Metric string
	*results.Test
	// EachTask has a test on each of Tasks, as a family of its own, where their mean was bootstrapped.
	EachTask []*results.Test
	Unpaired []string // tasks that only one side has
	Notice   string   // must be shown with the outcome

	twoRuns, withoutManifest bool
}

// Run answers a query from a run's records.
func Run(ctx context.Context, runA *results.Run, q Query) (*Comparison, error) {
	runB := cmp.Or(q.RunB, runA)
	c := &Comparison{twoRuns: runA != runB, withoutManifest: runA.ItemsDigest == "" || runB.ItemsDigest == ""}
	if runA.Profile.Generated || runB.Profile.Generated {
		c.Notice = "Generated data: no evidence about real text."
	}
	var err error
	if c.A, c.B, err = q.resolve(runA, runB); err != nil {
		return nil, err
	}
	tasks, err := c.pair(q)
	if err != nil {
		return nil, err
	}
	for _, data := range runA.Data {
		changed := func(other records.Dataset) bool {
			return other.Name == data.Name && other.Kind == data.Kind && other.Digest != data.Digest
		}
		if data.Kind == "task" && slices.Contains(tasks, data.Name) && slices.ContainsFunc(runB.Data, changed) {
			return nil, fmt.Errorf("the two runs read different data for the task %s; leave it out with --tasks", data.Name)
		}
	}
	question := results.Question{A: []results.Side{c.A}, B: []results.Side{c.B}, Tasks: tasks, Metric: c.Metric, Seed: q.Seed}
	tests, err := results.Compare(ctx, 1, question)
	if err != nil {
		return nil, err
	}
	c.Test = tests[0]
	switch {
	case c.Name() == "" && c.withoutManifest:
		return nil, fmt.Errorf("%s; give the folder that run or eval wrote with --out, which has %s", c.Warning, records.ItemsFile)
	case c.Name() == "":
		return nil, errors.New(c.Warning)
	case c.Bootstrap == nil || len(c.Tasks) == 1:
		return c, nil
	}
	var questions []results.Question
	for _, task := range c.Tasks {
		question.Tasks = []string{task.Name}
		questions = append(questions, question)
	}
	c.EachTask, err = results.Compare(ctx, len(questions), questions...)
	return c, err
}

// scored lists, for each leaf task of a side, its scores' names, with the main one first.
func scored(side results.Side) map[string][]string {
	metrics := map[string][]string{}
	for _, evaluation := range side.Study.Evaluations {
		for _, metric := range slices.Concat(evaluation.With(records.Main), evaluation.With(records.Secondary)) {
			for _, task := range evaluation.Tasks {
				if evaluation.Counts(task.Name) && side.Study.Values(side.Setup, task.Name, metric.Name) != nil {
					metrics[task.Name] = append(metrics[task.Name], metric.Name)
				}
			}
		}
	}
	return metrics
}

// pair chooses the metric, and returns the tasks on which both sides have it.
func (c *Comparison) pair(q Query) ([]string, error) {
	a, b := scored(c.A), scored(c.B)
	either := maps.Clone(a)
	maps.Copy(either, b)
	tasks, err := chooseTasks(slices.Sorted(maps.Keys(either)), q.Tasks)
	if err != nil {
		return nil, err
	}
	shared := slices.DeleteFunc(slices.Clone(tasks), func(task string) bool { return a[task] == nil || b[task] == nil })
	if len(shared) == 0 {
		return nil, fmt.Errorf("%v and %v have no task in common", c.A, c.B)
	}
	if c.Metric, err = chooseMetric(a, shared, q.Metric); err != nil {
		return nil, err
	}
	var paired []string
	for _, task := range tasks {
		switch inA, inB := slices.Contains(a[task], c.Metric), slices.Contains(b[task], c.Metric); {
		case inA && inB:
			paired = append(paired, task)
		case inA || inB:
			c.Unpaired = append(c.Unpaired, task)
		}
	}
	if paired == nil {
		return nil, fmt.Errorf("no task has %s for both %v and %v", c.Metric, c.A, c.B)
	}
	return paired, nil
}

func chooseTasks(all, wanted []string) ([]string, error) {
	if len(wanted) == 0 {
		return all, nil
	}
	members := map[string][]string{}
	for _, task := range all {
		members[task] = append(members[task], task)
		if group, _, grouped := strings.Cut(task, "/"); grouped {
			members[group] = append(members[group], task)
		}
	}
	var tasks []string
	for _, name := range wanted {
		if members[name] == nil {
			return nil, inputerr.Unknown("task", name, slices.Sorted(maps.Keys(members)))
		}
		tasks = append(tasks, members[name]...)
	}
	slices.Sort(tasks)
	return slices.Compact(tasks), nil
}

func chooseMetric(metrics map[string][]string, tasks []string, wanted string) (string, error) {
	present, main := map[string]bool{}, map[string]bool{}
	for _, task := range tasks {
		main[metrics[task][0]] = true
		for _, metric := range metrics[task] {
			present[metric] = true
		}
	}
	switch mains := slices.Sorted(maps.Keys(main)); {
	case present[wanted]:
		return wanted, nil
	case wanted != "":
		return "", inputerr.Unknown("metric", wanted, slices.Sorted(maps.Keys(present)))
	case len(mains) > 1:
		return "", fmt.Errorf("the tasks are scored by %s, and a test takes one; choose with --metric", strings.Join(mains, " and "))
	default:
		return mains[0], nil
	}
}
