package subword

import "math/bits"

// trie finds the tokens with which a text starts. Its edges lie in one
// open-addressing hash table, keyed by a node and a byte.
type trie struct {
	edges []edge // a power of two, at most two thirds full
	shift uint8
	nodes int32
}

type edge struct {
	key   uint64 // 0 in an empty slot
	child int32
	token int32 // the one that ends at child, or none
}

const root = 0

func newTrie() *trie {
	t := &trie{nodes: root + 1}
	t.resize(16)
	return t
}

func keyOf(node int32, label byte) uint64 { return uint64(node+1)<<8 | uint64(label) }

// slot returns the edge with a key, or else the empty slot where it belongs.
func (t *trie) slot(key uint64) *edge {
	for i := key * 0x9e3779b97f4a7c15 >> (t.shift & 63); ; i = (i + 1) & uint64(len(t.edges)-1) {
		if e := &t.edges[i]; e.key == key || e.key == 0 {
			return e
		}
	}
}

// follow returns the edge that leaves a node with a label, or nil.
func (t *trie) follow(node int32, label byte) *edge {
	if e := t.slot(keyOf(node, label)); e.key != 0 {
		return e
	}
	return nil
}

func (t *trie) resize(size int) {
	old := t.edges
	t.edges = make([]edge, size)
	t.shift = uint8(64 - bits.TrailingZeros(uint(size)))
	for _, e := range old {
		if e.key != 0 {
			*t.slot(e.key) = e
		}
	}
}

// add gives a token an id, in place of any earlier one. An empty token is ignored.
func (t *trie) add(token string, id int32) {
	node := int32(root)
	for i := range len(token) {
		if 3*int(t.nodes) > 2*len(t.edges) {
			t.resize(2 * len(t.edges))
		}
		key := keyOf(node, token[i])
		e := t.slot(key)
		if e.key == 0 {
			*e = edge{key: key, child: t.nodes, token: none}
			t.nodes++
		}
		if i == len(token)-1 {
			e.token = id
		}
		node = e.child
	}
}

// walk returns the node that a text leads to from the root, and the token that
// ends there. Either may be none.
func (t *trie) walk(text string) (node, token int32) {
	node, token = root, none
	for i := range len(text) {
		e := t.follow(node, text[i])
		if e == nil {
			return none, none
		}
		node, token = e.child, e.token
	}
	return node, token
}

func (t *trie) find(token string) int32 {
	_, id := t.walk(token)
	return id
}

// longest returns the last token on text's path from a node, and how many bytes
// lead to it. Those are 0 if there is no such token.
func (t *trie) longest(node int32, text []byte) (token int32, length int) {
	for i, label := range text {
		e := t.follow(node, label)
		if e == nil {
			break
		}
		if e.token != none {
			token, length = e.token, i+1
		}
		node = e.child
	}
	return token, length
}

// longestToken limits a token's bytes, and with it the work at each place in a text.
const longestToken = 1 << 12
