package word2vec

import (
	"slices"
	"sort"

	"sentbench/internal/kernel"
)

// occurrences lists the rows that a batch uses, with repeats, and says where each
// occurrence's gradient waits to be applied.
type occurrences struct {
	groups, groupRows int
	rows              []int32
	// slots has a row of the gradient buffer for each occurrence. A negative value
	// is the complement of a row in the private part of the group's worker.
	slots []int32

	// private lists the rows that only one group uses, and not many times. They stand group
	// by group, from each of privateStarts. A group applies its own while they are in its cache.
	private       updates
	privateStarts []int
	// shared lists the other rows, which wait until every group has finished.
	shared updates
}

// updates lists rows, each with the consecutive slots of its gradients.
type updates struct {
	rows  []int32
	slots []kernel.Band
}

func (u *updates) resize(n int) {
	u.rows = slices.Grow(u.rows[:0], n)[:n]
	u.slots = slices.Grow(u.slots[:0], n)[:n]
}

func (u *updates) slice(lo, hi int) updates {
	return updates{rows: u.rows[lo:hi], slots: u.slots[lo:hi]}
}

// part cuts the updates into parts that take about equally long, and returns one.
func (u *updates) part(number, parts int) updates {
	count := len(u.rows)
	if count == 0 {
		return updates{}
	}
	// A word's own row is both read and written, so it costs as much as two gradients.
	const rowCost = 2
	total := int(u.slots[count-1].Hi) + rowCost*count
	start := func(part int) int {
		return sort.Search(count, func(i int) bool { return int(u.slots[i].Lo)+rowCost*i >= part*total/parts })
	}
	return u.slice(start(number), start(number+1))
}

func (o *occurrences) reset(groups, groupRows int) {
	count := groups * groupRows
	o.groups, o.groupRows = groups, groupRows
	o.rows = slices.Grow(o.rows[:0], count)[:count]
	o.slots = slices.Grow(o.slots[:0], count)[:count]
}

func (o *occurrences) rowsOf(group int) []int32  { return o.rows[group*o.groupRows:][:o.groupRows] }
func (o *occurrences) slotsOf(group int) []int32 { return o.slots[group*o.groupRows:][:o.groupRows] }

func (o *occurrences) privateTo(group int) updates {
	return o.private.slice(o.privateStarts[group], o.privateStarts[group+1])
}

// rowCounter is scratch space for counting the distinct rows of a batch.
type rowCounter struct {
	tallyOf []int32 // for each row of the weights, its index in tallies plus 1, or 0
	tallies []tally
}

type tally struct {
	row, count            int32
	firstGroup, lastGroup int32
	// The row's next occurrence gets nextSlot, which then moves by direction.
	nextSlot, direction int32
}

// count lists the distinct rows in the order of their first occurrences, and
// leaves each occurrence's index into that list in o.slots.
func (c *rowCounter) count(o *occurrences) []tally {
	c.tallies = slices.Grow(c.tallies[:0], len(o.rows))[:len(o.rows)]
	tallies, tallyOf := c.tallies, c.tallyOf
	var distinct int32
	for group := range o.groups {
		slots := o.slotsOf(group)
		for i, row := range o.rowsOf(group) {
			// A fresh tally is made ready for every row, so that the choice below
			// needs no branch. Whether a row is new cannot be predicted.
			tallies[distinct] = tally{row: row, firstGroup: int32(group)}
			index := tallyOf[row] - 1
			isNew := int32(uint32(index) >> 31)
			index += isNew * (distinct + 1)
			distinct += isNew
			tallyOf[row] = index + 1
			tallies[index].count++
			tallies[index].lastGroup = int32(group)
			slots[i] = index
		}
	}
	for i := range distinct {
		tallyOf[tallies[i].row] = 0
	}
	return tallies[:distinct]
}

// assignSlots gives the occurrences of each row consecutive slots.
func (o *occurrences) assignSlots(counter *rowCounter) {
	tallies := counter.count(o)
	o.private.resize(len(tallies))
	o.shared.resize(len(tallies))
	o.privateStarts = append(o.privateStarts[:0], 0)
	private, shared := o.private, o.shared
	var next, privateCount, sharedCount int
	var sharedSlots int32
	for group := range int32(o.groups) {
		var privateSlots int32
		for ; next < len(tallies) && tallies[next].firstGroup == group; next++ {
			// The row is written to both lists, and kept in one by counting.
			t := &tallies[next]
			private.rows[privateCount], shared.rows[sharedCount] = t.row, t.row
			private.slots[privateCount] = kernel.Band{Lo: privateSlots, Hi: privateSlots + t.count}
			shared.slots[sharedCount] = kernel.Band{Lo: sharedSlots, Hi: sharedSlots + t.count}
			inLaterGroup, hasMany := group-t.lastGroup, manyOccurrences-1-t.count // Each is true if negative.
			isShared := int32(uint32(inLaterGroup|hasMany) >> 31)
			isPrivate := 1 - isShared
			t.nextSlot = isShared*sharedSlots + isPrivate*^privateSlots
			t.direction = isShared - isPrivate
			sharedCount += int(isShared)
			privateCount += int(isPrivate)
			sharedSlots += isShared * t.count
			privateSlots += isPrivate * t.count
		}
		o.privateStarts = append(o.privateStarts, privateCount)
	}
	o.shared = shared.slice(0, sharedCount)
	for i, index := range o.slots {
		t := &tallies[index]
		o.slots[i] = t.nextSlot
		t.nextSlot += t.direction
	}
}
