// Kernels writes the AVX2 and AVX-512 assembly of package kernel. Run "make generate".
package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	lanes       = 8
	vectorBytes = 4 * lanes
)

// registers is one size of vector register.
type registers struct {
	bytes    int
	allocate func() reg.VecVirtual
}

var (
	avx2   = registers{bytes: vectorBytes, allocate: build.YMM}
	avx512 = registers{bytes: 2 * vectorBytes, allocate: build.ZMM}
)

func main() {
	build.ConstraintExpr("amd64,!noasm")
	dots()
	dotsAVX512()
	// A single row of 300 columns takes three passes with AVX2, and one with AVX-512.
	const rowSpanAVX2, rowSpanAVX512 = 13, 19
	addProduct("addProductSIMD", avx2, 3, rowSpanAVX2)
	addProduct("addProductAVX512", avx512, 5, rowSpanAVX512)
	bandProduct("bandProductAVX2", avx2, rowSpanAVX2)
	bandProduct("bandProductAVX512", avx512, rowSpanAVX512)
	dot()
	axpy("axpySIMD", avx2)
	axpy("axpyAVX512", avx512)
	scale()
	residuals("residualsSIMD", avx2)
	residuals("residualsAVX512", avx512)
	adaGradPair()
	build.Generate()
}

var labels int

// label returns a name that no other jump target has.
func label(purpose string) operand.LabelRef {
	labels++
	return operand.LabelRef(fmt.Sprintf("%s%d", purpose, labels))
}

func place(l operand.LabelRef) { build.Label(string(l)) }

// while repeats body as long as a ≤ b for the two values that prepare returns.
func while(prepare func() (a, b operand.Op), body func()) {
	top, done := label("loop"), label("done")
	place(top)
	build.CMPQ(prepare())
	build.JGT(done)
	body()
	build.JMP(top)
	place(done)
}

// fits returns a test for while: that count more items after at stay within limit.
func fits(at reg.Register, count int, limit operand.Op) func() (a, b operand.Op) {
	return func() (a, b operand.Op) {
		end := build.GP64()
		build.LEAQ(operand.Mem{Base: at, Disp: count}, end)
		return end, limit
	}
}

// repeat runs body at least once, moving at by step until it reaches limit.
func repeat(at reg.Register, step int, limit operand.Op, body func()) {
	top := label("repeat")
	place(top)
	body()
	build.ADDQ(operand.U32(step), at)
	build.CMPQ(at, limit)
	build.JLT(top)
}

func zero() reg.GPVirtual {
	r := build.GP64()
	build.XORQ(r, r)
	return r
}

func load(from operand.Op) reg.GPVirtual {
	r := build.GP64()
	build.MOVQ(from, r)
	return r
}

func (r registers) zeros(n int) []reg.VecVirtual {
	vectors := make([]reg.VecVirtual, n)
	for i := range vectors {
		vectors[i] = r.allocate()
		build.VXORPS(vectors[i], vectors[i], vectors[i])
	}
	return vectors
}

func (r registers) load(from operand.Mem) reg.VecVirtual {
	v := r.allocate()
	build.VMOVUPS(from, v)
	return v
}

func (r registers) broadcast(from operand.Mem) reg.VecVirtual {
	v := r.allocate()
	build.VBROADCASTSS(from, v)
	return v
}

// argument is where a scalar argument lies; using it in place saves a register.
func argument(name string) operand.Mem {
	basic, err := build.Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return basic.Addr
}

func leave() {
	build.VZEROUPPER()
	build.RET()
}

// foldFour adds up each group of four lanes in each of four vectors, in the order
// (0+2)+(1+3). Each group of the result holds the four vectors' sums over that
// group. It overwrites the vectors, and needs one more register.
func (r registers) foldFour(v []reg.VecVirtual) reg.VecVirtual {
	fold := func(low, high func(...operand.Op), x, y reg.VecVirtual) {
		t := r.allocate()
		low(y, x, t)
		high(y, x, x)
		build.VADDPS(x, t, x)
	}
	fold(build.VUNPCKLPS, build.VUNPCKHPS, v[0], v[1])
	fold(build.VUNPCKLPS, build.VUNPCKHPS, v[2], v[3])
	fold(build.VUNPCKLPD, build.VUNPCKHPD, v[0], v[2])
	return v[0]
}

// sumFour adds up the lanes of each of four AVX2 vectors, always in the order
// ((0+2)+(1+3)) + ((4+6)+(5+7)). It overwrites them.
func sumFour(v []reg.VecVirtual) reg.Register {
	folded := avx2.foldFour(v)
	upper := build.XMM()
	build.VEXTRACTF128(operand.U8(1), folded, upper)
	build.VADDPS(upper, folded.AsX(), upper)
	return upper
}
