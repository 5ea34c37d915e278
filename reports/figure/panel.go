package figure

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"sentbench/stats"
)

// categories lists the labels along a panel's other axis, if that is not a quantity.
func (p Panel) categories() []string {
	labels := slices.Clone(p.Categories)
	for _, box := range p.Boxes {
		labels = append(labels, box.Label)
	}
	return labels
}

// drawPanel draws a panel's axes and data in c. Sideways, the labels go to the left of c, if they are wanted.
func (p *page) drawPanel(c draw.Canvas, panel Panel, labelled bool) {
	axes := plot.New()
	axes.BackgroundColor = nil
	for _, a := range []*plot.Axis{&axes.X, &axes.Y} {
		a.Label.TextStyle.Font, a.Tick.Label.Font = p.text.Font, p.text.Font
		a.Label.Padding, a.Tick.Length, a.Padding = margin, 3, 0
	}
	axes.X.Tick.Label.YAlign = 1.15 * draw.YTop // clear of the ticks

	categories := panel.categories()
	horizontal, vertical := categoryAxis(len(categories)), p.valueAxis(panel)
	xLabel, yLabel, grid := panel.XLabel, panel.YLabel, &plotter.Grid{Horizontal: gridLine}
	if categories == nil {
		horizontal = p.settingAxis()
	}
	if horizontal.logarithmic {
		xLabel += " (log scale)"
	}
	if p.sideways {
		horizontal, vertical = vertical, horizontal
		xLabel, yLabel, grid = yLabel, "", &plotter.Grid{Vertical: gridLine}
	}
	size := c.Size()
	horizontal.apply(&axes.X, size.X-p.valueAxisWidth(), func(label string) vg.Length { return p.text.Width(label) + margin })
	vertical.apply(&axes.Y, size.Y-3*leading(p.text), func(string) vg.Length { return leading(p.text) })
	axes.Y.Label.Text = fit(p.text, yLabel, size.Y-2*leading(p.text))
	axes.Add(grid, marks{panel, p.looks, horizontal, p.sideways})

	// What stands below the axis is written here, since a plot cannot wrap it.
	xLabel = fit(p.text, xLabel, size.X-p.valueAxisWidth())
	foot := c.Min.Y + blockHeight(p.text, xLabel)
	c.Min.Y = foot + margin/2
	if !p.sideways {
		c.Min.Y += p.labelHeight(categories)
	}
	axes.Draw(c)
	data := axes.DataCanvas(c)
	x, y := axes.Transforms(&data)
	write(c, p.text, vg.Point{X: data.Center().X, Y: foot}, centred, xLabel)
	for i, category := range categories {
		label := fit(p.text, category, p.labelWidth)
		if !p.sideways {
			write(c, p.text, vg.Point{X: x(float64(i)), Y: c.Min.Y - margin/2}, centred, label)
		} else if labelled {
			middle := y(float64(len(categories) - 1 - i))
			write(c, p.text, vg.Point{X: c.Min.X - margin, Y: middle + blockHeight(p.text, label)/2}, flushRight, label)
		}
	}
}

// marks is the plotter of a panel's data.
type marks struct {
	Panel
	looks      map[string]look
	horizontal axis
	sideways   bool
}

func (m marks) Plot(c draw.Canvas, axes *plot.Plot) {
	x, y := axes.Transforms(&c)
	for _, level := range m.Levels {
		stroke(c, m.looks[level.Label].line, []vg.Point{{X: c.Min.X, Y: y(level.Y)}, {X: c.Max.X, Y: y(level.Y)}})
	}
	for i, curve := range m.Curves {
		// Curves stand a hair apart, or their error bars would hide each other.
		var shift vg.Length
		if m.HasBars() {
			shift = min(1, 4/vg.Length(len(m.Curves))) * (vg.Length(i) - vg.Length(len(m.Curves)-1)/2)
		}
		m.drawCurve(c, curve, shift, func(px, py float64) vg.Point { return vg.Point{X: x(m.horizontal.place(px)), Y: y(py)} })
	}
	for i, box := range m.Boxes {
		drawBox(c, box, func(offset, value float64) vg.Point {
			if m.sideways {
				return vg.Point{X: x(value), Y: y(float64(len(m.Boxes)-1-i) - offset)}
			}
			return vg.Point{X: x(float64(i) + offset), Y: y(value)}
		})
	}
}

// stroke and mark leave out what lies outside the axes.
func stroke(c draw.Canvas, style draw.LineStyle, lines ...[]vg.Point) {
	c.StrokeLines(style, c.ClipLinesXY(lines...)...)
}

func mark(c draw.Canvas, look look, at vg.Point) {
	if c.Contains(at) {
		look.mark(c, at)
	}
}

func (m marks) drawCurve(c draw.Canvas, curve Curve, shift vg.Length, at func(x, y float64) vg.Point) {
	look := m.looks[curve.Label]
	shifted := func(x, y float64) vg.Point { return at(x, y).Add(vg.Point{X: shift}) }
	var line []vg.Point
	for _, point := range curve.Points {
		if point.X != 0 || !m.horizontal.logarithmic {
			line = append(line, shifted(point.X, point.Y))
		}
		if point.Low != point.High {
			stroke(c, draw.LineStyle{Color: look.line.Color, Width: 0.5}, []vg.Point{shifted(point.X, point.Low), shifted(point.X, point.High)})
		}
		mark(c, look, shifted(point.X, point.Y))
	}
	stroke(c, look.line, line)
	look.hollow = true
	for _, point := range curve.Printed {
		mark(c, look, at(point.X, point.Y))
	}
}

// drawBox draws with at, whose offset is in units of the distance between boxes.
func drawBox(c draw.Canvas, box Box, at func(offset, value float64) vg.Point) {
	if dot := box.Dot; dot != nil {
		stroke(c, draw.LineStyle{Color: pointFill, Width: 1}, []vg.Point{at(0, dot.Low), at(0, dot.High)})
		mark(c, dotLook(color.Black, 2), at(0, dot.Y))
		return
	}
	const half = 0.3
	s, _ := stats.NewBox(box.Values) // validate has refused what NewBox would
	outline := []vg.Point{at(-half, s.Q1), at(half, s.Q1), at(half, s.Q3), at(-half, s.Q3), at(-half, s.Q1)}
	c.FillPolygon(boxFill, c.ClipPolygonXY(outline))
	stroke(c, thinLine, outline,
		[]vg.Point{at(0, s.Q1), at(0, s.Low)}, []vg.Point{at(-half/2, s.Low), at(half/2, s.Low)},
		[]vg.Point{at(0, s.Q3), at(0, s.High)}, []vg.Point{at(-half/2, s.High), at(half/2, s.High)})
	// Values go across the box in their given order, so a task keeps its place in every box.
	for i, value := range box.Values {
		offset := 1.6 * half * ((float64(i)+0.5)/float64(len(box.Values)) - 0.5)
		mark(c, dotLook(pointFill, 1.15), at(offset, value))
	}
	stroke(c, draw.LineStyle{Color: color.Black, Width: 1.3}, []vg.Point{at(-half, s.Median), at(half, s.Median)})
}
