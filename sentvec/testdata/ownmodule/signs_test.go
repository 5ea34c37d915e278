package main

import (
	"testing"

	"sentbench/sentvec/sentvectest"
)

func TestSigns(t *testing.T) { sentvectest.Run(t, "signs") }
