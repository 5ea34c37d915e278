package factor

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"sentbench/internal/kernel"
	"sentbench/internal/svd"
	"sentbench/wordvec"
	"sentbench/wordvec/internal/corpustest"
)

func denseOf(rows []svd.Row) *mat.Dense {
	m := mat.NewDense(len(rows), len(rows), nil)
	for i, row := range rows {
		for k, j := range row.Columns {
			m.Set(i, int(j), float64(row.Values[k]))
		}
	}
	return m
}

func TestCellsWorkedByHand(t *testing.T) {
	// Without "rare", neighbours are ab ×3 and ac. So n(a), n(b), n(c) = 4, 3, 1
	// and N = 8; p(a), p(b), p(c) = 3/7, 2/7, 2/7.
	c := corpustest.New(t, "a b a rare b", "c a", "c")
	for name, test := range map[string]struct {
		association    Association
		ab, ac, ba, ca float64
	}{
		"PMI":                       {PMI(1), math.Ln2, math.Ln2, math.Ln2, math.Ln2},
		"shifted PMI":               {PMI(1.6), math.Log(1.25), math.Log(1.25), math.Log(1.25), math.Log(1.25)},
		"M":                         {M(1.0/7, 2), 4 * 2, 4 * 2, 3 * (math.Log(0.75) + 2), 3 * (math.Log(0.25) + 2)},
		"M drops its negative cell": {M(1.0/7, 1), 4, 4, 3 * (math.Log(0.75) + 1), 0},
	} {
		v := wordvec.FromCorpus(c, c.Vocabulary(2, 0))
		got, err := build(t.Context(), c, v, Config{Association: test.association, Window: 1, WorkDir: t.TempDir()})
		if err != nil {
			t.Fatal(err)
		}
		want := mat.NewDense(3, 3, []float64{0, test.ab, test.ac, test.ba, 0, 0, test.ca, 0, 0})
		if !mat.EqualApprox(denseOf(got.Rows), want, 1e-6) || !mat.EqualApprox(denseOf(got.Transposed), want.T(), 1e-6) {
			t.Errorf("%s: got %v, want %v", name, got, want.RawMatrix().Data)
		}
	}
}

func TestVectorsAreUTimesRootSigma(t *testing.T) {
	c := corpustest.Topics(t, 1000, 35)
	cfg := Config{Association: M(1e-3, 6), Dim: 10, Window: 2, MinCount: 1, WorkDir: t.TempDir()}
	got, err := Train(t.Context(), c, cfg)
	if err != nil {
		t.Fatal(err)
	}
	matrix, err := build(t.Context(), c, got.Vectors, cfg)
	if err != nil {
		t.Fatal(err)
	}
	var dense mat.SVD
	var u mat.Dense
	dense.Factorize(denseOf(matrix.Rows), mat.SVDThinU)
	dense.UTo(&u)
	values, vectors := dense.Values(nil), got.Vectors.Input
	for i := range vectors.Rows { // dot products do not depend on the columns' signs
		var want float64
		for d := range cfg.Dim {
			want += u.At(0, d) * values[d] * u.At(i, d)
		}
		if dot := float64(kernel.Dot(vectors.Row(0), vectors.Row(i))); math.Abs(dot-want) > 1e-4*values[0] {
			t.Fatalf("words 0 and %d have the dot product %g, want %g", i, dot, want)
		}
	}
}

func TestWordWithNoCellHasTheZeroVector(t *testing.T) {
	lines := []string{"alone"}
	for a := 'a'; a <= 'z'; a++ {
		for b := 'a'; b <= 'l'; b++ {
			lines = append(lines, string([]rune{a, b, ' ', b, ' ', a}))
		}
	}
	got, err := Train(t.Context(), corpustest.New(t, lines...), Config{Association: PMI(1), Dim: 4, Window: 2, MinCount: 1, WorkDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	if row := got.Vectors.Input.Row(slices.Index(got.Vectors.Words, "alone")); kernel.Dot(row, row) != 0 {
		t.Errorf("got %v", row)
	}
}

func TestMatrixWithNoPositiveCell(t *testing.T) {
	_, err := Train(t.Context(), corpustest.New(t, "a b a b"), Config{Association: PMI(5), Dim: 1, Window: 2, MinCount: 1, WorkDir: t.TempDir()})
	if err == nil || !strings.Contains(err.Error(), "no pair of words has a positive cell") {
		t.Errorf("got %v", err)
	}
}
