package corpus

import (
	"bytes"
	"html"
	"regexp"
	"strings"

	"sentbench/datasets/table"
	"sentbench/datasets/tokenise"
	"sentbench/internal/rawbytes"
)

// layout is a way that a file holds documents.
type layout struct {
	boundary     func(data []byte) int // as in pipeline.Cutter
	boundaryName string
	fill         func(b *block)
	isWikifil    bool
}

var (
	wikiStart = regexp.MustCompile(`^\s*(<\?xml[^>]*>\s*)?<(mediawiki|page)[\s>]`)
	docStart  = regexp.MustCompile(`^\s*<doc id=`)
	// extractorJSON is WikiExtractor's --json, whose texts hold HTML entities.
	extractorJSON = regexp.MustCompile(`^\s*\{[^\n]*"url":\s*"[^"]*curid=`)
)

// layoutOf tells a file's layout from its first bytes.
func layoutOf(texts *table.Texts, t tokenise.Tokeniser) layout {
	const lineEnd = "a line end"
	switch head := texts.Head(); {
	case texts.FromTable() && extractorJSON.Match(head):
		return layout{boundary: afterLast("\n"), boundaryName: lineEnd, fill: fillEscapedLines}
	case texts.FromTable():
	case wikiStart.Match(head) && t.Kind == tokenise.Text8:
		return layout{boundary: afterLast(endOfArticle), boundaryName: "the end of an article", fill: fillWikifil, isWikifil: true}
	case wikiStart.Match(head):
		return layout{boundary: afterLast(endOfPage), boundaryName: "the end of a page", fill: readSite(head).fill}
	case docStart.Match(head):
		return layout{boundary: afterLast("\n"), boundaryName: lineEnd, fill: fillDocs}
	}
	return layout{boundary: t.Boundary, boundaryName: "a separator between words", fill: fillLines}
}

func afterLast(end string) func(data []byte) int {
	return func(data []byte) int {
		if at := bytes.LastIndex(data, []byte(end)); at >= 0 {
			return at + len(end)
		}
		return 0
	}
}

// fillLines takes each line as a document. Empty lines are dropped later, so a
// carriage return can end a line both alone and before a line feed.
func fillLines(b *block) {
	for line := range strings.Lines(rawbytes.String(b.data)) {
		for more := true; more; {
			var part string
			part, line, more = strings.Cut(line, "\r")
			b.Add(part)
			if more || strings.HasSuffix(part, "\n") {
				b.AddMark()
			}
		}
	}
}

// fillDocs takes each of WikiExtractor's <doc> elements as a document.
func fillDocs(b *block) {
	for line := range strings.Lines(rawbytes.String(b.data)) {
		if strings.HasPrefix(line, "<doc ") || strings.HasPrefix(line, "</doc>") {
			b.AddMark()
		} else {
			b.Add(html.UnescapeString(line))
		}
	}
}

// fillEscapedLines takes each line as a document, and decodes its HTML entities.
func fillEscapedLines(b *block) {
	for line := range strings.Lines(rawbytes.String(b.data)) {
		b.Add(html.UnescapeString(line))
		b.AddMark()
	}
}
