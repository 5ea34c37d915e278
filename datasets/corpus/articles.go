package corpus

import (
	"html"
	"regexp"
	"slices"
	"strings"

	"sentbench/internal/rawbytes"
)

// This file takes the prose of the articles from a MediaWiki dump in any language.

const endOfPage = "</page>"

// The numbers of the namespaces whose links are not shown as text.
const (
	fileNamespace     = "6"
	categoryNamespace = "14"
)

// site maps the lower-cased name of each of a wiki's namespaces to its number.
type site map[string]string

var namespaceElement = regexp.MustCompile(`<namespace key="(-?\d+)"[^>]*>([^<]+)</namespace>`)

// readSite reads the <siteinfo> at the head of a dump. The English names work in every language.
func readSite(head []byte) site {
	s := site{"file": fileNamespace, "image": fileNamespace, "category": categoryNamespace}
	for _, match := range namespaceElement.FindAllStringSubmatch(string(head), -1) {
		s[strings.ToLower(match[2])] = match[1]
	}
	return s
}

// namespaceOf returns the number of a title's namespace, or "" for an article.
func (s site) namespaceOf(title string) string {
	prefix, _, found := strings.Cut(title, ":")
	if !found {
		return ""
	}
	return s[strings.ToLower(strings.TrimSpace(strings.ReplaceAll(prefix, "_", " ")))]
}

// fill takes each article as a document.
func (s site) fill(b *block) {
	var c cleaner
	for page := range strings.SplitSeq(rawbytes.String(b.data), endOfPage) {
		if text, isArticle := s.articleText(page); isArticle {
			b.Add(s.prose(&c, text))
			b.AddMark()
		}
	}
}

// articleText returns the wikitext of a page's last revision, unless the page is
// a redirect or in another namespace. XML escapes every "<" in the text itself.
func (s site) articleText(page string) (text string, isArticle bool) {
	start := strings.LastIndex(page, "<text")
	if start < 0 || strings.Contains(page[:start], "<redirect") {
		return "", false
	}
	// Old dumps have no <ns>, and no <redirect>.
	namespace := elementText(page[:start], "<ns>")
	if namespace == "" {
		namespace = s.namespaceOf(elementText(page[:start], "<title>"))
	}
	text = elementText(page[start:], ">")
	if namespace != "" && namespace != "0" || hasPrefixFold(strings.TrimSpace(text), "#redirect") {
		return "", false
	}
	return html.UnescapeString(text), true
}

// elementText returns what lies between the first opening and the next tag.
func elementText(xml, opening string) string {
	_, text, _ := strings.Cut(xml, opening)
	text, _, _ = strings.Cut(text, "<")
	return text
}

// prose returns the running text of an article, valid until c is next used.
func (s site) prose(c *cleaner, wikitext string) string {
	text := c.rewrite(wikitext, tagRules)
	text = replaceNested(text, "{{", "}}", anyDepth, func(string) string { return " " })
	text = c.rewrite(withoutTables(text), addressRules)
	text = replaceNested(text, "[[", "]]", deepestLink, s.linkText)
	return html.UnescapeString(text)
}

// tagRules drop comments, the elements that hold no prose, and then all other tags.
var tagRules = func() []rule {
	rules := []rule{{"<!--", func(s string) (int, string, bool) { return through(s, "-->", "") }}}
	for name := range strings.FieldsSeq(`nowiki ref Ref references math chem ce gallery imagemap timeline graph mapframe maplink
		score hiero syntaxhighlight source pre table templatedata`) {
		rules = append(rules, wholeElement(name))
	}
	return append(rules, rule{"<", matchTag})
}()

// addressRules drop web addresses, and switches such as __NOTOC__.
var addressRules = []rule{
	{"http://", matchWebAddress}, {"https://", matchWebAddress}, {"ftp://", matchWebAddress}, {"[//", matchWebAddress},
	{"__", func(s string) (int, string, bool) {
		n := 2 + until(s[2:], "_ \n")
		if !strings.HasPrefix(s[n:], "__") {
			return n, "", false
		}
		return n + 2, " ", true
	}},
}

func matchWebAddress(s string) (int, string, bool) { return until(s, " \n]|"), " ", true }

// through matches up to and including end. Without an end, no later opening has one either.
func through(s, end, with string) (int, string, bool) {
	before, _, found := strings.Cut(s, end)
	if !found {
		return len(s), "", false
	}
	return len(before) + len(end), with, true
}

// wholeElement drops an element with its content. One that closes itself is left to matchTag.
func wholeElement(name string) rule {
	opening, closing := "<"+name, "</"+name+">"
	return rule{opening, func(s string) (int, string, bool) {
		rest := s[len(opening):]
		attributes := rest[:until(rest, "<>")]
		if attributes != "" && attributes[0] != ' ' || strings.HasSuffix(strings.TrimSpace(attributes), "/") {
			return 1, "", false
		}
		return through(s, closing, " ")
	}}
}

// matchTag drops a tag. Those that can stand inside a word leave no space.
func matchTag(s string) (int, string, bool) {
	end := 1 + until(s[1:], "<>\n")
	name := strings.ToLower(strings.TrimPrefix(s[1:end], "/"))
	name = name[:within(name, 'a', 'z', 'a')]
	if name == "" || !strings.HasPrefix(s[end:], ">") {
		return end, "", false
	}
	if slices.Contains([]string{"sub", "sup", "b", "i", "u", "span", "small"}, name) {
		return end + 1, "", true
	}
	return end + 1, " ", true
}

// withoutTables drops the lines of tables. A template may open or close a table
// unseen, so a heading ends one, and a row is dropped wherever it stands.
func withoutTables(text string) string {
	var kept strings.Builder
	kept.Grow(len(text))
	depth := 0
	for line := range strings.Lines(text) {
		start := strings.TrimLeft(line, " \t:")
		switch {
		case strings.HasPrefix(start, "{|"):
			depth++
		case strings.HasPrefix(start, "|}"):
			depth = max(depth-1, 0)
		case strings.HasPrefix(start, "=="):
			depth = 0
			kept.WriteString(line)
		case depth > 0:
		case !strings.HasPrefix(start, "|") && !strings.HasPrefix(start, "!"), strings.Count(line, "]]") > strings.Count(line, "[["):
			// The second case is the end of a link to a file that takes several lines.
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// The text of a link is copied once for each link around it, so limiting their
// depth keeps the time linear. A template's text is never copied.
const (
	deepestLink = 8
	anyDepth    = MaxUnbrokenBytes
)

// replaceNested replaces what lies between each pair of brackets, from the
// innermost outwards. A bracket without a partner stays, as it does on a wiki.
func replaceNested(text, opening, closing string, deepest int, replace func(inside string) string) string {
	out := make([]byte, 0, len(text))
	var starts []int // in out, of the brackets that are open
	brackets := opening[:1] + closing[:1]
	for {
		n := until(text, brackets)
		out = append(out, text[:n]...)
		text = text[n:]
		switch {
		case text == "":
			return rawbytes.String(out)
		case strings.HasPrefix(text, opening):
			starts = append(starts[max(len(starts)+1-deepest, 0):], len(out))
			out = append(out, opening...)
			text = text[len(opening):]
		case strings.HasPrefix(text, closing) && len(starts) > 0:
			start := starts[len(starts)-1]
			starts = starts[:len(starts)-1]
			out = append(out[:start], replace(rawbytes.String(out[start+len(opening):]))...)
			text = text[len(closing):]
		default:
			out = append(out, text[0])
			text = text[1:]
		}
	}
}

var (
	// mediaName knows a link to a file under an alias, such as Bild, which <siteinfo> does not list.
	mediaName    = regexp.MustCompile(`(?i)^[^:]+:.*\.(jpe?g|png|svg|gif|tiff?|webp|og[gav]|webm|wav|mid|pdf)\s*$`)
	languageLink = regexp.MustCompile(`^[a-z-]+:\S`)
	// Options of an image have other names in each language. They are a name with
	// a value, or one word without capitals and perhaps a number.
	imageSetting = regexp.MustCompile(`^\s*([^\s=]+\s*=|[^\p{Lu}\s]*( [\d.]+| px)?\s*$)`)
)

// linkText returns what a reader sees of the link [[inside]].
func (s site) linkText(inside string) string {
	target, label, hasLabel := strings.Cut(inside, "|")
	hasPrefix := strings.Contains(target, ":")
	switch namespace := s.namespaceOf(target); {
	case namespace == fileNamespace, hasPrefix && hasLabel && mediaName.MatchString(target):
		for _, part := range slices.Backward(strings.Split(label, "|")) {
			if !imageSetting.MatchString(part) {
				return " " + part + " "
			}
		}
		return " "
	case namespace == categoryNamespace, hasPrefix && !hasLabel && (languageLink.MatchString(target) || mediaName.MatchString(target)):
		return " "
	case hasLabel:
		return label
	}
	return target
}
