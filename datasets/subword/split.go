package subword

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

// splitter is a pre-tokeniser.
type splitter struct {
	// connect returns a function that passes each piece of a text to next. That
	// function is for one goroutine, and neither it nor next is given an empty text.
	connect func(next func(piece []byte)) func(text []byte)
	// space is what Metaspace puts for a space; it is empty for the others.
	space string
}

func newSplitter(s stage) (splitter, error) {
	switch s.Type {
	case "BertPreTokenizer":
		return splitAtSpaces(isPunctuation), nil
	case "WhitespaceSplit":
		return splitAtSpaces(func(rune) bool { return false }), nil
	case "Metaspace":
		return newMetaspace(s)
	}
	return splitter{}, unsupported("the pre-tokeniser %.40q", s.Type)
}

// splitAtSpaces drops white space, and makes a piece of each character that stands alone.
func splitAtSpaces(standsAlone func(rune) bool) splitter {
	return splitter{connect: func(next func([]byte)) func([]byte) {
		return func(text []byte) {
			start := 0
			for at := 0; at < len(text); {
				r, width := utf8.DecodeRune(text[at:])
				if alone := standsAlone(r); alone || unicode.IsSpace(r) {
					if start < at {
						next(text[start:at])
					}
					if alone {
						next(text[at : at+width])
					}
					start = at + width
				}
				at += width
			}
			if start < len(text) {
				next(text[start:])
			}
		}
	}}
}

// newMetaspace puts a visible character for each space and at the start of the
// text. It may also begin a new piece at each of those.
func newMetaspace(s stage) (splitter, error) {
	if utf8.RuneCountInString(s.Replacement) != 1 {
		return splitter{}, unsupported("Metaspace with the replacement %.40q", s.Replacement)
	}
	if s.PrependScheme != "" && s.PrependScheme != "always" && s.PrependScheme != "never" {
		return splitter{}, unsupported("Metaspace with prepend_scheme %.40q", s.PrependScheme)
	}
	prepends := s.PrependScheme != "never" && (s.AddPrefixSpace == nil || *s.AddPrefixSpace)
	splits := s.Split == nil || *s.Split
	space := []byte(s.Replacement)
	replace := replacing([]byte(" "), s.Replacement)
	return splitter{space: s.Replacement, connect: func(next func([]byte)) func([]byte) {
		var buffer []byte
		return func(text []byte) {
			buffer = buffer[:0]
			if prepends && text[0] != ' ' && !bytes.HasPrefix(text, space) {
				buffer = append(buffer, space...)
			}
			buffer = replace(buffer, text)
			rest := buffer
			for splits {
				end := 1 + bytes.Index(rest[1:], space)
				if end == 0 {
					break
				}
				next(rest[:end])
				rest = rest[end:]
			}
			next(rest)
		}
	}}, nil
}
