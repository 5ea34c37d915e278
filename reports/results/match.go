package results

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sentbench/configs/papers"
	"sentbench/configs/settings"
	"sentbench/harness/records"
)

// Selector picks methods or sources by their name and some of their settings.
type Selector struct {
	Name     string
	Settings map[string]string
}

// ParseSelector reads "name" or "name(key=value;…)". Brackets that hold no settings are part of the name.
func ParseSelector(text string) Selector {
	name, given, err := settings.ParseLabel(text)
	if err != nil {
		return Selector{Name: text}
	}
	return Selector{name, given}
}

// Matches reports whether the selector picks a thing with that name and those
// settings. Values match by their meaning, so 13, 13.0 and [13] are the same.
func (s Selector) Matches(name string, values settings.Values) bool {
	for key, text := range s.Settings {
		if !values.Matches(key, text) && !values.Matches(key, strings.Trim(text, "[]")) {
			return false
		}
	}
	return s.Name == name
}

// Text returns a setting, or "" if there is none.
func Text(values settings.Values, key string) string {
	if !values.Has(key) {
		return ""
	}
	return values.Text(key)
}

// Number returns a numeric setting, and whether there is one.
func Number(values settings.Values, key string) (float64, bool) {
	return settings.ParseNumber(Text(values, key))
}

// MethodSelector joins a pattern's method and its params.
func MethodSelector(pattern papers.Pattern) Selector {
	selector := ParseSelector(pattern.Method)
	params := ParseSelector("(" + pattern.Params + ")").Settings
	if len(params) > 0 {
		maps.Copy(params, selector.Settings)
		selector.Settings = params
	}
	return selector
}

// PicksSource reports whether a selector picks the source with that label. A
// name that no source has stands for a model or a file of vectors. An empty selector picks all.
func (s *Study) PicksSource(text, label string) bool {
	source, _ := s.Source(label)
	selector := ParseSelector(text)
	name := source.Name
	if !slices.ContainsFunc(s.Sources, func(other records.Source) bool { return other.Name == selector.Name }) {
		name = cmp.Or(Text(source.Settings, "vectors"), source.Model, name)
	}
	return text == "" || text == label || text == source.Name || selector.Matches(name, source.Settings)
}

// PicksMethod reports whether a selector picks a setup's method, by the name that
// results show or else by the method behind it. An empty selector picks all.
func (s *Study) PicksMethod(text string, setup Setup) bool {
	return s.picksMethod(ParseSelector(text), setup)
}

func (s *Study) picksMethod(selector Selector, setup Setup) bool {
	name := setup.Method
	switch {
	case selector.Name == "":
		name = ""
	case !slices.Contains(s.Methods, selector.Name):
		name = cmp.Or(s.Named[name], name)
	}
	return selector.Matches(name, s.Resolved(setup))
}

// Resolved returns every setting of a setup's method. One that cross-validation chose has no single value.
func (s *Study) Resolved(setup Setup) settings.Values {
	return s.Defaults[setup.Method].Without(Text(setup.Params, "select")).Merge(setup.Params)
}

// Matching lists the setups that fit a pattern and recorded a metric on a task,
// or on any if task is "". A setup may have settings that the pattern does not name.
func (s *Study) Matching(pattern papers.Pattern, metric, task string) []Setup {
	method := MethodSelector(pattern)
	return slices.DeleteFunc(s.Setups(metric), func(setup Setup) bool {
		fits := s.PicksSource(pattern.Source, setup.Source) && s.picksMethod(method, setup)
		return !fits || task != "" && s.Values(setup, task, metric) == nil
	})
}

// Find is Matching where at most one setup may fit. With none or several it
// returns the zero Setup, which has no records.
func (s *Study) Find(pattern papers.Pattern, metric, task string) (Setup, error) {
	const mostNamed = 12
	found := s.Matching(pattern, metric, task)
	if len(found) <= 1 {
		return cmp.Or(found...), nil
	}
	var names []string
	for _, setup := range found[:min(len(found), mostNamed)] {
		names = append(names, setup.String())
	}
	if len(found) > mostNamed {
		names = append(names, "and more")
	}
	return Setup{}, fmt.Errorf("%v matches %d results, and must name one: %s", pattern, len(found), strings.Join(names, ", "))
}
