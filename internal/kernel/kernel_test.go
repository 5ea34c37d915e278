package kernel

import (
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// randomValues are exact in float32, so that every architecture draws the same.
func randomValues(r *rand.Rand, n int) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(r.Int32N(1<<21)-1<<20) / (1 << 20)
	}
	return values
}

func randomMatrix(r *rand.Rand, rows, cols int) *Matrix {
	m := NewMatrix(rows, cols)
	for i := range rows {
		copy(m.Row(i), randomValues(r, cols))
	}
	return m
}

func randomIndex(r *rand.Rand, n, rows int) []int32 {
	index := make([]int32, n)
	for i := range index {
		index[i] = r.Int32N(int32(rows))
	}
	return index
}

func requireClose(t *testing.T, name string, got, want []float32, margin float64) {
	t.Helper()
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= margin) {
			t.Fatalf("%s differs from its twin:\n%s", name, cmp.Diff(want, got, cmpopts.EquateApprox(0, margin)))
		}
	}
}

func eachShape(do func(m, n, cols int)) {
	for cols := 1; cols <= 230; cols += 7 {
		for _, m := range []int{1, 2, 3, 4, 5, 9} {
			for _, n := range []int{1, 2, 3, 4, 7, 8, 9, panel + 5} {
				do(m, n, cols)
			}
		}
	}
}

// eachLength adds the shapes that reach the last blocks of the widest kernels.
func eachLength(do func(m, n, cols int)) {
	eachShape(do)
	for cols := 232; cols <= 340; cols += Lanes {
		for _, n := range []int{5, 6, 11, 14} {
			do(5, n, cols)
		}
	}
}

func TestDotsMatchesTwin(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	eachLength(func(m, n, cols int) {
		a := randomMatrix(r, 5, cols).Pick(randomIndex(r, m, 5))
		b := randomMatrix(r, 7, cols).Pick(randomIndex(r, n, 7))
		step := n + r.IntN(3)
		got := randomValues(r, m*step+Lanes) // what lies between and after the rows must survive
		want := slices.Clone(got)
		Dots(got, step, a, b)
		dotsPlain(want, step, &a, &b)
		requireClose(t, fmt.Sprint("Dots ", m, n, cols), got, want, 1e-4)

		var alone [1]float32
		Dots(alone[:], 1, a.Slice(0, 1), b.Slice(n-1, n))
		if alone[0] != got[n-1] {
			t.Fatalf("Dots %d×%d×%d: an element depends on its neighbours", m, n, cols)
		}
	})
}

func TestAddProductMatchesTwin(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	eachLength(func(m, n, cols int) {
		got := randomMatrix(r, 5, cols)
		want, alone := got.Clone(), got.Clone()
		index, g := randomIndex(r, m, 5), randomValues(r, m*n)
		b := randomMatrix(r, 7, cols).Pick(randomIndex(r, n, 7))
		iStep, jStep := n, 1
		if r.IntN(2) == 0 {
			iStep, jStep = 1, m
		}
		AddProduct(got.Pick(index), g, iStep, jStep, b)
		c := want.Pick(index)
		addProductPlain(&c, g, iStep, jStep, &b, false)
		requireClose(t, fmt.Sprint("AddProduct ", m, n, cols), got.Data, want.Data, 1e-4)

		for i := range index {
			AddProduct(alone.Pick(index[i:i+1]), g[i*iStep:], iStep, jStep, b)
		}
		if n <= panel && !slices.Equal(alone.Data, got.Data) {
			t.Fatalf("AddProduct %d×%d×%d: a row depends on its neighbours", m, n, cols)
		}
	})
}

func TestSetProductIsAddProductOnZeros(t *testing.T) {
	r := rand.New(rand.NewPCG(8, 8))
	eachShape(func(m, n, cols int) {
		got, want, b, g := randomMatrix(r, m, cols), NewMatrix(m, cols), randomMatrix(r, n, cols), randomValues(r, m*n)
		SetProduct(got.All(), g, n, 1, b.All())
		AddProduct(want.All(), g, n, 1, b.All())
		requireClose(t, fmt.Sprint("SetProduct ", m, n, cols), got.Data, want.Data, 0)
	})
}

func TestColumnsLeaveTheRestAlone(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	c, b := NewMatrix(1, 40), randomMatrix(r, 1, 40)
	AddProduct(c.All().Columns(8, 21), []float32{1}, 1, 1, b.All().Columns(8, 21))
	want := make([]float32, 40)
	copy(want[8:24], b.Row(0)[8:24])
	requireClose(t, "Columns", c.Row(0), want, 0)
}

func TestVectorKernelsMatchTwins(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	for n := range 80 {
		for shift := range Lanes {
			draw := func() []float32 { return randomValues(r, shift+n)[shift:] }
			x, y, z := draw(), draw(), draw()
			requireClose(t, "Dot", []float32{Dot(x, y)}, []float32{dotPlain(x, y)}, 1e-5)

			got, want := draw(), slices.Clone(y)
			copy(got, y)
			Axpy(got, 0.3, x)
			axpyPlain(want, 0.3, x)
			requireClose(t, "Axpy", got, want, 1e-6)

			Scale(got, 50, x)
			scalePlain(want, 50, x)
			requireClose(t, "Scale", got, want, 0)

			Residuals(got, got, y, z)
			residualsPlain(want, want, y, z)
			requireClose(t, "Residuals", got, want, 3e-7)
		}
	}
}

func TestLogisticTailIsAccurate(t *testing.T) {
	for score := float32(-29); score < 29; score += 0.37 {
		got := []float32{0}
		Residuals(got, []float32{score}, []float32{0}, []float32{-1})
		want := 1 / (1 + math.Exp(float64(-score)))
		if math.Abs(float64(got[0])/want-1) > 1e-6 {
			t.Errorf("s(%v) = %v, want %v", score, got[0], want)
		}
	}
}

func adaGradState(r *rand.Rand, n int) []float32 {
	state := randomValues(r, 4*n)
	for i := 2 * n; i < 4*n; i++ {
		state[i] += 2
	}
	return state
}

func TestAdaGradPairMatchesTwinAndFormula(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	for n := Lanes; n <= 5*Lanes; n += Lanes {
		before := adaGradState(r, n)
		got, want := slices.Clone(before), slices.Clone(before)
		AdaGradPair(got[:n], got[2*n:3*n], got[n:2*n], got[3*n:], 0.5)
		adaGradPairPlain(want[:n], want[2*n:3*n], want[n:2*n], want[3*n:], 0.5)
		requireClose(t, "AdaGradPair", got, want, 1e-6)
		for i := range n {
			want[i] = before[i] - 0.5*before[n+i]/float32(math.Sqrt(float64(before[2*n+i])))
		}
		requireClose(t, "AdaGrad's formula", got[:n], want[:n], 1e-3)
	}
}

// Every SIMD path must give this checksum, which is what lets machines share baselines.
func TestSIMDPathsAgreeToTheBit(t *testing.T) {
	if Path() == "plain" {
		t.Skip("the plain twins round differently")
	}
	r, sum := rand.New(rand.NewPCG(6, 6)), crc32.NewIEEE()
	add := func(values ...float32) {
		sum.Write(unsafe.Slice((*byte)(unsafe.Pointer(&values[0])), 4*len(values)))
	}
	eachShape(func(m, n, cols int) {
		a, b, g := randomMatrix(r, m, cols), randomMatrix(r, n, cols), make([]float32, m*n)
		Dots(g, n, a.All(), b.All())
		Residuals(g, g, randomValues(r, m*n), randomValues(r, m*n))
		AddProduct(a.All(), g, n, 1, b.All())
		Axpy(a.Row(0), 0.7, b.Row(0))
		add(a.Data...)
		add(Dot(a.Row(0), b.Row(0)))
	})
	state := adaGradState(r, 32)
	AdaGradPair(state[:32], state[64:96], state[32:64], state[96:], 0.5)
	add(state...)
	if got, want := sum.Sum32(), uint32(0x3f23e92e); got != want {
		t.Errorf("checksum on %s is %#x, want %#x", Path(), got, want)
	}
}

func TestRowsOutOfRangePanic(t *testing.T) {
	for _, row := range []int32{-1, 3} {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("row %d of 3 was accepted", row)
				}
			}()
			NewMatrix(3, 8).Pick([]int32{row})
		}()
	}
}

func TestFiniteSeesEveryPlace(t *testing.T) {
	x := slices.Repeat([]float32{math.MaxFloat32, -math.MaxFloat32, 1e-45}, 345)
	if !Finite(x) {
		t.Fatal("the largest and smallest numbers are taken for not finite")
	}
	for i, kept := range x {
		for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
			if x[i] = float32(bad); Finite(x) {
				t.Fatalf("%v at %d is missed", bad, i)
			}
		}
		x[i] = kept
	}
}

func TestWideProductEqualsItsRows(t *testing.T) {
	const rows, terms, cols = 5, 100, 2*strip + 24
	b, together, alone, g := NewMatrix(terms, cols), NewMatrix(rows, cols), NewMatrix(rows, cols), make([]float32, rows*terms)
	for i := range g {
		g[i] = float32(math.Sin(float64(i)))
	}
	for i := range terms * cols {
		b.Row(i / cols)[i%cols] = float32(math.Cos(float64(i)))
	}
	SetProduct(together.All(), g, terms, 1, b.All())
	for i := range rows { // A single row is not cut into strips.
		SetProduct(alone.Span(i, i+1), g[i*terms:], 0, 1, b.All())
	}
	if !slices.Equal(together.Data, alone.Data) || together.Row(rows - 1)[cols-1] == 0 {
		t.Error("a product in strips differs from its rows taken alone")
	}
}
