package papers

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"sentbench/internal/inputerr"
)

// The kinds of figure.
const (
	Box  = "box"  // each method's scores across tasks
	Line = "line" // scores against a setting
	Dots = "dots" // each score with its interval
)

// What a figure's panels can be split by.
const (
	BySource = "source"
	ByMethod = "method"
	ByTask   = "task"
)

// Tokens is the X of a line against the size of each source's corpus.
const Tokens = "tokens"

// Figure is a picture of a study's stored results.
type Figure struct {
	Place
	Name, Kind, Study string
	Metric            string // "" means the study's first main one
	Title             string // drawn above the panels
	Caption           string // starts the caption

	// Sources, Methods and Tasks choose and order what is shown. Empty means all.
	Sources, Methods, Tasks []string
	// Names renames sources, methods, tasks, the metric and X.
	Names map[string]string
	// Panels lists what gets a panel of its own. Nil means the kind's default, and empty one panel.
	Panels []string

	X     string // of a line: a swept setting, or Tokens
	Table string // of a line against Tokens: the table whose printed values are drawn at the paper's size

	Percent       bool      // scores are shown × 100
	Y             []float64 // the range of scores, as they are shown
	Width, Height Length    // of the whole figure
	FontSize      float64   `yaml:"font_size"` // in points
}

// Length is a size in points. A file gives it with a unit, as in 3.25in.
type Length float64

const inch = 72

// UnmarshalYAML reads a number followed by in, cm, mm or pt.
func (l *Length) UnmarshalYAML(node *yaml.Node) error {
	for unit, points := range map[string]float64{"in": inch, "cm": inch / 2.54, "mm": inch / 25.4, "pt": 1} {
		text, hasUnit := strings.CutSuffix(strings.ToLower(node.Value), unit)
		if size, err := strconv.ParseFloat(strings.TrimSpace(text), 64); hasUnit && err == nil {
			*l = Length(size * points)
			return nil
		}
	}
	return fmt.Errorf("line %d: %.40q is not a length; write one as 3.25in, 8cm, 80mm or 234pt", node.Line, node.Value)
}

// Check finds the faults that need no results to be seen.
func (f Figure) Check() error {
	kinds, splits := []string{Box, Line, Dots}, []string{BySource, ByMethod, ByTask}
	for _, split := range f.Panels {
		if !slices.Contains(splits, split) {
			return inputerr.Unknown("entry of panels", split, splits)
		}
	}
	outside := func(value, least, most float64) bool { return value != 0 && !(value >= least && value <= most) }
	switch {
	case f.Name == "" || f.Study == "" || f.Kind == "":
		return errors.New("it needs a name, a study and a kind (box, line or dots)")
	case !slices.Contains(kinds, f.Kind):
		return inputerr.Unknown("kind", f.Kind, kinds)
	case f.Kind == Line && f.X == "":
		return errors.New("a line needs x: a swept setting, or tokens")
	case f.Kind != Line && f.X != "":
		return errors.New("only a line has x")
	case f.Table != "" && f.X != Tokens:
		return errors.New("only a line with x: tokens can show a table's values")
	case f.Kind == Box && slices.Contains(f.Panels, ByTask):
		return errors.New("a box is drawn across tasks, so they cannot be its panels")
	case f.Y != nil && !(len(f.Y) == 2 && f.Y[1]-f.Y[0] >= 1e-9 && math.Abs(f.Y[0])+math.Abs(f.Y[1]) < 1e6):
		return errors.New("y must be [LOW, HIGH], with the lower number first")
	case outside(float64(f.Width), inch, 20*inch) || outside(float64(f.Height), inch, 20*inch):
		return errors.New("width and height must be from 1in to 20in")
	case outside(f.FontSize, 4, 36):
		return errors.New("font_size must be from 4 to 36 points")
	}
	return nil
}
