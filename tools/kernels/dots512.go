package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// blockPairs pairs of b's rows are served together.
const blockPairs = 4

// dotsAVX512 writes the dot products for a multiple of blockRows rows of a. A
// register holds two 8-lane sums, one for each of a pair of b's rows, so that
// the order of summation is AVX2's.
func dotsAVX512() {
	build.TEXT("dotsAVX512", build.NOSPLIT, dotsSignature)
	// The rows' addresses take nearly every register, so the positions stay in memory.
	i, j := build.AllocLocal(8), build.AllocLocal(8)
	nextRows, nextBlock, blockDone := label("rows"), label("block"), label("blockDone")
	build.MOVQ(operand.U32(0), i)
	place(nextRows)
	build.MOVQ(operand.U32(0), j)
	place(nextBlock)
	for pairs := blockPairs; pairs > 0; pairs-- {
		fewer := label("fewer")
		build.CMPQ(rowsLeft(j), operand.U8(2*pairs-1))
		build.JLT(fewer)
		storePairs(sumPairs(i, j, pairs), i, j)
		build.JMP(blockDone)
		place(fewer)
	}
	place(blockDone)
	prefetchRow()
	build.ADDQ(operand.U8(2*blockPairs), j)
	build.CMPQ(load(j), argument("bCount"))
	build.JLT(nextBlock)
	build.ADDQ(operand.U8(blockRows), i)
	build.CMPQ(load(i), argument("aCount"))
	build.JLT(nextRows)
	leave()
}

// rowsLeft returns how many of b's rows lie at or after position j.
func rowsLeft(j operand.Mem) reg.GPVirtual {
	left := load(argument("bCount"))
	build.SUBQ(j, left)
	return left
}

// sumPairs multiplies a block of a's rows by some pairs of b's rows. It returns
// blockPairs sums for each row of a, of which the unused ones are zero.
func sumPairs(i, j operand.Mem, pairs int) []reg.VecVirtual {
	a, b := rowsArgument("a"), rowsArgument("b")
	bRows, firstOfB := make([]reg.GPVirtual, 2*pairs), load(j)
	for c := range len(bRows) - 1 {
		bRows[c] = b.address(firstOfB, c)
	}
	bRows[len(bRows)-1] = b.address(b.clamped(firstOfB, len(bRows)-1), 0)
	aRows, firstOfA := make([]reg.GPVirtual, blockRows), load(i)
	for r := range aRows {
		aRows[r] = a.address(firstOfA, r)
	}
	sums, column := avx512.zeros(blockRows*blockPairs), zero()
	at := func(row reg.Register) operand.Mem { return operand.Mem{Base: row, Index: column, Scale: 1} }
	repeat(column, vectorBytes, argument("width"), func() {
		fromB := make([]reg.VecVirtual, pairs)
		for c := range fromB {
			fromB[c] = build.ZMM()
			// On Zen 5, two masked broadcasts would make the whole loop a fifth slower.
			build.VMOVUPS(at(bRows[2*c]), fromB[c].AsY())
			build.VINSERTF32X8(operand.U8(1), at(bRows[2*c+1]), fromB[c], fromB[c])
		}
		for r, row := range aRows {
			fromA := build.ZMM()
			build.VBROADCASTF32X8(at(row), fromA)
			for c := range fromB {
				build.VFMADD231PS(fromB[c], fromA, sums[r*blockPairs+c])
			}
		}
	})
	return sums
}

// storePairs writes the dot products that sumPairs left in lanes to dst.
func storePairs(sums []reg.VecVirtual, i, j operand.Mem) {
	to := load(argument("step"))
	build.IMULQ(i, to)
	build.ADDQ(argument("dst"), to)
	build.LEAQ(operand.Mem{Base: to, Index: load(j), Scale: 4}, to)

	bits, wanted := build.GP64(), build.K()
	build.MOVQ(operand.U32(0xff), bits)
	build.BZHIQ(rowsLeft(j), bits, bits) // Dots passes fewer than 256 rows, so the count fits its byte.
	build.KMOVW(bits.As32(), wanted)

	for r := range blockRows {
		folded := avx512.foldFour(sums[r*blockPairs:][:blockPairs])
		swapped := build.ZMM()
		build.VSHUFF32X4(operand.U8(0b10_11_00_01), folded, folded, swapped)
		build.VADDPS(swapped, folded, folded)
		// The lower half now holds the even rows' products, and the upper half the odd rows'.
		odd, first, second := build.YMM(), build.YMM(), build.YMM()
		build.VEXTRACTF32X8(operand.U8(1), folded, odd)
		build.VUNPCKLPS(odd, folded.AsY(), first)
		build.VUNPCKHPS(odd, folded.AsY(), second)
		build.VINSERTF32X4(operand.U8(1), second.AsX(), first, first)
		build.VMOVUPS(first, wanted, operand.Mem{Base: to})
		build.ADDQ(argument("step"), to)
	}
}
