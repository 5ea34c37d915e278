// Package harness runs a graph of steps: each once, side by side where they are
// independent, and never again while its entry in the cache is whole. It knows
// no model and no task.
//
// Package [sentbench/harness/step] says what a step is, and what makes its key.
// Equal keys mean equal bytes, so studies, runs and processes share whatever
// steps they have in common.
package harness
