package figure

import (
	"fmt"
	"image/color"
	"math"
	"strings"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"sentbench/reports/table"
)

var (
	thinLine  = draw.LineStyle{Color: color.Black, Width: 0.5}
	gridLine  = draw.LineStyle{Color: color.Gray{Y: 228}, Width: 0.4}
	boxFill   = color.RGBA{R: 222, G: 235, B: 247, A: 255}
	pointFill = color.RGBA{G: 114, B: 178, A: 255}
)

func textStyle(size vg.Length, weight xfont.Weight) text.Style {
	return text.Style{
		Color:   color.Black,
		Font:    font.Font{Typeface: "Liberation", Variant: "Sans", Weight: weight, Size: size},
		Handler: plot.DefaultTextHandler,
	}
}

// look is how a curve or a level is told from the others.
type look struct {
	line   draw.LineStyle
	marker marker // zero for a level
	hollow bool   // only the marker's outline is drawn
}

func (l look) mark(c draw.Canvas, at vg.Point) {
	if !l.hollow {
		c.FillPolygon(l.line.Color, l.marker.corners(at))
		return
	}
	l.marker.radius *= 1.25
	corners := l.marker.corners(at)
	c.StrokeLines(draw.LineStyle{Color: l.line.Color, Width: 0.8}, append(corners, corners[:2]...))
}

// dotLook is a filled circle.
func dotLook(colour color.Color, radius vg.Length) look {
	return look{line: draw.LineStyle{Color: colour}, marker: marker{sides: 12, radius: radius}}
}

// The three lists have lengths with no common factor, so looks do not repeat
// within any legend that can be read.
var (
	colours = []color.RGBA{
		{0, 114, 178, 255}, {230, 159, 0, 255}, {0, 0, 0, 255}, {204, 121, 167, 255},
		{0, 158, 115, 255}, {213, 94, 0, 255}, {86, 180, 233, 255},
	}
	dashes  = [][]vg.Length{nil, {4, 1.5}, {1, 1.5}, {5, 1.5, 1, 1.5}}
	markers = []marker{{16, 0, 2}, {4, math.Pi / 4, 2.5}, {3, math.Pi / 2, 2.8}, {4, 0, 2.6}, {3, -math.Pi / 2, 2.8}}
)

func curveLook(i int) look {
	return look{
		line:   draw.LineStyle{Color: colours[i%len(colours)], Width: 1, Dashes: dashes[i%len(dashes)]},
		marker: markers[i%len(markers)],
	}
}

// marker is a regular polygon.
type marker struct {
	sides  int
	turn   float64
	radius vg.Length
}

func (m marker) corners(at vg.Point) []vg.Point {
	corners := make([]vg.Point, m.sides)
	for i := range corners {
		sin, cos := math.Sincos(m.turn + 2*math.Pi*float64(i)/float64(m.sides))
		corners[i] = at.Add(vg.Point{X: m.radius * vg.Length(cos), Y: m.radius * vg.Length(sin)})
	}
	return corners
}

// drawable writes each character that the font lacks as its code point, which
// keeps names distinct where empty boxes would not.
func drawable(s string) string {
	face := font.DefaultCache.Lookup(textStyle(1, xfont.WeightNormal).Font, 1).Face
	var b strings.Builder
	for _, r := range table.OneLine(s) {
		if glyph, err := face.GlyphIndex(nil, r); err != nil || glyph == 0 {
			fmt.Fprintf(&b, "[U+%04X]", r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func breaksAfter(r rune) bool { return strings.ContainsRune(" /;+-", r) }

// fit breaks s into lines no wider than width: at a space or a separator of
// names if there is one, and otherwise anywhere. It drops nothing.
func fit(style text.Style, s string, width vg.Length) string {
	var lines []string
	for rest := []rune(drawable(s)); len(rest) > 0; {
		end, lastBreak := 0, 0
		for used := vg.Length(0); end < len(rest); end++ {
			used += style.Width(string(rest[end]))
			if used > width && end > 0 {
				break
			}
			if breaksAfter(rest[end]) {
				lastBreak = end + 1
			}
		}
		if end < len(rest) && lastBreak > 0 {
			end = lastBreak
		}
		lines = append(lines, strings.TrimSpace(string(rest[:end])))
		rest = rest[end:]
	}
	return strings.Join(lines, "\n")
}

// blockHeight is the room that write takes.
func blockHeight(style text.Style, s string) vg.Length {
	if s == "" {
		return 0
	}
	return vg.Length(strings.Count(s, "\n")+1) * leading(style)
}

func leading(style text.Style) vg.Length { return 1.2 * style.Font.Size }

// Where a line of text stands from the point that write is given.
const (
	flushLeft  = 0
	centred    = 0.5
	flushRight = 1
)

// write draws lines downwards from top.
func write(c draw.Canvas, style text.Style, top vg.Point, alignment vg.Length, s string) {
	face := font.DefaultCache.Lookup(style.Font, style.Font.Size)
	c.SetColor(style.Color)
	for line := range strings.FieldsFuncSeq(s, func(r rune) bool { return r == '\n' }) {
		c.FillString(face, vg.Point{X: top.X - alignment*face.Width(line), Y: top.Y - 0.9*style.Font.Size}, line)
		top.Y -= leading(style)
	}
}
