package gate

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"sentbench/harness/records"
)

// Tolerance is how far a value may move from its baseline, in its own units.
type Tolerance float64

// Any accepts every finite value: the row only has to be there.
const Any = Tolerance(math.MaxFloat64)

// ParseTolerance reads a number from 0 up, or "any".
func ParseTolerance(text string) (Tolerance, error) {
	if strings.EqualFold(text, "any") {
		return Any, nil
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || value < 0 || !finite(value) {
		return 0, fmt.Errorf(`the tolerance %.40q is neither a number from 0 up nor "any"`, text)
	}
	return Tolerance(value), nil
}

func (t Tolerance) String() string {
	if t == Any {
		return "any"
	}
	return records.FormatFloat(float64(t))
}

// The base tolerances, which are those of a score between 0 and 1. Trained vectors
// carry the rounding in which CPU paths differ; loaded ones are the same everywhere.
const (
	TrainedBase Tolerance = 0.01
	LoadedBase  Tolerance = 0.001
)

// scaled turns a base tolerance into the units of a metric that has that value.
func (base Tolerance) scaled(rule records.Tolerance, value float64) Tolerance {
	size := math.Abs(value)
	if rule == (records.Tolerance{}) {
		if size <= 1 {
			return base
		}
		rule.Relative = 1
	}
	if base == Any || base == 0 {
		return base
	}
	unit := float64(base)
	return Tolerance(toDigits(max(rule.Base*unit, rule.Relative*unit*size, rule.Share*size, rule.Least), 2))
}
