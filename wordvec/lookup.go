package wordvec

import (
	"sync"

	"golang.org/x/text/unicode/norm"

	"sentbench/datasets/tokenise"
)

// index finds rows by word. Each map is built when it is first needed.
type index struct {
	exactOnce, foldedOnce sync.Once
	exact, folded         map[string]int32
}

// Lookup finds a token's row by the tokeniser's case rule:
//
//   - keep: the token as written;
//   - auto: as written, or else lower-cased;
//   - fold: lower-cased.
//
// The token of another tool's tokeniser must match byte for byte.
// It is safe for concurrent use. Words must not change after the first call.
func (v *Vectors) Lookup(token string) (row int32, ok bool) {
	if v.Tokeniser.IsForeign() {
		v.index.exactOnce.Do(func() { v.index.exact = firstRows(v.Words, func(word string) string { return word }) })
		row, ok = v.index.exact[token]
		return row, ok
	}
	v.index.exactOnce.Do(func() { v.index.exact = firstRows(v.Words, norm.NFC.String) })
	if v.Tokeniser.Case != tokenise.Fold {
		if row, ok = v.index.exact[token]; ok || v.Tokeniser.Case == tokenise.Keep {
			return row, ok
		}
	}
	row, ok = v.index.exact[tokenise.Lower(token)]
	return row, ok
}

// LookupWord finds a word of a word-level task. Unless the rule is to keep case,
// the first of a word's variants stands for them all, as in gensim.
func (v *Vectors) LookupWord(word string) (row int32, ok bool) {
	if v.Tokeniser.Case == tokenise.Keep {
		return v.Lookup(word)
	}
	v.index.foldedOnce.Do(func() { v.index.folded = firstRows(v.Words, Fold) })
	row, ok = v.index.folded[Fold(word)]
	return row, ok
}

// Fold returns the form in which words that differ only in letter case are equal.
func Fold(word string) string { return tokenise.Lower(norm.NFC.String(word)) }

func firstRows(words []string, form func(string) string) map[string]int32 {
	rows := make(map[string]int32, len(words))
	for i := len(words) - 1; i >= 0; i-- {
		rows[form(words[i])] = int32(i)
	}
	return rows
}
