package figure

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
)

// padded returns a range a little wider than the values.
func padded(values []float64) (low, high float64) {
	low, high = slices.Min(values), slices.Max(values)
	pad := 0.06 * (high - low)
	if size := max(math.Abs(low), math.Abs(high)); pad <= 1e-9*max(size, 1) {
		pad = 0.01 * max(size, 1)
	}
	return low - pad, high + pad
}

// roundTicks places three to seven ticks at a step of 1, 2 or 5 times a power of ten.
func roundTicks(low, high float64) []plot.Tick {
	power := math.Floor(math.Log10((high - low) / 7))
	var step float64
	for _, factor := range []float64{1, 2, 5, 10} {
		step = factor * math.Pow(10, power)
		if (high-low)/step < 7 {
			break
		}
	}
	decimals := max(0, -int(math.Floor(math.Log10(step)+1e-9)))
	var ticks []plot.Tick
	for n := int64(math.Ceil(low/step - 1e-9)); float64(n) <= high/step+1e-9; n++ {
		label := strconv.FormatFloat(float64(n)*step, 'f', decimals, 64)
		ticks = append(ticks, plot.Tick{Value: max(low, min(high, float64(n)*step)), Label: strings.Replace(label, "-", "−", 1)})
	}
	return ticks
}

// axis is a range with its ticks.
type axis struct {
	low, high float64
	ticks     []plot.Tick

	// On a logarithmic axis, low, high and the ticks are logarithms too. Zero
	// has no place on one, so it is drawn apart, at zeroPlace.
	logarithmic bool
	zeroPlace   float64
}

func (a axis) place(x float64) float64 {
	switch {
	case !a.logarithmic:
		return x
	case x == 0:
		return a.zeroPlace
	}
	return math.Log10(x)
}

// valueAxis shows a panel's values, and those of the panels that share its scale.
func (f Figure) valueAxis(panel Panel) axis {
	var values []float64
	for _, other := range f.Panels {
		if other.Scale == panel.Scale {
			for _, point := range other.points() {
				values = append(values, point.Y, point.Low, point.High)
			}
		}
	}
	var a axis
	a.low, a.high = padded(values)
	if f.Range != nil {
		a.low, a.high = f.Range[0], f.Range[1]
	}
	a.ticks = roundTicks(a.low, a.high)
	return a
}

// categoryAxis has a place for each of n labels, which are written apart.
func categoryAxis(n int) axis {
	a := axis{low: -0.5, high: float64(n) - 0.5}
	for i := range n {
		a.ticks = append(a.ticks, plot.Tick{Value: float64(i)})
	}
	return a
}

// settingAxis shows the X of every curve in the figure.
func (f Figure) settingAxis() axis {
	var values []float64
	for _, panel := range f.Panels {
		for _, curve := range panel.Curves {
			for _, point := range slices.Concat(curve.Points, curve.Printed) {
				values = append(values, point.X)
			}
		}
	}
	values = slices.Compact(slices.Sorted(slices.Values(values)))
	positive := slices.DeleteFunc(slices.Clone(values), func(x float64) bool { return x <= 0 })
	a := axis{logarithmic: values[0] >= 0 && wantsLogarithms(positive)}
	if a.logarithmic {
		least, most := math.Log10(positive[0]), math.Log10(slices.Max(positive))
		a.zeroPlace = least - (most-least)/3
	}
	a.low, a.high = padded([]float64{a.place(values[0]), a.place(slices.Max(values))})

	// Settings that someone chose are round, and make the best ticks.
	if !slices.ContainsFunc(values, func(x float64) bool { return len(shortNumber(x)) > len("0.00025") }) {
		for _, x := range values {
			a.ticks = append(a.ticks, plot.Tick{Value: a.place(x), Label: shortNumber(x)})
		}
	} else if !a.logarithmic {
		a.ticks = roundTicks(a.low, a.high)
	}
	if a.logarithmic {
		a.addDecades(positive[0], a.ticks == nil)
	}
	return a
}

// wantsLogarithms reports whether rising values span a wide range, and are more evenly spaced as logarithms.
func wantsLogarithms(values []float64) bool {
	const leastRatio = 8
	if len(values) < 2 || slices.Max(values) < leastRatio*values[0] {
		return false
	}
	var linearGap, logGap float64 // the widest, as a share of the range
	for i, x := range values[1:] {
		linearGap = max(linearGap, (x-values[i])/(slices.Max(values)-values[0]))
		logGap = max(logGap, math.Log(x/values[i])/math.Log(slices.Max(values)/values[0]))
	}
	return logGap <= linearGap
}

// addDecades adds the small ticks of a logarithmic axis from least upwards, and may label the powers of ten.
func (a *axis) addDecades(least float64, labelled bool) {
	for power := int(math.Floor(math.Log10(least))); float64(power) <= a.high; power++ {
		for digit := 1.0; digit <= 9; digit++ {
			x := digit * math.Pow10(power)
			tick := plot.Tick{Value: math.Log10(x)}
			if labelled && (digit == 1 || digit == 3 && a.high-a.low < 2.5) {
				tick.Label = shortNumber(x)
			}
			if x >= least && tick.Value <= a.high {
				a.ticks = append(a.ticks, tick)
			}
		}
	}
}

// shortNumber writes thousands, millions and billions as k, M and B.
func shortNumber(x float64) string {
	suffix := ""
	for _, next := range []string{"k", "M", "B"} {
		if math.Abs(x) >= 1000 {
			x /= 1000
			suffix = next
		}
	}
	return strings.Replace(strconv.FormatFloat(x, 'g', 12, 64), "-", "−", 1) + suffix
}

// apply sets up a plot's axis of that length, without the labels that would touch the one before.
func (a axis) apply(to *plot.Axis, length vg.Length, extent func(label string) vg.Length) {
	ticks, used := slices.Clone(a.ticks), vg.Length(math.Inf(-1))
	for i, tick := range ticks {
		if tick.Label == "" {
			continue
		}
		middle, half := length*vg.Length((tick.Value-a.low)/(a.high-a.low)), extent(tick.Label)/2
		if middle-half < used {
			ticks[i].Label = ""
		} else {
			used = middle + half
		}
	}
	to.Min, to.Max, to.Tick.Marker = a.low, a.high, plot.ConstantTicks(ticks)
}
