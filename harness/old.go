package harness

import "sentbench/harness/step"

// Step and Work have moved to package step.
type (
	Step = step.Step
	Work = step.Work
)
