package records

import (
	"slices"

	"sentbench/stats"
)

// Evaluation describes the rows that one kind of evaluation added to a study.
// The kind's package declares it, and reports, comparisons and the gate know
// no more of a kind than this.
type Evaluation struct {
	Kind    string   `json:"kind"`    // such as "classification"
	Tasks   []Task   `json:"tasks"`   // in the study's order
	Metrics []Metric `json:"metrics"` // in the order of a table's columns
	// Partial says that a source is scored only on the items that it covers.
	Partial bool `json:"partial,omitempty"`
}

// Task describes the rows whose task column is Name.
type Task struct {
	Name string `json:"name"`
	// Pools names the tasks whose items this one scores together. It is empty for a leaf task.
	Pools []string `json:"pools,omitempty"`
	// Whole says that the pool is ranked and tested in place of its parts.
	Whole bool `json:"whole,omitempty"`
	// MTEB is MTEB's name for the task, if it has the same one.
	MTEB string `json:"mteb,omitempty"`
	// Notes are sentences that belong beside the task's scores, such as which labels were merged.
	Notes  []string   `json:"notes,omitempty"`
	Origin TaskOrigin `json:"origin,omitzero"`
}

// TaskOrigin says how a leaf task was read, so that its texts can be read again.
type TaskOrigin struct {
	BuiltIn  string            `json:"built_in,omitempty"` // its name
	Path     string            `json:"path,omitempty"`     // of a user's task, from the folder in which the run was made
	Columns  map[string]string `json:"columns,omitempty"`  // by the keys that set them in a study
	MaxTexts int               `json:"max_texts,omitempty"`
	Strip    bool              `json:"strip,omitempty"`
	Digest   string            `json:"digest"`
}

// Metric describes the rows whose metric column is Name.
type Metric struct {
	Name    string    `json:"name"`
	Title   string    `json:"title,omitempty"` // for a column's head, such as "macro-F1"; by default the name
	Role    Role      `json:"role,omitempty"`
	Better  Direction `json:"better,omitempty"`
	Percent bool      `json:"percent,omitempty"` // shown × 100
	// Statistic computes the metric from a cell's Items. A metric that has one
	// gets intervals and paired tests over items.
	Statistic stats.Metric `json:"statistic,omitempty"`
	Tolerance Tolerance    `json:"tolerance,omitzero"`
	// MTEB is the metric's name in MTEB's files, where that differs.
	MTEB string `json:"mteb,omitempty"`
	// Beneath names the metric of which a Floor is the floor.
	Beneath string `json:"beneath,omitempty"`
}

// Role says where a report shows a metric.
type Role string

// The roles of a metric.
const (
	// Detail is shown apart from the scores.
	Detail Role = ""
	// Main ranks methods. A task's main metric is the first of these that it recorded.
	Main Role = "main"
	// Secondary is shown beside the main metric, wherever it was recorded.
	Secondary Role = "secondary"
	// Floor is what a trivial rule scores on the task, whatever the method. It is shown as a last row.
	Floor Role = "floor"
	// Choice is a setting that cross-validation chose.
	Choice Role = "choice"
	// Coverage says how much of a task the vectors reached: a share if Percent is set, and otherwise a count.
	Coverage Role = "coverage"
)

// Direction says which way a metric improves. It is empty if neither way does.
type Direction string

// The directions of a metric.
const (
	Higher Direction = "higher"
	Lower  Direction = "lower"
)

// Tolerance says how far the gate lets a metric move by default. For a value v
// and the gate's base tolerance b, that is the greatest of Base·b,
// Relative·b·|v|, Share·|v| and Least. The zero Tolerance suits a score, and
// means Base 1 and Relative 1.
type Tolerance struct {
	Base     float64 `json:"base,omitempty"`
	Relative float64 `json:"relative,omitempty"`
	Share    float64 `json:"share,omitempty"`
	Least    float64 `json:"least,omitempty"`

	Exact bool `json:"exact,omitempty"` // rounding has no bearing on the metric, so it may not move
	Any   bool `json:"any,omitempty"`   // the row only has to be there
}

// Evaluation returns the evaluation that recorded a metric on a task. For a
// task that none lists, such as a group of tasks, that is the first to declare the metric.
func (s Study) Evaluation(task, metric string) Evaluation {
	var found Evaluation
	if len(s.Evaluations) > 0 {
		found = s.Evaluations[0]
	}
	for _, evaluation := range slices.Backward(s.Evaluations) {
		if !slices.ContainsFunc(evaluation.Metrics, func(m Metric) bool { return m.Name == metric }) {
			continue
		}
		found = evaluation
		if _, listed := evaluation.Task(task); listed {
			break
		}
	}
	return found
}

// Metric returns the description of a metric on a task.
func (s Study) Metric(task, name string) Metric { return s.Evaluation(task, name).Metric(name) }

// Metric returns the description of a metric. One that is not declared has only its name.
func (e Evaluation) Metric(name string) Metric {
	if i := slices.IndexFunc(e.Metrics, func(m Metric) bool { return m.Name == name }); i >= 0 {
		return e.Metrics[i]
	}
	return Metric{Name: name}
}

// With lists the metrics that have one of the roles.
func (e Evaluation) With(roles ...Role) []Metric {
	return slices.DeleteFunc(slices.Clone(e.Metrics), func(m Metric) bool { return !slices.Contains(roles, m.Role) })
}

// Task returns the task of that name, and whether the evaluation lists it.
func (e Evaluation) Task(name string) (Task, bool) {
	if i := slices.IndexFunc(e.Tasks, func(t Task) bool { return t.Name == name }); i >= 0 {
		return e.Tasks[i], true
	}
	return Task{Name: name}, false
}

// Counts reports whether a task counts in a test across tasks. Each item counts
// once: in its leaf task, or in the Whole pool that holds that.
func (e Evaluation) Counts(name string) bool {
	task, listed := e.Task(name)
	if task.Pools != nil {
		return task.Whole
	}
	return listed && !slices.ContainsFunc(e.Tasks, func(pool Task) bool { return pool.Whole && slices.Contains(pool.Pools, name) })
}
