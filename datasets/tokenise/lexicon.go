package tokenise

import (
	"bytes"
	"fmt"
	"slices"
)

// MaxWords limits the distinct words that are held in memory: those of a model,
// or of a collection of texts.
const MaxWords = 50_000_000

// Lexicon numbers words from 0 in order of first appearance. Any number of
// batches may Look at once, as long as none Commits meanwhile; committing them
// in order gives the same numbers however the text was cut into batches.
type Lexicon struct {
	known  table // the markers come first, so an id is its entry less their number
	limit  int
	padded []byte // scratch for Add
}

const markers = 3

// NewLexicon returns an empty lexicon.
func NewLexicon() *Lexicon {
	l := &Lexicon{limit: MaxWords}
	l.known.reset()
	for _, marker := range [markers]string{droppedToken, joinToken, markToken} {
		l.Add([]byte(marker))
	}
	return l
}

// Add numbers any word that does not start with a line feed, and reports whether it is new.
func (l *Lexicon) Add(word []byte) bool {
	before := l.Len()
	l.padded = slices.Grow(append(l.padded[:0], word...), keyBytes)
	l.known.intern(l.padded)
	return l.Len() > before
}

// Len returns the number of words.
func (l *Lexicon) Len() int { return l.known.len() - markers }

// Bytes returns roughly the memory that the lexicon takes. It depends on the words alone.
func (l *Lexicon) Bytes() int {
	const perWord = 40 // two slots and an end
	return len(l.known.text) + perWord*l.Len()
}

// Words returns the words by id.
func (l *Lexicon) Words() []string {
	all, ends := string(l.known.text), l.known.ends
	words := make([]string, l.Len())
	for i := range words {
		words[i] = all[ends[markers+i-1]:ends[markers+i]]
	}
	return words
}

// Look finds the ids of a batch's known words, and sets the others aside.
func (l *Lexicon) Look(b *Batch) {
	const window = 1 << 13 // keeps the edges in the first-level cache
	b.IDs, b.pending = b.IDs[:0], b.pending[:0]
	b.fresh.reset()
	for lo, hi := 0, 0; lo < len(b.text); lo = hi {
		hi = min(lo+window, len(b.text)-1)
		hi += bytes.IndexByte(b.text[hi:], separator) + 1
		l.lookWindow(b, b.edges(lo, hi))
	}
}

func (l *Lexicon) lookWindow(b *Batch, edges []int) {
	done := len(b.IDs)
	b.IDs = slices.Grow(b.IDs, len(edges)/2)[:done+len(edges)/2]
	ids := b.IDs[done:]
	l.lookAtHome(ids, b.text[:cap(b.text)], edges)
	for i, id := range ids {
		if id != notAtHome {
			continue
		}
		word := b.tokeniser.clip(b.text[edges[2*i]:edges[2*i+1]])
		if entry := l.known.find(keyOf(word), word); entry != absent {
			ids[i] = entry - markers
		} else {
			ids[i] = b.fresh.intern(word)
			b.pending = append(b.pending, done+i)
		}
	}
}

// notAtHome is neither an id nor a marker.
const notAtHome = -markers - 1

// lookAtHome sets the ids of the short words that are in their home slots, as most
// are. The others get notAtHome.
func (l *Lexicon) lookAtHome(ids []int32, text []byte, edges []int) {
	const wordsAtOnce = 128
	var keys [wordsAtOnce]key
	var homes [wordsAtOnce]uint64
	slots := l.known.slots
	for some := range slices.Chunk(ids, wordsAtOnce) {
		for i := range some {
			start, end := edges[2*i], edges[2*i+1]
			k := inlineKey((*[keyBytes]byte)(text[start:start+keyBytes]), end-start)
			keys[i], homes[i] = k, l.known.home(k)
		}
		// This loop is short and has no branch on what it finds, so many of its cache misses overlap.
		for i := range some {
			s := &slots[homes[i]]
			id := s.id - markers
			if s.lo^keys[i].lo|uint64(s.hi^keys[i].hi) != 0 {
				id = notAtHome
			}
			some[i] = id
		}
		edges = edges[2*len(some):]
	}
}

// Commit numbers the words that Look set aside, and so completes b.IDs.
func (l *Lexicon) Commit(b *Batch) error {
	ids := make([]int32, b.fresh.len())
	for i := range ids {
		ids[i] = l.known.intern(b.fresh.word(int32(i))) - markers
	}
	for _, at := range b.pending {
		b.IDs[at] = ids[b.IDs[at]]
	}
	if l.Len() > l.limit {
		return fmt.Errorf("more than %d distinct words, which is the limit", l.limit)
	}
	return nil
}
