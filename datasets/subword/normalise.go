package subword

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// normaliser appends the normalised form of a text, which is valid UTF-8, to dst.
type normaliser func(dst, text []byte) []byte

func newNormaliser(s stage) (normaliser, error) {
	switch s.Type {
	case "BertNormalizer":
		return newBERT(s), nil
	case "Lowercase":
		return withASCIITable(byCharacter(appendLower)), nil
	case "StripAccents":
		return withASCIITable(dropping(isMark)), nil
	case "NFC":
		return normalForm(norm.NFC), nil
	case "NFD":
		return normalForm(norm.NFD), nil
	case "NFKC":
		return normalForm(norm.NFKC), nil
	case "NFKD":
		return normalForm(norm.NFKD), nil
	case "Strip":
		return stripping(s.StripLeft, s.StripRight), nil
	case "Replace":
		return newReplace(s)
	case "Precompiled":
		return newPrecompiled(s.CharsMap)
	}
	return nil, unsupported("the normaliser %.40q", s.Type)
}

func byCharacter(appendRune func(dst []byte, r rune) []byte) normaliser {
	return func(dst, text []byte) []byte {
		for len(text) > 0 {
			r, width := utf8.DecodeRune(text)
			dst = appendRune(dst, r)
			text = text[width:]
		}
		return dst
	}
}

func dropping(isDropped func(rune) bool) normaliser {
	return byCharacter(func(dst []byte, r rune) []byte {
		if isDropped(r) {
			return dst
		}
		return utf8.AppendRune(dst, r)
	})
}

// newBERT cleans a text, sets Chinese characters apart, strips accents and
// lower-cases, in that order and as far as s asks.
func newBERT(s stage) normaliser {
	stripAccents := s.Lowercase
	if s.StripAccents != nil {
		stripAccents = *s.StripAccents
	}
	clean := byCharacter(func(dst []byte, r rune) []byte {
		switch {
		case s.CleanText && (r == utf8.RuneError || isControl(r)):
			return dst
		case s.CleanText && unicode.IsSpace(r):
			return append(dst, ' ')
		case s.SpaceChinese && unicode.Is(chinese, r):
			return append(utf8.AppendRune(append(dst, ' '), r), ' ')
		}
		return utf8.AppendRune(dst, r)
	})
	decompose := normalForm(norm.NFD)
	finish := byCharacter(func(dst []byte, r rune) []byte {
		switch {
		case stripAccents && isNonSpacingMark(r):
			return dst
		case s.Lowercase:
			return appendLower(dst, r)
		}
		return utf8.AppendRune(dst, r)
	})
	return withASCIITable(func(dst, text []byte) []byte {
		// The passes work in dst's spare room, and the last one's result is moved down.
		start := len(dst)
		dst = clean(dst, text)
		from := start
		if stripAccents {
			from = len(dst)
			dst = decompose(dst, dst[start:])
		}
		end := len(dst)
		dst = finish(dst, dst[from:])
		return append(dst[:start], dst[end:]...)
	})
}

// withASCIITable speeds up a normaliser that maps each ASCII character to one
// or none, and whose effect does not reach across one that it keeps.
func withASCIITable(n normaliser) normaliser {
	const slow = 0xff
	var table [256]byte
	for c := range table {
		table[c] = slow
		if c < utf8.RuneSelf {
			if mapped := n(nil, []byte{byte(c)}); len(mapped) == 1 {
				table[c] = mapped[0]
			}
		}
	}
	return func(dst, text []byte) []byte {
		for at := 0; at < len(text); {
			if mapped := table[text[at]]; mapped != slow {
				dst = append(dst, mapped)
				at++
				continue
			}
			start := at
			for at < len(text) && table[text[at]] == slow {
				at++
			}
			dst = n(dst, text[start:at])
		}
		return dst
	}
}

func stripping(left, right bool) normaliser {
	return func(dst, text []byte) []byte {
		if left {
			text = bytes.TrimLeftFunc(text, unicode.IsSpace)
		}
		if right {
			text = bytes.TrimRightFunc(text, unicode.IsSpace)
		}
		return append(dst, text...)
	}
}

// newReplace takes any literal pattern. Of regular expressions, whose syntax is
// not Go's, it takes only those that collapse white space.
func newReplace(s stage) (normaliser, error) {
	isBlank := func(r rune) bool { return r == ' ' }
	switch literal, regex := s.Pattern.String, s.Pattern.Regex; {
	case literal != nil && *literal != "":
		return replacing([]byte(*literal), s.Content), nil
	case regex == nil:
		return nil, unsupported("the normaliser Replace without a pattern")
	case *regex == `\s+`:
		return replacingRuns(unicode.IsSpace, 1, s.Content), nil
	case *regex == ` +`:
		return replacingRuns(isBlank, 1, s.Content), nil
	case *regex == ` {2,}`:
		return replacingRuns(isBlank, 2, s.Content), nil
	}
	return nil, unsupported("the normaliser Replace with the regular expression %.60q", *s.Pattern.Regex)
}

func replacing(pattern []byte, content string) normaliser {
	return func(dst, text []byte) []byte {
		for {
			before, after, found := bytes.Cut(text, pattern)
			dst = append(dst, before...)
			if !found {
				return dst
			}
			dst = append(dst, content...)
			text = after
		}
	}
}

// replacingRuns replaces each run of at least shortest bytes of some characters.
func replacingRuns(inRun func(rune) bool, shortest int, content string) normaliser {
	return func(dst, text []byte) []byte {
		for {
			start := bytes.IndexFunc(text, inRun)
			if start < 0 {
				return append(dst, text...)
			}
			rest := bytes.TrimLeftFunc(text[start:], inRun)
			if end := len(text) - len(rest); end-start < shortest {
				dst = append(dst, text[:end]...)
			} else {
				dst = append(append(dst, text[:start]...), content...)
			}
			text = rest
		}
	}
}

// mostGrowth limits how many times longer the normalisers may make a text.
const mostGrowth = 1024

// checkGrowth refuses replacements that feed each other, and so could fill the
// memory with one short text. Those that only put spaces around a character,
// as Model2Vec's do, count once together.
func checkGrowth(normalisers []stage) error {
	growth := 1.0
	spaced := map[string]bool{}
	for _, s := range normalisers {
		pattern := " "
		if s.Pattern.String != nil {
			pattern = *s.Pattern.String
		}
		switch {
		case s.Type == "Precompiled":
			growth *= longestReplacement
		case s.Type != "Replace":
		case s.Content == " "+pattern+" " && !strings.Contains(pattern, " ") && !spaced[pattern]:
			spaced[pattern] = true
		default:
			growth *= max(1, float64(len(s.Content))/float64(len(pattern)))
		}
	}
	if growth > mostGrowth {
		return fmt.Errorf("the normalisers could make a text over %d times as long, which is the limit", mostGrowth)
	}
	return nil
}
