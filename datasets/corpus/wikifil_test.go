package corpus

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sentbench/datasets/table"
	"sentbench/datasets/tokenise"
)

// patterns state the rules, after the first tag's, as regular expressions, which
// are many times slower.
var patterns = func() (steps []func(string) string) {
	for _, p := range [][2]string{
		{`&amp;`, "&"}, {`&lt;`, "<"}, {`&gt;`, ">"},
		{`<ref[^<]*</ref>`, ""}, {`<[^>]*>`, ""},
		{`\[http:[^\] ]*`, "["},
		{`(?i)\|thumb`, ""}, {`(?i)\|left`, ""}, {`(?i)\|right`, ""}, {`(?i)\|[0-9]+px`, ""},
		{`(?i)\[\[image:[^\[\]]*\|`, ""},
		{`(?i)\[\[category:([^|\]]*)[^\]]*\]\]`, "[[$1]]"},
		{`\[\[[-a-z]*:[^\]]*\]\]`, ""},
		{`\[\[[^|\]]*\|`, "[["},
		{`\{\{[^}]*\}\}`, ""}, {`\{[^}]*\}`, ""},
		{`[\[\]]`, ""}, {`&[^;]*;`, " "},
	} {
		re := regexp.MustCompile(p[0])
		steps = append(steps, func(s string) string { return re.ReplaceAllString(s, p[1]) })
	}
	return steps
}()

var firstTag = regexp.MustCompile(`<.*>`)

func checkCleaning(t rapid.TB, text string) {
	var c cleaner
	for piece := range strings.SplitAfterSeq(text, ">") {
		want := firstTag.ReplaceAllString(piece, "")
		for _, step := range patterns {
			want = step(want)
		}
		if got := c.clean(piece); got != want {
			t.Fatalf("%q: got %q, want %q", piece, got, want)
		}
	}
}

func TestCleaningMatchesItsPatterns(t *testing.T) {
	markup := rapid.SampledFrom([]string{
		"[", "[[", "[[", "]", "]]", "]]", "{", "{{", "}", "}}", "|", "|", "&", ";", "&amp;", "lt;", "&lt;", "&gt;", "<", ">", "\n", " ",
		"&lt;ref", "&lt;/ref&gt;", "[http:", "[[Image:", "[[Category:", "[[fr:", "|Thumb", "|left", "|right", "|20px", "7", "x", "Y",
	})
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			checkCleaning(t, strings.Join(rapid.SliceOfN(markup, 5, 30).Draw(t, "markup"), ""))
		}
	})
}

// In quadratic time this would not end within the test's time limit.
func TestUnclosedMarkupIsKept(t *testing.T) {
	var c cleaner
	const n = 300_000
	got := c.clean(strings.Repeat("[[category:x[[a:{{&&lt;ref", n))
	if want := strings.Repeat("category:xa:{{&<ref", n); got != want {
		t.Errorf("got %.60q", got)
	}
}

func FuzzCleaning(f *testing.F) {
	f.Add("[[Image:a.png|thumb|20px|A [[b|c]]]] {{d}}&lt;ref&gt;e&lt;/ref&gt; [http://f g]&amp;nbsp;[[Category:H|i]][[fr:j]]</text>")
	f.Fuzz(func(t *testing.T, text string) { checkCleaning(t, text) })
}

func FuzzLayouts(f *testing.F) {
	for _, seed := range []string{"a\r\nb", "<doc id=1>\na\n</doc>", `{"text": "a"}`, `<page><text >a</text>`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		texts, err := table.NewTexts(bytes.NewReader(data), "corpus", table.Options{})
		if err != nil {
			return
		}
		l := layoutOf(texts, text8.Tokeniser)
		tokens := func(parts ...[]byte) (n int) {
			b, lexicon := &block{}, tokenise.NewLexicon()
			b.Reset(text8.Tokeniser)
			for _, b.data = range parts {
				l.fill(b)
			}
			lexicon.Look(&b.Batch)
			return len(slices.DeleteFunc(b.IDs, func(id int32) bool { return id < tokenise.Mark }))
		}
		if cut := l.boundary(data[:len(data)/2]); tokens(data) != tokens(data[:cut], data[cut:]) {
			t.Errorf("cutting at %d changes the tokens", cut)
		}
	})
}
