package cooccur

import (
	"context"
	"encoding/binary"
	"math/bits"
	"slices"

	"sentbench/datasets/corpus"
)

// denseRow collects one word's counts. Emptying it takes time in proportion to
// the cells that were touched, not to the vocabulary.
type denseRow struct {
	sums    []uint64
	touched []int32 // the first used entries are the contexts with a sum
	used    int
	marks   []uint64 // a bit for each context, for sorting
}

func newDenseRow(words int) *denseRow {
	return &denseRow{sums: make([]uint64, words), touched: make([]int32, words+1), marks: make([]uint64, words/64+1)}
}

// add is written so that it compiles without a branch, which would often be
// mispredicted. It returns the new number of touched cells.
func add(sums []uint64, touched []int32, used int, context int32, weight uint64) int {
	sum, fresh := sums[context], 0
	if sum == 0 {
		fresh = 1
	}
	touched[used], sums[context] = context, sum+weight
	return used + fresh
}

// addNeighbours adds the window around each of the places.
func (r *denseRow) addNeighbours(ctx context.Context, ids, places []int32, weights []uint64) error {
	const batch = 1 << 14
	for some := range slices.Chunk(places, batch) {
		if err := ctx.Err(); err != nil {
			return err
		}
		r.addSide(ids, some, weights, -1)
		r.addSide(ids, some, weights, +1)
	}
	return nil
}

func (r *denseRow) addSide(ids, places []int32, weights []uint64, step int32) {
	sums, touched, used := r.sums, r.touched, r.used
	for _, at := range places {
		for _, weight := range weights {
			at += step
			if ids[at] == corpus.EndOfLine {
				break
			}
			used = add(sums, touched, used, ids[at], weight)
		}
	}
	r.used = used
}

// takeContexts returns the touched contexts in rising order, and forgets them.
// The caller zeroes their sums.
func (r *denseRow) takeContexts() []int32 {
	contexts := r.touched[:r.used]
	r.used = 0
	const marksPerCell = 32 // past this, scanning the marks is slower than sorting
	if len(r.marks) > marksPerCell*len(contexts) {
		slices.Sort(contexts)
		return contexts
	}
	for _, c := range contexts {
		r.marks[c>>6] |= 1 << (c & 63)
	}
	contexts = contexts[:0]
	for i, marks := range r.marks {
		for ; marks != 0; marks &= marks - 1 {
			contexts = append(contexts, int32(i<<6+bits.TrailingZeros64(marks)))
		}
	}
	clear(r.marks)
	return contexts
}

// drainTo empties the row onto the end of a piece, and returns its total too.
// A row is stored as its length in bytes, then two varints for each cell: the
// step from the previous context, and the sum.
func (r *denseRow) drainTo(piece []byte) (_ []byte, total uint64) {
	head := len(piece)
	piece = append(piece, make([]byte, headBytes)...)
	previous := int32(0)
	for _, c := range r.takeContexts() {
		piece = binary.AppendUvarint(binary.AppendUvarint(piece, uint64(c-previous)), r.sums[c])
		total += r.sums[c]
		previous, r.sums[c] = c, 0
	}
	binary.LittleEndian.PutUint32(piece[head:], uint32(len(piece)-head-headBytes))
	return piece, total
}

const headBytes = 4

// addStored adds the cells that drainTo wrote, and reports whether they parsed.
func (r *denseRow) addStored(cells []byte) bool {
	for context := uint64(0); len(cells) > 0; {
		step, a := binary.Uvarint(cells)
		sum, b := binary.Uvarint(cells[max(a, 0):])
		context += step
		// The last test catches both a sum of zero and an overflow.
		if a <= 0 || b <= 0 || context >= uint64(len(r.sums)) || r.sums[context]+sum <= r.sums[context] {
			return false
		}
		r.used = add(r.sums, r.touched, r.used, int32(context), sum)
		cells = cells[a+b:]
	}
	return true
}
