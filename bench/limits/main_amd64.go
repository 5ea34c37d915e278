// Limits measures what one core can do, and the share of it that each hot
// kernel reaches in the shapes that sentbench calls it with.
package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"testing"

	"golang.org/x/sys/cpu"

	"sentbench/internal/kernel"
)

// multiplyAndAdd does 12 independent FMAs on 8 lanes in each round, with no loads.
func multiplyAndAdd(rounds int)

// multiplyAndAddWide does the same on AVX-512's 16 lanes.
func multiplyAndAddWide(rounds int)

// rate returns billions of units a second.
func rate(units int, work func()) float64 {
	result := testing.Benchmark(func(b *testing.B) {
		for b.Loop() {
			work()
		}
	})
	return float64(units) * float64(result.N) / float64(result.T.Nanoseconds())
}

func ones(rows, cols int) *kernel.Matrix {
	m := kernel.NewMatrix(rows, cols)
	for i := range rows {
		for j := range cols {
			m.Row(i)[j] = 1
		}
	}
	return m
}

func main() {
	if kernel.Path() != "avx2" {
		log.Fatal("the limits are measured only with AVX2 or AVX-512")
	}
	const rounds = 10_000
	narrow := rate(rounds*12*8*2, func() { multiplyAndAdd(rounds) })
	fma, widest := narrow, "AVX2"
	if cpu.X86.HasAVX512F {
		fma, widest = rate(rounds*12*16*2, func() { multiplyAndAddWide(rounds) }), "AVX-512"
	}
	large := ones(400_000, 304)
	memory := rate(4*len(large.Data), func() { kernel.Dot(large.Data, large.Data) })
	fmt.Printf("One core: %.0f GFLOP/s in FMAs with %s, and %.0f GB/s from memory.\n\n| kernel | shape | as in | speed | of the limit |\n|---|---|---|--:|--:|\n", fma, widest, memory)
	row := func(name, shape, use, unit string, speed, limit float64) {
		fmt.Printf("| `%s` | %s | %s | %.0f %s | %.0f%% |\n", name, shape, use, speed, unit, 100*speed/limit)
	}

	for _, s := range []struct {
		m, n, cols int
		use        string
	}{
		{256, 192, 300, "the trans. encoders' noise"},
		{4, 92, 300, "the trans. encoders' own words"},
		{16, 1152, 301, "the classifier"},
		{16, 16, 160, "skip-gram's noise"},
		{8, 8, 160, "skip-gram's windows, CBoW's noise"},
	} {
		a, b, g := ones(s.m, s.cols).All(), ones(s.n, s.cols).All(), make([]float32, s.m*s.n)
		shape, flops := fmt.Sprintf("%d × %d × %d", s.m, s.n, s.cols), 2*s.m*s.n*s.cols
		row("AddProduct", shape, s.use, "GFLOP/s", rate(flops, func() { kernel.AddProduct(a, g, s.n, 1, b) }), fma)
		row("Dots", shape, s.use, "GFLOP/s", rate(flops, func() { kernel.Dots(g, s.n, a, b) }), fma)
	}

	index, sum := make([]int32, 200_000), kernel.NewMatrix(1, large.Cols).All()
	for i := range index {
		index[i] = rand.Int32N(int32(large.Rows))
	}
	scattered, weights := large.Pick(index), make([]float32, len(index))
	row("AddProduct", "random rows of 304", "averages of rare words", "GB/s",
		rate(4*large.Cols*len(index), func() { kernel.AddProduct(sum, weights, 0, 1, scattered) }), memory)

	const operations = 20 // of floating point, for an element of both vectors
	pair := ones(4, 200)
	row("AdaGradPair", "200", "GloVe, against AVX2's limit", "GFLOP/s",
		rate(operations*pair.Cols, func() { kernel.AdaGradPair(pair.Row(0), pair.Row(1), pair.Row(2), pair.Row(3), 0) }), narrow)
}
