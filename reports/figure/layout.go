package figure

import (
	"cmp"
	"fmt"
	"image/color"
	"slices"
	"strings"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	columnWidth  = 3.25 * vg.Inch
	widestColumn = 3.5 * vg.Inch
	pageWidth    = 6.75 * vg.Inch
	pageHeight   = 8 * vg.Inch   // leaves room for a caption
	tallestPage  = 200 * vg.Inch // PDF's limit
	// fontSize stays above 7 pt when a figure is shrunk to a column of 3 in.
	fontSize    = 8
	margin      = vg.Length(4)
	gutter      = vg.Length(10)
	mostColumns = 3
)

// page is a figure with everything measured.
type page struct {
	Figure
	shown         []Panel
	text, bold    text.Style
	width, height vg.Length
	title, note   string

	columns    int
	panelWidth vg.Length
	axesHeight vg.Length // with their labels
	// sideways turns boxes so that long labels can run across the page, to their left.
	sideways bool
	// sharedLabels says that only the first panel of a row has those labels.
	sharedLabels bool
	labelWidth   vg.Length // at which the categories' labels wrap

	looks  map[string]look // by label
	legend [][]legendEntry
}

func (f Figure) width() vg.Length {
	if len(f.Panels) == 1 || f.only != nil {
		return cmp.Or(vg.Length(f.Width), columnWidth)
	}
	return cmp.Or(vg.Length(f.Width), pageWidth)
}

func (f Figure) layout() (*page, error) {
	if err := f.validate(); err != nil {
		return nil, err
	}
	size := cmp.Or(vg.Length(f.FontSize), fontSize)
	p := &page{Figure: f, shown: f.Panels, width: f.width(), text: textStyle(size, xfont.WeightNormal), bold: textStyle(size, xfont.WeightBold)}
	if f.only != nil {
		p.shown = []Panel{*f.only}
	}
	inner := p.width - 2*margin
	p.layOutColumns(inner)
	if p.panelWidth < p.valueAxisWidth()+4*size {
		return nil, fmt.Errorf("a width of %.2fin is too little for text of %g pt", p.width/vg.Inch, size)
	}
	p.layOutLegend(inner)
	p.title, p.note = fit(p.bold, f.Title, inner), fit(p.text, f.Note, inner)

	// The axes get the height that everything else leaves.
	rest, rows := 2*margin+p.titleHeight()+blockHeight(p.text, p.note), vg.Length(0)
	for _, line := range p.legend {
		rest += p.legendHeight(line)
	}
	for row := range slices.Chunk(p.shown, p.columns) {
		rest += p.headHeight(row) + margin
		rows++
	}
	least, usual := p.axesHeights(rows)
	p.height = cmp.Or(vg.Length(f.Height), rest+rows*usual)
	p.axesHeight = (p.height - rest) / rows
	if p.axesHeight < least || p.height > tallestPage {
		return nil, fmt.Errorf("its panels need a height of %.2fin, and %.2fin is the most that they may have; show less, or give it more room",
			(rest+rows*least)/vg.Inch+0.005, min(p.height, tallestPage)/vg.Inch)
	}
	return p, nil
}

// valueAxisWidth is about what a vertical axis of numbers takes.
func (p *page) valueAxisWidth() vg.Length {
	if p.sideways {
		return margin
	}
	return 5 * p.text.Font.Size
}

// layOutColumns divides the width between panels, and turns boxes sideways if their labels do not fit below them.
func (p *page) layOutColumns(width vg.Length) {
	const narrowestEms = 18
	var labels, scales []string
	most := 1
	for _, panel := range p.shown {
		labels = append(labels, panel.categories()...)
		most = max(most, len(panel.categories()))
		if !slices.Contains(scales, panel.Scale) {
			scales = append(scales, panel.Scale)
		}
	}
	p.columns = max(1, min(len(p.shown), mostColumns, int(width/(narrowestEms*p.text.Font.Size))))
	// Two scales, as of two tasks, are two columns.
	if len(p.shown) == 4 || len(scales) == 2 {
		p.columns = min(p.columns, 2)
	}
	share := func(width vg.Length) vg.Length { return (width - gutter*vg.Length(p.columns-1)) / vg.Length(p.columns) }
	p.panelWidth = share(width)
	p.labelWidth = (p.panelWidth-p.valueAxisWidth())/vg.Length(most) - 2

	fitsBelow := func(label string) bool {
		words := strings.FieldsFunc(drawable(label), breaksAfter)
		tooWide := func(word string) bool { return p.text.Width(word+"+") > p.labelWidth }
		return !slices.ContainsFunc(words, tooWide) && strings.Count(fit(p.text, label, p.labelWidth), "\n") < 2
	}
	p.sideways = p.shown[0].Boxes != nil && slices.ContainsFunc(labels, func(label string) bool { return !fitsBelow(label) })
	if !p.sideways {
		return
	}
	p.labelWidth = 0
	for _, label := range labels {
		p.labelWidth = max(p.labelWidth, p.text.Width(drawable(label))+2)
	}
	p.sharedLabels = !slices.ContainsFunc(p.shown, func(panel Panel) bool { return !slices.Equal(panel.categories(), p.shown[0].categories()) })
	if p.sharedLabels {
		p.labelWidth = min(p.labelWidth, width*(0.55-0.05*vg.Length(p.columns)))
		p.panelWidth = share(width - p.labelWidth - margin)
	} else {
		p.columns = min(p.columns, 2)
		p.labelWidth = min(p.labelWidth, share(width)/2)
		p.panelWidth = share(width) - p.labelWidth - margin
	}
}

// labelHeight is that of the tallest label, once wrapped.
func (p *page) labelHeight(labels []string) (height vg.Length) {
	for _, label := range labels {
		height = max(height, blockHeight(p.text, fit(p.text, label, p.labelWidth)))
	}
	return height
}

// axesHeights returns the least height at which every panel can be read, and the height that suits them.
func (p *page) axesHeights(rows vg.Length) (least, usual vg.Length) {
	line := leading(p.text)
	for _, panel := range p.shown {
		labels := p.labelHeight(panel.categories())
		if !p.sideways {
			least = max(least, 6*line+labels)
			usual = max(usual, max(11, 16-2*rows)*line+labels)
			continue
		}
		step := labels + margin/2
		if panel.Boxes[0].Dot == nil {
			step = max(step, 2*line)
		}
		least = max(least, 3*line+labels*vg.Length(len(panel.Boxes)))
		usual = max(usual, 4*line+step*vg.Length(len(panel.Boxes)))
	}
	return least, usual
}

func (p *page) titleHeight() vg.Length {
	if p.title == "" {
		return 0
	}
	return blockHeight(p.bold, p.title) + margin
}

// headHeight is the room for the titles of a row of panels.
func (p *page) headHeight(row []Panel) (height vg.Length) {
	for _, panel := range row {
		height = max(height, blockHeight(p.bold, fit(p.bold, panel.Title, p.panelWidth)))
	}
	return height + margin/2
}

func (p *page) draw(c draw.Canvas) {
	c.SetColor(color.White)
	c.Fill(c.Path())
	top := p.height - margin
	write(c, p.bold, vg.Point{X: p.width / 2, Y: top}, centred, p.title)
	top -= p.titleHeight()
	for row := range slices.Chunk(p.shown, p.columns) {
		left, axesTop := margin, top-p.headHeight(row)
		for i, panel := range row {
			labelled := p.sideways && (i == 0 || !p.sharedLabels)
			if labelled {
				left += p.labelWidth + margin
			}
			write(c, p.bold, vg.Point{X: left, Y: top}, flushLeft, fit(p.bold, panel.Title, p.panelWidth))
			axes := c
			axes.Min = vg.Point{X: left, Y: axesTop - p.axesHeight}
			axes.Max = vg.Point{X: left + p.panelWidth, Y: axesTop}
			p.drawPanel(axes, panel, labelled)
			left += p.panelWidth + gutter
		}
		top = axesTop - p.axesHeight - margin
	}
	for _, line := range p.legend {
		p.drawLegend(c, line, top)
		top -= p.legendHeight(line)
	}
	write(c, p.text, vg.Point{X: margin, Y: top}, flushLeft, p.note)
}
