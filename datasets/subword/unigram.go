package subword

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// unigram finds the tokens with the highest sum of scores, by Viterbi's algorithm.
type unigram struct {
	*trie
	scores       []float64 // by id
	unknown      int32
	unknownScore float64 // of one character that is no token
}

// unknownPenalty puts an unknown character's score below every token's.
const unknownPenalty = 10

func (t *Tokeniser) setUnigram(d modelDocument) error {
	if d.ByteFallback {
		return unsupported("Unigram's byte_fallback")
	}
	if d.UnknownID == nil {
		return unsupported("a Unigram model without unk_id")
	}
	var entries [][2]json.RawMessage
	if err := json.Unmarshal(d.Vocabulary, &entries); err != nil {
		return fmt.Errorf("the Unigram vocabulary is damaged: %w", err)
	}
	m := &unigram{trie: newTrie(), scores: make([]float64, len(entries)), unknown: *d.UnknownID}
	if m.unknown < 0 || int(m.unknown) >= len(entries) {
		return fmt.Errorf("unk_id is %d, and the vocabulary has %d tokens", m.unknown, len(entries))
	}
	t.tokens = make([]string, len(entries))
	for id, entry := range entries {
		var err error
		m.scores[id], err = parseScore(string(entry[1]))
		if errors.Join(err, json.Unmarshal(entry[0], &t.tokens[id])) != nil {
			return fmt.Errorf("entry %d of the Unigram vocabulary is not a token with a score", id)
		}
		if err := checkToken(t.tokens[id], len(entries)); err != nil {
			return err
		}
		m.add(t.tokens[id], int32(id))
	}
	m.unknownScore = slices.Min(m.scores) - unknownPenalty
	t.model = m
	t.unknown = m.unknown
	return nil
}

// parseScore reads a number as the tokenizers library does, which rounds twice:
// the digits to a float, and then their quotient by a power of ten. Scores tie
// often, so their last bit decides between tokens.
func parseScore(text string) (float64, error) {
	exact, err := strconv.ParseFloat(text, 64)
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(text, "-"), ".")
	digits, digitsErr := strconv.ParseUint(whole+fraction, 10, 64)
	if err != nil || digitsErr != nil { // no real score has an exponent or over 19 digits
		return exact, err
	}
	return math.Copysign(float64(digits)/math.Pow10(len(fraction)), exact), nil
}

// step is the last token of the best path to a place in the text.
type step struct {
	score  float64
	token  int32
	length int32 // of the token; 0 while no path ends here
}

func (s *step) offer(score float64, token int32, length int) {
	if s.length == 0 || score > s.score {
		*s = step{score, token, int32(length)}
	}
}

// appendIDs settles the path wherever no token spans a place, so that its
// memory does not grow with the text. The score is carried over, since the
// rounding of sums breaks ties.
func (m *unigram) appendIDs(ids []int32, piece []byte, scratch *[]step) []int32 {
	before := len(ids)
	score := 0.0
	for len(piece) > 0 {
		best := m.search(append((*scratch)[:0], step{score: score}), piece)
		*scratch = best
		end := len(best) - 1
		settled := len(ids)
		for at := end; at > 0; at -= int(best[at].length) {
			ids = append(ids, best[at].token)
		}
		slices.Reverse(ids[settled:])
		score = best[end].score
		piece = piece[end:]
	}
	bothUnknown := func(a, b int32) bool { return a == m.unknown && b == m.unknown }
	return ids[:before+len(slices.CompactFunc(ids[before:], bothUnknown))]
}

// search extends best, which has a step for each byte, up to the first place that no token spans.
func (m *unigram) search(best []step, text []byte) []step {
	for start := 0; start == 0 || start < len(best)-1; {
		_, width := utf8.DecodeRune(text[start:])
		score := best[start].score
		isToken := false // the character at start is a token by itself
		node := int32(root)
		for i, label := range text[start:] {
			e := m.follow(node, label)
			if e == nil {
				break
			}
			if e.token != none {
				best = reach(best, start+i+1)
				best[start+i+1].offer(m.scores[e.token]+score, e.token, i+1)
				isToken = isToken || i+1 == width
			}
			node = e.child
		}
		if !isToken {
			best = reach(best, start+width)
			best[start+width].offer(m.unknownScore+score, m.unknown, width)
		}
		start += width
	}
	return best
}

// reach lengthens best with empty steps until it has one for a place.
func reach(best []step, place int) []step {
	for len(best) <= place {
		best = append(best, step{})
	}
	return best
}
