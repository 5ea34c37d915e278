package harness

import (
	"sentbench/harness/step"
	"sentbench/internal/display"
)

// Watch and Size have moved to package display.
var (
	Watch = display.Watch
	Size  = display.Size
)

// Step and Work have moved to package step.
type (
	Step = step.Step
	Work = step.Work
)
