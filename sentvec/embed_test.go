package sentvec

import (
	"slices"
	"testing"

	"sentbench/internal/parallel"
)

// everyMethod lists each registered encoder alone, and each post-processing step.
// An encoder that takes λ gets one that brings in its prior.
func everyMethod() []string {
	specs := []string{"sif+pcr+whiten", "output-trans+pcr lambda=0.1"}
	for _, info := range Encoders() {
		if slices.Contains(method(info.Name).Keys(), lambdaKey) {
			info.Name += " lambda=0.1"
		}
		specs = append(specs, info.Name)
	}
	for _, info := range PostProcessors() {
		specs = append(specs, "avg+"+info.Name)
	}
	return specs
}

// quick cuts a method's steps, for properties that hold at any number of them.
func quick(spec string) string {
	if slices.Contains(method(spec).Keys(), "steps") {
		return spec + " steps=3"
	}
	return spec
}

func TestEmbedEqualsFitAndEncode(t *testing.T) {
	v, texts := toyVectors(120, 21), append(toyTexts(330, 100), "", "w119 w3")
	train := collect(counting(300), func(i int32) int { return int(i) })
	for _, spec := range everyMethod() {
		t.Run(spec, func(t *testing.T) {
			spec := quick(spec)
			want := encode(t, fit(t, spec, v, texts[:300]...), texts...)
			for _, jobs := range []int{1, 5} {
				embedded := must(Embed(parallel.WithJobs(t.Context(), jobs), []*Method{method(spec)}, Source{Vectors: v, Seed: 1}, bagsOf(t, v, texts...), train))
				wantSame(t, "Embed", embedded[0].Vectors, want)
			}
			if one, err := method(spec).Fit(t.Context(), Source{Vectors: v}, bagsOf(t, v, "w1 w2")); err != nil {
				wantError(t, err, "fit on at least")
			} else if isZero(encode(t, one, "w1 w2").Data) {
				t.Error("fitted on one text, it gives that text the zero vector")
			}
		})
	}
}

func TestSweepEqualsSingleRuns(t *testing.T) {
	v := toyVectors(60, 21)
	texts := bagsOf(t, v, toyTexts(50, 60)...)
	var methods []*Method
	for _, name := range []string{"avg", "idf-avg", "input-trans", "output-trans", "output-trans+pcr", "word-output-trans"} {
		for _, lambda := range []string{"10", "0", "0.01", "1", "0.1"} {
			methods = append(methods, method(quick(name+" lambda="+lambda)))
		}
	}
	for _, v.Model = range []string{"skipgram", "cbow"} {
		for i, swept := range must(Embed(t.Context(), methods, Source{Vectors: v}, texts, nil)) {
			alone := must(must(methods[i].Fit(t.Context(), Source{Vectors: v}, texts)).Encode(t.Context(), texts))
			wantSame(t, methods[i].String(), swept.Vectors, alone)
		}
	}
}
