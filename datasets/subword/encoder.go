package subword

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"sentbench/datasets/tokenise"
)

// encoder is one goroutine's scratch space, with the stages connected to it.
type encoder struct {
	*Tokeniser
	ids []int32

	text       []byte
	normalised [2][]byte
	steps      []step
	split      func(text []byte) // the pre-tokenisers, and then the model

	cache *wordCache // nil unless wordByWord
	words int        // counted by the cache in this text
}

// borrow returns an idle encoder. They are kept, since their caches are worth keeping.
func (t *Tokeniser) borrow() *encoder {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if last := len(t.idle) - 1; last >= 0 {
		e := t.idle[last]
		t.idle = t.idle[:last]
		return e
	}
	e := &encoder{Tokeniser: t}
	e.split = func(piece []byte) { e.ids = t.model.appendIDs(e.ids, piece, &e.steps) }
	for _, s := range slices.Backward(t.splitters) {
		e.split = s.connect(e.split)
	}
	if t.wordByWord {
		e.cache = new(wordCache)
	}
	return e
}

func (t *Tokeniser) giveBack(e *encoder) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	e.ids = nil // they are the caller's
	t.idle = append(t.idle, e)
}

// IDs returns the ids of a text, those of the unknown token included. Bytes
// that are not UTF-8 count as U+FFFD.
func (t *Tokeniser) IDs(text string) []int32 {
	e := t.borrow()
	defer t.giveBack(e)
	ids, _ := e.appendIDs(nil, text)
	return ids
}

// Unknown returns the id of the unknown token.
func (t *Tokeniser) Unknown() int32 { return t.unknown }

// appendIDs also counts the text's words, as the words tokeniser finds them.
func (e *encoder) appendIDs(ids []int32, text string) (longer []int32, words int) {
	e.ids = ids
	e.words = 0
	e.text = append(e.text[:0], text...)
	if !utf8.Valid(e.text) {
		e.text = bytes.ToValidUTF8(e.text, []byte(string(utf8.RuneError)))
	}
	e.text = slices.Grow(e.text, keyBytes+1) // the cache reads past the end

	counted := e.wordByWord
	between := e.encode
	if e.wordByWord {
		between = e.encodeByWords
	}
	e.addedRaw.split(e.text, between, func(id int32) {
		e.ids = append(e.ids, id)
		counted = false
	})
	if !counted {
		e.words = tokenise.CountWords(text)
	}
	if e.longest > 0 && len(e.ids)-len(ids) > e.longest {
		e.ids = e.ids[:len(ids)+e.longest]
	}
	return e.ids, e.words
}

// encode takes a stretch of text through every stage from the normalisers on.
func (e *encoder) encode(text []byte) {
	e.addedNormalised.split(e.normalise(text, &e.normalised), e.split, func(id int32) { e.ids = append(e.ids, id) })
}

// normalise returns text itself, or memory of one of the buffers.
func (t *Tokeniser) normalise(text []byte, buffers *[2][]byte) []byte {
	for i, n := range t.normalisers {
		text = n(buffers[i%2][:0], text)
		buffers[i%2] = text
	}
	return text
}
