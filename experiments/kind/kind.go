// Package kind is what a kind of evaluation needs in order to plan its work.
//
// A kind is one package. Its file plan.go calls [Register], declares the kind's
// settings and metrics, and turns a resolved [Study] into steps. Its other files
// hold the jobs of those steps. They do not import this package, and plan.go is
// no part of a step's code version, so an edit to a plan recomputes nothing.
package kind

import (
	"maps"
	"math"
	"slices"

	"sentbench/configs/settings"
	"sentbench/datasets"
	"sentbench/datasets/task"
	"sentbench/harness/records"
	"sentbench/harness/step"
)

// Kind is a way to score sources on tasks.
type Kind struct {
	Name     string // as the key "experiment" of a study spells it
	Settings settings.Schema
	Metrics  []records.Metric

	// Shapes lists the kinds of task that it scores.
	Shapes []datasets.Kind
	// InEval says that "sentbench eval", and a study that names no experiment,
	// give it the tasks of those shapes.
	InEval bool
	// Shape, if set, reads users' tasks in a form of the kind's own.
	Shape *task.Shape

	TakesMethods bool // it scores sentence vectors, made by a study's methods or precomputed
	TakesSelect  bool // it can choose a method's setting on training texts
	TakesTests   bool // it runs a study's tests
	WholeWords   bool // its tasks hold words, which are looked up without a tokeniser
	Partial      bool // a source is scored only on the items that it covers, and numbers them
	NeedsOutput  bool // every source must have output vectors
	Searches     bool // it fits a method on documents, and ranks them for queries

	// Baseline, if set, names the lexical method that "sentbench eval" adds on a user's task.
	Baseline string

	// LeadingWords, if set, says how many of a vector file's first words a task
	// needs besides its own. It may be [AllWords].
	LeadingWords func(t *Task) int

	// Plan returns the steps that score a study.
	Plan func(s *Study) ([]Scoring, error)
	// Summarise, if set, adds to the study's finished records those that follow from them.
	Summarise func(s *Study, set *records.Set) error
}

// AllWords stands for the whole vocabulary.
const AllWords = math.MaxInt

// Scoring is a step whose job writes a score for each of these cells, in this order.
type Scoring struct {
	Step  *step.Step
	Cells []records.Cell
}

var registry = map[string]*Kind{}

// Register adds a kind to every command and study. Call it from an init function.
func Register(k Kind) {
	if registry[k.Name] != nil || k.Plan == nil {
		panic("kind: a kind of evaluation needs Plan, and a name of its own: " + k.Name)
	}
	registry[k.Name] = &k
}

// All lists the registered kinds in order of name.
func All() []*Kind {
	var kinds []*Kind
	for _, name := range slices.Sorted(maps.Keys(registry)) {
		kinds = append(kinds, registry[name])
	}
	return kinds
}

// ReadTask reads a user's task of any shape that a registered kind scores.
func ReadTask(path string, columns datasets.Columns) (*datasets.Task, error) {
	var shapes []*task.Shape
	for _, k := range All() {
		if k.Shape != nil {
			shapes = append(shapes, k.Shape)
		}
	}
	return task.Read(path, columns, shapes...)
}

// Coverage describes the share of a task's words or items that reach a vector.
func Coverage() records.Metric {
	return records.Metric{
		Name: "coverage", Title: "covered", Role: records.Coverage, Better: records.Higher, Percent: true,
		Tolerance: records.Tolerance{Exact: true},
	}
}

// TextCoverage describes the metrics that steps.Texts.Coverage gives.
func TextCoverage() []records.Metric {
	exact := records.Tolerance{Exact: true}
	return []records.Metric{
		Coverage(),
		{Name: "empty_texts", Title: "texts with no known word", Role: records.Coverage, Better: records.Lower, Tolerance: exact},
		{Name: "frequency_coverage", Title: "with a frequency", Role: records.Coverage, Better: records.Higher, Percent: true, Tolerance: exact},
	}
}

// Majority describes the accuracy of always answering the commonest training class.
func Majority() records.Metric {
	return records.Metric{
		Name: "majority_accuracy", Title: "majority class", Role: records.Floor, Beneath: "accuracy", Tolerance: records.Tolerance{Exact: true},
	}
}
