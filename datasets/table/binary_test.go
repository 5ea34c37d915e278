package table

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/zip"
	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"

	"sentbench/internal/filetest"
)

func named(names ...string) Request {
	return Request{Choose: func(h Header) ([]int, error) { return h.Named(names...) }}
}

func cellsOf(t *Table) (cells [][]string) {
	for _, row := range t.Rows {
		cells = append(cells, row.Cells)
	}
	return cells
}

func TestParquetTypes(t *testing.T) {
	const path = "testdata/types.parquet"
	got := must(Read(path, named("text", "label", "category", "float", "decimal", "unsigned", "bool")))
	want := []Row{
		{1, []string{"two\nlines", "1", "b", "3.8", "-1.50", "4000000000", "true"}},
		{2, []string{"", "0", "a", "1.234", "0.07", "0", "false"}},
	}
	if diff := cmp.Diff(want, got.Rows); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]string{"neg", "pos"}, got.ClassNames["label"]); diff != "" {
		t.Error(diff)
	}
	if counts := must(must(Read(path, named("unsigned", "float"))).Numbers(1, "count")); counts[1] != 1.234 {
		t.Errorf("a stored 1.234 is read as %v", counts[1])
	}
	if texts, _, err := streamed("a.gz", string(must(os.ReadFile(path))), Options{}); texts != "two lines\n\n" {
		t.Errorf("the texts are %q, %v; a null must keep its line", texts, err)
	}
	for column, want := range map[string]string{
		"list": `column "list" holds lists`, "date": "of type DATE", "bytes": `types.parquet:1: "caf\xe9" is not UTF-8`, "none": "no column none",
	} {
		_, err := Read(path, named(column))
		filetest.WantError(t, err, want)
	}
}

func TestSmallFilesThatUnpackPastTheLimit(t *testing.T) {
	type row struct {
		Text string `parquet:"text,dict"`
	}
	rows := make([]row, 1000)
	for i := range rows {
		rows[i].Text = strings.Repeat("a", 1000)
	}
	path := filepath.Join(t.TempDir(), "repeats.parquet")
	if err := parquet.WriteFile(path, rows); err != nil {
		t.Fatal(err)
	}
	for limit, want := range map[int64]string{500_000: "unpacked, it is larger than the limit", 50_000: "1000 rows, and the limit is 781"} {
		request := named("text")
		request.MaxBytes = limit
		_, err := Read(path, request)
		filetest.WantError(t, err, want)
	}

	var book bytes.Buffer
	archive := zip.NewWriter(&book)
	must(archive.CreateRaw(&zip.FileHeader{Name: "[Content_Types].xml", UncompressedSize64: 2 * MaxBytes}))
	archive.Close()
	_, err := Read(filetest.Write(t, filepath.Join(t.TempDir(), "large.xlsx"), book.Bytes()), named("text"))
	filetest.WantError(t, err, "unpacked, it is larger than the limit")
}

type sheet struct {
	name string
	rows [][]any
}

func newBook(sheets ...sheet) *excelize.File {
	book := excelize.NewFile()
	for _, s := range sheets {
		must(book.NewSheet(s.name))
		for i, row := range s.rows {
			_ = book.SetSheetRow(s.name, must(excelize.CoordinatesToCellName(2, i+1)), &row) // the sheet exists
		}
	}
	return book
}

func saved(t *testing.T, book *excelize.File) string {
	return filetest.Write(t, filepath.Join(t.TempDir(), "book.xlsx"), must(book.WriteToBuffer()).Bytes())
}

func TestSheetCells(t *testing.T) {
	book := newBook(sheet{"data", [][]any{
		{"A title"}, {}, {"Text", "label"},
		{"rounded"}, {"bool", true}, {}, {"Text", "label"},
		{"date", time.Date(2020, 5, 3, 0, 0, 0, 0, time.UTC)}, {"007"},
	}})
	_ = book.SetCellDefault("data", "C4", "0.12345678901234566") // all 17 digits, as Excel stores them
	format := `0.0 "days"`
	if err := book.SetCellStyle("data", "C4", "C4", must(book.NewStyle(&excelize.Style{CustomNumFmt: &format}))); err != nil {
		t.Fatal(err)
	}
	want := []Row{
		{4, []string{"rounded", "0.12345678901234566"}}, {5, []string{"bool", "TRUE"}},
		{8, []string{"date", "2020-05-03"}}, {9, []string{"007", ""}},
	}
	if diff := cmp.Diff(want, must(Read(saved(t, book), named("text", "label"))).Rows); diff != "" {
		t.Error(diff)
	}
	counts := saved(t, newBook(sheet{"data", [][]any{{"word", "count"}, {"a", 1.125}, {"b", 3.375}}}))
	if shares := must(ReadFrequencies(counts, "")); shares["a"] != 0.25 {
		t.Errorf("the shares are %v", shares)
	}
}

func TestWhichSheetIsRead(t *testing.T) {
	table := func(name string) sheet { return sheet{name, [][]any{{"text", "label"}, {name, 1}}} }
	book := newBook(sheet{"notes", [][]any{{"by", "me"}, {"on", "Monday"}}}, sheet{"template", [][]any{{"text", "label"}}}, table("one"), table("two"))
	request := named("text", "label")
	_, err := Read(saved(t, book), request)
	filetest.WantError(t, err, `the sheets ["one" "two"] all hold data; name one with --sheet`)

	if err := book.SetSheetVisible("one", false); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"": "two", "ONE": "one"} {
		request.Sheet = name
		if diff := cmp.Diff([][]string{{want, "1"}}, cellsOf(must(Read(saved(t, book), request)))); diff != "" {
			t.Errorf("sheet %q: %s", name, diff)
		}
	}
	_, err = Read(saved(t, book), named("text", "score"))
	filetest.WantError(t, err, `book.xlsx:1: sheet "template": the header has no column score`)
}

func TestEveryCutIsNoticed(t *testing.T) {
	for _, name := range []string{"zstd.parquet", "pairs.xlsx"} {
		whole := must(os.ReadFile("testdata/" + name))
		for end := 0; end < len(whole); end += 97 {
			if _, err := parse(bytes.NewReader(whole[:end]), name, Request{Choose: named("score").Choose, MaxBytes: MaxBytes}); err == nil {
				t.Errorf("%s: a cut at byte %d goes unnoticed", name, end)
			}
		}
	}
}

func FuzzBinaryTables(f *testing.F) {
	for _, name := range []string{"snappy.parquet", "zstd.parquet", "types.parquet", "pairs.xlsx"} {
		f.Add(must(os.ReadFile("testdata/" + name)))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		first := func(Header) ([]int, error) { return []int{0}, nil }
		if !bytes.HasPrefix(content, []byte(parquetStart)) && !bytes.HasPrefix(content, []byte(workbookStart)) {
			return
		}
		if _, err := parse(bytes.NewReader(content), "fuzzed", Request{Choose: first, MaxBytes: 1 << 20}); err != nil && !strings.HasPrefix(err.Error(), "fuzzed:") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
