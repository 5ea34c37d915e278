package table

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"sentbench/internal/inputerr"
)

const (
	// MaxTitleLines is how far down a file its header is looked for.
	MaxTitleLines = 50
	// MaxHeaderBytes limits the line that names the columns.
	MaxHeaderBytes = 64 << 10

	separators = "\t,;|"
)

var (
	errOpenQuote = errors.New(`a quoted field is not closed properly; inside one, write " as ""`)
	errLongRow   = fmt.Errorf("the row is longer than the limit of %d MiB", MaxRowBytes>>20)
)

// noHeaderError marks a file in which no line names any known column.
type noHeaderError struct{ error }

// delimitedReader reads CSV, TSV and their like.
type delimitedReader struct {
	Request
	table   *Table
	lines   *lineReader
	quoted  *csv.Reader // reads from lines
	header  Header
	columns []int
}

func newDelimitedReader(in *input, request Request, t *Table) (*delimitedReader, error) {
	d := &delimitedReader{Request: request, table: t, lines: newLineReader(in)}
	if err := d.findHeader(); err != nil {
		return nil, err
	}
	for i, line := range d.lines.record {
		if fields := splitLeniently(line, t.Separator); d.isComment(fields) {
			t.Comments = append(t.Comments, Row{i + 1, fields})
		}
	}
	d.quoted = newCSVReader(d.lines, t.Separator)
	return d, nil
}

// findHeader reads up to the first line that names the wanted columns with some
// separator. Failing that, it says what is wrong with the likeliest line.
func (d *delimitedReader) findHeader() error {
	path := d.lines.path
	var complaint error = noHeaderError{inputerr.At(path, 1, "no header in the first %d lines of at most %d bytes", MaxTitleLines, MaxHeaderBytes)}
	mostKnown := 0
	widest := map[rune]int{} // for each separator, the most cells that are filled in a line so far
	for titles := 0; titles < MaxTitleLines; titles++ {
		line, err := d.lines.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		if len(line) > MaxHeaderBytes || strings.TrimSpace(line) == "" {
			continue
		}
		if d.isComment([]string{strings.TrimLeft(line, `"`+separators)}) {
			titles--
			continue
		}
		for i, separator := range likeliestSeparators(line) {
			h := Header(trimFields(splitLeniently(line, separator)))
			columns, err := d.Choose(h)
			above, hasAbove := widest[separator]
			widest[separator] = max(above, h.countFilled())
			if err == nil && len(columns) == 1 && hasAbove && h.looksLikeData(above) {
				break
			}
			switch known := h.countUsualNames(); {
			case err == nil:
				d.table.Separator, d.header, d.columns = separator, h, columns
				return nil
			case known > mostKnown:
				mostKnown = known
				complaint = inputerr.At(path, d.lines.number, "%w", err)
			case !hasAbove && i == 0:
				complaint = noHeaderError{inputerr.At(path, d.lines.number, "%w", err)}
			}
		}
	}
	return complaint
}

// likeliestSeparators orders the separators by how often they occur in a line.
func likeliestSeparators(line string) []rune {
	return slices.SortedStableFunc(slices.Values([]rune(separators)), func(a, b rune) int {
		return strings.Count(line, string(b)) - strings.Count(line, string(a))
	})
}

func (d *delimitedReader) isComment(fields []string) bool {
	return d.Verbatim && strings.HasPrefix(strings.TrimSpace(strings.Join(fields, "")), "#")
}

func (d *delimitedReader) next() (Row, error) {
	for {
		line := d.lines.number + 1
		fields, err := d.readRecord()
		if errors.Is(err, errOpenQuote) {
			return Row{}, inputerr.At(d.lines.path, line, "%w", err)
		} else if err != nil {
			return Row{}, err
		}
		filled := trimFields(fields)
		switch {
		case len(d.header) == 1 && d.lines.record[0] == `""`: // how a table of one column writes an empty text
			return Row{line, []string{""}}, nil
		case len(filled) == 0:
			continue
		case len(d.header) > 1 && slices.Equal(filled, d.header): // joined files repeat the header
			continue
		case d.isComment(fields):
			d.table.Comments = append(d.table.Comments, Row{line, fields})
			continue
		case !d.fits(fields):
			hint := ""
			if len(filled) > len(d.header) {
				hint = fmt.Sprintf("; a field that holds %q needs quotation marks", d.table.Separator)
			}
			return Row{}, inputerr.At(d.lines.path, line, "ragged row: %d fields, where the header has %d%s", len(fields), len(d.header), hint)
		}
		cells := make([]string, len(d.columns))
		for i, column := range d.columns {
			cells[i] = fields[column]
			if !d.Verbatim {
				cells[i] = strings.TrimSpace(cells[i])
			}
		}
		return Row{line, cells}, nil
	}
}

// fits reports whether a record has a field for each column, and nothing beyond.
func (d *delimitedReader) fits(fields []string) bool {
	return len(fields) >= len(d.header) && len(trimFields(fields[len(d.header):])) == 0
}

// readRecord returns the fields of the next record, which may take several lines.
func (d *delimitedReader) readRecord() ([]string, error) {
	d.lines.startRecord()
	first, err := d.lines.next()
	if err != nil {
		return nil, err
	}
	if !strings.Contains(first, `"`) {
		return d.splitPlainly(first), nil
	}
	d.lines.keep(0)
	fields, err := d.quoted.Read()
	if errors.Is(err, csv.ErrBareQuote) { // as in: a 5" disk
		fields, err = splitLeniently(strings.Join(d.lines.record, "\n"), d.table.Separator), nil
	} else if errors.Is(err, csv.ErrQuote) {
		err = errOpenQuote
	}
	// Most TSV has no quoting, so a quotation mark that opens a text on one line
	// and another that ends a later text must not join their rows.
	isText := errors.Is(err, errOpenQuote) || err == nil && (!d.fits(fields) || d.eachLineIsRow())
	if d.table.Separator == '\t' && isText {
		d.lines.keep(1)
		return d.splitPlainly(first), nil
	}
	return fields, err
}

// eachLineIsRow reports whether the record's lines fit the header without
// quoting. Any line fits one column, so there the quoting decides.
func (d *delimitedReader) eachLineIsRow() bool {
	misfits := func(line string) bool { return line != "" && !d.fits(d.splitPlainly(line)) }
	return len(d.header) > 1 && !slices.ContainsFunc(d.lines.record, misfits)
}

// splitPlainly cuts a line at every separator.
func (d *delimitedReader) splitPlainly(line string) []string {
	fields := strings.Split(line, string(d.table.Separator))
	for i, field := range fields {
		fields[i] = unquoted(field)
	}
	return fields
}

// newCSVReader reads rows of any length, and allows spaces before a quoted field.
func newCSVReader(r io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(r)
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.TrimLeadingSpace = separator != '\t' // trimming tabs would drop empty fields
	return reader
}

// splitLeniently splits one record, taking stray quotation marks as text.
func splitLeniently(record string, separator rune) []string {
	reader := newCSVReader(strings.NewReader(record), separator)
	reader.LazyQuotes = true
	fields, _ := reader.Read() // with lazy quotes only an empty record fails
	return fields
}

// trimFields returns the fields without spaces around them, up to the last that is not empty.
func trimFields(fields []string) []string {
	trimmed := make([]string, len(fields))
	end := 0
	for i, field := range fields {
		trimmed[i] = strings.TrimSpace(field)
		if trimmed[i] != "" {
			end = i + 1
		}
	}
	return trimmed[:end]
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
