package figure

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const swatchWidth = vg.Length(22)

type legendEntry struct {
	look
	text  string
	width vg.Length
}

// legendLabels lists the distinct curves and levels, in the order of first use, and says whether any curve has Printed points.
func legendLabels(panels []Panel) (curves, levels []string, printed bool) {
	for _, panel := range panels {
		for _, curve := range panel.Curves {
			if !slices.Contains(curves, curve.Label) {
				curves = append(curves, curve.Label)
			}
			printed = printed || curve.Printed != nil
		}
		for _, level := range panel.Levels {
			if !slices.Contains(levels, level.Label) {
				levels = append(levels, level.Label)
			}
		}
	}
	return curves, levels, printed
}

func (p *page) layOutLegend(width vg.Length) {
	p.looks = map[string]look{}
	curves, levels, _ := legendLabels(p.Panels)
	for i, label := range curves {
		p.looks[label] = curveLook(i)
	}
	for i, label := range levels {
		line := curveLook(len(curves) + i).line
		line.Width = 0.7
		p.looks[label] = look{line: line}
	}
	used := width
	add := func(label string, look look) {
		entry := legendEntry{look: look, text: fit(p.text, label, width-swatchWidth-margin-gutter)}
		entry.width = swatchWidth + margin + p.text.Width(entry.text) + gutter
		if used+entry.width > width {
			p.legend = append(p.legend, nil)
			used = 0
		}
		p.legend[len(p.legend)-1] = append(p.legend[len(p.legend)-1], entry)
		used += entry.width
	}
	curves, levels, printed := legendLabels(p.shown)
	for _, label := range slices.Concat(curves, levels) {
		if label != "" {
			add(label, p.looks[label])
		}
	}
	if printed {
		hollow := dotLook(color.Gray{Y: 90}, 2)
		hollow.hollow = true
		add(p.PrintedLabel, hollow)
	}
}

func (p *page) legendHeight(line []legendEntry) (height vg.Length) {
	for _, entry := range line {
		height = max(height, blockHeight(p.text, entry.text)+2)
	}
	return height
}

func (p *page) drawLegend(c draw.Canvas, line []legendEntry, top vg.Length) {
	left, middle := (p.width+gutter)/2, top-leading(p.text)/2
	for _, entry := range line {
		left -= entry.width / 2
	}
	for _, entry := range line {
		if !entry.hollow {
			c.StrokeLine2(entry.line, left, middle, left+swatchWidth, middle)
		}
		entry.mark(c, vg.Point{X: left + swatchWidth/2, Y: middle})
		write(c, p.text, vg.Point{X: left + swatchWidth + margin, Y: top}, flushLeft, entry.text)
		left += entry.width
	}
}
