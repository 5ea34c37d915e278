// Package mistakes shows where a method goes wrong on a task, item by item.
// A run stores no texts, so the caller reads them from the task itself.
package mistakes

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sentbench/datasets/task"
	"sentbench/harness/records"
	"sentbench/internal/inputerr"
	"sentbench/reports/compare"
	"sentbench/reports/results"
	"sentbench/reports/table"
)

// Query says what to look at. An empty field means any.
type Query struct {
	Study, Task string // Task may be a group, such as "sts12"
	// Method selects the setup to examine, and Against the one to set beside it,
	// as compare's selectors do. Of several that match, the best is taken.
	Method, Against string
}

// Case is a setup on a task, and perhaps another to set beside it.
type Case struct {
	Task   records.Task
	metric records.Metric
	sides  []results.Side
}

// Find lists the cases that a query asks for.
func Find(run *results.Run, q Query) ([]Case, error) {
	var cases []Case
	var studies, tasks []string
	var failure error
	for _, study := range run.Studies {
		studies = append(studies, study.Name)
		for _, evaluation := range study.Evaluations {
			for _, t := range evaluation.Tasks {
				c := newCase(study, evaluation, t)
				if c.sides == nil || q.Study != "" && q.Study != study.Name {
					continue
				}
				tasks = append(tasks, t.Name)
				if q.Task != "" && q.Task != t.Name && !strings.HasPrefix(t.Name, q.Task+"/") {
					continue
				}
				if err := c.choose(q); err != nil {
					failure = cmp.Or(failure, err) // the method may be one of another task's
				} else {
					cases = append(cases, c)
				}
			}
		}
	}
	switch {
	case cases != nil:
		return cases, nil
	case failure != nil:
		return nil, failure
	case q.Study != "" && !slices.Contains(studies, q.Study):
		return nil, inputerr.Unknown("study", q.Study, studies)
	case tasks != nil:
		return nil, inputerr.Unknown("task", q.Task, tasks)
	}
	return nil, errors.New("the run has no task that is scored item by item")
}

// newCase lists the setups that have items on a task, from the best down.
func newCase(study *results.Study, evaluation records.Evaluation, t records.Task) Case {
	c := Case{Task: t}
	for _, metric := range evaluation.With(records.Main) {
		for _, side := range study.Sides(study.Setups(metric.Name)...) {
			if metric.Statistic != "" && study.Values(side.Setup, t.Name, metric.Name) != nil && side.Items(t.Name) != nil {
				c.sides = append(c.sides, side)
			}
		}
		if c.sides != nil {
			c.metric = metric
			break
		}
	}
	score := func(side results.Side) float64 {
		mean, _ := study.Mean(side.Setup, t.Name, c.metric.Name)
		return mean
	}
	slices.SortStableFunc(c.sides, func(a, b results.Side) int { return cmp.Compare(score(b), score(a)) })
	return c
}

// choose keeps the one or two sides that the query selects.
func (c *Case) choose(q Query) error {
	first, err := compare.Match(c.sides, q.Method)
	if err != nil {
		return err
	}
	others, err := compare.Match(c.sides, q.Against)
	if err != nil {
		return err
	}
	if q.Method == "" && len(others) == 1 && len(first) > 1 {
		first = slices.DeleteFunc(first, func(side results.Side) bool { return side == others[0] })
	}
	others = slices.DeleteFunc(others, func(side results.Side) bool { return side == first[0] })
	if len(others) == 0 && q.Against != "" {
		return fmt.Errorf("both selectors name %v", first[0])
	}
	c.sides = slices.Concat(first[:1], others[:min(1, len(others))])
	return nil
}

// Tables shows the case, with at most so many items in each list. t must be the task that the run scored.
func (c Case) Tables(t *task.Task, most int) ([]*table.Table, error) {
	var outcomes []*outcome
	for _, side := range c.sides {
		o, err := newOutcome(side, c.Task.Name, c.metric, t)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c.Task.Name, err)
		}
		outcomes = append(outcomes, o)
	}
	var tables []*table.Table
	first := outcomes[0]
	if first.decisions != nil {
		tables = append(tables, first.byClass(), first.confusion(most))
	}
	tables = append(tables, first.worst(most))
	if len(outcomes) > 1 {
		tables = append(tables, first.against(outcomes[1], most), outcomes[1].against(first, most))
	}
	return tables, nil
}
