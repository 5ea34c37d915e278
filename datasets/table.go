package datasets

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"sentbench/internal/inputerr"
	"sentbench/internal/spreadsheet"
	"sentbench/internal/unpack"
)

const (
	// MaxTitleLines is how far down a file its header is looked for.
	MaxTitleLines = 50
	// MaxHeaderBytes limits the line that names the columns.
	MaxHeaderBytes = 64 << 10
)

// row is the chosen cells of one record, and the line on which it starts.
type row struct {
	line  int
	cells []string
}

// chooser says which columns are wanted, or why a header will not do.
type chooser func(header) ([]int, error)

// readText returns a user's file, unpacked, as UTF-8 with LF ending each line.
func readText(path string, limit int64) (string, error) {
	if slices.Contains([]string{".xlsx", ".xls", ".ods", ".parquet", ".arrow"}, strings.ToLower(filepath.Ext(path))) {
		return "", inputerr.At(path, 0, "this format is not read; save it as CSV, TSV or JSON Lines")
	}
	f, err := unpack.Open(unpack.WithLimit(context.Background(), limit), path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	var all strings.Builder
	if _, err := io.Copy(&all, unpack.Text(f)); err != nil {
		return "", err
	}
	text := spreadsheet.LineFeeds(all.String())
	number := 0
	for line := range strings.Lines(text) {
		if number++; strings.ContainsRune(line, 0) {
			return "", inputerr.At(path, number, "a NUL byte, so this is not text, or is UTF-16 without its byte order mark; save the file as UTF-8")
		} else if !utf8.ValidString(line) {
			return "", inputerr.At(path, number, "not UTF-8 text; save the file as UTF-8")
		}
	}
	return text, nil
}

// readTable reads JSON or delimited text, whichever it is.
func readTable(path, text string, choose chooser) ([]row, error) {
	start := strings.TrimSpace(text)
	if start == "" {
		return nil, inputerr.At(path, 0, "the file is empty")
	}
	if strings.HasPrefix(strings.TrimLeft(start, "[ \t\n"), "{") || strings.HasPrefix(strings.ToLower(filepath.Ext(path)), ".json") {
		return readJSON(path, text, choose)
	}
	d, err := findHeader(path, text, choose)
	if err != nil {
		return nil, err
	}
	if d.separator != '\t' {
		return d.quotedRows()
	}
	// Most TSV has no quoting, so a quotation mark that opens a text on one line
	// and another that ends a later text must not join their rows.
	rows, plainErr := d.plainRows()
	if plainErr == nil {
		return rows, nil
	}
	if rows, err = d.quotedRows(); errors.Is(err, errOpenQuote) {
		return nil, plainErr
	}
	return rows, err
}

// delimited is a CSV or TSV file whose header has been found.
type delimited struct {
	path       string
	separator  rune
	header     header
	headerLine int
	columns    []int
	body       string
}

// noHeaderError marks a file in which no line names any known column.
type noHeaderError struct{ error }

// findHeader takes the first line that names the wanted columns with some
// separator. Failing that, it says what is wrong with the likeliest.
func findHeader(path, text string, choose chooser) (delimited, error) {
	var complaint error = noHeaderError{inputerr.At(path, 1, "no header in the first %d lines of at most %d bytes", MaxTitleLines, MaxHeaderBytes)}
	mostKnown, mostFields, firstLine := 0, 0, 0
	for number := 1; number <= MaxTitleLines && text != ""; number++ {
		var line string
		line, text, _ = strings.Cut(text, "\n")
		if len(line) > MaxHeaderBytes || strings.TrimSpace(line) == "" {
			continue
		}
		if firstLine == 0 {
			firstLine = number
		}
		for _, separator := range spreadsheet.Separators {
			h := header(leniently(line, separator))
			known := 0
			for i := range h {
				if h[i] = strings.TrimSpace(h[i]); isUsualName(h[i]) {
					known++
				}
			}
			for len(h) > 0 && h[len(h)-1] == "" {
				h = h[:len(h)-1]
			}
			columns, err := choose(h)
			switch {
			case err == nil:
				return delimited{path, separator, h, number, columns, text}, nil
			case known > mostKnown:
				mostKnown, complaint = known, inputerr.At(path, number, "%w", err)
			case mostKnown == 0 && number == firstLine && len(h) > mostFields:
				mostFields, complaint = len(h), noHeaderError{inputerr.At(path, number, "%w", err)}
			}
		}
	}
	return delimited{}, complaint
}

// leniently splits one record, taking stray quotation marks as text.
func leniently(record string, separator rune) []string {
	r := spreadsheet.NewReader(record, separator)
	r.LazyQuotes = true
	fields, _ := r.Read() // with lazy quotes only an empty record fails
	return fields
}

var errOpenQuote = errors.New(`a quoted field is not closed properly; inside one, write " as ""`)

func (d delimited) quotedRows() ([]row, error) {
	var rows []row
	r := spreadsheet.NewReader(d.body, d.separator)
	for {
		start := r.InputOffset()
		fields, err := r.Read()
		var fault *csv.ParseError
		var line int
		switch {
		case errors.Is(err, io.EOF):
			return rows, nil
		case !errors.As(err, &fault):
			line, _ = r.FieldPos(0)
		case errors.Is(err, csv.ErrBareQuote): // as in: a 5" disk
			line, fields = fault.StartLine, leniently(d.body[start:r.InputOffset()], d.separator)
		default:
			return nil, inputerr.At(d.path, d.headerLine+fault.StartLine, "%w", errOpenQuote)
		}
		if rows, err = d.add(rows, d.headerLine+line, fields); err != nil {
			return nil, err
		}
	}
}

func (d delimited) plainRows() (rows []row, err error) {
	number := d.headerLine
	for line := range strings.SplitSeq(d.body, "\n") {
		number++
		fields := strings.Split(line, string(d.separator))
		for i, field := range fields {
			fields[i] = unquoted(field)
		}
		if rows, err = d.add(rows, number, fields); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

// unquoted undoes CSV's quoting where a whole field is written that way.
func unquoted(field string) string {
	if len(field) < 2 || field[0] != '"' || field[len(field)-1] != '"' {
		return field
	}
	inner := field[1 : len(field)-1]
	if strings.Count(inner, `"`) != 2*strings.Count(inner, `""`) {
		return field
	}
	return strings.ReplaceAll(inner, `""`, `"`)
}

// add appends a record, unless it is empty or repeats the header, as joined files do.
func (d delimited) add(rows []row, line int, fields []string) ([]row, error) {
	used := 0
	for i := range fields {
		if fields[i] = strings.TrimSpace(fields[i]); fields[i] != "" {
			used = i + 1
		}
	}
	if used == 0 || slices.Equal(fields[:used], d.header) {
		return rows, nil
	}
	if len(fields) < len(d.header) || used > len(d.header) {
		hint := ""
		if used > len(d.header) {
			hint = fmt.Sprintf("; a field that holds %q needs quotation marks", d.separator)
		}
		return nil, inputerr.At(d.path, line, "ragged row: %d fields, where the header has %d%s", len(fields), len(d.header), hint)
	}
	return append(rows, row{line, pick(fields, d.columns)}), nil
}
