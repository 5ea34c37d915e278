package subword

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

// addedToken is cut out of a text whole, before the model sees it.
type addedToken struct {
	Content    string `json:"content"`
	SingleWord bool   `json:"single_word"` // it does not match inside a word
	StripLeft  bool   `json:"lstrip"`      // it takes in the white space before it
	StripRight bool   `json:"rstrip"`
	Normalised bool   `json:"normalized"` // it is matched in the normalised text
}

// addedTokens are those that are matched at one stage. The zero value has none.
type addedTokens struct {
	patterns   *trie
	byID       map[int32]addedToken
	firstBytes []byte // of the patterns
	isFirst    [256]bool
}

// addTokens numbers added tokens as the tokenizers library does, whatever ids
// the file gives: by the model's vocabulary, or else after its end.
func (t *Tokeniser) addTokens(tokens []addedToken) error {
	var buffers [2][]byte
	appended := map[string]int32{}
	for _, token := range tokens {
		if token.Content == "" {
			continue
		}
		id, known := appended[token.Content]
		if !known {
			id = t.model.find(token.Content)
		}
		if id == none {
			id = int32(len(t.tokens))
			appended[token.Content] = id
			t.tokens = append(t.tokens, token.Content)
		}
		if err := checkToken(token.Content, len(t.tokens)); err != nil {
			return err
		}
		if !token.Normalised {
			t.addedRaw.add(token.Content, id, token)
			continue
		}
		pattern := string(t.normalise([]byte(token.Content), &buffers))
		if pattern == "" {
			return unsupported("the added token %.40q, which normalises to nothing,", token.Content)
		}
		t.addedNormalised.add(pattern, id, token)
		t.wordByWord = false
	}
	return nil
}

func (a *addedTokens) add(pattern string, id int32, token addedToken) {
	if a.patterns == nil {
		a.patterns = newTrie()
		a.byID = map[int32]addedToken{}
	}
	if a.patterns.find(pattern) == none {
		a.patterns.add(pattern, id)
	}
	a.byID[id] = token
	if !a.isFirst[pattern[0]] {
		a.isFirst[pattern[0]] = true
		a.firstBytes = append(a.firstBytes, pattern[0])
	}
}

func (a *addedTokens) has(id int32) bool {
	_, found := a.byID[id]
	return found
}

// skip returns the first place, from at on, where a pattern may start, or the text's length.
func (a *addedTokens) skip(text []byte, at int) int {
	switch len(a.firstBytes) {
	case 0:
		return len(text)
	case 1: // the usual case, as with [CLS] and [SEP]
		if offset := bytes.IndexByte(text[at:], a.firstBytes[0]); offset >= 0 {
			return at + offset
		}
		return len(text)
	}
	for at < len(text) && !a.isFirst[text[at]] {
		at++
	}
	return at
}

// split passes each added token of a text to found, and each stretch between
// them to between. Of matches that overlap, the leftmost and then the longest wins.
func (a *addedTokens) split(text []byte, between func([]byte), found func(id int32)) {
	done := 0
	for at := a.skip(text, 0); at < len(text); at = a.skip(text, at) {
		id, length := a.patterns.longest(root, text[at:])
		if length == 0 {
			at++
			continue
		}
		start, end := at, at+length
		at = end
		token := a.byID[id]
		if token.SingleWord && touchesWord(text[:start], text[end:]) {
			continue
		}
		if token.StripLeft && done < start {
			start = done + len(bytes.TrimRightFunc(text[done:start], unicode.IsSpace))
		}
		if token.StripRight {
			end = len(text) - len(bytes.TrimLeftFunc(text[end:], unicode.IsSpace))
		}
		if done < start {
			between(text[done:start])
		}
		found(id)
		done = end
	}
	if done < len(text) {
		between(text[done:])
	}
}

func touchesWord(before, after []byte) bool {
	previous, _ := utf8.DecodeLastRune(before)
	next, _ := utf8.DecodeRune(after)
	return isWordCharacter(previous) || isWordCharacter(next)
}
