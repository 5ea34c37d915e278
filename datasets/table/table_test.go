package table

import (
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"sentbench/internal/filetest"
)

// streamed returns the lines that NewTexts gives. The input arrives a byte at a time.
func streamed(name, content string, o Options) (string, Tally, error) {
	texts, err := NewTexts(iotest.OneByteReader(strings.NewReader(content)), name, o)
	if err != nil {
		return "", Tally{}, err
	}
	lines, err := io.ReadAll(texts)
	return string(lines), texts.Tally(), err
}

func TestTablesGiveTheirTextColumn(t *testing.T) {
	const want = "un café, \"noir\"\ndeux lignes\n\n"
	for _, c := range []struct {
		name, content string
		Options
	}{
		{name: "plain.txt", content: want},
		{name: "a.csv", content: "Details,\nid,Text\n1,\"un café, \"\"noir\"\"\"\n2,\"deux\r\nlignes\"\n,\n3,\n"},
		{name: "indexed.CSV.gz", content: ",text\n0,\"un café, \"\"noir\"\"\"\n1,deux lignes\n2,\n"},
		{name: "one column.csv", content: "My notes\n\ntext\nun café, \"noir\"\n\"deux\nlignes\"\n\n\"\"\n"},
		{name: "a.tsv", content: "id\tbody\r1\tun café, \"noir\"\r2\t\"deux\rlignes\"\r3\t\r"},
		{name: "a.jsonl", content: `{"id": 1, "content": "un caf\u00e9, \"noir\""}` + "\n" + `{"content": "deux\nlignes"} {"content": ""}`},
		{name: "stdin", content: `{"id": 1, "content": "un café, \"noir\""} {"content": "deux lignes"} {"content": ""}`},
		{"stdin", "text;avis\nx;un caf\xe9, \"noir\"\nx;deux lignes\nx;\n", Options{Encoding: "cp1252", TextColumn: "avis"}},
	} {
		if got, _, err := streamed(c.name, c.content, c.Options); got != want || err != nil {
			t.Errorf("%s: got %q, %v", c.name, got, err)
		}
	}
}

func TestATextMayEqualItsColumnsName(t *testing.T) {
	if got, _, err := streamed("words.csv", "text\nbook\ntext\n\"a\" page\n", Options{}); got != "book\ntext\n\"a\" page\n" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestBadTexts(t *testing.T) {
	for _, c := range [][3]string{
		{"a.csv", "id,msg,type\n1,hello,post\n2,thanks,comment\n3,bye,post\n", `a.csv:1: no text column among ["id" "msg" "type"]`},
		{"a.csv", ",msg,type\n0,hello,review\n1,thanks,review\n", `a.csv:1: no text column among ["" "msg" "type"]`},
		{"a.jsonl", `{"id": 1, "msg": "a"}`, `a.jsonl:1: no text column among ["id" "msg"]; a table needs a header, and --text-column`},
		{"a.csv", "id,text\n" + strings.Repeat("1,a\r\n", 30_000) + "2,\"b\n", "a.csv:30002: a quoted field is not closed"},
		{"a.json", "[\n{\"text\": \"a\"},\n\n{\"text\": null}]", `a.json:4: "text" is null`},
		{"a.ods", "PK", "this format is not read"},
		{"a.parquet", "text\na\n", "not a .parquet file"},
		{"a.parquet", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
		{"a.xlsx", lockedStart, "has a password"},
		{"a.txt", "a\x00b\x00", "a.txt:1: a zero byte"},
	} {
		_, _, err := streamed(c[0], c[1], Options{})
		filetest.WantError(t, err, c[2])
	}
	filetest.WantError(t, CheckEncoding("windows-1525"), `encoding: unknown encoding "windows-1525"`)
}

func TestInvalidBytes(t *testing.T) {
	start := strings.Repeat("ascii\n", 1000)
	_, tally, err := streamed("a.txt", start+strings.Repeat("th\xe9\n", 9), Options{})
	if err != nil || !strings.Contains(tally.Note(), "9, the first on line 1001 of a.txt") {
		t.Errorf("nine: %q, %v", tally.Note(), err)
	}
	ten := start + strings.Repeat("th\xe9\n", 10)
	_, _, err = streamed("a.txt", ten+"éééé", Options{})
	filetest.WantError(t, err, "a.txt:1001: not UTF-8 text (10 invalid bytes", "--encoding")
	if _, tally, err = streamed("a.txt", ten+"ééééé", Options{}); err != nil || tally.Invalid != 10 || tally.Valid != 10 {
		t.Errorf("as many valid ones: %+v, %v", tally, err)
	}
	if got, tally, err := streamed("a.txt", ten, Options{Encoding: "latin-1"}); err != nil || tally.Note() != "" || !strings.HasSuffix(got, "thé\n") {
		t.Errorf("with the encoding named: %+v, %v", tally, err)
	}
	_, _, err = streamed("a.txt", ten, Options{Encoding: "shift_jis"})
	filetest.WantError(t, err, "a.txt:1001: not shift_jis text")
}

func TestUsualNamesOfEncodings(t *testing.T) {
	for _, name := range []string{"", "UTF-8", "utf8", "utf-8-sig", "latin-1", "latin_1", "ISO-8859-1", "cp1251", "Shift_JIS", "utf-16-le", "gb2312", "euc_kr"} {
		if err := CheckEncoding(name); err != nil {
			t.Error(err)
		}
	}
}

func TestQuotedTextsSurvive(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		separator := rapid.SampledFrom([]string{",", ";", "\t"}).Draw(t, "separator")
		columns := rapid.SampledFrom([]string{"text|label", "label|text", "text"}).Draw(t, "columns")
		texts := rapid.SliceOfN(rapid.StringMatching(`x[a"é,; \n]*x`), 1, 8).Draw(t, "texts")
		content := columns + "\n"
		for _, text := range texts {
			content += strings.Replace(columns, "text", `"`+strings.ReplaceAll(text, `"`, `""`)+`"`, 1) + "\n"
		}
		choose := func(h Header) ([]int, error) { return h.Find(Column{Role: "text"}) }
		table, err := parse(strings.NewReader(strings.ReplaceAll(content, "|", separator)), "mine", Request{Choose: choose})
		if err != nil || !slices.EqualFunc(table.Rows, texts, func(r Row, text string) bool { return r.Cells[0] == text }) {
			t.Fatalf("read %v (%v)", table, err)
		}
	})
}

func TestVerbatimKeepsCommentsAndSpaces(t *testing.T) {
	content := strings.Repeat("# a;b\n", 60) + "Value;Name\n1,5;\"' caf\xe9 \"\n# last\n"
	request := Request{Verbatim: true, Choose: func(h Header) ([]int, error) { return h.Named("name", "value") }}
	got := must(Read(filetest.Write(t, filepath.Join(t.TempDir(), "a.csv"), content), request))
	if !cmp.Equal(got.Rows, []Row{{62, []string{"' caf\xe9 ", "1,5"}}}) || got.Separator != ';' ||
		len(got.Comments) != 61 || !cmp.Equal(got.Comments[59:], []Row{{60, []string{"# a", "b"}}, {63, []string{"# last"}}}) {
		t.Errorf("got %+v", got)
	}
}

func TestLimits(t *testing.T) {
	_, err := Read(filetest.Write(t, filepath.Join(t.TempDir(), "big.gz"), filetest.Gzipped(make([]byte, 1<<20))), Request{MaxBytes: 1000})
	filetest.WantError(t, err, "big.gz: unpacked, it is larger than the limit of 1000 bytes")
	for name, start := range map[string]string{"a.csv": "text\n", "a.jsonl": "\n{\"text\": \""} {
		texts := must(NewTexts(strings.NewReader(start+strings.Repeat("x", 2*MaxRowBytes+1<<17)), name, Options{}))
		_, err := io.ReadAll(texts)
		filetest.WantError(t, err, name+":2: the row is longer than the limit of 32 MiB")
	}
}

func FuzzTexts(f *testing.F) {
	f.Add("id\ttext\n1\t\"a\nb\"\n2\t\"c\n")
	f.Add(`[{"text": "a"}]`)
	f.Fuzz(func(t *testing.T, content string) {
		if lines, _, err := streamed("a.csv", content, Options{}); err == nil && strings.Contains(lines, "\r") {
			t.Errorf("a line break is left in %q", lines)
		}
	})
}
