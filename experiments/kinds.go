// Package experiments resolves studies into cached steps, has them run, and
// collects their records. [Run] does it all, and [NewPlan] stops before the work.
//
// It computes nothing itself. The steps that read data, train and encode are in
// package steps. Each kind of evaluation has a package of its own, which plans
// and scores its tasks; package kind says how to write one.
package experiments

// The kinds of evaluation, which register themselves.
import (
	_ "sentbench/experiments/arguments"
	_ "sentbench/experiments/bound"
	_ "sentbench/experiments/classify"
	_ "sentbench/experiments/pairs"
	_ "sentbench/experiments/retrieval"
	_ "sentbench/experiments/similarity"
	_ "sentbench/experiments/words"
)
