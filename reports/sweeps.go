package reports

import (
	"cmp"
	"slices"
	"strings"

	"sentbench/configs/settings"
	"sentbench/harness/records"
	"sentbench/reports/figure"
	"sentbench/reports/internal/format"
	"sentbench/reports/results"
	"sentbench/stats"
)

// axis is a numeric setting that takes several values.
type axis struct {
	name     string
	ofSource bool
	values   []float64 // rising; drawn evenly spaced, since a sweep may hold both 0 and powers of ten
}

// swept returns the settings that may vary between setups: the method's, or the swept ones of the source.
func (c *chapter) swept(setup results.Setup, ofSource bool) settings.Values {
	if !ofSource {
		return setup.Params
	}
	source, _ := c.Source(setup.Source)
	return source.Settings.Filter(func(key string) bool { return slices.Contains(source.Swept, key) })
}

// split returns a setup's value on an axis, and the setup without that setting.
func (c *chapter) split(a axis, setup results.Setup) (value float64, rest results.Setup, ok bool) {
	swept := c.swept(setup, a.ofSource)
	if value, ok = results.Number(swept, a.name); !ok {
		return 0, setup, false
	}
	if a.ofSource {
		source, _ := c.Source(setup.Source)
		setup.Source = settings.Label(source.Name, swept.Without(a.name))
	} else {
		setup.Params = swept.Without(a.name)
	}
	return value, setup, true
}

// axesOf finds the settings along which some setup has a curve.
func (c *chapter) axesOf(setups []results.Setup) []axis {
	var axes []axis
	for _, ofSource := range []bool{false, true} {
		var all settings.Values
		for _, setup := range setups {
			all = all.Merge(c.swept(setup, ofSource))
		}
		for _, name := range all.Keys() {
			a := axis{name: name, ofSource: ofSource}
			curves := map[results.Setup]bool{}
			for _, setup := range setups {
				if value, rest, ok := c.split(a, setup); ok {
					a.values = append(a.values, value)
					curves[rest] = true
				}
			}
			someCurveHasTwoPoints := len(a.values) > len(curves)
			slices.Sort(a.values)
			a.values = slices.Compact(a.values)
			// Two values of a source's setting are alternatives, such as windows 2 and 5, not a curve.
			if someCurveHasTwoPoints && (!ofSource || len(a.values) > 2) {
				axes = append(axes, a)
			}
		}
	}
	return axes
}

func (a axis) symbol() string {
	return cmp.Or(map[string]string{"lambda": "λ", "log_z": "log Z"}[a.name], a.name)
}

func (a axis) panel(title, subtitle, yLabel string) figure.Panel {
	panel := figure.Panel{Title: title, Subtitle: subtitle, XLabel: a.symbol(), YLabel: yLabel}
	for i, value := range a.values {
		panel.XTicks = append(panel.XTicks, figure.Tick{At: float64(i), Label: records.FormatFloat(value)})
	}
	return panel
}

// plot adds a point to the panel's curve with that label, in order along the axis.
func (a axis) plot(panel *figure.Panel, label string, value, y float64) {
	i := slices.IndexFunc(panel.Curves, func(c figure.Curve) bool { return c.Label == label })
	if i < 0 {
		i = len(panel.Curves)
		panel.Curves = append(panel.Curves, figure.Curve{Label: label})
	}
	curve, x := &panel.Curves[i], float64(slices.Index(a.values, value))
	at, _ := slices.BinarySearch(curve.X, x)
	curve.X = slices.Insert(curve.X, at, x)
	curve.Y = slices.Insert(curve.Y, at, y)
}

// sweeps draws each measure against each swept setting.
func (c *chapter) sweeps(shown []measure) {
	if c.doc.brief {
		return
	}
	setups := c.setups
	for _, a := range c.axesOf(setups) {
		groups := [][]results.Setup{setups}
		if !a.ofSource {
			groups = nil
			for _, source := range sourcesOf(setups) {
				groups = append(groups, onSource(setups, source))
			}
		}
		var panels []figure.Panel
		for _, group := range groups {
			for _, m := range shown {
				if panel := c.sweepPanel(a, group, m); panel.Curves != nil {
					panels = append(panels, panel)
				}
			}
		}
		c.addFigure(c.Name+"-"+a.name, "Scores against "+a.symbol()+", whose values are drawn evenly spaced.", panels)
	}
}

func (c *chapter) sweepPanel(a axis, setups []results.Setup, m measure) figure.Panel {
	title := m.task
	if m.task == records.AllTasks {
		title = "all tasks"
	}
	if !a.ofSource {
		title += ", " + setups[0].Source
	}
	rests, origins := make([]results.Setup, len(setups)), []string{}
	for i, setup := range setups {
		_, rests[i], _ = c.split(a, setup)
		if origin := c.origin(setup.Source); !slices.Contains(origins, origin) {
			origins = append(origins, origin)
		}
	}
	// The winner of a selection repeats a point that is already on its curve.
	selected := func(s results.Setup) bool { return s.Params.Matches("select", a.name) }
	labels := shortLabels(slices.DeleteFunc(slices.Clone(rests), selected))
	panel := a.panel(title, strings.Join(origins, "; "), axisTitle(m.Metric))
	panel.Scale = m.task
	sides := c.Sides(setups...)
	scores := results.SideBySide(sides, m.task, m.Name)
	for i, setup := range setups {
		if scores.Values[sides[i]] == nil || selected(setup) {
			continue
		}
		y := stats.Mean(scores.Values[sides[i]]) * format.Score(m.Percent).Factor
		label := labels[rests[i]]
		if a.ofSource {
			label = strings.TrimSuffix(rests[i].Source+" "+label, " "+records.WordsMethod)
		}
		if value, _, ok := c.split(a, setup); ok {
			a.plot(&panel, label, value, y)
		} else {
			panel.Levels = append(panel.Levels, figure.Level{Label: label, Y: y})
		}
	}
	return panel
}
