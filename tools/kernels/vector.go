package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// slices walks slice arguments in step, for as long as the first one lasts.
type slices struct {
	bases      map[string]reg.Register
	at, length reg.Register
}

func begin(name, signature string, arguments ...string) slices {
	build.TEXT(name, build.NOSPLIT, signature)
	s := slices{bases: map[string]reg.Register{}, at: zero(), length: build.Load(build.Param(arguments[0]).Len(), build.GP64())}
	for _, a := range arguments {
		s.bases[a] = build.Load(build.Param(a).Base(), build.GP64())
	}
	return s
}

func (s slices) vector(name string, v int) operand.Mem {
	return operand.Mem{Base: s.bases[name], Index: s.at, Scale: 4, Disp: v * vectorBytes}
}

// each emits body for unroll vectors at a time, while that many remain.
func (s slices) each(unroll int, body func(v int)) {
	while(fits(s.at, unroll*lanes, s.length), func() {
		for v := range unroll {
			body(v)
		}
		build.ADDQ(operand.U32(unroll*lanes), s.at)
	})
}

func (r registers) constantBits(bits uint32) reg.VecVirtual {
	scalar, v := build.GP32(), r.allocate()
	build.MOVL(operand.U32(bits), scalar)
	build.VMOVD(scalar, v.AsX())
	build.VBROADCASTSS(v.AsX(), v)
	return v
}

func (r registers) constant(value float32) reg.VecVirtual {
	return r.constantBits(math.Float32bits(value))
}

func dot() {
	s := begin("dotSIMD", "func(x, y []float32) float32", "x", "y")
	sums := avx2.zeros(4)
	add := func(v int) { build.VFMADD231PS(s.vector("y", v), avx2.load(s.vector("x", v)), sums[v]) }
	s.each(4, add)
	s.each(1, add)
	build.VADDPS(sums[1], sums[0], sums[0])
	build.VADDPS(sums[3], sums[2], sums[2])
	build.VADDPS(sums[2], sums[0], sums[0])
	build.Store(sumFour(sums), build.ReturnIndex(0))
	leave()
}

// axpy writes the kernel for one size of register. AVX-512 ends with an AVX2 vector if need be.
func axpy(name string, size registers) {
	s := begin(name, "func(y []float32, a float32, x []float32)", "y", "x")
	a := size.broadcast(argument("a"))
	add := func(size registers, a reg.Register, v int) {
		y := size.load(s.vector("y", v))
		build.VFMADD231PS(s.vector("x", v), a, y)
		build.VMOVUPS(y, s.vector("y", v))
	}
	vectors := size.bytes / vectorBytes
	for _, unroll := range []int{4, 1} {
		s.each(unroll*vectors, func(v int) {
			if v%vectors == 0 {
				add(size, a, v)
			}
		})
	}
	if vectors > 1 {
		s.each(1, func(v int) { add(avx2, a.AsY(), v) })
	}
	leave()
}

func scale() {
	s := begin("scaleSIMD", "func(dst []float32, a float32, x []float32)", "dst", "x")
	a := avx2.broadcast(argument("a"))
	body := func(v int) {
		product := build.YMM()
		build.VMULPS(s.vector("x", v), a, product)
		build.VMOVUPS(product, s.vector("dst", v))
	}
	s.each(4, body)
	s.each(1, body)
	leave()
}

// residuals finds e⁻ˢ as 2ⁿ·2ᶠ, with n the integer nearest to −s/ln 2 and a
// polynomial for 2ᶠ that is exact to 2e-7.
func residuals(name string, size registers) {
	s := begin(name, "func(dst, scores, targets, weights []float32)", "dst", "scores", "targets", "weights")
	high, low, toBase2 := size.constant(30), size.constant(-30), size.constant(-math.Log2E)
	rounder := size.constant(3 << 22) // adding it leaves the nearest integer in the low bits
	one := size.constant(1)
	polynomial := []reg.VecVirtual{
		size.constant(0.0013264727), size.constant(0.009671513), size.constant(0.055507336), size.constant(0.24022242), size.constant(0.693147), one,
	}
	while(fits(s.at, size.bytes/4, s.length), func() {
		score, n, f, power := size.allocate(), size.allocate(), size.allocate(), size.allocate()
		build.VMINPS(s.vector("scores", 0), high, score)
		build.VMAXPS(score, low, score)
		build.VMOVAPS(rounder, n)
		build.VFMADD231PS(toBase2, score, n)
		build.VSUBPS(n, rounder, f)
		build.VFMADD231PS(toBase2, score, f)
		build.VMOVAPS(polynomial[0], power)
		for _, coefficient := range polynomial[1:] {
			build.VFMADD213PS(coefficient, f, power)
		}
		build.VPSLLD(operand.U8(23), n, n)
		build.VPADDD(n, power, power)
		build.VADDPS(one, power, power)
		build.VDIVPS(power, size.load(s.vector("weights", 0)), power)
		build.VSUBPS(power, size.load(s.vector("targets", 0)), power)
		build.VMOVUPS(power, s.vector("dst", 0))
		build.ADDQ(operand.U32(size.bytes/4), s.at)
	})
	leave()
}

func adaGradPair() {
	s := begin("adaGradPairSIMD", "func(x, xSquares, y, ySquares []float32, factor float32)", "x", "xSquares", "y", "ySquares")
	g, magic, minusHalf, threeHalves := avx2.broadcast(argument("factor")), avx2.constantBits(0x5f375a86), avx2.constant(-0.5), avx2.constant(1.5)
	s.each(1, func(int) {
		x, y := avx2.load(s.vector("x", 0)), avx2.load(s.vector("y", 0))
		dx, dy := build.YMM(), build.YMM()
		build.VMULPS(g, y, dx)
		build.VMULPS(g, x, dy)
		update := func(name string, value, d reg.VecVirtual) {
			squares, root, newton := avx2.load(s.vector(name+"Squares", 0)), build.YMM(), build.YMM()
			build.VPSRLD(operand.U8(1), squares, root)
			build.VPSUBD(root, magic, root)
			build.VMULPS(root, root, newton)
			build.VMULPS(squares, newton, newton)
			build.VFMADD213PS(threeHalves, minusHalf, newton)
			build.VMULPS(newton, root, root)
			build.VFNMADD231PS(root, d, value)
			build.VFMADD231PS(d, d, squares)
			build.VMOVUPS(value, s.vector(name, 0))
			build.VMOVUPS(squares, s.vector(name+"Squares", 0))
		}
		update("x", x, dx)
		update("y", y, dy)
	})
	leave()
}
