package results

import (
	"slices"
	"strings"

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

// Number returns a numeric setting, and whether there is one.
func Number(values settings.Values, key string) (float64, bool) {
	if !values.Has(key) {
		return 0, false
	}
	return settings.ParseNumber(values.Text(key))
}

// Pattern picks setups. Source selects a trained model, as in "sif-m(window=2)".
// A setup may have settings that the pattern does not name.
type Pattern struct{ Source, Method, Params string }

// Matching lists the setups that recorded metric and fit a pattern.
func (s *Study) Matching(pattern Pattern, metric string) []Setup {
	model, method := ParseSelector(pattern.Source), Selector{pattern.Method, records.ParseParams(pattern.Params)}
	return slices.DeleteFunc(s.Setups(metric), func(setup Setup) bool {
		source, _ := s.Source(setup.Source)
		fits := source.Origin == records.Trained && model.Matches(source.Model, source.Settings) && method.Matches(setup.Method, setup.Params)
		return !fits
	})
}

// Find is Matching where exactly one setup must fit. Otherwise it returns the
// zero Setup, which has no records.
func (s *Study) Find(pattern Pattern, metric string) Setup {
	if found := s.Matching(pattern, metric); len(found) == 1 {
		return found[0]
	}
	return Setup{}
}
