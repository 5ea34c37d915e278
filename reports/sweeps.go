package reports

import (
	"cmp"
	"slices"

	"sentbench/configs/papers"
	"sentbench/configs/settings"
	"sentbench/harness/records"
	"sentbench/reports/results"
)

// axis is a setting that takes several values. The zero axis is that of a figure with no curves.
type axis struct {
	name       string
	ofSource   bool
	categories []string // its values, unless they are all numbers
}

// tokensAxis is the size of a source's corpus.
var tokensAxis = axis{name: papers.Tokens, ofSource: true}

// keys returns the settings that change along the axis.
func (a axis) keys() []string {
	if a.name == papers.Tokens {
		return []string{"corpus", "max_tokens", "share"}
	}
	return []string{a.name}
}

func (a axis) symbol() string {
	symbols := map[string]string{"lambda": "λ", "log_z": "log Z", papers.Tokens: "tokens in the corpus"}
	return cmp.Or(symbols[a.name], a.name)
}

// swept returns the settings that may vary between setups: the method's, or the swept ones of the source.
func (c *chapter) swept(setup results.Setup, ofSource bool) settings.Values {
	if !ofSource {
		return setup.Params
	}
	source, _ := c.Source(setup.Source)
	return source.Settings.Filter(func(key string) bool { return slices.Contains(source.Swept, key) })
}

// split returns a setup's place on an axis, if it has one, and the setup without that setting.
func (c *chapter) split(a axis, setup results.Setup) (x float64, rest results.Setup, ok bool) {
	swept := c.swept(setup, a.ofSource)
	source, _ := c.Source(setup.Source)
	switch {
	case a.name == papers.Tokens:
		x, ok = float64(source.Tokens), source.Tokens > 0
	case a.categories != nil && swept.Has(a.name):
		x, ok = float64(slices.Index(a.categories, swept.Text(a.name))), true
	default:
		x, ok = results.Number(swept, a.name)
	}
	if ok && a.ofSource {
		setup.Source = settings.Label(source.Name, swept.Without(a.keys()...))
	} else if ok {
		setup.Params = swept.Without(a.name)
	}
	return x, setup, ok
}

// axesOf finds the settings along which some setup has a curve.
func (c *chapter) axesOf(setups []results.Setup) []axis {
	var axes []axis
	for _, ofSource := range []bool{false, true} {
		values := map[string][]string{}
		var all settings.Values
		for _, setup := range setups {
			swept := c.swept(setup, ofSource)
			all = all.Merge(swept)
			for _, name := range swept.Keys() {
				values[name] = appendNew(values[name], swept.Text(name))
			}
		}
		for _, name := range all.Keys() {
			a := axis{name: name, ofSource: ofSource}
			if slices.ContainsFunc(values[name], func(text string) bool { _, ok := settings.ParseNumber(text); return !ok }) {
				a.categories = values[name]
			}
			points, curves := 0, map[results.Setup]bool{}
			for _, setup := range setups {
				if _, rest, ok := c.split(a, setup); ok {
					points++
					curves[rest] = true
				}
			}
			if points > len(curves) {
				axes = append(axes, a)
			}
		}
	}
	return axes
}

func appendNew[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// sweeps draws a metric on some tasks against each swept setting.
func (c *chapter) sweeps(metric records.Metric, tasks []string) {
	if len(tasks) == 0 {
		return
	}
	for _, a := range c.axesOf(c.setups) {
		name := a.name
		if metric.Name != c.evaluation.With(records.Main)[0].Name {
			name += "-" + metric.Name
		}
		c.defaultFigure(name, metric, c.setups, papers.Figure{Kind: papers.Line, X: a.name, Tasks: tasks})
	}
}
