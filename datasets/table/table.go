// Package table reads users' files, so that every command reads text one way.
//
// A file may be compressed. It is UTF-8, unless a byte order mark or the user
// names another encoding; nothing is guessed. [Read] gives the chosen columns of
// a CSV, TSV, JSON, Parquet or Excel table, and [ReadText] a whole file. Both
// refuse an invalid byte. [NewTexts] streams texts of any size, from lines or
// from a table's text column, and tolerates a few invalid bytes.
package table

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"sentbench/internal/inputerr"
	"sentbench/internal/unpack"
)

const (
	// MaxBytes limits a file that is held in memory, once unpacked.
	MaxBytes = 1 << 30
	// MaxRowBytes limits one row of a table.
	MaxRowBytes = 32 << 20
)

// Request says how to read a table.
type Request struct {
	// Choose says which columns are wanted, or why a header will not do. It is
	// tried on each line that could be the header.
	Choose    func(Header) ([]int, error)
	Encoding  string // "" means UTF-8
	Sheet     string // of a workbook; "" means the only one with such columns
	MaxBytes  int64  // 0 means [MaxBytes]
	AllowNull bool   // JSON's null is an empty cell, and no error
	MixedKeys bool   // the records of a JSON file may give different columns
	// Verbatim suits a table that sentbench wrote. Its cells keep their spaces
	// and any invalid bytes, and a row that starts with "#" is a comment.
	Verbatim bool
}

// Table is the chosen columns of a file.
type Table struct {
	Path      string
	Rows      []Row
	Comments  []Row // with all their cells
	Separator rune  // 0 unless the file is delimited text
	// ClassNames gives, by a column's name, what its numbers stand for, if the file says so.
	ClassNames map[string][]string

	typed bool // the format stores numbers, which the cells spell with a decimal point
}

// Row is the chosen cells of one record, and the line on which it starts.
type Row struct {
	Line  int
	Cells []string
}

// Read reads a whole table. Lines above the header, empty rows and repeats of
// the header are skipped.
func Read(path string, request Request) (*Table, error) {
	request.MaxBytes = cmp.Or(request.MaxBytes, MaxBytes)
	file, err := open(path, request.MaxBytes)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return parse(file, path, request)
}

func parse(r io.Reader, path string, request Request) (*Table, error) {
	level := strict
	if request.Verbatim {
		level = unchecked
	}
	t := &Table{Path: path}
	rows, text, err := openBinary(r, request, t)
	if err != nil {
		return nil, err
	}
	if rows == nil {
		in, err := newInput(text, path, request.Encoding, level)
		if err != nil {
			return nil, err
		}
		if rows, err = newRowReader(in, request, t); err != nil {
			return nil, err
		}
	}
	for {
		row, err := rows.next()
		if errors.Is(err, io.EOF) {
			return t, nil
		} else if err != nil {
			return nil, err
		}
		t.Rows = append(t.Rows, row)
	}
}

// rowReader is one format of table. After the last row, next returns io.EOF.
type rowReader interface {
	next() (Row, error)
}

// newRowReader reads JSON or delimited text, whichever the input is. It puts
// the separator and the comments in t.
func newRowReader(in *input, request Request, t *Table) (rowReader, error) {
	if len(in.head) < headBytes && len(bytes.TrimSpace(in.head)) == 0 {
		return nil, inputerr.At(in.path, 0, "the file is empty")
	}
	startsObject := bytes.HasPrefix(bytes.TrimLeft(in.head, "[ \t\r\n"), []byte("{"))
	if startsObject || strings.Contains(extension(in.path), "json") {
		return newJSONReader(in, request), nil
	}
	return newDelimitedReader(in, request, t)
}

// ReadText returns a whole file as UTF-8, with LF ending each line.
func ReadText(path, encoding string) (string, error) {
	file, err := open(path, MaxBytes)
	if err != nil {
		return "", err
	}
	defer file.Close()
	in, err := newInput(file, path, encoding, strict)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	if _, err := io.Copy(&text, in); err != nil {
		return "", err
	}
	return withLineFeeds(text.String()), nil
}

func open(path string, limit int64) (*unpack.Reader, error) {
	return unpack.Open(unpack.WithLimit(context.Background(), limit), path)
}

// IsTable reports whether a file's name says that it is a table.
func IsTable(path string) bool {
	return isBinary(path) || slices.Contains([]string{".csv", ".tsv", ".tab", ".jsonl", ".ndjson", ".json"}, extension(path))
}

// isBinary reports whether a file's name is that of Parquet or of a workbook.
func isBinary(path string) bool {
	return slices.Contains([]string{".parquet", ".xlsx", ".xlsm"}, extension(path))
}

// extension returns ".csv" for both "a.csv" and "A.CSV.gz".
func extension(path string) string {
	path = strings.ToLower(path)
	if last := filepath.Ext(path); slices.Contains([]string{".gz", ".zst", ".zstd", ".bz2", ".xz", ".zip"}, last) {
		path = strings.TrimSuffix(path, last)
	}
	return filepath.Ext(path)
}

// withLineFeeds ends every line with LF, whether it had CRLF or, as from Excel
// for the Mac, CR alone.
func withLineFeeds(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}
