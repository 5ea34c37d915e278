package steps

import (
	"context"
	"slices"
	"strings"

	"sentbench/datasets/tokenise"
	"sentbench/internal/rng"
)

// folded is the tokeniser by which texts are compared, whatever the vectors use.
var folded = tokenise.Tokeniser{Kind: tokenise.Words, Case: tokenise.Fold}

// findCopies gives for each text the first one with the same bag of words. It identifies
// a bag by the sum of its words' 64-bit hashes, which their order does not change.
func findCopies(tokens *tokenise.Texts) []int {
	copies := make([]int, tokens.Len())
	firstWith := map[uint64]int{}
	for i := range copies {
		var bag uint64
		for _, word := range tokens.Text(i) {
			bag += rng.Mix(uint64(word+1) * rng.Golden)
		}
		if _, seen := firstWith[bag]; !seen {
			firstWith[bag] = i
		}
		copies[i] = firstWith[bag]
	}
	return copies
}

// joinNearCopies adds to the copies those texts that differ only by identifiers, as
// reposts do. An identifier is a link, an @name or a word with a digit, that no other
// text has. A classifier can learn nothing from one, so such texts leak as copies do.
func joinNearCopies(ctx context.Context, texts []string, copies []int) ([]int, error) {
	// If a text keeps fewer words than this, or the task fewer distinct texts, then
	// the identifiers are what tells the texts apart, and they stay.
	const fewestWords, fewestTexts = 3, 10
	const shared = -1
	holder := map[string]int{} // for each possible identifier, the text that has it
	for i, text := range texts {
		if copies[i] != i || !mayHoldIdentifier(text) {
			continue
		}
		for word := range strings.FieldsSeq(text) {
			if !mayHoldIdentifier(word) {
				continue
			}
			if other, seen := holder[word]; !seen {
				holder[word] = i
			} else if other != i {
				holder[word] = shared
			}
		}
	}
	trimmed := slices.Clone(texts)
	anyTrimmed := false
	for i, text := range texts {
		if copies[i] != i || !mayHoldIdentifier(text) {
			continue
		}
		words := strings.Fields(text)
		rest := slices.DeleteFunc(words, func(word string) bool { return mayHoldIdentifier(word) && holder[word] == i })
		if len(rest) < len(words) && len(rest) >= fewestWords {
			trimmed[i] = strings.Join(rest, " ")
			anyTrimmed = true
		}
	}
	if !anyTrimmed {
		return copies, nil
	}
	for i, first := range copies {
		trimmed[i] = trimmed[first]
	}
	tokens, err := folded.Texts(ctx, trimmed)
	if err != nil {
		return nil, err
	}
	joined := findCopies(tokens)
	if distinct := slices.Compact(slices.Sorted(slices.Values(joined))); len(distinct) < fewestTexts {
		return copies, nil
	}
	return joined, nil
}

func mayHoldIdentifier(text string) bool {
	return strings.ContainsAny(text, "0123456789@") || strings.Contains(text, "://")
}

// PairCopies gives for each pair the first one whose two texts are copies of its own, in either order.
func (t *Task) PairCopies() []int {
	copies := make([]int, len(t.Copies)/2)
	firstWith := map[[2]int]int{}
	for pair := range copies {
		a, b := t.Copies[2*pair], t.Copies[2*pair+1]
		sides := [2]int{min(a, b), max(a, b)}
		if _, seen := firstWith[sides]; !seen {
			firstWith[sides] = pair
		}
		copies[pair] = firstWith[sides]
	}
	return copies
}

// GroupsOf returns the first copy of each of the given items, as the Groups of a
// cell's items. It returns nil if none is a copy of another.
func GroupsOf(copies, items []int) []int {
	groups := make([]int, len(items))
	distinct := map[int]bool{}
	for i, item := range items {
		groups[i] = copies[item]
		distinct[groups[i]] = true
	}
	if len(distinct) == len(items) {
		return nil
	}
	return groups
}
