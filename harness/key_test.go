package harness

import (
	"context"
	"reflect"
	"slices"
	"testing"

	"sentbench/harness/step"
)

// holding is a job with one setting.
type holding[T any] struct{ Value T }

func (holding[T]) Run(context.Context, *step.Work) error { return nil }

func stepWith[T any](value T) *step.Step { return &step.Step{Job: holding[T]{value}} }

func keyOf(t *testing.T, s *step.Step) string {
	t.Helper()
	plan := NewPlan(s)
	check(t, plan.err)
	return plan.Key(s)
}

// rounded prints alike for different values.
type rounded float64

func (rounded) String() string { return "about one" }

func TestDifferentJobsHaveDifferentKeys(t *testing.T) {
	a, b := stepWith("a"), stepWith("b")
	file := func(path, digest string) *step.Step {
		return stepWith(step.File{Path: path, Digest: digest, Parts: []step.Part{{Path: path, Digest: digest}}})
	}
	steps := []*step.Step{
		a, b, stepWith(1), stepWith(2), stepWith(uint(1)), stepWith(true), stepWith(false),
		stepWith(rounded(1)), stepWith(rounded(1 + 1e-15)),
		stepWith([]string(nil)), stepWith([]string{}), stepWith([]string{"a", "b"}), stepWith([]string{"a\nb"}),
		stepWith([][]int{{1}, {2, 3}}), stepWith([][]int{{1, 2}, {3}}),
		stepWith((*int)(nil)), stepWith(new(0)), stepWith(new(1)),
		stepWith(map[string]int{"a": 1}), stepWith(map[string]int{"a": 2}), stepWith(map[string]int{"b": 1}),
		stepWith([]*step.Step{a, b}), stepWith([]*step.Step{b, a}), stepWith([]*step.Step{a, nil}), stepWith([]*step.Step{nil, a}),
		stepWith(step.File{}), file("x.csv.gz", "1"), file("x.csv.gz", "2"), file("x.txt.gz", "1"),
	}
	seen := map[string]*step.Step{}
	for _, s := range steps {
		key := keyOf(t, s)
		if other := seen[key]; other != nil {
			t.Errorf("%#v and %#v share a key", s.Job, other.Job)
		}
		seen[key] = s
	}
	equal(t, keyOf(t, file("elsewhere/y.csv.gz", "1")), keyOf(t, file("x.csv.gz", "1")))
}

func TestNamesEstimatesAndLocationsAreNoPartOfAKey(t *testing.T) {
	type settings struct {
		Sizes  map[string]int
		Mirror string `step:"location"`
	}
	sizes := map[string]int{"a": 1, "b": 2, "c": 3, "d": 4, "e": 5}
	other := stepWith(settings{sizes, "there"})
	other.Kind, other.Label, other.Memory, other.Seconds = "kind", "label", 1, 1
	equal(t, keyOf(t, other), keyOf(t, stepWith(settings{sizes, "here"})))
}

func TestAJobThatCouldHideSomethingIsRefused(t *testing.T) {
	type unexported struct{ hidden int }
	type closure struct {
		Locate func() `step:"location"`
	}
	for want, s := range map[string]*step.Step{
		"the field hidden is not exported":   stepWith([]unexported{{hidden: 1}}),
		"Locate: func() is not a plain":      stepWith(closure{}),
		"Value: step.Job is not a plain":     stepWith[step.Job](holding[int]{}),
		"x.txt has no digest; make it with ": stepWith(step.File{Path: "x.txt"}),
	} {
		_, err := run(t, openCache(t, t.TempDir()), 1, Options{}, stepWith(s))
		failsWith(t, err, want)
	}
}

func TestTheCodeOfAGenericJobIncludesItsTypeArguments(t *testing.T) {
	code := codeOf(&holding[map[string][]*step.File]{})
	equal(t, slices.Equal(code.Packages, []string{"sentbench/harness", reflect.TypeFor[step.File]().PkgPath()}), true)
}
