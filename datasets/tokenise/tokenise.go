// Package tokenise turns text into words, and words into numbers.
//
// There are two tokenisers. "text8" lower-cases ASCII letters, spells each digit
// as a word of its own, and treats every other byte as a separator. "words"
// normalises to NFC and takes maximal runs of Unicode letters, marks and numbers.
package tokenise

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"sentbench/configs/settings"
	"sentbench/internal/inputerr"
)

// The kinds of tokeniser.
const (
	Text8 = "text8"
	Words = "words"

	// The next two belong to other tools' models, and New does not offer them.
	Spaces = "spaces" // fastText's: anything between ASCII white space, as it is written
	Model  = "model"  // a model's own tokenizer.json, which package subword runs
)

// The rules for letter case.
const (
	Auto = "auto" // training lower-cases; a look-up tries the token as written, then lower-cased
	Keep = "keep" // case is never changed
	Fold = "fold" // every token is lower-cased
)

// MaxTokenBytes is the length at which a token is cut off.
const MaxTokenBytes = 1024

// Tokeniser is a way of splitting text. The zero value acts as "words", "auto".
type Tokeniser struct {
	Kind string `json:"kind"`
	Case string `json:"case"`
}

// New checks a kind and a case rule. Empty ones mean "words" and "auto". Errors
// are laid on the settings "tokeniser" and "case".
func New(kind, letterCase string) (Tokeniser, error) {
	if kind == "" {
		kind = Words
	}
	if letterCase == "" {
		letterCase = Auto
	}
	if kinds := []string{Text8, Words}; !slices.Contains(kinds, kind) {
		return Tokeniser{}, settings.Errorf("tokeniser", "%w", inputerr.Unknown("tokeniser", kind, kinds))
	}
	if rules := []string{Auto, Keep, Fold}; !slices.Contains(rules, letterCase) {
		return Tokeniser{}, settings.Errorf("case", "%w", inputerr.Unknown("case rule", letterCase, rules))
	}
	if kind == Text8 && letterCase == Keep {
		return Tokeniser{}, settings.Errorf("case", "the text8 tokeniser always lower-cases; use the words tokeniser to keep case")
	}
	return Tokeniser{Kind: kind, Case: letterCase}, nil
}

// IsForeign reports whether t belongs to another tool's model. Its tokens are
// looked up as they are, and need not be words.
func (t Tokeniser) IsForeign() bool { return t.Kind == Spaces || t.Kind == Model }

// ForTraining returns the tokeniser that reads a training corpus for t.
func (t Tokeniser) ForTraining() Tokeniser {
	if t.Case != Keep {
		t.Case = Fold
	}
	return t
}

// Split returns the tokens of one text. For many texts, Texts is much faster.
func (t Tokeniser) Split(text string) []string {
	var b Batch
	b.Reset(t)
	b.Add(text)
	var tokens []string
	for edges := b.edges(0, len(b.text)); len(edges) > 0; edges = edges[2:] {
		token := string(t.clip(b.text[edges[0]:edges[1]]))
		if token != joinToken && token != droppedToken {
			tokens = append(tokens, token)
		}
	}
	return tokens
}

// Boundary returns the last position in text, or 0, at which it can be cut
// without changing its tokens, whatever follows it.
func (t Tokeniser) Boundary(text []byte) int {
	if t.Kind == Model { // its tokens may span any character
		return 0
	}
	classes := t.classes()
	for i := len(text) - 1; i > 0; i-- {
		if classes[text[i]] == separator {
			return i
		}
	}
	if t.Kind == Spaces {
		return 0
	}
	// Chinese, say, can go a long way without an ASCII separator.
	for i := len(text); i > 0; {
		r, size := utf8.DecodeLastRune(text[:i])
		i -= size
		if r != utf8.RuneError && separates(r) {
			return i
		}
	}
	return 0
}

// Lower lower-cases a word as the tokenisers do. Invalid UTF-8 is left as it is.
func Lower(word string) string {
	lower := strings.ToLower(word)
	switch {
	case lower == word || !utf8.ValidString(word):
		return word
	case strings.ContainsRune(word, 'Σ'): // its small form depends on its place in the word
		return cases.Lower(language.Und).String(word)
	}
	return lower
}

// separates reports whether a character stands between words.
func separates(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsMark(r) && !unicode.IsNumber(r)
}

// clip cuts a token to MaxTokenBytes, between characters. fastText cuts none.
func (t Tokeniser) clip(token []byte) []byte {
	if len(token) <= MaxTokenBytes || t.Kind == Spaces {
		return token
	}
	end := MaxTokenBytes
	for !utf8.RuneStart(token[end]) {
		end--
	}
	return token[:end]
}
