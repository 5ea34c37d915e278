// Package records defines what a run leaves behind: result rows, each test
// item's outcome, and a manifest. Experiments write them and reports read
// them; neither knows the other.
package records

import (
	"cmp"
	"fmt"
)

// Cell names one scored thing: a method on a source and a task.
type Cell struct {
	Study  string `json:"study"`
	Source string `json:"source"`
	Method string `json:"method"`
	Params string `json:"params"` // settings as "a=0.001;lambda=1", sorted by name
	Task   string `json:"task"`
	Seed   int    `json:"seed"`
}

// Names that stand in a cell where no one method or task applies.
const (
	WordsMethod   = "words"   // the method of word-level scores
	PooledAnalogy = "analogy" // the task of all analogy tasks together
	MatrixTask    = "matrix"  // the task of what describes a factorised matrix
	AllTasks      = "all"     // the task of what is taken over every similarity task
)

// Record is a row of results.csv. Scores are fractions.
type Record struct {
	Cell
	Metric string
	Value  float64
}

// Items holds a cell's outcome on each test item, in the task's order.
type Items struct {
	Cell
	// Gold and Predicted hold class numbers for labelled texts, gold scores and
	// cosines for pairs, or 1 and whether the answer was right for questions.
	// Both are nil if the cell has only Scores.
	Gold, Predicted []float64
	// Scores holds each item's own score, for each metric that is their mean.
	// For any other metric, a column here takes the place of Predicted.
	Scores map[string][]float64
	// Classes names the class numbers.
	Classes []string
	// Numbers gives each item's place in the task, from 0 and rising, where a
	// source may cover only some of them. Otherwise it is nil.
	Numbers []int
	// Groups gives copies of one text the same number, so that they are
	// resampled together. It is nil if each item stands alone.
	Groups []int
	// Candidates identifies the answers that could be given, where they depend
	// on the source. Only items with the same Candidates can be compared.
	Candidates string
}

// Set is the output of one step, or of a whole run.
type Set struct {
	Records []Record
	Items   []Items
}

// Add appends a row.
func (s *Set) Add(cell Cell, metric string, value float64) {
	s.Records = append(s.Records, Record{Cell: cell, Metric: metric, Value: value})
}

// Append adds everything in other.
func (s *Set) Append(other Set) {
	s.Records = append(s.Records, other.Records...)
	s.Items = append(s.Items, other.Items...)
}

// Compare orders cells as results.csv does: column by column.
func (c Cell) Compare(other Cell) int {
	return cmp.Or(
		cmp.Compare(c.Study, other.Study),
		cmp.Compare(c.Source, other.Source),
		cmp.Compare(c.Method, other.Method),
		cmp.Compare(c.Params, other.Params),
		cmp.Compare(c.Task, other.Task),
		cmp.Compare(c.Seed, other.Seed),
	)
}

// Key identifies a row.
type Key struct {
	Cell
	Metric string
}

// Key returns everything but the value.
func (r Record) Key() Key { return Key{r.Cell, r.Metric} }

// Compare orders keys as results.csv does.
func (k Key) Compare(other Key) int {
	return cmp.Or(k.Cell.Compare(other.Cell), cmp.Compare(k.Metric, other.Metric))
}

// String gives the key on one line, for messages.
func (k Key) String() string {
	return fmt.Sprintf("%s: %s, %s, %s, seed %d, %s", k.Study, k.Source, Labelled(k.Method, k.Params), k.Task, k.Seed, k.Metric)
}
