package compare

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sentbench/configs/settings"
	"sentbench/harness/records"
	"sentbench/internal/inputerr"
	"sentbench/reports/results"
)

const mostListed = 24

// aspect is the part of a side that a selector is matched against.
type aspect struct {
	name     string
	settings settings.Values
	shown    []string // the keys that tell it from others of its name
}

func studyOf(s results.Side) aspect  { return aspect{name: s.Study.Name} }
func methodOf(s results.Side) aspect { return aspect{s.Method, s.Params, s.Params.Keys()} }
func sourceOf(s results.Side) aspect {
	source, _ := s.Study.Source(s.Source)
	return aspect{source.Name, source.Settings, source.Swept}
}

// narrow keeps the sides that a selector picks. If its brackets give all the
// settings of some, as "whiten()" may, it keeps only those. An empty selector keeps all.
func narrow(sides []results.Side, text string, of func(results.Side) aspect) []results.Side {
	if text == "" {
		return sides
	}
	selector := results.ParseSelector(text)
	var loose, exact []results.Side
	for _, side := range sides {
		a := of(side)
		if text != a.name && !selector.Matches(a.name, a.settings) {
			continue
		}
		loose = append(loose, side)
		if text != selector.Name && !slices.ContainsFunc(a.shown, func(key string) bool { return selector.Settings[key] == "" }) {
			exact = append(exact, side)
		}
	}
	if exact != nil {
		return exact
	}
	return loose
}

// Match returns the sides that a selector picks. It reads a selector as a method, as a source, and as METHOD@SOURCE at
// each "@", since a name may hold that sign itself.
func Match(sides []results.Side, selector string) ([]results.Side, error) {
	found := map[results.Side]bool{}
	try := func(method, source string) {
		for _, s := range narrow(narrow(sides, source, sourceOf), method, methodOf) {
			found[s] = true
		}
	}
	try(selector, "")
	try("", selector)
	for i := range selector {
		if selector[i] == '@' {
			try(selector[:i], selector[i+1:])
		}
	}
	if len(found) > 0 {
		return slices.DeleteFunc(slices.Clone(sides), func(s results.Side) bool { return !found[s] }), nil
	}
	if strings.Contains(selector, "@") {
		var all []string
		for _, side := range sides {
			all = append(all, side.String())
		}
		return nil, inputerr.Unknown("setting", selector, all)
	}
	return nil, inputerr.Unknown("method or source", selector, names(sides, selector, methodOf, sourceOf))
}

// names lists what a selector could have said: with settings only if it has some.
func names(sides []results.Side, selector string, aspects ...func(results.Side) aspect) []string {
	all := map[string]bool{}
	for _, side := range sides {
		for _, of := range aspects {
			a := of(side)
			shown := a.settings.Filter(func(key string) bool { return strings.Contains(selector, "(") && slices.Contains(a.shown, key) })
			all[settings.Label(a.name, shown)] = true
		}
	}
	return slices.Sorted(maps.Keys(all))
}

// candidates lists the sides of a run that a selector and the query's filters pick.
func (q Query) candidates(run *results.Run, selector string) ([]results.Side, error) {
	var sides []results.Side
	for _, study := range run.Studies {
		var scores []string
		for _, evaluation := range study.Evaluations {
			for _, metric := range evaluation.With(records.Main, records.Secondary) {
				scores = append(scores, metric.Name)
			}
		}
		sides = append(sides, study.Sides(study.Setups(scores...)...)...)
	}
	if len(sides) == 0 {
		return nil, errors.New("the results have no score to compare")
	}
	for _, filter := range []struct {
		kind, selector string
		of             func(results.Side) aspect
	}{
		{"study", q.Study, studyOf},
		{"source", q.Source, sourceOf},
		{"method", q.Method, methodOf},
	} {
		kept := narrow(sides, filter.selector, filter.of)
		if len(kept) == 0 {
			return nil, inputerr.Unknown(filter.kind, filter.selector, names(sides, filter.selector, filter.of))
		}
		sides = kept
	}
	return Match(sides, selector)
}

// resolve finds the one setting that each of the query's selectors names.
func (q Query) resolve(runA, runB *results.Run) (a, b results.Side, err error) {
	as, err := q.candidates(runA, q.A)
	if err != nil {
		return a, b, err
	}
	bs, err := q.candidates(runB, q.B)
	if err != nil {
		return a, b, err
	}
	if a, err = only(q.A, inStudiesOf(as, bs)); err != nil {
		return a, b, err
	}
	if b, err = only(q.B, inStudiesOf(bs, as)); err == nil && a == b {
		err = fmt.Errorf("both selectors name %v", a)
	}
	return a, b, err
}

// inStudiesOf prefers the studies that have both sides.
func inStudiesOf(sides, others []results.Side) []results.Side {
	studies := map[string]bool{}
	for _, other := range others {
		studies[other.Study.Name] = true
	}
	if shared := slices.DeleteFunc(slices.Clone(sides), func(s results.Side) bool { return !studies[s.Study.Name] }); len(shared) > 0 {
		return shared
	}
	return sides
}

func only(selector string, matches []results.Side) (results.Side, error) {
	if len(matches) == 1 {
		return matches[0], nil
	}
	var list strings.Builder
	for _, s := range matches[:min(len(matches), mostListed)] {
		fmt.Fprintf(&list, "\n  %q in study %q", s, s.Study.Name)
	}
	if len(matches) > mostListed {
		fmt.Fprintf(&list, "\n  and %d more", len(matches)-mostListed)
	}
	subject := fmt.Sprintf("%q matches", selector)
	if selector == "" {
		subject = "a run has"
	}
	return results.Side{}, fmt.Errorf("%s %d settings; name one, or narrow both sides with --source, --method or --study:%s",
		subject, len(matches), list.String())
}
