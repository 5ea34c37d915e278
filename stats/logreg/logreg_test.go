package logreg

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"sentbench/internal/parallel"
	"sentbench/stats/matrix"
)

func dense(d Data) *matrix.Matrix { return d.X.(*matrix.Matrix) }

// blobs draws overlapping classes around an offset, with features of size scale.
func blobs(seed uint64, n, dim, classes int, scale float64) Data {
	r := rand.New(rand.NewPCG(seed, 1))
	centres := make([]float64, classes*dim)
	for i := range centres {
		centres[i] = 0.5 + 0.6*r.NormFloat64()
	}
	d := Data{X: matrix.New(n, dim), Labels: make([]int, n), Classes: classes}
	for i := range n {
		d.Labels[i] = i % classes
		for j := range dim {
			dense(d).Row(i)[j] = float32(scale * (centres[d.Labels[i]*dim+j] + r.NormFloat64()))
		}
	}
	return d
}

// objective is the package's formula over C·n, in float64. theta is w, then b.
func objective(d Data, class int, c Choice) func(theta []float64) float64 {
	return func(theta []float64) float64 {
		w, b := theta[:dense(d).Cols], theta[dense(d).Cols]
		sum, x := floats.Dot(w, w)/(2*c.C), make([]float64, dense(d).Cols)
		for i, label := range d.Labels {
			widen(x, dense(d).Row(i))
			if c.UnitLength && floats.Norm(x, 2) > 0 {
				floats.Scale(1/floats.Norm(x, 2), x)
			}
			margin := floats.Dot(w, x) + b
			if label != class {
				margin = -margin
			}
			sum += floats.LogSumExp([]float64{0, -margin})
		}
		return sum / float64(len(d.Labels))
	}
}

func requireStationary(t *testing.T, d Data, m *Model) {
	const tolerance = 1.3e-6 // the model itself is rounded to float32
	t.Helper()
	for class := range d.problems() {
		w, b := m.Coefficients(class)
		gradient := fd.Gradient(nil, objective(d, class, m.Choice), append(w, b), &fd.Settings{Formula: fd.Central})
		if largest := floats.Norm(gradient, math.Inf(1)); !(largest < tolerance) {
			t.Errorf("%+v, class %d: the numerical gradient has an entry of %g", m.Choice, class, largest)
		}
	}
}

func TestFitReachesTheTolerance(t *testing.T) {
	for _, d := range []Data{blobs(1, 1300, 9, 2, 1), blobs(2, 300, 16, 4, 1), blobs(3, 20, 40, 3, 1)} {
		for _, c := range []Choice{{0.01, false}, {1, true}, {1e4, false}, {1e4, true}} {
			m, err := Fit(t.Context(), d, c, 1e-6)
			if err != nil {
				t.Fatal(err)
			}
			requireStationary(t, d, m)
		}
	}
}

// The search's shortcuts (shared passes, warm starts) must change no answer.
func TestSearchMatchesSeparateFits(t *testing.T) {
	d, g := blobs(4, 400, 6, 5, 1), DefaultGrid()
	g.Cs = []float64{10, 0.001, 0.1}
	got, err := Search(t.Context(), d, g)
	if err != nil {
		t.Fatal(err)
	}
	requireStationary(t, d, got.Model)

	foldOf := StratifiedFolds(d.Labels, nil, g.Folds, g.Seed)
	var want *Selection
	for _, c := range g.Cs {
		for _, unitLength := range g.UnitLength {
			candidate := &Selection{Choice: Choice{c, unitLength}}
			for fold := range g.Folds {
				m, err := Fit(t.Context(), subset(d, func(i int) bool { return foldOf[i] != fold }), candidate.Choice, g.Tolerance)
				if err != nil {
					t.Fatal(err)
				}
				candidate.Accuracy += accuracy(m, subset(d, func(i int) bool { return foldOf[i] == fold })) / float64(g.Folds)
			}
			if candidate.Beats(want) {
				want = candidate
			}
		}
	}
	if got.Choice != want.Choice || math.Abs(got.Accuracy-want.Accuracy) > 1e-9 || got.Accuracy < 0.4 {
		t.Errorf("search chose %+v at %v; separate fits choose %+v at %v", got.Choice, got.Accuracy, want.Choice, want.Accuracy)
	}
}

func subset(d Data, keep func(i int) bool) Data {
	part := Data{X: matrix.New(dense(d).Rows, dense(d).Cols), Classes: d.Classes}
	for i, label := range d.Labels {
		if keep(i) {
			copy(dense(part).Row(len(part.Labels)), dense(d).Row(i))
			part.Labels = append(part.Labels, label)
		}
	}
	part.X = dense(part).Slice(0, len(part.Labels))
	return part
}

func accuracy(m *Model, d Data) float64 {
	correct := 0
	for i, class := range m.Predict(d.X) {
		if class == d.Labels[i] {
			correct++
		}
	}
	return float64(correct) / float64(len(d.Labels))
}

func TestDevRowsChooseButAreNotFitted(t *testing.T) {
	d, g := blobs(5, 300, 5, 2, 1), DefaultGrid()
	g.Dev = make([]bool, 300)
	for i := range 80 {
		g.Dev[i] = true
	}
	s, err := Search(t.Context(), d, g)
	if err != nil {
		t.Fatal(err)
	}
	requireStationary(t, subset(d, func(i int) bool { return !g.Dev[i] }), s.Model)
	if want := accuracy(s.Model, subset(d, func(i int) bool { return g.Dev[i] })); s.Accuracy != want {
		t.Errorf("accuracy is %v, but %v on the development rows", s.Accuracy, want)
	}
}

func TestSameBytesAtAnyJobs(t *testing.T) {
	d, g := blobs(6, 1500, 8, 6, 1), DefaultGrid()
	g.Cs = []float64{1, 100}
	var first []float32
	for _, jobs := range []int{1, 2, 5} {
		s, err := Search(parallel.WithJobs(t.Context(), jobs), d, g)
		if err != nil {
			t.Fatal(err)
		}
		if first == nil {
			first = s.Model.weights.Data
		} else if !slices.Equal(first, s.Model.weights.Data) {
			t.Errorf("%d jobs gave other weights than 1", jobs)
		}
	}
}

func TestAwkwardDataConverges(t *testing.T) {
	for seed := range uint64(150) {
		r := rand.New(rand.NewPCG(seed, 2))
		n, dim, classes := 5+r.IntN(80), 1+r.IntN(40), 2+r.IntN(4)
		d := blobs(seed, n, dim, classes, math.Pow(10, float64(r.IntN(9)-4)))
		for i := range n {
			switch row := dense(d).Row(i); seed % 5 {
			case 1: // empty texts
				if i%3 == 0 {
					clear(row)
				}
			case 2: // a constant feature, and a repeated one
				row[0], row[dim-1] = 1, row[dim/2]
			case 3: // all texts alike
				copy(row, dense(d).Row(0))
			case 4: // a class of one
				d.Labels[i] = min(i, 1+d.Labels[i]%(classes-1))
			}
		}
		if _, err := Search(t.Context(), d, DefaultGrid()); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
		// Sparse features are weights of words, so they come in one size.
		if seed%3 == 0 {
			g := DefaultGrid()
			g.UnitLength = []bool{true}
			if _, err := Search(t.Context(), asSparse(d), g); err != nil {
				t.Errorf("seed %d, sparse: %v", seed, err)
			}
		}
		if _, err := FitMultinomial(t.Context(), d, 1, 1e-6); err != nil {
			t.Errorf("seed %d, multinomial: %v", seed, err)
		}
	}
}

func TestTiesGoToTheSimplerChoice(t *testing.T) {
	d := blobs(7, 40, 2, 2, 0.01)
	for i, label := range d.Labels {
		dense(d).Row(i)[label] += 10
	}
	s, err := Search(t.Context(), d, DefaultGrid())
	if err != nil {
		t.Fatal(err)
	}
	if want := (Choice{C: 0.01}); s.Choice != want || s.Accuracy != 1 {
		t.Errorf("chose %+v at %v, want %+v at 1", s.Choice, s.Accuracy, want)
	}
}

func TestGroupsShareAFoldAndLeaveNoneEmpty(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		groups := rapid.SliceOf(rapid.IntRange(0, 12)).Draw(t, "groups")
		labels := rapid.SliceOfN(rapid.IntRange(0, 3), len(groups), len(groups)).Draw(t, "labels")
		folds := rapid.IntRange(2, 7).Draw(t, "folds")
		foldOfGroup, used := map[int]int{}, map[int]bool{}
		for i, fold := range StratifiedFolds(labels, groups, folds, rapid.Int().Draw(t, "seed")) {
			if earlier, seen := foldOfGroup[groups[i]]; seen && earlier != fold {
				t.Fatalf("group %d is in folds %d and %d", groups[i], earlier, fold)
			}
			foldOfGroup[groups[i]] = fold
			used[fold] = true
		}
		for fold := range min(folds, len(foldOfGroup)) {
			if !used[fold] {
				t.Fatalf("fold %d is empty", fold)
			}
		}
	})
}

func TestFoldsAreBalanced(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		labels, folds := rapid.SliceOf(rapid.IntRange(0, 3)).Draw(t, "labels"), rapid.IntRange(2, 7).Draw(t, "folds")
		counts := make([][]int, 5) // the last is all classes together
		for i := range counts {
			counts[i] = make([]int, folds)
		}
		for i, fold := range StratifiedFolds(labels, nil, folds, rapid.Int().Draw(t, "seed")) {
			counts[labels[i]][fold]++
			counts[4][fold]++
		}
		for _, perFold := range counts {
			if slices.Max(perFold)-slices.Min(perFold) > 1 {
				t.Fatalf("uneven folds: %v", counts)
			}
		}
	})
}

func TestBadInputIsRefused(t *testing.T) {
	for cause, spoil := range map[string]func(*Data, *Grid){
		"NaN":             func(d *Data, _ *Grid) { dense(*d).Data[0] = float32(math.NaN()) },
		"2 classes":       func(d *Data, _ *Grid) { d.Classes = 1 },
		"2 different":     func(d *Data, g *Grid) { g.Groups = make([]int, len(d.Labels)) },
		"development set": func(_ *Data, g *Grid) { g.Dev = make([]bool, 20) },
	} {
		d, g := blobs(8, 20, 2, 2, 1), DefaultGrid()
		spoil(&d, &g)
		if _, err := Search(t.Context(), d, g); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want an error with %q", err, cause)
		}
	}
}

func ExampleSearch() {
	features := matrix.New(10, 1)
	d := Data{X: features, Labels: []int{0, 0, 0, 0, 0, 1, 1, 1, 1, 1}, Classes: 2}
	for i, x := range []float32{-3, -2, -2, -1, -2, 1, 2, 3, 2, 2} {
		features.Row(i)[0] = x
	}
	best, err := Search(context.Background(), d, DefaultGrid())
	if err != nil {
		panic(err)
	}
	fmt.Println(best.Accuracy, best.Model.Predict(d.X))
	// Output: 1 [0 0 0 0 0 1 1 1 1 1]
}

func BenchmarkSearch(b *testing.B) {
	for _, classes := range []int{2, 20} {
		d := blobs(9, 10000, 300, classes, 0.1)
		b.Run(fmt.Sprint(classes, " classes"), func(b *testing.B) {
			for b.Loop() {
				if _, err := Search(b.Context(), d, DefaultGrid()); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
