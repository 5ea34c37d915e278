package logreg

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"sentbench/internal/parallel"
	"sentbench/stats/matrix"
)

// mostlyZero keeps about a fifth of the values of blobs, and leaves a row and a column empty.
func mostlyZero(seed uint64, n, dim, classes int) Data {
	d, r := blobs(seed, n, dim, classes, 0.5), rand.New(rand.NewPCG(seed, 3))
	for i := range n {
		for j := range dim {
			if i == 1 || j == 2 || r.IntN(5) > 0 {
				dense(d).Row(i)[j] = 0
			}
		}
	}
	return d
}

func asSparse(d Data) Data {
	sparse := matrix.NewSparse(dense(d).Cols)
	for i := range d.Labels {
		var columns []int32
		var values []float32
		for j, value := range dense(d).Row(i) {
			if value != 0 {
				columns = append(columns, int32(j))
				values = append(values, value)
			}
		}
		sparse.Append(columns, values)
	}
	d.X = sparse
	return d
}

func TestSparseFitReachesTheTolerance(t *testing.T) {
	for _, d := range []Data{mostlyZero(1, 600, 12, 2), mostlyZero(2, 40, 90, 3)} {
		for _, c := range []Choice{{0.01, false}, {1, true}, {1e4, false}, {1e4, true}} {
			m, err := Fit(t.Context(), asSparse(d), c, 1e-6)
			if err != nil {
				t.Fatal(err)
			}
			requireStationary(t, d, m)
		}
	}
}

func TestSparseSearchMatchesDense(t *testing.T) {
	for _, classes := range []int{2, 9} {
		checkSparseSearch(t, mostlyZero(3, 400, 30, classes))
	}
}

func checkSparseSearch(t *testing.T, d Data) {
	t.Helper()
	g := DefaultGrid()
	g.Cs = []float64{0.1, 1, 100}
	for _, dev := range [][]bool{nil, slices.Repeat([]bool{true, false, false, false}, 100)} {
		g.Dev = dev
		want, err := Search(t.Context(), d, g)
		if err != nil {
			t.Fatal(err)
		}
		var first []float32
		for _, jobs := range []int{1, 3} {
			got, err := Search(parallel.WithJobs(t.Context(), jobs), asSparse(d), g)
			if err != nil {
				t.Fatal(err)
			}
			if got.Choice != want.Choice || got.Accuracy != want.Accuracy || !slices.Equal(got.Model.Predict(asSparse(d).X), want.Model.Predict(d.X)) {
				t.Errorf("sparse chose %+v at %v, and dense %+v at %v, or they predict otherwise", got.Choice, got.Accuracy, want.Choice, want.Accuracy)
			}
			if first == nil {
				first = got.Model.weights.Data
			} else if !slices.Equal(first, got.Model.weights.Data) {
				t.Errorf("%d jobs gave other weights than 1", jobs)
			}
		}
	}
}

func TestMultinomialFitIsStationary(t *testing.T) {
	const c, dim, classes = 3, 10, 4
	d := mostlyZero(4, 60, dim, classes)
	objective := func(theta []float64) float64 {
		total, x, scores := 0.0, make([]float64, dim), make([]float64, classes)
		for row := range slices.Chunk(theta, dim+1) {
			total += floats.Dot(row[:dim], row[:dim]) / (2 * c)
		}
		for i, label := range d.Labels {
			widen(x, dense(d).Row(i))
			for class := range scores {
				row := theta[class*(dim+1):]
				scores[class] = floats.Dot(row[:dim], x) + row[dim]
			}
			total += floats.LogSumExp(scores) - scores[label]
		}
		return total / float64(len(d.Labels))
	}
	for _, form := range []Data{d, asSparse(d)} {
		m, err := FitMultinomial(t.Context(), form, c, 1e-6)
		if err != nil {
			t.Fatal(err)
		}
		var theta []float64
		for class := range classes {
			w, b := m.Coefficients(class)
			theta = append(append(theta, w...), b)
		}
		gradient := fd.Gradient(nil, objective, theta, &fd.Settings{Formula: fd.Central})
		if largest := floats.Norm(gradient, math.Inf(1)); !(largest < 2e-6) {
			t.Errorf("%T: the numerical gradient has an entry of %g", form.X, largest)
		}
	}
}

// A class of one text is absent from the training rows when that text is held
// out, or is a test text of the outer fold. Its problem then has no minimum.
func TestSparseSearchWithAnAbsentClass(t *testing.T) {
	for seed := range uint64(12) {
		d := asSparse(mostlyZero(seed, 100+20*int(seed), 40, 2))
		want, err := Search(t.Context(), d, DefaultGrid())
		if err != nil {
			t.Fatal(err)
		}
		d.Classes = 3
		got, err := Search(t.Context(), d, DefaultGrid())
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if math.Abs(got.Accuracy-want.Accuracy) > 0.01 || slices.Contains(got.Model.Predict(d.X), 2) {
			t.Errorf("seed %d: the absent class is predicted, or moves the accuracy from %v to %v", seed, want.Accuracy, got.Accuracy)
		}
	}
}

// With only a few different rows, the gradient can vanish before a step is
// taken, and rounding can turn a direction uphill.
func TestSparseSearchOnFewDifferentRows(t *testing.T) {
	for seed := range uint64(600) {
		r := rand.New(rand.NewPCG(seed, 5))
		rows := matrix.NewSparse(3)
		d := Data{X: rows, Classes: 2 + r.IntN(3)}
		g := DefaultGrid()
		for i := range 6 + r.IntN(20) {
			word := r.IntN(4)
			if word < rows.Cols {
				rows.Append([]int32{int32(word)}, []float32{1})
			} else {
				rows.Append(nil, nil)
			}
			d.Labels = append(d.Labels, min(i, r.IntN(d.Classes)))
			g.Groups = append(g.Groups, word)
		}
		if seed%2 == 0 {
			g.Groups = nil
		}
		if _, err := Search(t.Context(), d, g); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}
