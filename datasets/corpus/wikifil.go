package corpus

import (
	"bytes"
	"strings"

	"sentbench/internal/rawbytes"
)

// This file cleans Wikipedia's XML to the tokens of Matt Mahoney's wikifil, from
// which text8 came. That works on bytes, and an XML parser would give other tokens.

const endOfArticle = "</text>"

// fillWikifil takes each article as a document. The block starts outside one.
func fillWikifil(b *block) {
	var c cleaner
	inArticle := false
	for piece := range strings.SplitAfterSeq(rawbytes.String(b.data), ">") {
		if strings.Contains(piece, "<text ") {
			inArticle = true
			b.AddMark()
		}
		inArticle = inArticle && !redirects(piece)
		if inArticle {
			b.Add(c.clean(piece))
			inArticle = !strings.HasSuffix(piece, endOfArticle)
		}
	}
}

func redirects(piece string) bool {
	for more := true; more; {
		_, piece, more = strings.Cut(piece, "#")
		if hasPrefixFold(piece, "redirect") {
			return true
		}
	}
	return false
}

// hasPrefixFold ignores the case of ASCII letters. No wider character folds to
// one in as few bytes.
func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

// A rule rewrites the markup that starts with open. match gets the text from
// there on, and returns the markup's length and replacement. If ok is false, no
// markup of this kind starts within n bytes: saying so keeps the time linear
// when brackets are left open.
type rule struct {
	open  string
	match func(s string) (n int, with string, ok bool)
}

var wikifilRules = []rule{
	literal("&amp;", "&"),
	literal("&lt;", "<"),
	literal("&gt;", ">"),
	enclosed("<ref", "</ref>", ""),
	enclosed("<", ">", ""),
	{"[http:", matchAddress},
	imageOption("thumb"),
	imageOption("left"),
	imageOption("right"),
	{"|", matchPixels},
	{"[[", matchImage},
	{"[[", matchCategory},
	{"[[", matchLanguage},
	{"[[", matchTarget},
	enclosed("{{", "}}", ""),
	enclosed("{", "}", ""),
	literal("[", ""),
	literal("]", ""),
	enclosed("&", ";", " "),
}

// cleaner holds the two buffers that rules pass the text between.
type cleaner struct{ from, to []byte }

// clean returns the visible text of a piece, valid until the next call. A piece
// has no '>' but at its end.
func (c *cleaner) clean(piece string) string {
	if strings.HasSuffix(piece, ">") { // drop the tag, and its line from the first '<'
		line := strings.LastIndexByte(piece, '\n') + 1
		if at := strings.IndexByte(piece[line:], '<'); at >= 0 {
			piece = piece[:line+at]
		}
	}
	return c.rewrite(piece, wikifilRules)
}

// rewrite applies the rules one after another, each to the whole of the last
// one's result. What it returns is valid until the next call.
func (c *cleaner) rewrite(text string, rules []rule) string {
	c.from = append(c.from[:0], text...)
	for _, r := range rules {
		c.to = r.apply(c.to[:0], c.from)
		c.from, c.to = c.to, c.from
	}
	return rawbytes.String(c.from)
}

func (r rule) apply(dst, src []byte) []byte {
	open, copied := []byte(r.open), 0
	for at := 0; ; {
		skip := bytes.Index(src[at:], open)
		if skip < 0 {
			return append(dst, src[copied:]...)
		}
		at += skip
		n, with, ok := r.match(rawbytes.String(src[at:]))
		if ok {
			dst = append(dst, src[copied:at]...)
			dst = append(dst, with...)
			copied = at + n
		}
		at += n
	}
}

func literal(old, with string) rule {
	return rule{old, func(string) (int, string, bool) { return len(old), with, true }}
}

func enclosed(open, end, with string) rule {
	return rule{open, func(s string) (int, string, bool) {
		n, ok := closedBy(s, len(open), end)
		return n, with, ok
	}}
}

// closedBy finds the first byte of end in s[from:]. If all of end stands there
// it returns the position after it, and otherwise how far it looked.
func closedBy(s string, from int, end string) (int, bool) {
	at := from + until(s[from:], end[:1])
	if strings.HasPrefix(s[at:], end) {
		return at + len(end), true
	}
	return at, false
}

// until returns the length of s up to the first of the stop bytes.
func until(s, stops string) int {
	if at := strings.IndexAny(s, stops); at >= 0 {
		return at
	}
	return len(s)
}

// within returns the length of s while it holds only bytes from lo to hi, or also.
func within(s string, lo, hi, also byte) (n int) {
	for n < len(s) && (lo <= s[n] && s[n] <= hi || s[n] == also) {
		n++
	}
	return n
}

// matchAddress drops the address of [http://example.org a link].
func matchAddress(s string) (int, string, bool) { return until(s, "] "), "[", true }

func imageOption(name string) rule {
	return rule{"|", func(s string) (int, string, bool) {
		if hasPrefixFold(s[1:], name) {
			return 1 + len(name), "", true
		}
		return 1, "", false
	}}
}

// matchPixels drops |250px.
func matchPixels(s string) (int, string, bool) {
	if n := 1 + within(s[1:], '0', '9', '0'); n > 1 && hasPrefixFold(s[n:], "px") {
		return n + len("px"), "", true
	}
	return 1, "", false
}

// matchImage drops [[image:name|option| before a caption.
func matchImage(s string) (int, string, bool) {
	if hasPrefixFold(s, "[[image:") {
		if bar := strings.LastIndexByte(s[:2+until(s[2:], "[]")], '|'); bar >= 0 {
			return bar + 1, "", true
		}
	}
	return 1, "", false
}

// matchCategory turns [[category:name|key]] into [[name]].
func matchCategory(s string) (int, string, bool) {
	const open = "[[category:"
	if !hasPrefixFold(s, open) {
		return 1, "", false
	}
	n, ok := closedBy(s, len(open), "]]")
	if !ok {
		return n, "", false
	}
	return n, "[[" + s[len(open):until(s, "|]")] + "]]", true
}

// matchLanguage drops [[fr:titre]].
func matchLanguage(s string) (int, string, bool) {
	colon := 2 + within(s[2:], 'a', 'z', '-')
	if !strings.HasPrefix(s[colon:], ":") {
		return 1, "", false
	}
	n, ok := closedBy(s, colon, "]]")
	return n, "", ok
}

// matchTarget drops the target of [[target|text]].
func matchTarget(s string) (int, string, bool) {
	n := until(s, "|]")
	if strings.HasPrefix(s[n:], "|") {
		return n + 1, "[[", true
	}
	return n, "", false
}
