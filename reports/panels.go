package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sentbench/configs/papers"
	"sentbench/reports/figure"
	"sentbench/reports/internal/format"
	"sentbench/reports/results"
	"sentbench/stats"
)

// panels draws the sketch. Each setup and task is a box, a dot or a point in the panel that its title names.
func (s *sketch) panels() []figure.Panel {
	groups, splits := s.tasks, s.splits()
	if s.entry.Kind == papers.Box {
		groups = []taskGroup{{tasks: s.leaves()}}
	}
	points := make([]map[results.Setup]figure.Point, len(groups))
	for i, group := range groups {
		points[i] = s.estimates(group)
	}
	var panels []figure.Panel
	for _, setup := range s.setups {
		for i, group := range groups {
			point, scored := points[i][setup]
			if !scored {
				continue
			}
			title, label := s.place(setup, group, splits)
			at := slices.IndexFunc(panels, func(p figure.Panel) bool { return p.Title == title })
			if at < 0 {
				at = len(panels)
				panels = append(panels, figure.Panel{Title: title, YLabel: s.metricName()})
			}
			if slices.Contains(splits, papers.ByTask) {
				panels[at].Scale = group.name
			}
			s.draw(&panels[at], label, setup, group, point)
		}
	}
	if s.entry.Kind == papers.Line && !slices.ContainsFunc(panels, func(p figure.Panel) bool { return p.Curves != nil }) {
		return nil
	}
	return panels
}

func (s *sketch) metricName() string { return s.shown(s.metric.Name, axisTitle(s.metric)) }

// splits returns what gets a panel of its own.
func (s *sketch) splits() []string {
	sources, methods := len(s.distinct(s.sourceNames)), len(s.distinct(s.methodNames))
	switch {
	case s.entry.Panels != nil:
		return s.entry.Panels
	case s.entry.Kind == papers.Dots:
		return []string{papers.ByTask}
	case s.entry.Kind == papers.Box && methods <= 1:
		return []string{papers.ByMethod}
	case slices.ContainsFunc(s.setups, s.isLexical) && s.entry.Kind == papers.Box: // which stands beside every source
		return nil
	case slices.ContainsFunc(s.setups, s.isLexical):
		return []string{papers.ByTask}
	case s.entry.Kind == papers.Box:
		return []string{papers.BySource}
	}
	// Setups that lack the setting are levels, which belong beside the curves. Without any, the fewer panels win.
	byMethod := s.axis.ofSource
	if !slices.ContainsFunc(s.setups, func(setup results.Setup) bool { _, _, ok := s.split(s.axis, setup); return !ok }) {
		byMethod = methods < sources
	}
	if byMethod {
		return []string{papers.ByTask, papers.ByMethod}
	}
	return []string{papers.ByTask, papers.BySource}
}

// place returns the title of a score's panel, and its label there.
func (s *sketch) place(setup results.Setup, group taskGroup, splits []string) (title, label string) {
	task := group.name
	if len(group.tasks) > 1 && task != "" {
		task = fmt.Sprintf("%s (mean of %d tasks)", task, len(group.tasks))
	}
	var titles, labels, constant []string
	for _, part := range []struct {
		of, name string
		varies   bool
	}{
		{papers.ByTask, s.shown(group.name, task), len(s.tasks) > 1},
		{papers.BySource, s.sourceNames[setup], len(s.distinct(s.sourceNames)) > 1},
		{papers.ByMethod, s.methodNames[setup], len(s.distinct(s.methodNames)) > 1},
	} {
		switch {
		case part.name == "":
		case slices.Contains(splits, part.of):
			titles = append(titles, part.name)
		case part.varies:
			labels = append(labels, part.name)
		default:
			constant = []string{part.name}
		}
	}
	if labels == nil {
		labels = constant
	}
	return strings.Join(titles, ", "), strings.Join(labels, ", ")
}

// scores returns, for each of some tasks, the chosen setups' scores on the same items.
func (s *sketch) scores(tasks []string) []results.Scores {
	scores := make([]results.Scores, len(tasks))
	for i, task := range tasks {
		scores[i] = results.SideBySide(s.Sides(s.setups...), task, s.metric.Name)
	}
	return scores
}

// estimates gives the mean score of each setup that has all of a group's tasks.
// Its bar is the 95% interval, or without stored items the spread over seeds.
func (s *sketch) estimates(group taskGroup) map[results.Setup]figure.Point {
	points, scores := map[results.Setup]figure.Point{}, s.scores(group.tasks)
	for _, side := range s.Sides(s.setups...) {
		var means []float64
		for _, task := range scores {
			if values := task.Values[side]; values != nil {
				means = append(means, stats.Mean(values))
			}
		}
		if len(means) == 1 && len(scores) == 1 {
			points[side.Setup] = overSeeds(0, scores[0].Values[side])
		} else if len(means) == len(scores) {
			points[side.Setup] = figure.At(0, stats.Mean(means))
		}
	}
	if s.entry.Kind == papers.Box {
		return points
	}
	for _, standing := range s.standings(s.metric, group.tasks...) {
		points[standing.Setup] = figure.Point{Y: standing.Estimate, Low: standing.Low, High: standing.High}
		s.hasIntervals = true
		s.retrained = s.retrained || standing.retrained
	}
	return points
}

// overSeeds returns the mean of each seed's value, with a bar of one standard deviation each way.
func overSeeds(x float64, values []float64) figure.Point {
	mean, deviation := stats.Mean(values), stats.StdDev(values)
	return figure.Point{X: x, Y: mean, Low: mean - deviation, High: mean + deviation}
}

func (s *sketch) draw(panel *figure.Panel, label string, setup results.Setup, group taskGroup, point figure.Point) {
	factor := format.Score(s.metric.Percent).Factor
	point = figure.Point{Y: factor * point.Y, Low: factor * point.Low, High: factor * point.High}
	switch s.entry.Kind {
	case papers.Dots:
		panel.Boxes = append(panel.Boxes, figure.Box{Label: label, Dot: &point})
	case papers.Box:
		box := figure.Box{Label: label}
		for _, task := range s.scores(group.tasks) {
			box.Values = append(box.Values, factor*stats.Mean(task.Values[results.Side{Study: s.Study, Setup: setup}]))
		}
		panel.Boxes = append(panel.Boxes, box)
	case papers.Line:
		panel.XLabel, panel.Categories = s.shown(s.axis.name, s.axis.symbol()), s.axis.categories
		x, _, onAxis := s.split(s.axis, setup)
		if !onAxis {
			panel.Levels = append(panel.Levels, figure.Level{Label: label, Y: point.Y})
			return
		}
		point.X = x
		curve := curveOf(panel, label)
		addPoint(curve, point)
		if value, ok := s.printedValue(setup, group); ok {
			curve.Printed = []figure.Point{figure.At(float64(s.printed.Tokens), factor*value)}
		}
	}
}

// printedValue returns the paper's own score for a setup on a task, if its table has one.
func (s *sketch) printedValue(setup results.Setup, group taskGroup) (float64, bool) {
	column := slices.IndexFunc(s.printed.Columns, func(c papers.Column) bool { return c.Task == group.name && c.Metric == s.metric.Name })
	for _, row := range s.printed.Rows {
		if column >= 0 && row.Printed[column] != nil && slices.Contains(s.Matching(row.Pattern, s.metric.Name, group.name), setup) {
			return *row.Printed[column], true
		}
	}
	return 0, false
}

// curveOf returns the panel's curve with that label, which it adds if there is none.
func curveOf(panel *figure.Panel, label string) *figure.Curve {
	i := slices.IndexFunc(panel.Curves, func(c figure.Curve) bool { return c.Label == label })
	if i < 0 {
		i = len(panel.Curves)
		panel.Curves = append(panel.Curves, figure.Curve{Label: label})
	}
	return &panel.Curves[i]
}

func addPoint(curve *figure.Curve, point figure.Point) {
	curve.Points = append(curve.Points, point)
	slices.SortStableFunc(curve.Points, func(a, b figure.Point) int { return cmp.Compare(a.X, b.X) })
}
