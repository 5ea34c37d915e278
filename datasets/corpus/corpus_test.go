package corpus

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sentbench/datasets/tokenise"
	"sentbench/internal/filetest"
	"sentbench/internal/mirrortest"
	"sentbench/internal/parallel"
	"sentbench/internal/rawbytes"
	"sentbench/internal/rng"
	"sentbench/internal/unpack"
)

var text8 = Options{Tokeniser: tokenise.Tokeniser{Kind: tokenise.Text8}}

func check(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t testing.TB, dir, name, content string) string {
	path := filepath.Join(dir, name)
	check(t, os.MkdirAll(filepath.Dir(path), 0o777))
	check(t, os.WriteFile(path, []byte(content), 0o666))
	return path
}

// spell returns the corpus in dir as text, and checks its vocabulary against it.
func spell(t rapid.TB, dir string) string {
	c, err := Open(dir)
	check(t, err)
	defer c.Close()
	ids := make([]int32, c.Len())
	check(t, c.Read(ids[:1], 0))
	check(t, c.Read(ids[1:], 1))
	var text []byte
	counts := make([]int64, len(c.Words))
	for _, id := range ids {
		if id == EndOfLine {
			text = append(bytes.TrimSuffix(text, []byte(" ")), '\n')
		} else {
			text = append(append(text, c.Words[id]...), ' ')
			counts[id]++
		}
	}
	if !slices.Equal(counts, c.Counts) || slices.Contains(counts, 0) {
		t.Fatal("the counts are not those of the ids")
	}
	for i := 1; i < len(counts); i++ {
		if counts[i] > counts[i-1] || counts[i] == counts[i-1] && c.Words[i] <= c.Words[i-1] {
			t.Fatalf("%q ranks after %q", c.Words[i], c.Words[i-1])
		}
	}
	return string(text)
}

func built(t *testing.T, path string, o Options) string {
	t.Helper()
	dir := t.TempDir()
	check(t, Build(t.Context(), path, dir, o))
	return spell(t, dir)
}

func TestLayouts(t *testing.T) {
	const want = "the cat sat\nthe café\n"
	for name, content := range map[string]string{
		"plain":            "The cat sat.\n\n...\nThe CAFÉ",
		"windows":          "\ufeffThe cat sat\r\nthe café\r\n",
		"old mac":          "the cat sat\rthe café\r",
		"doc elements":     "<doc id=\"1\" title=\"T\">\nThe cat\n\n&lt;sat&gt;\n</doc>\n<doc id=\"2\">\nthe café\n</doc>\n",
		"json":             `{"id": "1", "text": "The cat\nsat"}` + "\n\n" + `{"text": "the caf\u00e9"}`,
		"extractor's json": `{"url": "https://example.org/wiki?curid=1", "text": "The cat &lt;sat&gt;"} {"text": "the café"}`,
		"xml": `<?xml version="1.0"?><mediawiki><page><title>No</title><text id="1">The [[pet|cat]]` + "\n" + `sat</text></page>` +
			`<page><text id="2">#REDIRECT [[No]]</text></page><page><text id="3">the {{no}}café</text></page></mediawiki>`,
	} {
		if got := built(t, write(t, t.TempDir(), "corpus", content), Options{}); got != want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestFolder(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{"b/1.txt": "Second", "a.txt": "First", "c": "", ".git/x": "no", "a.txt~": "Backup", ".DS_Store": "\x00"} {
		write(t, dir, name, content)
	}
	if got := built(t, dir, Options{Tokeniser: tokenise.Tokeniser{Case: tokenise.Keep}}); got != "First\nSecond\n" {
		t.Errorf("got %q", got)
	}
}

func TestTablesAndEncodings(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "a.csv", "id,review\n17,\"Un th\xe9\nvert\"\n")
	write(t, dir, "b.jsonl", `{"id": 18, "content": "un caf\u00e9"}`)
	if got := built(t, dir, Options{Encoding: "latin-1"}); got != "un thé vert\nun café\n" {
		t.Errorf("got %q", got)
	}
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	member, err := w.Create("posts.tsv")
	check(t, err)
	_, err = io.WriteString(member, "title\ttext\nfirst\tsecond\n")
	check(t, errors.Join(err, w.Close()))
	path := write(t, t.TempDir(), "download.zip", archive.String())
	if got := built(t, path, Options{}) + built(t, path, Options{TextColumn: "title"}); got != "second\nfirst\n" {
		t.Errorf("from an archive: got %q", got)
	}
}

func TestLossesAreNotedOrRefused(t *testing.T) {
	folder, dir := t.TempDir(), t.TempDir()
	write(t, folder, "a.txt", "café 1984 我们明天去图书馆\n")
	for i := range 9 {
		write(t, folder, fmt.Sprint("b", i), "one\ntwo\xa0three\n")
	}
	check(t, Build(t.Context(), folder, dir, Options{}))
	c, err := Open(dir)
	check(t, err)
	defer c.Close()
	if len(c.Notes) != 2 || !strings.HasPrefix(c.Notes[0], "1 tokens look like clauses") || !strings.Contains(c.Notes[1], ": 9, the first on line 2 of b0 ") {
		t.Errorf("the notes are %q", c.Notes)
	}
	write(t, folder, "a.txt", "café")
	write(t, folder, "c", "\xa0")
	if err := Build(t.Context(), folder, t.TempDir(), Options{}); err == nil || !strings.Contains(err.Error(), "b0:2: not UTF-8") {
		t.Errorf("ten invalid bytes in several files: %v", err)
	}
	err = Build(t.Context(), filetest.Lines(t, "我们明天去图书馆，然后一起吃晚饭。"), t.TempDir(), Options{})
	if !errors.Is(err, tokenise.ErrUnsegmented) {
		t.Errorf("text without spaces: %v", err)
	}
	check(t, Build(t.Context(), filetest.Lines(t, "我们 明天 去 图书馆 ， 然后 一起 吃 晚饭 。"), t.TempDir(), Options{}))
}

func TestMaxTokensKeepsAPrefix(t *testing.T) {
	dir, path := t.TempDir(), filetest.Lines(t)
	line := rapid.SliceOf(rapid.SampledFrom([]string{"a", "b", "prefixedone", "prefixedtwo"}))
	rapid.Check(t, func(t *rapid.T) {
		limit := rapid.IntRange(1, 40).Draw(t, "limit")
		texts, want, left := []string{"first"}, "first\n", limit-1
		for _, words := range rapid.SliceOf(line).Draw(t, "lines") {
			texts = append(texts, strings.Join(words, "\t"))
			if words = words[:min(left, len(words))]; len(words) > 0 {
				want, left = want+strings.Join(words, " ")+"\n", left-len(words)
			}
		}
		check(t, os.WriteFile(path, []byte(strings.Join(texts, "\n")), 0o666))
		check(t, Build(context.Background(), path, dir, Options{MaxTokens: int64(limit)}))
		if got := spell(t, dir); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestManyBlocksAtAnyJobs(t *testing.T) {
	for _, c := range [][2]string{{" ", " "}, {"\n", "\n"}, {"。", " "}} {
		words := make([]string, 120_000)
		for i := range words {
			words[i] = fmt.Sprintf("語%d", i*i%50_021)
		}
		path := write(t, t.TempDir(), "corpus", strings.Join(words, c[0]))
		for _, jobs := range []int{1, 5} {
			dir := t.TempDir()
			check(t, Build(parallel.WithJobs(t.Context(), jobs), path, dir, Options{}))
			if spell(t, dir) != strings.Join(words, c[1])+"\n" {
				t.Errorf("parted by %q, %d jobs: the text differs", c[0], jobs)
			}
		}
	}
}

func TestBadCorpora(t *testing.T) {
	for content, cause := range map[string]string{
		"": "corpus: the corpus is empty",
		strings.Repeat("дом стоит на горе уже 7 лет\n", 9):             "corpus: the text8 tokeniser drops letters from 85.7% of the words",
		strings.Repeat("d\xe9j\xe0 vu\n", 5):                           "corpus:1: not UTF-8 text (10 invalid bytes",
		"только кириллица":                                             "sees only a-z",
		"name\x00\x00ustar":                                            "corpus:1: a zero byte: this is not text",
		strings.Repeat("x", MaxUnbrokenBytes+1):                        "32 MiB pass without a separator",
		strings.Repeat(`{"text": "a"}`+"\n", 30_000) + `{"txet": "a"}`: `corpus:30001: no text column among ["txet"]`,
	} {
		dir := t.TempDir()
		err := Build(t.Context(), write(t, t.TempDir(), "corpus", content), dir, text8)
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
		if left, _ := os.ReadDir(dir); len(left) > 0 {
			t.Errorf("%q: left %v", cause, left)
		}
	}
}

func TestOpenRefusesDamageAndNewerFormats(t *testing.T) {
	for _, c := range [][3]string{
		{idsFile, "four", "ids.i32: the tokenised corpus is damaged"},
		{vocabularyFile, "a 1\nb 1\n", "vocabulary.txt: the tokenised corpus is damaged"},
		{summaryFile, `{"version": 2}`, "format 2"},
	} {
		dir := t.TempDir()
		check(t, Build(t.Context(), filetest.Lines(t, "a b a"), dir, Options{}))
		write(t, dir, c[0], c[1])
		if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("got %v, want %q", err, c[2])
		}
	}
}

func TestSpillingChangesNoByte(t *testing.T) {
	defer func(usual int) { lexiconBytes = usual }(lexiconBytes)
	r := rng.New(1, "spilling")
	texts := make([]string, 20_000) // some 6 blocks
	for i := range texts {
		for range r.IntN(12) {
			texts[i] += fmt.Sprintf("samestart%d ", int(math.Exp(12*r.Float64())))
		}
	}
	for _, maxTokens := range []int64{0, 50_000} {
		var whole string
		for _, lexiconBytes = range []int{math.MaxInt, 400_000, 0} {
			dir := t.TempDir()
			check(t, Build(parallel.WithJobs(t.Context(), 3), filetest.Lines(t, texts...), dir, Options{MaxTokens: maxTokens}))
			got := spell(t, dir) + unpacked(t, filepath.Join(dir, vocabularyFile)) + unpacked(t, filepath.Join(dir, summaryFile))
			if whole = cmp.Or(whole, got); got != whole {
				t.Errorf("a lexicon of %d bytes gives another corpus", lexiconBytes)
			}
			if left, _ := os.ReadDir(dir); len(left) != 3 {
				t.Errorf("the folder holds %v", left)
			}
		}
	}
}

func TestLexiconStaysWithinItsBound(t *testing.T) {
	defer func(usual int) { lexiconBytes = usual }(lexiconBytes)
	lexiconBytes = 1000
	n, err := newCounter(t.TempDir(), Options{})
	check(t, err)
	defer n.scratch.Close()
	for i := range 500 {
		var b block
		b.Reset(tokenise.Tokeniser{})
		b.Add(fmt.Sprint("word", i))
		n.look(&b)
		_, err := n.commit(t.Context(), &b)
		check(t, err)
		if n.lexicon.Bytes() > lexiconBytes+100 {
			t.Fatalf("the lexicon takes %d bytes after %d words", n.lexicon.Bytes(), i)
		}
	}
}

func TestOpenFrequentLeavesRareWordsOnDisk(t *testing.T) {
	dir := t.TempDir()
	check(t, Build(t.Context(), filetest.Lines(t, "c b a b a a d"), dir, Options{}))
	for limits, want := range map[[2]int]string{{1, 0}: "a b c d", {2, 0}: "a b", {1, 3}: "a b c", {2, 1}: "a", {4, 0}: ""} {
		c, err := OpenFrequent(dir, limits[0], limits[1])
		check(t, err)
		if got := strings.Join(c.Words, " "); got != want || c.Vocabulary(limits[0], limits[1]) != len(c.Counts) || c.Tokens != 7 {
			t.Errorf("%v: got %+v", limits, c)
		}
		check(t, c.Close())
	}
}

// Each of two segments starts where four billion tokens would have left it, and
// the ids are a sparse file.
func TestCountsAndPositionsPast32Bits(t *testing.T) {
	const many = math.MaxUint32
	dir := t.TempDir()
	n, err := newCounter(dir, Options{})
	check(t, err)
	defer n.scratch.Close()
	var last []int32
	for range 2 {
		n.lexicon.Add([]byte("rare"))
		n.lexicon.Add([]byte("common"))
		n.counts, n.tokens = []int64{2, many}, n.tokens+2+many
		last = n.add([]int32{1, 1, 0, EndOfLine})
		check(t, n.endSegment(t.Context()))
	}
	words, err := n.rank(t.Context(), filepath.Join(dir, vocabularyFile))
	check(t, err)
	check(t, summary{Version: formatVersion, Tokens: n.tokens, Lines: n.lines, Words: words}.write(dir))
	if runtime.GOOS == "windows" {
		t.Skip("files are not sparse by default")
	}
	file, err := os.Create(filepath.Join(dir, idsFile))
	check(t, err)
	_, err = file.WriteAt(rawbytes.Of(last), idBytes*(n.tokens+n.lines-4))
	check(t, errors.Join(err, file.Close()))

	c, err := Open(dir)
	check(t, err)
	defer c.Close()
	got := make([]int32, 4)
	check(t, c.Read(got, c.Len()-4))
	if c.Words[0] != "common" || c.Counts[0] != 1<<33+2 || c.Tokens != 1<<33+8 || c.Vocabulary(7, 0) != 1 || !slices.Equal(got, last) {
		t.Errorf("got %+v, ending in %v", c, got)
	}
}

func unpacked(t *testing.T, path string) string {
	r, err := unpack.Open(t.Context(), path)
	check(t, err)
	defer r.Close()
	content, err := io.ReadAll(r)
	check(t, err)
	return string(content)
}

func TestDumpsGiveWikifilsTokens(t *testing.T) {
	for dump, expected := range map[string]string{
		"enwiki-table-markup.xml.bz2":                                          "enwiki-table-markup.text8.txt.gz",
		"enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2": "enwiki-shortened.text8.txt.gz",
	} {
		got := strings.Fields(built(t, mirrortest.Path(t, "wiki-samples", dump), text8))
		if want := strings.Fields(unpacked(t, mirrortest.Expected(t, expected))); !slices.Equal(got, want) {
			t.Errorf("%s: %d tokens differ from wikifil's %d", dump, len(got), len(want))
		}
	}
}

func TestRealWikiExtractorOutputHasADocumentForEachArticle(t *testing.T) {
	path := mirrortest.Path(t, "wiki-samples", "wikiextractor-AA-wiki_00")
	got := built(t, path, Options{})
	if strings.Count(got, "\n") != strings.Count(unpacked(t, path), "</doc>") || strings.Contains(got, "curid") {
		t.Errorf("%d documents, starting %.60q", strings.Count(got, "\n"), got)
	}
}

// enwik9.zip is like this: one member with no extension, cut off in a page.
func TestZippedDumpCutMidPage(t *testing.T) {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	member, err := w.Create("enwik9")
	check(t, err)
	_, err = io.WriteString(member, `<mediawiki x="y"><page><text a="b">Whole.</text></page><page><text a="b">Up to [[the|a]] cu`)
	check(t, errors.Join(err, w.Close()))
	if got := built(t, write(t, t.TempDir(), "enwik9.zip", archive.String()), text8); got != "whole\nup to a cu\n" {
		t.Errorf("got %q", got)
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(`{"version": 1, "tokens": 3, "lines": 1, "words": 2}`, "a 2\nb 1\n", 2)
	dir := f.TempDir()
	write(f, dir, idsFile, string(make([]byte, 4*idBytes)))
	f.Fuzz(func(t *testing.T, summary, vocabulary string, minCount int) {
		write(t, dir, summaryFile, summary)
		write(t, dir, vocabularyFile, vocabulary)
		c, err := OpenFrequent(dir, minCount, 0)
		if err != nil {
			return
		}
		defer c.Close()
		if len(c.Words) != len(c.Counts) || c.Vocabulary(minCount, 0) != len(c.Words) {
			t.Errorf("opened %+v", c)
		}
	})
}

func BenchmarkBuildWiki17m(b *testing.B) {
	path, dir := mirrortest.Path(b, "wiki-50m", "wiki-50m.txt.zst"), b.TempDir()
	for b.Loop() {
		check(b, Build(b.Context(), path, dir, Options{Tokeniser: text8.Tokeniser, MaxTokens: 17_000_000}))
	}
}

func ExampleBuild() {
	dir, _ := os.MkdirTemp("", "corpus")
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "corpus.txt")
	_ = os.WriteFile(path, []byte("To be, or not\nto be"), 0o666)
	_ = Build(context.Background(), path, dir, Options{})
	c, _ := Open(dir)
	defer c.Close()
	ids := make([]int32, c.Len())
	_ = c.Read(ids, 0)
	fmt.Println(c.Words, c.Counts, ids, c.Vocabulary(2, 0))
	// Output: [be to not or] [2 2 1 1] [1 0 3 2 -1 1 0 -1] 2
}
