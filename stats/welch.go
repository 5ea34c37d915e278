package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// Variance is the estimated variance of one source of chance, with its degrees of freedom.
type Variance struct{ Value, Freedom float64 }

// VarianceOfMean returns s²/n for at least two independent values.
func VarianceOfMean(x []float64) Variance {
	s, n := StdDev(x), float64(len(x))
	return Variance{s * s / n, n - 1}
}

// Variance returns the variance over items that the bootstrap found.
func (i Interval) Variance() Variance {
	return Variance{i.StandardError * i.StandardError, max(1, float64(i.Items-1))}
}

// Welch is Student's t test of an estimate against zero.
type Welch struct {
	T, Freedom    float64
	P             float64 // two-sided
	Low, High     float64 // the interval of the estimate
	StandardError float64
}

// NewWelch tests an estimate whose variance is the sum of independent parts,
// with Welch and Satterthwaite's degrees of freedom: (Σv)² / Σ(v²/df).
func NewWelch(estimate float64, parts ...Variance) Welch {
	var sum, squares float64
	for _, part := range parts {
		// The floor keeps the degrees of freedom defined where nothing varies.
		value := max(part.Value, Tie*Tie)
		sum += value
		squares += value * value / part.Freedom
	}
	w := Welch{Freedom: sum * sum / squares, StandardError: math.Sqrt(sum)}
	w.T = estimate / w.StandardError
	student := distuv.StudentsT{Sigma: 1, Nu: w.Freedom}
	w.P = min(1, 2*student.CDF(-math.Abs(w.T)))
	reach := student.Quantile((1+Confidence)/2) * w.StandardError
	w.Low, w.High = estimate-reach, estimate+reach
	return w
}

// Including widens the interval by further sources of chance, and returns the t test behind it.
func (i *Interval) Including(parts ...Variance) Welch {
	w := NewWelch(i.Estimate, append(parts, i.Variance())...)
	i.Low, i.High, i.StandardError = w.Low, w.High, w.StandardError
	return w
}
