package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

// These are the offsets of the fields of kernel.Prefetcher.
const (
	queueLeft = 8 * iota
	queueData
	queueIndex
	queueStride
	queueWidth
)

// prefetchRow starts to load the queue's next row into the cache, if there is one.
func prefetchRow() {
	const lineBytes = 64
	queue, done := load(argument("queue")), label("prefetched")
	field := func(offset int) operand.Mem { return operand.Mem{Base: queue, Disp: offset} }
	build.TESTQ(queue, queue)
	build.JEQ(done)
	left := load(field(queueLeft))
	build.DECQ(left)
	build.JLT(done)
	build.MOVQ(left, field(queueLeft))
	at := rows{data: field(queueData), index: field(queueIndex), stride: field(queueStride)}.address(left, 0)
	end := load(field(queueWidth))
	build.ADDQ(at, end)
	repeat(at, lineBytes, end, func() { build.PREFETCHT0(operand.Mem{Base: at}) })
	place(done)
}
