package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// dotsAVX512 writes the dot products for a multiple of blockRows rows of a, with
// blockRows rows of b at a time.
func dotsAVX512() {
	build.TEXT("dotsAVX512", build.NOSPLIT, dotsSignature)
	a, b := rowsArgument("a"), rowsArgument("b")
	// The rows' addresses take nearly every register, so the positions stay in memory.
	i, j := build.AllocLocal(8), build.AllocLocal(8)
	countUpTo(i, a.count, func() {
		aRows, firstOfA := make([]reg.GPVirtual, blockRows), load(i)
		for r := range aRows {
			aRows[r] = a.address(firstOfA, r)
		}
		countUpTo(j, b.count, func() {
			const blocksAhead = 2
			bRows, laterRows := b.clampedBlock(j, 0), b.clampedBlock(j, blocksAhead*blockRows)
			sums := sumBlock(aRows, bRows, laterRows)
			storeBlock(sums, load(i), load(j))
			prefetchRow()
		})
	})
	leave()
}

// countUpTo runs body for each multiple of blockRows below count, and at least once.
func countUpTo(position, count operand.Mem, body func()) {
	top := label("block")
	build.MOVQ(operand.U32(0), position)
	place(top)
	body()
	build.ADDQ(operand.U8(blockRows), position)
	build.CMPQ(load(position), count)
	build.JLT(top)
}

// clampedBlock returns the starts of blockRows rows, from the given offset after a position.
func (r rows) clampedBlock(position operand.Mem, offset int) []reg.GPVirtual {
	starts := make([]reg.GPVirtual, blockRows)
	for k := range starts {
		starts[k] = r.address(r.clamped(load(position), offset+k), 0)
	}
	return starts
}

// sumBlock returns 16 partial sums for each pair of rows, listed by a's rows. Meanwhile it prefetches laterRows.
func sumBlock(aRows, bRows, laterRows []reg.GPVirtual) []reg.VecVirtual {
	sums, column := avx512.zeros(len(aRows)*len(bRows)), zero()
	addColumns := func(load func(operand.Mem) reg.VecVirtual) {
		at := func(row reg.Register) operand.Mem { return operand.Mem{Base: row, Index: column, Scale: 1} }
		var fromB []reg.VecVirtual
		for _, row := range bRows {
			fromB = append(fromB, load(at(row)))
		}
		for _, row := range laterRows {
			build.PREFETCHT0(at(row))
		}
		for r, row := range aRows {
			fromA := load(at(row))
			for c := range fromB {
				build.VFMADD231PS(fromB[c], fromA, sums[r*len(bRows)+c])
			}
		}
	}
	wholeVectors, halfVector, done := load(argument("width")), label("halfVector"), label("summed")
	build.ANDQ(operand.I8(-avx512.bytes), wholeVectors)
	build.JEQ(halfVector)
	repeat(column, avx512.bytes, wholeVectors, func() { addColumns(avx512.load) })
	build.CMPQ(column, argument("width"))
	build.JEQ(done)
	place(halfVector)
	addColumns(func(from operand.Mem) reg.VecVirtual {
		v := avx512.zeros(1)[0]
		build.VMOVUPS(from, v.AsY())
		return v
	})
	place(done)
	return sums
}

// addHalves adds the two halves of x in the lower half of the result, and those of y in its upper half.
func addHalves(x, y reg.VecVirtual) reg.VecVirtual {
	lower := build.ZMM()
	build.VSHUFF32X4(operand.U8(0b01_00_01_00), y, x, lower)
	build.VSHUFF32X4(operand.U8(0b11_10_11_10), y, x, x)
	build.VADDPS(x, lower, x)
	return x
}

// storeBlock adds up the lanes of sumBlock's sums in AVX2's order, and writes them to dst.
func storeBlock(sums []reg.VecVirtual, i, j reg.Register) {
	to := load(argument("step"))
	build.IMULQ(i, to)
	build.ADDQ(argument("dst"), to)
	build.LEAQ(operand.Mem{Base: to, Index: j, Scale: 4}, to)

	rowsLeft, bits, wanted := load(argument("bCount")), build.GP64(), build.K()
	build.SUBQ(j, rowsLeft)
	build.MOVQ(operand.U32(1<<blockRows-1), bits)
	build.BZHIQ(rowsLeft, bits, bits) // Dots passes fewer than 256 rows, so the count fits its byte.
	build.KMOVW(bits.As32(), wanted)

	for ; len(sums) > 0; sums = sums[2*blockRows:] { // Two of a's rows are served at a time.
		var pairs []reg.VecVirtual
		for k := range blockRows {
			pairs = append(pairs, addHalves(sums[2*k], sums[2*k+1]))
		}
		folded, swapped := avx512.foldFour(pairs), build.ZMM()
		build.VSHUFF32X4(operand.U8(0b10_11_00_01), folded, folded, swapped)
		build.VADDPS(swapped, folded, folded)
		// The lower half now holds the products with b's even rows, and the upper half the others.
		odd := build.XMM()
		build.VEXTRACTF32X4(operand.U8(2), folded, odd)
		for _, interleave := range []func(...operand.Op){build.VUNPCKLPS, build.VUNPCKHPS} {
			row := build.XMM()
			interleave(odd, folded.AsX(), row)
			build.VMOVUPS(row, wanted, operand.Mem{Base: to})
			build.ADDQ(argument("step"), to)
		}
	}
}
