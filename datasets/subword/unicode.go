package subword

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/unicode/rangetable"
)

// The tokenizers library takes general categories from Unicode 8, normal forms
// from Unicode 9 and letter case from Unicode 16. To it, a later character is
// unassigned. The exceptions below are characters whose category has changed.

var (
	inUnicode8 = rangetable.Assigned("8.0.0")
	inUnicode9 = rangetable.Assigned("9.0.0")
)

func isControl(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r) && r != '\t' && r != '\n' && r != '\r'
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co) && unicode.Is(inUnicode8, r)
}

// isPunctuation also takes every ASCII symbol, such as $ and +, for punctuation.
func isPunctuation(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsPunct(r) || unicode.IsSymbol(r)
	}
	return r == 0x166d || r == 0x111c9 || unicode.IsPunct(r) && unicode.Is(inUnicode8, r)
}

func isNonSpacingMark(r rune) bool {
	switch r {
	case 0x1734, 0x1171e:
		return true
	case 0x1885, 0x1886, 0xa9bd, 0x111c9:
		return false
	}
	return r >= utf8.RuneSelf && unicode.Is(unicode.Mn, r) && unicode.Is(inUnicode8, r)
}

func isMark(r rune) bool {
	switch r {
	case 0x1cf2, 0x1cf3:
		return true
	case 0x111c9:
		return false
	}
	return unicode.IsMark(r) && unicode.Is(inUnicode9, r)
}

// isWordCharacter is \w in Rust's regular expressions.
func isWordCharacter(r rune) bool {
	return unicode.In(r, unicode.L, unicode.M, unicode.Nd, unicode.Nl, unicode.Pc, unicode.Other_Alphabetic, unicode.Join_Control)
}

// chinese holds the ideographs that BERT's normaliser sets apart with spaces.
var chinese = &unicode.RangeTable{
	R16: []unicode.Range16{{Lo: 0x3400, Hi: 0x4dbf, Stride: 1}, {Lo: 0x4e00, Hi: 0x9fff, Stride: 1}, {Lo: 0xf900, Hi: 0xfaff, Stride: 1}},
	R32: []unicode.Range32{
		{Lo: 0x20000, Hi: 0x2a6df, Stride: 1}, {Lo: 0x2a700, Hi: 0x2b81f, Stride: 1},
		{Lo: 0x2b920, Hi: 0x2ceaf, Stride: 1}, {Lo: 0x2f800, Hi: 0x2fa1f, Stride: 1},
	},
}

// appendLower lower-cases one character, whatever stands around it.
func appendLower(dst []byte, r rune) []byte {
	switch {
	case r == 'İ':
		return append(dst, "i\u0307"...)
	case r == 0x1c89, r == 0xa7cc, r == 0xa7da: // this case and the next three are newer than Go's tables
		r++
	case r == 0xa7cb:
		r = 0x264
	case r == 0xa7dc:
		r = 0x19b
	case r >= 0x10d50 && r <= 0x10d65:
		r += 0x20
	default:
		r = unicode.ToLower(r)
	}
	return utf8.AppendRune(dst, r)
}

// graphemeJoiner is what package norm inserts after 30 combining marks in a row.
const graphemeJoiner = '\u034f'

// normalForm applies a form between the characters that Unicode 9 lacks.
func normalForm(form norm.Form) normaliser {
	appendRun := func(dst, run []byte) []byte {
		if form.QuickSpan(run) == len(run) {
			return append(dst, run...)
		}
		return dropping(func(r rune) bool { return r == graphemeJoiner })(dst, form.Bytes(run))
	}
	return func(dst, text []byte) []byte {
		start := 0
		for at := 0; at < len(text); {
			r, width := utf8.DecodeRune(text[at:])
			if r == graphemeJoiner || r >= utf8.RuneSelf && !unicode.Is(inUnicode9, r) {
				dst = utf8.AppendRune(appendRun(dst, text[start:at]), r)
				start = at + width
			}
			at += width
		}
		return appendRun(dst, text[start:])
	}
}
