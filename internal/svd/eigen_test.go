package svd

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"sentbench/internal/parallel"
	"sentbench/internal/rng"
)

// withSpectrum returns a matrix with the given eigenvalues, turned by some random reflections.
func withSpectrum(values []float64, reflections int) *mat.SymDense {
	n, random := len(values), rng.New(len(values), "spectrum")
	s := mat.NewSymDense(n, nil)
	for i, value := range values {
		s.SetSym(i, i, value)
	}
	u, w := mat.NewVecDense(n, nil), mat.NewVecDense(n, nil)
	for range reflections {
		for i := range n {
			u.SetVec(i, random.NormFloat64())
		}
		u.ScaleVec(math.Sqrt2/u.Norm(2), u)
		w.MulVec(s, u)
		w.AddScaledVec(w, -mat.Dot(u, w)/2, u)
		s.RankTwo(s, -1, u, w)
	}
	return s
}

func TestLeadingFindsKnownSpectra(t *testing.T) {
	spectra := map[string]func(i int) float64{
		"power law":  func(i int) float64 { return 1 / float64(1+i) },
		"geometric":  func(i int) float64 { return 1e20 * math.Pow(0.5, float64(i)) },
		"one giant":  func(i int) float64 { return 1e-20 * (1e4*math.Pow(0, float64(i)) + 1/float64(1+i)) },
		"all equal":  func(int) float64 { return 3 },
		"zero":       func(int) float64 { return 0 },
		"rank three": func(i int) float64 { return float64(max(0, 3-i)) },
		"repeats":    func(i int) float64 { return 1 / float64(1+i/20) },
		"close":      func(i int) float64 { return 1 - 1e-14*float64(i) },
		"chain":      func(i int) float64 { return 1 - 3e-9*float64(i) },
		"near pairs": func(i int) float64 { return 1/float64(1+i/2) - 2e-8*float64(i%2) },
	}
	// The last shape is large enough for Lanczos.
	for _, shape := range []struct{ n, k, reflections int }{{1, 1, 0}, {2, 2, 1}, {9, 9, 0}, {70, 3, 5}, {150, 150, 20}, {720, 24, 3}} {
		for name, spectrum := range spectra {
			t.Run(fmt.Sprint(name, shape), func(t *testing.T) {
				want := make([]float64, shape.n)
				for i := range want {
					want[i] = spectrum(i)
				}
				s := withSpectrum(want, shape.reflections)
				values, vectors, err := Leading(parallel.WithJobs(t.Context(), 3), s, shape.k)
				if err != nil {
					t.Fatal(err)
				}
				u := mat.NewDense(shape.k, shape.n, nil)
				u.Apply(func(i, j int, _ float64) float64 { return float64(vectors.Row(i)[j]) }, u)
				var images, products mat.Dense
				images.Mul(u, mat.DenseCopyOf(s))
				products.Mul(u, u.T())
				for i, value := range values {
					floats.AddScaled(images.RawRowView(i), -value, u.RawRowView(i))
					products.Set(i, i, products.At(i, i)-1)
					residual, skew := floats.Norm(images.RawRowView(i), 2), floats.Norm(products.RawRowView(i), math.Inf(1))
					if !(math.Abs(value-want[i]) <= 2e-6*want[0] && residual <= 2e-6*want[0] && skew <= 2e-6) {
						t.Fatalf("value %d is %g, want %g; its residual is %g, and it is %g from orthonormal", i, value, want[i], residual, skew)
					}
				}
				_, alone, err := Leading(parallel.WithJobs(t.Context(), 1), s, shape.k)
				if err != nil || !slices.Equal(alone.Data, vectors.Data) {
					t.Errorf("one job gives other vectors, or the error %v", err)
				}
			})
		}
	}
}

// Whitening divides by the roots of values down to a millionth of the largest.
func TestSmallEigenvaluesKeepTheirDigits(t *testing.T) {
	want := floats.LogSpan(make([]float64, 100), 1, 1e-6)
	values, _, err := Leading(t.Context(), withSpectrum(want, 30), len(want))
	if err != nil || !floats.EqualFunc(values, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-8*b }) {
		t.Errorf("got %v and the error %v", values, err)
	}
}
