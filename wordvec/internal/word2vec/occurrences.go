package word2vec

import "slices"

// occurrences lists the rows of one matrix that a batch uses, with repeats, and
// says where each occurrence's gradient waits to be applied.
type occurrences struct {
	words []int32
	// groupStarts has the index of each group's first word, and then len(words).
	groupStarts []int32
	// slots has a row of the gradient buffer for each occurrence. A negative value
	// is the complement of a row in the private part of the group's worker.
	slots []int32

	// private lists the words that only one group uses, group by group, from each
	// of privateStarts. The group applies them itself while they are in its cache.
	private       []update
	privateStarts []int32
	// shared lists the other words, which wait until every group has finished.
	shared []update
}

// update is a word with the consecutive slots of its gradients.
type update struct {
	word  int32
	slots span
}

func (o *occurrences) reset() {
	o.words = o.words[:0]
	o.groupStarts = append(o.groupStarts[:0], 0)
}

func (o *occurrences) endGroup() { o.groupStarts = append(o.groupStarts, int32(len(o.words))) }

func (o *occurrences) wordsOf(group int) []int32 {
	return o.words[o.groupStarts[group]:o.groupStarts[group+1]]
}

func (o *occurrences) privateTo(group int) []update {
	return o.private[o.privateStarts[group]:o.privateStarts[group+1]]
}

func (o *occurrences) groups() int { return len(o.groupStarts) - 1 }

// wordCounter is scratch space for counting the distinct words of a batch.
type wordCounter struct {
	tallyOf []int32 // for each word of the vocabulary, its index in tallies plus 1, or 0
	tallies []tally
}

type tally struct {
	word, count           int32
	firstGroup, lastGroup int32
	// The word's next occurrence gets nextSlot, which then moves by direction.
	nextSlot, direction int32
}

// count lists the distinct words in the order of their first occurrences, and
// leaves each occurrence's index into that list in o.slots.
func (c *wordCounter) count(o *occurrences) []tally {
	c.tallies = slices.Grow(c.tallies[:0], len(o.words))[:len(o.words)]
	o.slots = slices.Grow(o.slots[:0], len(o.words))[:len(o.words)]
	tallies, tallyOf := c.tallies, c.tallyOf
	var distinct int32
	for group := range o.groups() {
		slots := o.slots[o.groupStarts[group]:]
		for i, word := range o.wordsOf(group) {
			// A fresh tally is made ready for every word, so that the choice below
			// needs no branch. Whether a word is new cannot be predicted.
			tallies[distinct] = tally{word: word, firstGroup: int32(group)}
			index := tallyOf[word] - 1
			isNew := int32(uint32(index) >> 31)
			index += isNew * (distinct + 1)
			distinct += isNew
			tallyOf[word] = index + 1
			tallies[index].count++
			tallies[index].lastGroup = int32(group)
			slots[i] = index
		}
	}
	for i := range distinct {
		tallyOf[tallies[i].word] = 0
	}
	return tallies[:distinct]
}

// assignSlots gives the occurrences of each word consecutive slots.
func (o *occurrences) assignSlots(counter *wordCounter) {
	tallies := counter.count(o)
	o.private, o.shared = o.private[:0], o.shared[:0]
	o.privateStarts = append(o.privateStarts[:0], 0)
	var next int
	var sharedSlots span
	for group := range int32(o.groups()) {
		var privateSlots span
		for ; next < len(tallies) && tallies[next].firstGroup == group; next++ {
			t := &tallies[next]
			if t.lastGroup == group {
				privateSlots = span{privateSlots.hi, privateSlots.hi + t.count}
				o.private = append(o.private, update{t.word, privateSlots})
				t.nextSlot, t.direction = ^privateSlots.lo, -1
			} else {
				sharedSlots = span{sharedSlots.hi, sharedSlots.hi + t.count}
				o.shared = append(o.shared, update{t.word, sharedSlots})
				t.nextSlot, t.direction = sharedSlots.lo, 1
			}
		}
		o.privateStarts = append(o.privateStarts, int32(len(o.private)))
	}
	for i, index := range o.slots {
		t := &tallies[index]
		o.slots[i] = t.nextSlot
		t.nextSlot += t.direction
	}
}
