// Package figure draws boxes, dots and curves at a paper's column width, as PDF
// with embedded fonts, SVG and PNG. The same figure always gives the same bytes.
//
// Colours are from Okabe and Ito's palette for colour-blind readers, and each
// curve also has its own dashes and marker, so nothing is lost in greyscale.
package figure

import (
	"errors"
	"fmt"
	"image/png"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"sentbench/internal/atomicfile"
	"sentbench/internal/inputerr"
)

// Formats lists the file types, by extension.
var Formats = []string{"pdf", "svg", "png"}

const pngDotsPerInch = 300

// Figure is a grid of panels with one legend.
type Figure struct {
	Title  string
	Panels []Panel
	// PrintedLabel is the legend's entry for the curves' Printed points.
	PrintedLabel string
	// Note is drawn at the foot, for what must travel with the picture.
	Note string

	// These are in points. By default one panel is a column wide, several take
	// the width of the page, and the height is what they need.
	Width, Height, FontSize float64
	// Range, if set, has the lowest and the highest value to show. What lies outside is cut off.
	Range []float64

	only *Panel // set by Split
}

// Panel is one pair of axes, with either Boxes or Curves.
type Panel struct {
	Title          string
	XLabel, YLabel string // YLabel names the values
	Boxes          []Box
	Curves         []Curve
	// Categories names the places 0, 1, 2… of Curves whose X is not a quantity.
	Categories []string
	Levels     []Level
	// Scale is a name. Panels with the same one share their range of values.
	Scale string
}

// Box is a boxplot with each value drawn over it. Quartiles are interpolated
// linearly, and whiskers reach the last value within 1.5 IQR of the box.
type Box struct {
	Label  string
	Values []float64
	Dot    *Point // drawn in place of a boxplot
}

// Point is a value with its error bar, which is absent if Low equals High.
type Point struct{ X, Y, Low, High float64 }

// At returns a point without an error bar.
func At(x, y float64) Point { return Point{x, y, y, y} }

// Curve is a line through points, in order of X. Curves with one Label look alike in every panel.
type Curve struct {
	Label  string
	Points []Point
	// Printed holds values that were not measured here. They are hollow, and no line reaches them.
	Printed []Point
}

// Level is a horizontal line, such as chance.
type Level struct {
	Label string
	Y     float64
}

// Save writes the figure in the format that path's extension names.
func (f Figure) Save(path string) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		return f.Encode(w, strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")))
	})
}

// Encode draws the figure in one of Formats.
func (f Figure) Encode(w io.Writer, format string) error {
	page, err := f.layout()
	if err != nil {
		return err
	}
	switch format {
	case "pdf":
		canvas := newPDF(page.width, page.height)
		page.draw(draw.NewCanvas(canvas, page.width, page.height))
		return canvas.doc.Output(w)
	case "svg":
		canvas := &svgCanvas{Canvas: vgsvg.New(page.width, page.height)}
		page.draw(draw.New(canvas))
		return canvas.output(w)
	case "png":
		canvas := vgimg.NewWith(vgimg.UseWH(page.width, page.height), vgimg.UseDPI(pngDotsPerInch))
		page.draw(draw.New(canvas))
		return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(w, canvas.Image())
	}
	return inputerr.Unknown("figure format", format, Formats)
}

// Check says why the figure cannot be drawn, if it cannot.
func (f Figure) Check() error {
	_, err := f.layout()
	return err
}

// FitsPage reports whether the figure leaves room for a caption on a page of a paper.
func (f Figure) FitsPage() bool {
	page, err := f.layout()
	return err == nil && page.height <= pageHeight
}

// Wide reports whether the figure needs both columns of a paper.
func (f Figure) Wide() bool { return f.width() > widestColumn }

// Outside counts the values that Range cuts off, of all that there are.
func (f Figure) Outside() (outside, all int) {
	for _, panel := range f.Panels {
		for _, point := range panel.points() {
			all++
			if f.Range != nil && (point.Y < f.Range[0] || point.Y > f.Range[1]) {
				outside++
			}
		}
	}
	return outside, all
}

// Split returns each panel as a figure of its own, on its shared scale, for a
// page that reflows. A figure with a size or a title of its own stays whole.
func (f Figure) Split() []Figure {
	if f.Width != 0 || f.Height != 0 || f.Title != "" {
		return []Figure{f}
	}
	var parts []Figure
	for i := range f.Panels {
		part := f
		part.only = &f.Panels[i]
		parts = append(parts, part)
	}
	return parts
}

func (f Figure) validate() error {
	if len(f.Panels) == 0 {
		return errors.New("a figure needs a panel")
	}
	for _, panel := range f.Panels {
		points := panel.points()
		if len(points) == 0 || slices.ContainsFunc(panel.Boxes, func(b Box) bool { return len(b.Values) == 0 && b.Dot == nil }) {
			return fmt.Errorf("panel %q has nothing to draw", panel.Title)
		}
		for _, p := range points {
			if !(max(math.Abs(p.X), math.Abs(p.Y), math.Abs(p.Low), math.Abs(p.High)) < largestValue) {
				return fmt.Errorf("panel %q has a value that is not a number below %g", panel.Title, largestValue)
			}
		}
	}
	return nil
}

// largestValue keeps the arithmetic of axes clear of overflow.
const largestValue = 1e100

// HasBars reports whether any point has an error bar.
func (p Panel) HasBars() bool {
	return slices.ContainsFunc(p.points(), func(point Point) bool { return point.Low != point.High })
}

// points lists everything that the axis of values must show.
func (p Panel) points() []Point {
	var points []Point
	for _, box := range p.Boxes {
		for _, value := range box.Values {
			points = append(points, At(0, value))
		}
		if box.Dot != nil {
			points = append(points, *box.Dot)
		}
	}
	for _, curve := range p.Curves {
		points = slices.Concat(points, curve.Points, curve.Printed)
	}
	for _, level := range p.Levels {
		points = append(points, At(0, level.Y))
	}
	return points
}
