// Package format words numbers the same way in every table and sentence.
package format

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"sentbench/stats"
)

// Missing fills a cell that has no value.
const Missing = "–"

// Scale is how a score is shown.
type Scale struct {
	Factor   float64
	Decimals int
}

// The scales of the two papers, and those of shares and effect sizes.
var (
	Fraction = Scale{1, 3}
	Hundred  = Scale{100, 2}
	Share    = Scale{100, 1}
	Effect   = Scale{1, 2}
)

// Score returns the scale of a score that is shown × 100, or as a fraction.
func Score(percent bool) Scale {
	if percent {
		return Hundred
	}
	return Fraction
}

// Plain has a true minus sign, but none on a value that rounds to zero.
func (s Scale) Plain(value float64) string {
	text := strconv.FormatFloat(math.Abs(value)*s.Factor, 'f', s.Decimals, 64)
	if value < 0 && strings.Trim(text, "0.") != "" {
		return "−" + text
	}
	return text
}

// Signed is Plain with a plus sign too, for differences.
func (s Scale) Signed(value float64) string {
	text := s.Plain(value)
	if value > 0 && strings.Trim(text, "0.") != "" {
		return "+" + text
	}
	return text
}

// Spread gives the mean, and the standard deviation if the values differ.
func (s Scale) Spread(values []float64) string {
	switch {
	case len(values) == 0:
		return Missing
	case slices.Min(values) == slices.Max(values):
		return s.Plain(values[0])
	}
	return s.Plain(stats.Mean(values)) + " ± " + s.Plain(stats.StdDev(values))
}

// Interval gives "[low, high]".
func (s Scale) Interval(i stats.Interval) string {
	return "[" + s.Plain(i.Low) + ", " + s.Plain(i.High) + "]"
}

// Percent gives a share as "12.3%".
func Percent(share float64) string { return Share.Plain(share) + "%" }

// Figures rounds to n significant figures, but keeps every digit of a whole
// part, and enough digits to tell a value just under 1 from 1.
func Figures(value float64, n int) string {
	size := math.Abs(value)
	switch {
	case size >= math.Pow(10, float64(n-1)) && size < 1e15:
		return Count(value)
	case size > 0.99 && size < 1:
		return strings.TrimRight(Scale{1, 1 - int(math.Floor(math.Log10(1-size)))}.Plain(value), "0")
	case size >= 1e-4 && size < 1e15:
		return Scale{1, n - 1 - int(math.Floor(math.Log10(size)))}.Plain(value)
	case size == 0:
		return "0"
	}
	return strings.Replace(strings.ReplaceAll(strconv.FormatFloat(value, 'e', n-1, 64), "-", "−"), "e−0", "e−", 1)
}

// P gives a p-value. The smallest come from an approximation, and get no digits.
func P(p float64) string {
	switch {
	case p > 0.99:
		return "1.0"
	case p < 1e-12:
		return "<1e−12"
	}
	return Figures(p, 2)
}

// Count rounds to a whole number, with commas between thousands.
func Count(value float64) string {
	text := Scale{1, 0}.Plain(value)
	for i := len(text) - 3; i > 0 && text[i-1] >= '0' && text[i-1] <= '9'; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

// Tokens gives a corpus's size in words that a sentence can use.
func Tokens(n int64) string {
	switch size := float64(n); {
	case size >= 1e9:
		return fmt.Sprintf("%.1f billion tokens", size/1e9)
	case size >= 1e6:
		return fmt.Sprintf("%.1f million tokens", size/1e6)
	default:
		return Count(size) + " tokens"
	}
}

// Range gives "low to high", or one value where both read the same.
func Range(low, high string) string {
	if low == high {
		return low
	}
	return low + " to " + high
}

// Extremes gives the Range of at least one value, to n Figures.
func Extremes(values []float64, n int) string {
	return Range(Figures(slices.Min(values), n), Figures(slices.Max(values), n))
}
