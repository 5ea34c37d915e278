package subword

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unicode/utf8"

	"sentbench/datasets/tokenise"
	"sentbench/internal/rawbytes"
)

const (
	keyBytes    = 16
	inlineIDs   = 3
	bucketBits  = 16
	mostSpilled = 1 << 20
)

// wordCache remembers the tokens of short words. A bucket fills one cache line,
// and holds two words.
type wordCache struct {
	buckets [1 << bucketBits][2]cachedWord
	spilled []int32 // the ids of words that have more than inlineIDs
}

type cachedWord struct {
	low, high uint64           // its bytes, with zeros after them
	ids       [inlineIDs]int32 // or, in the first, where they start in spilled
	length    uint16           // of its ids
	words     uint16           // as the words tokeniser counts them
}

// put adds a word, of which all but the ids are set, to its bucket.
func (c *wordCache) put(bucket *[2]cachedWord, word cachedWord, ids []int32) {
	word.length = uint16(len(ids))
	if len(ids) <= inlineIDs {
		copy(word.ids[:], ids)
	} else {
		if len(c.spilled) > mostSpilled {
			clear(c.buckets[:])
			c.spilled = c.spilled[:0]
		}
		word.ids[0] = int32(len(c.spilled))
		c.spilled = append(c.spilled, ids...)
	}
	if bucket[0].low == 0 {
		bucket[0] = word
	} else {
		bucket[1] = word
	}
}

// endsWord marks the ASCII white space and punctuation, which no normaliser of
// a wordByWord tokeniser removes. One may remove a control character, and so
// join its neighbours.
var endsWord = func() (ends [256]bool) {
	for c := range utf8.RuneSelf {
		ends[c] = c == ' ' || c == '\t' || c == '\n' || c == '\r' || c > ' ' && c < 0x7f && !isAlphanumeric(byte(c))
	}
	return ends
}()

func isAlphanumeric(c byte) bool { return c-'0' < 10 || c|0x20-'a' < 26 }

// leadingLetters counts the bytes, up to 8, before the first one in ASCII that
// is no letter or digit. It tests all 8 at once, by their top bits.
func leadingLetters(eight uint64) int {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	seven := eight &^ tops
	small := seven | 0x20*ones
	letters := (small + (0x80-'a')*ones) &^ (small + (0x80-'z'-1)*ones)
	digits := (seven + (0x80-'0')*ones) &^ (seven + (0x80-'9'-1)*ones)
	return bits.TrailingZeros64(^(letters|digits|eight)&tops) / 8
}

// keyMasks keep the first bytes of a key.
var keyMasks = func() (masks [keyBytes + 1][2]uint64) {
	for n := range masks {
		masks[n] = [2]uint64{1<<(8*min(n, 8)) - 1, 1<<(8*max(n-8, 0)) - 1}
	}
	return masks
}()

// encodeByWords gives what encode gives, by looking each word and punctuation
// mark up in the cache. It reads keyBytes+1 bytes of text's spare capacity.
func (e *encoder) encodeByWords(text []byte) {
	padded := text[:len(text)+keyBytes+1]
	ids, words, cache := e.ids, 0, e.cache
	for at := 0; at < len(text); {
		window := (*[keyBytes + 1]byte)(padded[at:])
		low, high := binary.LittleEndian.Uint64(window[:]), binary.LittleEndian.Uint64(window[8:])
		length := leadingLetters(low)
		length += leadingLetters(high) & -(length / 8)
		if !endsWord[window[length]] || at+length > len(text) {
			length = wordLength(text[at:])
			if length > keyBytes || slices.Contains(text[at:at+length], 0) { // it has no key of its own
				ids, words = e.encodeUncached(ids, words, text[at:at+length])
				at += length
				continue
			}
		}
		length = max(length, 1) // a punctuation mark or a space
		mask := &keyMasks[length]
		low &= mask[0]
		high &= mask[1]
		bucket := &cache.buckets[(low*0x9e3779b97f4a7c15^high*0xd6e8feb86659fd93)>>(64-bucketBits)]
		slot := &bucket[0]
		if (slot.low != low || slot.high != high) && bucket[1].low == low && bucket[1].high == high {
			bucket[0], bucket[1] = bucket[1], bucket[0] // a new word replaces the second
		}
		switch {
		case slot.low != low || slot.high != high:
			idsBefore, wordsBefore := len(ids), words
			ids, words = e.encodeUncached(ids, words, text[at:at+length])
			cache.put(bucket, cachedWord{low: low, high: high, words: uint16(words - wordsBefore)}, ids[idsBefore:])
		case slot.length <= inlineIDs:
			ids = append(ids, slot.ids[0], slot.ids[1], slot.ids[2])[:len(ids)+int(slot.length)]
			words += int(slot.words)
		default:
			ids = append(ids, cache.spilled[slot.ids[0]:][:slot.length]...)
			words += int(slot.words)
		}
		if window[length] == ' ' {
			length++
		}
		at += length
	}
	e.ids = ids
	e.words += words
}

func wordLength(text []byte) int {
	for i, c := range text {
		if endsWord[c] {
			return i
		}
	}
	return len(text)
}

func (e *encoder) encodeUncached(ids []int32, words int, word []byte) ([]int32, int) {
	e.ids = ids
	e.encode(word)
	return e.ids, words + tokenise.CountWords(rawbytes.String(word))
}
