package reports

import (
	"slices"
	"strings"

	"sentbench/configs/settings"
	"sentbench/harness/records"
	"sentbench/reports/results"
)

// sharedParams returns, by method, the settings that it has alike in all of setups.
func sharedParams(setups []results.Setup) map[string]settings.Values {
	shared := map[string]settings.Values{}
	for _, setup := range setups {
		soFar, seen := shared[setup.Method]
		shared[setup.Method] = setup.Params.Filter(func(key string) bool { return !seen || soFar.Matches(key, setup.Params.Text(key)) })
	}
	return shared
}

// shortLabels names each setup's method with only the settings that tell it
// from the same method elsewhere in setups.
func shortLabels(setups []results.Setup) map[results.Setup]string {
	labels, shared := map[results.Setup]string{}, sharedParams(setups)
	for _, setup := range setups {
		labels[setup] = settings.Label(setup.Method, setup.Params.Without(shared[setup.Method].Keys()...))
	}
	return labels
}

// sharedSettings is a note with the settings that shortLabels leaves out.
func sharedSettings(setups []results.Setup) string {
	var methods []string
	shared := sharedParams(setups)
	for _, setup := range setups {
		if label := settings.Label(setup.Method, shared[setup.Method]); label != setup.Method {
			methods = appendNew(methods, label)
		}
	}
	if methods == nil {
		return ""
	}
	return "Settings: " + strings.Join(methods, ", ") + "."
}

// sourcesOf lists the distinct sources of setups, in order.
func sourcesOf(setups []results.Setup) []string {
	var sources []string
	for _, setup := range setups {
		sources = appendNew(sources, setup.Source)
	}
	return sources
}

func onSource(setups []results.Setup, source string) []results.Setup {
	return slices.DeleteFunc(slices.Clone(setups), func(s results.Setup) bool { return s.Source != source })
}

// keys returns the heads of the columns that name a setup. Word vectors that are scored as they are have no method.
func (c *chapter) keys() []string {
	if c.setups[0].Method == records.WordsMethod {
		return []string{"source"}
	}
	return []string{"source", "method"}
}

func (c *chapter) keyCells(setup results.Setup) []string {
	return []string{setup.Source, c.labels[setup]}[:len(c.keys())]
}

// nameOf names a setup by what tells it from the others of the chapter.
func (c *chapter) nameOf(setup results.Setup) string {
	cells := c.keyCells(setup)
	if len(sourcesOf(c.setups)) == 1 || c.isLexical(setup) {
		return cells[len(cells)-1]
	}
	return strings.Join(cells, " ")
}

// isLexical reports whether a setup uses no vectors, and so stands beside every source.
func (c *chapter) isLexical(setup results.Setup) bool {
	source, _ := c.Source(setup.Source)
	return source.Origin == records.Lexical
}
