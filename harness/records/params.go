package records

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"sentbench/configs/settings"
)

// Params holds a method's settings, or the swept ones of a source, by name.
type Params map[string]string

// ParseParams reads "a=0.001;lambda=1". A piece without "=" belongs to the
// value before it, which may be a file's name.
func ParseParams(text string) Params {
	params, last := Params{}, ""
	for piece := range strings.SplitSeq(text, ";") {
		if name, value, ok := strings.Cut(piece, "="); ok {
			params[name] = value
			last = name
		} else if last != "" {
			params[last] += ";" + piece
		}
	}
	return params
}

// String gives the canonical form, sorted by name.
func (p Params) String() string {
	pieces := make([]string, 0, len(p))
	for _, name := range slices.Sorted(maps.Keys(p)) {
		pieces = append(pieces, name+"="+p[name])
	}
	return strings.Join(pieces, ";")
}

// Values gives the settings their types: what reads as a number is one, and the rest is text.
func (p Params) Values() settings.Values {
	var values settings.Values
	for name, text := range p {
		if number, ok := settings.ParseNumber(text); ok {
			values = values.WithNumber(name, number)
		} else {
			values = values.WithText(name, text)
		}
	}
	return values
}

// Labelled joins a name and its settings: "pmi(window=2)", or the bare name.
func Labelled(name, params string) string {
	if params == "" {
		return name
	}
	return name + "(" + params + ")"
}

// FormatFloat gives the shortest text that reads back as value. Counts have no exponent.
func FormatFloat(value float64) string {
	if value == 0 {
		return "0" // also for −0
	}
	if size := math.Abs(value); size >= 1e-4 && size < 1e21 {
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return strconv.FormatFloat(value, 'g', -1, 64)
}
