package datasets

import "sentbench/datasets/task"

// Package task defines what a built-in task and a user's have in common. These
// names let a program work with either through this package alone.
type (
	// Task is a set of items to score on.
	Task = task.Task
	// Kind is what a task, or any other built-in item, holds.
	Kind = task.Kind
	// Part is one side of a task's split.
	Part = task.Part
	// Columns says how to read a user's task.
	Columns = task.Columns
)

// The kinds of item. The first four are tasks.
const (
	Labelled      = task.Labelled
	Pairs         = task.Pairs
	WordPairs     = task.WordPairs
	Analogies     = task.Analogies
	Corpus        = task.Corpus
	Vectors       = task.Vectors
	FrequencyList = task.FrequencyList
)

// The parts of a split.
const (
	Train = task.Train
	Dev   = task.Dev
	Test  = task.Test
)

// ReadTask reads a user's task from a file or a folder; see [task.Read].
func ReadTask(path string, columns Columns) (*Task, error) { return task.Read(path, columns) }
