package figure

import (
	"bytes"
	"image/png"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"
	"pgregory.net/rapid"
)

func sample(label string) Figure {
	return Figure{Note: label, PrintedLabel: label, Panels: []Panel{
		{Title: label, YLabel: "y", Boxes: []Box{{Label: label, Values: []float64{1, 2, 3, 9}}, {Label: "b", Dot: &Point{Y: 2, Low: 1, High: 3}}}},
		{Title: label, YLabel: "y", Boxes: []Box{{Label: "c", Values: []float64{1, 2}}}},
	}}
}

func curves(label string, xs ...float64) Figure {
	curve := Curve{Label: label}
	for i, x := range xs {
		curve.Points = append(curve.Points, Point{x, float64(i), float64(i) - 1, float64(i) + 1})
	}
	return Figure{Panels: []Panel{{Title: label, XLabel: label, YLabel: "y", Curves: []Curve{curve}, Levels: []Level{{Label: "chance", Y: 0.5}}}}}
}

func encoded(t *testing.T, f Figure, format string) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := f.Encode(&out, format); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestFormatsAreRepeatable(t *testing.T) {
	f := sample("λ 語 \x00 😀 (\\")
	for _, format := range Formats {
		path := filepath.Join(t.TempDir(), "f."+strings.ToUpper(format))
		if err := f.Save(path); err != nil {
			t.Fatal(err)
		}
		if saved, _ := os.ReadFile(path); !bytes.Equal(saved, encoded(t, f, format)) {
			t.Errorf("two drawings as %s differ", format)
		}
	}
	for format, wants := range map[string][]string{"pdf": {"/FontFile2", "/CreationDate (D:1970", "/ModDate (D:1970"}, "svg": {"λ [U+8A9E]", "textLength"}} {
		for _, want := range wants {
			if !bytes.Contains(encoded(t, f, format), []byte(want)) {
				t.Errorf("the %s lacks %q", format, want)
			}
		}
	}
}

// Whatever is clipped would cross the image's edge.
func TestEdgesStayBlank(t *testing.T) {
	f := sample(strings.Repeat("W", 300))
	for _, f := range append(f.Split(), f, curves(f.Note, 1e-5, 1, 1e5)) {
		image, err := png.Decode(bytes.NewReader(encoded(t, f, "png")))
		if err != nil {
			t.Fatal(err)
		}
		size := image.Bounds().Size()
		for y := range size.Y {
			for x := range size.X {
				if min(x, y, size.X-1-x, size.Y-1-y) > 1 {
					continue
				}
				if r, g, b, _ := image.At(x, y).RGBA(); r&g&b != 0xffff {
					t.Fatalf("ink at (%d, %d) of %v", x, y, size)
				}
			}
		}
	}
}

func TestBoxIsDrawnAtItsQuartiles(t *testing.T) {
	var canvas recorder.Canvas
	at := func(offset, value float64) vg.Point { return vg.Point{X: vg.Length(offset), Y: vg.Length(value)} }
	c := draw.NewCanvas(&canvas, 1, 100)
	c.Min.X = -1
	drawBox(c, Box{Values: []float64{1, 2, 3, 4, 5, 100}}, at)
	heights, fills := map[font.Length]bool{}, 0
	for _, action := range canvas.Actions {
		switch action := action.(type) {
		case *recorder.Stroke:
			for _, step := range action.Path {
				heights[step.Pos.Y] = true
			}
		case *recorder.Fill:
			fills++
		}
	}
	if len(heights) != 5 || !heights[1] || !heights[2.25] || !heights[3.5] || !heights[4.75] || !heights[5] || fills != 1+6 {
		t.Errorf("lines at %v and %d fills; want 1, 2.25, 3.5, 4.75 and 5, and a box with 6 points", heights, fills)
	}
}

func TestTicksAreDistinctAndInRange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		low, high := padded(rapid.SliceOfN(rapid.Float64Range(-1e9, 1e9), 1, 3).Draw(t, "values"))
		ticks := roundTicks(low, high)
		if len(ticks) < 2 || len(ticks) > 7 {
			t.Fatalf("%d ticks in [%g, %g]", len(ticks), low, high)
		}
		for i, tick := range ticks {
			if tick.Value < low-1e-6*(high-low) || tick.Value > high || i > 0 && tick.Label == ticks[i-1].Label {
				t.Fatalf("%v in [%g, %g]", ticks, low, high)
			}
		}
	})
}

func TestLongLabelsRunAcrossAndLoseNothing(t *testing.T) {
	shared := strings.Repeat("a-long-folder/", 8)
	f := Figure{Panels: []Panel{{Boxes: []Box{{Label: shared + "seed1/" + shared, Values: []float64{1}}, {Label: shared + "seed2/" + shared, Values: []float64{2}}}}}}
	svg := string(encoded(t, f, "svg"))
	if strings.Contains(svg, "rotate(") || strings.Count(svg, "folder/") != 32 || !strings.Contains(svg, "seed1/") || !strings.Contains(svg, "seed2/") {
		t.Errorf("a label is turned or cut:\n%s", svg)
	}
}

func TestLogAxisWhereTheValuesCallForIt(t *testing.T) {
	for _, test := range []struct {
		xs          []float64
		logarithmic bool
	}{
		{[]float64{0, 0.01, 0.1, 1, 10}, true}, {[]float64{50, 100, 200, 400}, true}, {[]float64{781_250, 50_000_001, 4_517_598_626}, true},
		{[]float64{9, 10, 11, 17}, false}, {[]float64{0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1}, false}, {[]float64{-1, 1, 100}, false}, {[]float64{2, 5}, false},
	} {
		if a := curves("c", test.xs...).settingAxis(); a.logarithmic != test.logarithmic || a.place(test.xs[0]) >= a.place(test.xs[1]) {
			t.Errorf("%v: logarithmic is %v, with the first two at %g and %g", test.xs, a.logarithmic, a.place(test.xs[0]), a.place(test.xs[1]))
		}
	}
	a := curves("c", 1, 10, 1000).settingAxis()
	if short, long := a.place(10)-a.place(1), a.place(1000)-a.place(10); math.Abs(long-2*short) > 1e-9 {
		t.Errorf("one decade is %g long, and two are %g", short, long)
	}
}

func TestRefusals(t *testing.T) {
	boxOf := func(values ...float64) Figure { return Figure{Panels: []Panel{{Boxes: []Box{{Values: values}}}}} }
	for want, err := range map[string]error{
		"needs a panel":      Figure{}.Encode(io.Discard, "svg"),
		"nothing to draw":    boxOf().Encode(io.Discard, "svg"),
		"not a number":       boxOf(1, math.NaN()).Encode(io.Discard, "svg"),
		"need a height":      Figure{Panels: boxOf(1).Panels, Height: 40}.Check(),
		"too little for":     Figure{Panels: boxOf(1).Panels, Width: 72, FontSize: 30}.Check(),
		`did you mean "png"`: boxOf(1).Encode(io.Discard, "jpng"),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
