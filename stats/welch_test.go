package stats_test

import (
	"testing"

	"gonum.org/v1/gonum/floats"

	"sentbench/stats"
)

func TestWelchAgreesWithSciPy(t *testing.T) {
	a, b := []float64{0.61, 0.64, 0.60}, []float64{0.55, 0.59, 0.52, 0.58, 0.50}
	w := stats.NewWelch(stats.Mean(a)-stats.Mean(b), stats.VarianceOfMean(a), stats.VarianceOfMean(b))
	got := []float64{w.T, w.Freedom, w.P, w.Low, w.High}
	if want := []float64{3.27935686524, 5.99959234455, 0.0168377606919, 0.0174297763872, 0.119903556946}; !floats.EqualApprox(got, want, 1e-9) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestWelchWhereNothingVaries(t *testing.T) {
	none := stats.VarianceOfMean([]float64{0.5, 0.5})
	if w := stats.NewWelch(0, none, none); w.P != 1 {
		t.Errorf("got %+v", w)
	}
}
