package tokenise

import (
	"errors"
	"fmt"
	"iter"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Coverage counts the words of some text, as the words tokeniser finds them,
// and how many of them reach a vector.
type Coverage struct {
	Words int64
	// Covered counts the words that lost no letter, and all of whose tokens are known.
	Covered int64
	// Cut counts the words of which the tokeniser dropped a letter.
	Cut int64
	// Clauses counts the unknown words that are really several words, written without spaces.
	Clauses int64
	// InClauses estimates how many words those clauses hold.
	InClauses int64
}

// Cover measures one text. ids index words and rows, and a negative row means
// that the word is unknown.
func Cover(ids []int32, words []string, rows []int32) Coverage {
	var c Coverage
	joined := false  // this id continues the word before it
	covered := false // the last word is counted as covered
	for _, id := range ids {
		if id == Join {
			joined = true
			continue
		}
		known := id >= 0 && rows[id] >= 0
		switch {
		case !joined:
			c.Words++
			covered = known
			if known {
				c.Covered++
			}
		case covered && !known:
			covered = false
			c.Covered--
		}
		joined = false
		if id == Dropped {
			c.Cut++
		} else if !known {
			c.CountClause(words[id], 1)
		}
	}
	return c
}

// zeroCount is the marker for a count of 0. Greater counts lie below it.
const zeroCount = Dropped - 1

// AppendCoverage ends a text's ids with two markers that hold its counts of
// words. It is for a model's tokeniser, whose tokens do not show where words end.
func AppendCoverage(ids []int32, words, covered int) []int32 {
	return append(ids, zeroCount-int32(words), zeroCount-int32(covered))
}

// CutCoverage takes what AppendCoverage added off a text's ids.
func CutCoverage(ids []int32) (tokens []int32, c Coverage) {
	end := len(ids) - 2
	if end < 0 || ids[end] > zeroCount {
		return ids, c
	}
	return ids[:end], Coverage{Words: int64(zeroCount - ids[end]), Covered: int64(zeroCount - ids[end+1])}
}

// WordsOf returns a text's words, as the words tokeniser finds them.
func WordsOf(text string) iter.Seq[string] {
	// After an invalid byte, norm would pass over the next character or not, by what follows it.
	return strings.FieldsFuncSeq(norm.NFC.String(strings.ToValidUTF8(text, " ")), separates)
}

// CountWords counts what WordsOf returns.
func CountWords(text string) (words int) {
	previous := byte(separator)
	for i := range len(text) {
		class := keepClasses[text[i]]
		if class == special {
			return countUnicodeWords(text)
		}
		if previous == separator && class != separator {
			words++
		}
		previous = class
	}
	return words
}

func countUnicodeWords(text string) (words int) {
	for range WordsOf(text) {
		words++
	}
	return words
}

// Add adds the counts of more text.
func (c *Coverage) Add(more Coverage) {
	c.Words += more.Words
	c.Covered += more.Covered
	c.Cut += more.Cut
	c.Clauses += more.Clauses
	c.InClauses += more.InClauses
}

// fewestInClause is the estimated number of words from which a token is taken
// for a clause. Five Chinese characters reach it, and few real words are as long.
const fewestInClause = 3

// unspacedScripts are written without spaces between words. lettersPerWord is
// the rough length of a word in each.
var unspacedScripts = []struct {
	scripts        []*unicode.RangeTable
	lettersPerWord float64
}{
	{[]*unicode.RangeTable{unicode.Han}, 1.6},
	{[]*unicode.RangeTable{unicode.Hiragana}, 2},
	{[]*unicode.RangeTable{unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar}, 5},
}

// CountClause counts the occurrences of a token among the clauses, if it is too
// long for one word of a script without spaces. It does not change Words.
func (c *Coverage) CountClause(token string, occurrences int64) {
	const shortestBytes, firstLetter = 15, '\u0e00' // five characters; the start of Thai
	if len(token) < shortestBytes {
		return
	}
	words := 0.0
	for _, r := range token {
		if r < firstLetter {
			continue
		}
		for _, group := range unspacedScripts {
			if unicode.In(r, group.scripts...) {
				words += 1 / group.lettersPerWord
			}
		}
	}
	if words >= fewestInClause {
		c.Clauses += occurrences
		c.InClauses += occurrences * int64(words)
	}
}

// ErrUnsegmented is the cause when text has no spaces between its words.
var ErrUnsegmented = errors.New("the text is written without spaces between its words, as Chinese, Japanese and Thai are")

// CheckSegmented refuses text most of whose words stand in clauses without spaces.
func (c Coverage) CheckSegmented() error {
	if c.InClauses <= c.Words-c.Clauses {
		return nil
	}
	return fmt.Errorf("%w, so %d whole clauses would be taken for words; segment it first, with a tool such as jieba, MeCab or PyThaiNLP",
		ErrUnsegmented, c.Clauses)
}
