package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// blockRows rows are served together, so that each load feeds several products.
const blockRows = 4

// rows is an operand that is passed as four arguments. Strides are in bytes.
type rows struct{ data, index, count, stride operand.Mem }

func rowsSignature(name string) string {
	return name + " *float32, " + name + "Index *int32, " + name + "Count, " + name + "Stride int"
}

func rowsArgument(name string) rows {
	return rows{argument(name), argument(name + "Index"), argument(name + "Count"), argument(name + "Stride")}
}

// address returns the start of the row listed at position at+offset.
func (r rows) address(at reg.Register, offset int) reg.GPVirtual {
	p := load(r.index)
	build.MOVLQSX(operand.Mem{Base: p, Index: at, Scale: 4, Disp: 4 * offset}, p)
	build.IMULQ(r.stride, p)
	build.ADDQ(r.data, p)
	return p
}

// clamped returns at+offset, or the last position if that is past the end: a
// block that overhangs the list does the last row's work again.
func (r rows) clamped(at reg.Register, offset int) reg.GPVirtual {
	position, last := build.GP64(), load(r.count)
	build.DECQ(last)
	build.LEAQ(operand.Mem{Base: at, Disp: offset}, position)
	build.CMPQ(position, last)
	build.CMOVQGT(last, position)
	return position
}

var dotsSignature = "func(dst *float32, step int, " + rowsSignature("a") + ", " + rowsSignature("b") + ", width int, queue *byte)"

func dots() {
	build.TEXT("dotsSIMD", build.NOSPLIT, dotsSignature)
	a, i := rowsArgument("a"), zero()
	const blockSpan, rowSpan = 3, 8
	oddSums := build.AllocLocal(blockRows * blockSpan * vectorBytes)
	while(fits(i, blockRows, a.count), func() { dotsOfRows(i, blockRows, blockSpan, oddSums) })
	while(fits(i, 1, a.count), func() { dotsOfRows(i, 1, rowSpan, oddSums) })
	leave()
}

// dotsOfRows takes height rows of a, from i on, against all of b, span at a time.
func dotsOfRows(i reg.Register, height, span int, oddSums operand.Mem) {
	a, b := rowsArgument("a"), rowsArgument("b")
	aRows := make([]reg.GPVirtual, height)
	for r := range aRows {
		aRows[r] = a.address(i, r)
	}
	j := zero()
	repeat(j, span, b.count, func() {
		bRows := make([]reg.GPVirtual, span)
		for c := range bRows {
			bRows[c] = b.address(b.clamped(j, c), 0)
		}
		// AVX-512 keeps 16 partial sums, so the even and the odd vectors are summed apart.
		for k, sum := range sumEveryOther(aRows, bRows, vectorBytes) {
			build.VMOVUPS(sum, oddSums.Offset(k*vectorBytes))
		}
		sums := sumEveryOther(aRows, bRows, 0)
		for k, sum := range sums {
			build.VADDPS(oddSums.Offset(k*vectorBytes), sum, sum)
		}
		storeSums(sums, i, j, height)
		prefetchRow()
	})
	build.ADDQ(operand.U8(height), i)
}

// sumEveryOther multiplies every other vector of the rows, from the given byte on.
// It returns 8 partial sums for each pair of rows, listed by b's rows.
func sumEveryOther(aRows, bRows []reg.GPVirtual, first int) []reg.VecVirtual {
	height := len(aRows)
	sums, column, done := avx2.zeros(height*len(bRows)), build.GP64(), label("summed")
	at := func(row reg.Register) operand.Mem { return operand.Mem{Base: row, Index: column, Scale: 1} }
	build.MOVQ(operand.U32(first), column)
	build.CMPQ(column, argument("width"))
	build.JGE(done)
	repeat(column, 2*vectorBytes, argument("width"), func() {
		fromB := make([]operand.Op, len(bRows))
		for c, row := range bRows {
			fromB[c] = at(row)
			if height > 1 {
				fromB[c] = avx2.load(at(row))
			}
		}
		for r, row := range aRows {
			fromA := avx2.load(at(row))
			for c := range fromB {
				build.VFMADD231PS(fromB[c], fromA, sums[c*height+r])
			}
		}
	})
	place(done)
	return sums
}

// storeSums writes a block of dot products, listed column by column, to dst.
func storeSums(sums []reg.VecVirtual, i, j reg.Register, height int) {
	step := argument("step")
	corner := load(step)
	build.IMULQ(i, corner)
	build.ADDQ(argument("dst"), corner)
	var four reg.Register
	var to reg.GPVirtual
	for k := range sums {
		if k%4 == 0 {
			four = sumFour(sums[k : k+4])
		}
		if k%height == 0 {
			to = rowsArgument("b").clamped(j, k/height)
			build.LEAQ(operand.Mem{Base: corner, Index: to, Scale: 4}, to)
		} else {
			build.ADDQ(step, to)
		}
		build.VEXTRACTPS(operand.U8(k%4), four, operand.Mem{Base: to})
	}
}

var productSignature = rowsSignature("c") + ", coefficients *float32, iStep, jStep int, " + rowsSignature("b") + ", width int, replace bool, queue *byte"

// addProduct writes the kernel for one size of register. It takes up to
// blockSpan vectors of a block of rows at a time, and up to rowSpan of a single row.
func addProduct(name string, size registers, blockSpan, rowSpan int) {
	build.TEXT(name, build.NOSPLIT, "func("+productSignature+")")
	c, i := rowsArgument("c"), zero()
	while(fits(i, blockRows, c.count), func() { addToRows(size, i, blockRows, blockSpan) })
	while(fits(i, 1, c.count), func() { addToRows(size, i, 1, rowSpan) })
	leave()
}

// addToRows updates height rows of c, from i on, at most widest vectors at a time.
func addToRows(size registers, i reg.Register, height, widest int) {
	cRows := make([]reg.GPVirtual, height)
	for r := range cRows {
		cRows[r] = rowsArgument("c").address(i, r)
	}
	eachStrip(size, widest, func(column reg.Register, span int) {
		b := rowsArgument("b")
		all := terms{coefficient: firstCoefficient(i), index: load(b.index), end: load(b.count)}
		build.LEAQ(operand.Mem{Base: all.index, Index: all.end, Scale: 4}, all.end)
		addToBlock(size, cRows, all, column, span)
	})
	build.ADDQ(operand.U8(height), i)
}

// bandProduct writes the kernel in which each row of c has its own range of b's rows.
func bandProduct(name string, size registers, widest int) {
	build.TEXT(name, build.NOSPLIT, "func("+productSignature+", bands *int32)")
	c := rowsArgument("c")
	eachStrip(size, widest, func(column reg.Register, span int) {
		i := zero()
		repeat(i, 1, c.count, func() { addToBlock(size, []reg.GPVirtual{c.address(i, 0)}, bandOf(i), column, span) })
	})
	leave()
}

// terms is a range of b's list of rows, with the address of its first coefficient.
type terms struct{ coefficient, index, end reg.GPVirtual }

func firstCoefficient(i reg.Register) reg.GPVirtual {
	g := load(argument("iStep"))
	build.IMULQ(i, g)
	build.ADDQ(argument("coefficients"), g)
	return g
}

// bandOf returns the terms of c's row i.
func bandOf(i reg.Register) terms {
	bands, lo, hi := load(argument("bands")), build.GP64(), build.GP64()
	build.MOVLQSX(operand.Mem{Base: bands, Index: i, Scale: 8}, lo)
	build.MOVLQSX(operand.Mem{Base: bands, Index: i, Scale: 8, Disp: 4}, hi)
	band := terms{coefficient: firstCoefficient(i), index: load(rowsArgument("b").index), end: hi}
	build.LEAQ(operand.Mem{Base: band.index, Index: hi, Scale: 4}, band.end)
	build.LEAQ(operand.Mem{Base: band.index, Index: lo, Scale: 4}, band.index)
	build.IMULQ(argument("jStep"), lo)
	build.ADDQ(lo, band.coefficient)
	return band
}

// eachStrip covers the width with strips of at most widest vectors.
func eachStrip(size registers, widest int, body func(column reg.Register, span int)) {
	column, finished := zero(), label("finished")
	for span := widest; span > 0; span-- {
		narrower := label("narrower")
		while(fits(column, span*size.bytes, argument("width")), func() {
			if span > 2 { // leave no lone vector, whose few sums would wait on each other
				build.CMPQ(fits(column, (span+1)*size.bytes, argument("width"))())
				build.JEQ(narrower)
			}
			body(column, span)
			build.ADDQ(operand.U32(span*size.bytes), column)
			build.CMPQ(column, argument("width"))
			build.JEQ(finished)
		})
		place(narrower)
	}
	place(finished)
}

func addToBlock(size registers, cRows []reg.GPVirtual, t terms, column reg.Register, span int) {
	b, height := rowsArgument("b"), len(cRows)
	g, index, end := t.coefficient, t.index, t.end
	coefficients := []operand.Mem{{Base: g}}
	if height > 1 {
		iStep, thrice := load(argument("iStep")), build.GP64()
		build.LEAQ(operand.Mem{Base: iStep, Index: iStep, Scale: 2}, thrice)
		coefficients = append(coefficients,
			operand.Mem{Base: g, Index: iStep, Scale: 1},
			operand.Mem{Base: g, Index: iStep, Scale: 2},
			operand.Mem{Base: g, Index: thrice, Scale: 1})
	}
	bColumn := load(b.data)
	build.ADDQ(column, bColumn)

	sums := size.zeros(height * span)
	repeat(index, 4, end, func() {
		row := build.GP64()
		build.MOVLQSX(operand.Mem{Base: index}, row)
		build.IMULQ(b.stride, row)
		build.ADDQ(bColumn, row)
		fromB := make([]operand.Op, span)
		for v := range fromB {
			at := operand.Mem{Base: row, Disp: v * size.bytes}
			fromB[v] = at
			if height > 1 {
				fromB[v] = size.load(at)
			}
		}
		for r := range height {
			factor := size.broadcast(coefficients[r])
			for v := range span {
				build.VFMADD231PS(fromB[v], factor, sums[r*span+v])
			}
		}
		build.ADDQ(argument("jStep"), g)
	})
	store := func(add bool) {
		// Row by row, so that a row listed twice gets both sums.
		for k, sum := range sums {
			at := operand.Mem{Base: cRows[k/span], Index: column, Scale: 1, Disp: k % span * size.bytes}
			if add {
				build.VADDPS(at, sum, sum)
			}
			build.VMOVUPS(sum, at)
		}
	}
	replace, stored := label("replace"), label("stored")
	build.CMPB(argument("replace"), operand.U8(0))
	build.JNE(replace)
	store(true)
	build.JMP(stored)
	place(replace)
	store(false)
	place(stored)
	prefetchRow()
}
