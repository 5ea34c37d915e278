package tokenise

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"slices"
)

// table numbers words in the order that they are added. It is an open-addressing
// hash table whose slots hold short words whole, so that a look-up usually
// touches one cache line and follows no pointer.
type table struct {
	slots []slot // a power of two, at most half full
	shift uint8
	text  []byte // the words, end to end
	ends  []int
}

// key is a short word with its length plus one in the top byte, or a long word's hash.
type key struct {
	lo uint64
	hi uint32
}

type slot struct {
	lo uint64
	hi uint32 // 0 in an empty slot
	id int32
}

const (
	keyBytes      = 12
	longestInline = keyBytes - 1
	longWord      = 0xff << 24
	firstSlots    = 1 << 8
	absent        = -1
)

// The seed keeps a text from being built to collide. No id depends on it.
var (
	seed       = maphash.MakeSeed()
	scrambling = maphash.String(seed, "")
)

// inlineMasks keeps the bytes of a word of each length. Its last entry, for longer words, keeps none.
var inlineMasks = func() (masks [keyBytes + 1]key) {
	for n := range keyBytes {
		masks[n] = key{lo: 1<<(8*min(n, 8)) - 1, hi: 1<<(8*max(n-8, 0)) - 1}
	}
	return masks
}()

// keyOf may read up to keyBytes of word's capacity.
func keyOf(word []byte) key {
	if len(word) > longestInline {
		return longKey(word)
	}
	return inlineKey((*[keyBytes]byte)(word[:keyBytes]), len(word))
}

// inlineKey returns the key of a short word that starts text. For a long word it returns one that no slot has.
func inlineKey(text *[keyBytes]byte, length int) key {
	length = min(length, keyBytes)
	mask := inlineMasks[length]
	return key{binary.LittleEndian.Uint64(text[:]) & mask.lo, binary.LittleEndian.Uint32(text[8:])&mask.hi | uint32(length+1)<<24}
}

func longKey(word []byte) key { return key{maphash.Bytes(seed, word), longWord} }

func (t *table) home(k key) uint64 {
	hi, lo := bits.Mul64(k.lo^scrambling, uint64(k.hi)^0x9e3779b97f4a7c15)
	return (hi ^ lo) * 0xd6e8feb86659fd93 >> (t.shift & 63)
}

func (t *table) len() int { return len(t.ends) }

func (t *table) word(id int32) []byte {
	if id == 0 {
		return t.text[:t.ends[0]]
	}
	return t.text[t.ends[id-1]:t.ends[id]]
}

// reset empties the table. A zero table needs it before use.
func (t *table) reset() {
	t.text = t.text[:0]
	t.ends = t.ends[:0]
	t.slots = t.slots[:0]
	t.resize(firstSlots)
}

func (t *table) find(k key, word []byte) int32 {
	for i := t.home(k); ; i = (i + 1) & uint64(len(t.slots)-1) {
		s := &t.slots[i]
		if s.lo == k.lo && s.hi == k.hi && (k.hi != longWord || bytes.Equal(t.word(s.id), word)) {
			return s.id
		}
		if s.hi == 0 {
			return absent
		}
	}
}

// intern returns a word's number, adding the word if it is new.
func (t *table) intern(word []byte) int32 {
	k := keyOf(word)
	if id := t.find(k, word); id != absent {
		return id
	}
	if 2*t.len() >= len(t.slots) {
		t.resize(2 * len(t.slots))
	}
	id := int32(t.len())
	t.place(slot{k.lo, k.hi, id})
	t.text = slices.Grow(append(t.text, word...), keyBytes) // spare capacity for keyOf
	t.ends = append(t.ends, len(t.text))
	return id
}

func (t *table) place(s slot) {
	i := t.home(key{s.lo, s.hi})
	for t.slots[i].hi != 0 {
		i = (i + 1) & uint64(len(t.slots)-1)
	}
	t.slots[i] = s
}

func (t *table) resize(size int) {
	old := t.slots
	t.slots, t.shift = make([]slot, size), uint8(64-bits.TrailingZeros(uint(size)))
	clear(t.slots) // A fresh page that is read before it is written faults twice.
	for _, s := range old {
		if s.hi != 0 {
			t.place(s)
		}
	}
}
