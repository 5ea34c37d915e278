package sentvec

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"
)

func dense(m *Matrix) *mat.Dense {
	d := mat.NewDense(m.Rows, m.Cols, nil)
	for i := range m.Rows {
		d.SetRow(i, widened(m.Row(i)))
	}
	return d
}

// rightSingular returns x's right singular vectors as rows, and its singular values.
func rightSingular(x mat.Matrix) (*mat.Dense, []float64) {
	var svd mat.SVD
	var v mat.Dense
	svd.Factorize(x, mat.SVDThin)
	svd.VTo(&v)
	return mat.DenseCopyOf(v.T()), svd.Values(nil)
}

func withoutDirections(x []float64, directions *mat.Dense, shares ...float64) []float64 {
	result := slices.Clone(x)
	for i, share := range shares {
		floats.AddScaled(result, -share*floats.Dot(x, directions.RawRowView(i)), directions.RawRowView(i))
	}
	return result
}

func listed(shares map[string]float64) func(context.Context, string) (map[string]float64, error) {
	return func(context.Context, string) (map[string]float64, error) { return shares, nil }
}

func TestBagsCountWords(t *testing.T) {
	v := toyVectors(9000, 1)
	rapid.Check(t, func(r *rapid.T) {
		word := rapid.OneOf(rapid.IntRange(0, 5), rapid.IntRange(0, 10_000))
		texts := rapid.SliceOf(rapid.SliceOf(word)).Draw(r, "texts")
		bags := bagsOf(t, v, collect(texts, func(ids []int) string {
			return strings.Join(collect(ids, func(id int) string { return fmt.Sprint("W", id) }), " ")
		})...)
		for i, bag := range bags.Texts {
			want := slices.DeleteFunc(slices.Sorted(slices.Values(texts[i])), func(id int) bool { return id >= 9000 })
			var got []int
			for j, row := range bag.Rows {
				got = append(got, slices.Repeat([]int{int(row)}, int(bag.Counts[j]))...)
			}
			if !slices.Equal(got, want) || len(bag.Rows) != len(slices.Compact(got)) || bag.Known != len(want) || bag.Tokens != len(texts[i]) {
				r.Fatalf("%v became %+v", texts[i], bag)
			}
		}
	})
}

func TestSIF(t *testing.T) {
	v, text := toyVectors(4, 5), "w0 W1 W1 w3"
	v.Words[1] = "W1" // a frequency is found in any case
	source := Source{Vectors: v, Frequencies: listed(map[string]float64{"w0": 0.3, "w1": 0.1, "other": 0.6})}
	own := func(w int) float64 { return 0.1 / (0.1 + float64(v.Counts[w])/float64(v.Tokens)) }
	for _, c := range []struct {
		spec     string
		weights  []float64
		coverage float64
	}{
		{"sif a=0.1 frequencies=list", []float64{0.25, 0.5, 0.5, 1}, 0.75},
		{"sif a=0.1 frequencies=list unlisted_p=0.9", []float64{0.25, 0.5, 0.5, 0.1}, 0.75},
		{"sif a=0.1", []float64{own(0), own(1), own(1), own(3)}, 1},
	} {
		f, rows := must(method(c.spec).Fit(t.Context(), source, bagsOf(t, v, text))), tokenRows(v, v.Input, text)
		for i, row := range rows {
			floats.Scale(c.weights[i], row)
		}
		wantClose(t, c.spec, encode(t, f, text).Row(0), meanOf(rows), 1e-6)
		if f.FrequencyCoverage() != c.coverage || math.Abs(0.1/(0.1+f.WordShare(0))-c.weights[0]) > 1e-12 {
			t.Errorf("%s: frequency coverage %v, p(w0) %v", c.spec, f.FrequencyCoverage(), f.WordShare(0))
		}
	}
}

func TestUSIF(t *testing.T) {
	v, texts := toyVectors(50, 9), toyTexts(40, 50)
	length, frequent := float64(len(strings.Fields(strings.Join(texts, ""))))/40, 0.0
	for _, count := range v.Counts {
		if float64(count)/float64(v.Tokens) > 1-math.Pow(0.98, length) {
			frequent++
		}
	}
	a := (50 - frequent) / (frequent * 25)
	plain := mat.NewDense(40, 9, nil)
	for i, text := range texts {
		rows := tokenRows(v, v.Input, text)
		for j := range 9 {
			column := collect(rows, func(row []float64) float64 { return row[j] })
			for k, word := range strings.Fields(text) {
				p := float64(v.Counts[slices.Index(v.Words, word)]) / float64(v.Tokens)
				plain.RawRowView(i)[j] += a / (a/2 + p) * column[k] / floats.Norm(column, 2) / float64(len(rows))
			}
		}
	}
	directions, values := rightSingular(plain)
	shares := collect(values[:5], func(s float64) float64 { return s * s / floats.Dot(values[:5], values[:5]) })
	got := encode(t, fit(t, "usif", v, texts...), texts...)
	for i, text := range texts {
		wantClose(t, text, got.Row(i), withoutDirections(plain.RawRowView(i), directions, shares...), 1e-5)
	}
}

func TestPowerMeans(t *testing.T) {
	v := toyVectors(2, 2)
	copy(v.Input.Row(0), []float32{1, -3})
	copy(v.Input.Row(1), []float32{4, 2})
	got := encode(t, fit(t, "power-mean powers=min/mean/max/2/3", v, "w0"), "w0 w1 w0")
	wantClose(t, "powers", got.Row(0), []float64{1, -3, 2, -4. / 3, 4, 2, math.Sqrt(6), math.Sqrt(22. / 3), math.Cbrt(22), math.Cbrt(-46. / 3)}, 1e-6)
}

func TestAllButTheTop(t *testing.T) {
	v, text := toyVectors(40, 9), "w0 w5 w5"
	words := tokenRows(v, v.Input, strings.Join(v.Words, " "))
	mean := meanOf(words)
	for _, word := range words {
		floats.Sub(word, mean)
	}
	directions, _ := rightSingular(mat.NewDense(40, 9, slices.Concat(words...)))
	projected := collect([]int{0, 5, 5}, func(w int) []float64 { return withoutDirections(words[w], directions, 1, 1) })
	wantClose(t, text, encode(t, fit(t, "all-but-the-top directions=2", v, "w9"), text).Row(0), meanOf(projected), 1e-5)
}

func TestComponentRemovalIsUncentredAndFittedOnTrainingTexts(t *testing.T) {
	for _, dim := range []int{7, 33, 70} {
		v, texts := toyVectors(200, dim), toyTexts(1205, 200)
		plain := dense(encode(t, fit(t, "avg", v, texts...), texts...))
		directions, _ := rightSingular(plain.Slice(0, 1200, 0, dim))
		for _, k := range []int{1, 3} {
			got := encode(t, fit(t, fmt.Sprint("avg+pcr components=", k), v, texts[:1200]...), texts...)
			for i := 1195; i < len(texts); i++ {
				wantClose(t, texts[i], got.Row(i), withoutDirections(plain.RawRowView(i), directions, slices.Repeat([]float64{1}, k)...), 2e-5)
			}
		}
	}
}

func TestFirstEigenvectorWithACloseSecond(t *testing.T) {
	basis, values, err := topEigenvectors(t.Context(), mat.NewSymDense(2, []float64{0.9999, 0, 0, 1}), 1)
	if err != nil || values[0] != 1 {
		t.Fatal(values, err)
	}
	wantClose(t, "eigenvector", basis.Row(0), []float64{0, 1}, 0)
}

func TestWhiteningGivesUnitCovariance(t *testing.T) {
	v, texts := toyVectors(200, 9), toyTexts(700, 200)
	for spec, variances := range map[string][]float64{
		"avg+whiten":              {1, 1, 1, 1, 1, 1, 1, 1, 1},
		"avg+whiten dimensions=3": {1, 1, 1},
		"avg+pcr+whiten":          {1, 1, 1, 1, 1, 1, 1, 1, 0},
	} {
		white := encode(t, fit(t, spec, v, append(texts, "", "")...), texts...)
		var covariance mat.SymDense
		stat.CovarianceMatrix(&covariance, dense(white), nil)
		covariance.ScaleSym(699./700, &covariance)
		if !mat.EqualApprox(&covariance, mat.NewDiagDense(len(variances), variances), 1e-4) {
			t.Errorf("%s: covariance\n%.5f", spec, mat.Formatted(&covariance))
		}
		sums := make([]float32, white.Cols)
		for i := range white.Rows {
			for j, x := range white.Row(i) {
				sums[j] += x
			}
		}
		wantClose(t, spec+" sum", sums, make([]float64, len(variances)), 0.01)
	}
}
