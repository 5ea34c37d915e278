package tokenise

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"
)

// A negative id is a marker, and no word. Join and Dropped come only from the
// text8 tokeniser. They show what became of each word that the words tokeniser
// would find, so that [Cover] can count those words.
const (
	Mark    int32 = -1 - iota // AddMark was called here
	Join                      // the ids before and after this one are parts of one word
	Dropped                   // this word lost one or more of its letters
)

// Batch is some text on its way to ids. Fill it with Add and AddMark, then hand
// it to a Lexicon's Look and Commit.
type Batch struct {
	// IDs has an entry for each token and mark, once the batch is committed.
	IDs []int32

	tokeniser Tokeniser
	classes   *byteClasses
	text      []byte // finished tokens, with zero bytes between them
	bounds    []int  // scratch for edges
	fresh     table  // words that the lexicon lacked
	pending   []int  // where IDs holds a number from fresh
}

// byteClasses maps a byte to what it becomes in a token, or to a class.
type byteClasses [256]byte

const (
	separator = 0
	special   = 1 // a byte of a wider character, or a digit for text8
)

// The markers, as a batch spells them among its tokens.
const (
	markToken    = "\n"
	joinToken    = "\n+"
	droppedToken = "\n-"
)

var text8Classes, keepClasses, foldClasses = func() (text8, keep, fold byteClasses) {
	for c := byte('a'); c <= 'z'; c++ {
		upper := c - 'a' + 'A'
		text8[c], keep[c], fold[c] = c, c, c
		text8[upper], keep[upper], fold[upper] = c, upper, c
	}
	for c := byte('0'); c <= '9'; c++ {
		text8[c], keep[c], fold[c] = special, c, c
	}
	for c := utf8.RuneSelf; c < len(keep); c++ {
		text8[c], keep[c], fold[c] = special, special, special
	}
	return text8, keep, fold
}()

const asciiSpaces = " \t\n\v\f\r"

// spacesClasses separate at ASCII white space only. Capitals are special, so that addWord can fold them.
var spacesClasses = func() (classes byteClasses) {
	for c := range classes {
		classes[c] = byte(c)
		if c >= utf8.RuneSelf || c >= 'A' && c <= 'Z' {
			classes[c] = special
		}
	}
	for _, c := range asciiSpaces {
		classes[c] = separator
	}
	return classes
}()

var digitNames = [...]string{"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"}

func (t Tokeniser) classes() *byteClasses {
	switch {
	case t.Kind == Text8:
		return &text8Classes
	case t.Kind == Spaces:
		return &spacesClasses
	case t.Case == Fold:
		return &foldClasses
	}
	return &keepClasses
}

// Reset empties the batch, keeping its memory, and sets its tokeniser.
func (b *Batch) Reset(t Tokeniser) {
	b.tokeniser = t
	b.classes = t.classes()
	b.text = b.text[:0]
}

// AddMark notes the end of a line or text.
func (b *Batch) AddMark() { b.addToken(markToken) }

// Add appends the tokens of text, and keeps no reference to it.
func (b *Batch) Add(text string) {
	for {
		start := len(b.text)
		b.text = slices.Grow(b.text, len(text)+1)
		n := translate(b.text[start:start+len(text)], text, b.classes)
		if n == len(text) {
			b.text = append(b.text[:start+n], separator)
			return
		}
		// The stretch around the special byte takes a slower path. It includes
		// the separator before it, with which a combining mark can compose.
		lo, hi := n, n
		for lo > 0 && b.classes[text[lo]] != separator {
			lo--
		}
		for hi < len(text) && b.classes[text[hi]] != separator {
			hi++
		}
		b.text = append(b.text[:start+lo], separator)
		switch b.tokeniser.Kind {
		case Text8:
			b.addText8(text[lo:hi])
		case Spaces:
			b.addWord(strings.TrimLeft(text[lo:hi], asciiSpaces))
		default:
			b.addUnicode(text[lo:hi])
		}
		text = text[hi:]
	}
}

// translate maps text into dst up to its first special byte, and says how far it got.
func translate(dst []byte, text string, classes *byteClasses) int {
	dst, _ = dst[:len(text)], classes[0]
	for i := range len(text) {
		c := classes[text[i]]
		if c == special {
			return i
		}
		dst[i] = c
	}
	return len(text)
}

func (b *Batch) addUnicode(text string) {
	for token := range WordsOf(text) {
		b.addWord(token)
	}
}

func (b *Batch) addWord(word string) {
	if b.tokeniser.Case == Fold {
		word = Lower(word)
	}
	b.addToken(word)
}

// addText8 adds the text8 tokens of each word, with a Join between them, and
// then Dropped if the word has characters outside ASCII.
func (b *Batch) addText8(text string) {
	for word := range strings.FieldsFuncSeq(text, separates) {
		start := len(b.text)
		join := func() {
			if len(b.text) > start {
				b.addToken(joinToken)
			}
		}
		dropped := false
		for i := 0; i < len(word); {
			switch c := word[i]; {
			case c >= utf8.RuneSelf:
				dropped = true
				i++
			case b.classes[c] == special:
				join()
				b.addToken(digitNames[c-'0'])
				i++
			default:
				join()
				for ; i < len(word) && b.classes[word[i]] != special; i++ {
					b.text = append(b.text, b.classes[word[i]])
				}
				b.text = append(b.text, separator)
			}
		}
		if dropped {
			join()
			b.addToken(droppedToken)
		}
	}
}

func (b *Batch) addToken(token string) { b.text = append(append(b.text, token...), separator) }

// edges returns the start and end of each token in text[lo:hi], which must end
// with a separator. It takes 64 bytes at a time, because a branch on each byte
// would be mispredicted at every token's end. It also leaves text with the spare
// capacity that keyOf reads.
func (b *Batch) edges(lo, hi int) []int {
	const (
		step   = 64
		low7   = 0x7f7f7f7f7f7f7f7f
		gather = 0x0002040810204081 // moves the top bit of each byte into the top byte
	)
	b.text = slices.Grow(b.text, step)
	edges := b.bounds[:0]
	var carry uint64
	for at := lo; at < hi; at += step {
		block := (*[step]byte)(b.text[at : at+step])
		var inside uint64
		for i := 0; i < step; i += 8 {
			x := binary.LittleEndian.Uint64(block[i:])
			inside = inside>>8 | ((x&low7+low7|x)&^low7)*gather&(0xff<<56)
		}
		if hi-at < step {
			inside &= 1<<(hi-at) - 1
		}
		for changes := inside ^ (inside<<1 | carry); changes != 0; changes &= changes - 1 {
			edges = append(edges, at+bits.TrailingZeros64(changes))
		}
		carry = inside >> 63
	}
	b.bounds = edges
	return edges
}
