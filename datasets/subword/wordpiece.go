package subword

import (
	"encoding/json"
	"errors"
	"fmt"
	"unicode/utf8"
)

// wordPiece takes the longest token that a word starts with, and then the
// longest continuations. A word that cannot be spelled so is unknown as a whole.
type wordPiece struct {
	*trie
	prefix      string // of the tokens that continue a word
	afterPrefix int32  // the node at which those start, or none
	longestWord int    // in characters
	unknown     int32
}

func (t *Tokeniser) setWordPiece(d modelDocument) error {
	if d.Prefix == nil || d.LongestWord == nil {
		return errors.New("the WordPiece model lacks continuing_subword_prefix or max_input_chars_per_word")
	}
	var ids map[string]int32
	if err := json.Unmarshal(d.Vocabulary, &ids); err != nil {
		return fmt.Errorf("the WordPiece vocabulary is damaged: %w", err)
	}
	size := 0
	for _, id := range ids {
		// A vocabulary made from a list with repeated lines skips a few ids.
		if id < 0 || int(id) > 2*len(ids) {
			return fmt.Errorf("the vocabulary has %d tokens, and an id far outside that range", len(ids))
		}
		size = max(size, int(id)+1)
	}
	t.tokens = make([]string, size)
	for token, id := range ids {
		t.tokens[id] = max(t.tokens[id], token) // the choice between two spellings must not follow the map's order
	}
	m := &wordPiece{trie: newTrie(), prefix: *d.Prefix, longestWord: *d.LongestWord}
	for token, id := range ids {
		if err := checkToken(token, size); err != nil {
			return err
		}
		m.add(token, id)
	}
	m.afterPrefix, _ = m.walk(m.prefix)
	m.unknown = m.find(d.UnknownToken)
	if m.unknown == none {
		return fmt.Errorf("the unknown token %.40q is not in the vocabulary", d.UnknownToken)
	}
	t.model = m
	t.unknown = m.unknown
	return nil
}

// checkToken applies the limits to one token of a vocabulary of some size.
func checkToken(token string, size int) error {
	if size > MaxTokens {
		return fmt.Errorf("the vocabulary has %d tokens, and the limit is %d", size, MaxTokens)
	}
	if len(token) > longestToken {
		return fmt.Errorf("a token is longer than the limit of %d bytes", longestToken)
	}
	return nil
}

func (m *wordPiece) appendIDs(ids []int32, word []byte, _ *[]step) []int32 {
	if len(word) > m.longestWord && utf8.RuneCount(word) > m.longestWord {
		return append(ids, m.unknown)
	}
	before := len(ids)
	for node := int32(root); len(word) > 0; node = m.afterPrefix {
		if node == none {
			return append(ids[:before], m.unknown)
		}
		id, length := m.longest(node, word)
		if length == 0 {
			return append(ids[:before], m.unknown)
		}
		ids = append(ids, id)
		word = word[length:]
	}
	return ids
}
