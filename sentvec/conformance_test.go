package sentvec_test

import (
	"slices"
	"testing"

	"sentbench/sentvec"
	"sentbench/sentvec/sentvectest"
)

func TestConformance(t *testing.T) {
	methods := []string{"sif+pcr+whiten", "output-trans+pcr(lambda=0.1)"}
	for _, info := range sentvec.Encoders() {
		if info.Name == sentvec.Native {
			continue // it needs a model, and package pretrained tests it
		}
		if slices.Contains(info.Settings.Keys(), "lambda") {
			info.Name += "(lambda=0.1)" // this brings in the prior
		}
		methods = append(methods, info.Name)
	}
	for _, info := range sentvec.PostProcessors() {
		methods = append(methods, "avg+"+info.Name)
	}
	for _, method := range methods {
		t.Run(method, func(t *testing.T) { sentvectest.Run(t, method) })
	}
}
