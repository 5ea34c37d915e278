package kernel

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

func TestASeriesIsItsBlocks(t *testing.T) {
	const blocks = 3
	r, series := rand.New(rand.NewPCG(9, 9)), Series{Blocks: blocks}
	eachLength(func(m, n, cols int) {
		if n > panel {
			return // A band is summed whole, and a plain product in panels.
		}
		name := fmt.Sprint(m, "×", n, "×", cols)
		a, b := randomMatrix(r, blocks*m, cols), randomMatrix(r, 7, cols).Pick(randomIndex(r, blocks*n, 7))
		got, want := make([]float32, blocks*m*n), make([]float32, blocks*m*n)
		series.Dots(got, n, a.All(), b)
		for k := range blocks {
			Dots(want[k*m*n:], n, a.Span(k*m, (k+1)*m), b.Slice(k*n, (k+1)*n))
		}
		requireClose(t, "Dots "+name, got, want, 0)

		whole, random := make([]Band, m), make([]Band, m)
		for i := range m {
			lo := r.Int32N(int32(n))
			whole[i], random[i] = Band{0, int32(n)}, Band{lo, lo + 1 + r.Int32N(int32(n)-lo)}
		}
		g := Coefficients{Values: want, BlockStep: m * n, IStep: n, JStep: 1}
		if r.IntN(2) == 0 {
			g = Coefficients{Values: want, BlockStep: m * n, IStep: m, JStep: 1}.Transposed()
		}
		for _, test := range []struct {
			g      Coefficients
			bands  []Band
			series func(Rows, Coefficients, Rows)
			single func(Rows, []float32, int, int, Rows)
		}{
			{g, whole, series.AddProduct, AddProduct},
			{g, whole, series.SetProduct, SetProduct},
			{g.Within(random), random, series.AddProduct, AddProduct},
			{g.Within(random), random, series.SetProduct, SetProduct},
		} {
			together, alone := a.Clone(), a.Clone()
			test.series(together.All(), test.g, b)
			for row := range alone.Rows {
				k, i := row/m, row%m
				lo, hi := int(test.bands[i].Lo), int(test.bands[i].Hi)
				test.single(alone.Span(row, row+1), g.Values[k*g.BlockStep+i*g.IStep+lo*g.JStep:], 0, g.JStep, b.Slice(k*n+lo, k*n+hi))
			}
			requireClose(t, "a product of "+name, together.Data, alone.Data, 0)
		}
	})
}

func TestBadBandsPanic(t *testing.T) {
	for _, bands := range [][]Band{{{-1, 1}}, {{1, 1}}, {{0, 3}}, {{0, 1}, {0, 1}}} {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("%v was accepted for 1 row and 2 terms", bands)
				}
			}()
			Series{Blocks: 1}.AddProduct(NewMatrix(1, 8).All(), Coefficients{Values: []float32{1}, Bands: bands}, NewMatrix(2, 8).All())
		}()
	}
}

func TestProductsEmptyAPrefetcher(t *testing.T) {
	if Path() == "plain" {
		t.Skip("the plain twins do not prefetch")
	}
	a, b, values := NewMatrix(16, 32), NewMatrix(4, 32), make([]float32, 16)
	series, g := Series{Blocks: 4, Prefetcher: new(Prefetcher)}, Coefficients{Values: values}
	for name, product := range map[string]func(){
		"Dots":       func() { series.Dots(values, 1, a.All(), b.All()) },
		"AddProduct": func() { series.AddProduct(a.All(), g, b.All()) },
		"bands":      func() { series.AddProduct(a.All(), g.Within([]Band{{0, 1}, {0, 1}, {0, 1}, {0, 1}}), b.All()) },
	} {
		series.Prefetcher.Expect(b.Span(1, 4))
		product()
		if left := series.Prefetcher.left; left != 0 {
			t.Errorf("%s left %d rows of 3", name, left)
		}
	}
}
