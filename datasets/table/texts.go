package table

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strings"

	"sentbench/internal/unpack"
)

// Options say how to read a user's texts.
type Options struct {
	Encoding   string `json:"encoding,omitempty"`           // "" means UTF-8
	TextColumn string `json:"text_column,omitempty"`        // "" means one of the usual names
	Sheet      string `json:"sheet,omitempty" yaml:"sheet"` // of a workbook; "" means the only one with texts
}

// Texts reads as UTF-8 with a text on each line. At the end of the input, Read
// fails if [Tally.Check] does.
type Texts struct {
	in      *input       // empty for Parquet or a workbook
	rows    rowReader    // nil unless the input is a table
	pending bytes.Buffer // lines made from rows, and not yet read
}

// jsonLinesStart recognises JSON Lines in a file whose name does not say so,
// such as WikiExtractor's wiki_00.
var jsonLinesStart = regexp.MustCompile(`^\s*\{\s*("[^\n]*)?"(?i:text|` + strings.Join(usualNames["text"], "|") + `)"\s*:\s*"`)

// NewTexts streams the texts of a corpus, or those to embed. The input is a
// table if its name says so (see [IsTable]), if a text column is named, or if it
// starts with a JSON object that has a text. Each row then gives one line. Any
// other input passes with its own lines.
func NewTexts(r io.Reader, name string, o Options) (*Texts, error) {
	request := Request{Sheet: o.Sheet, MaxBytes: unpack.MaxBytes}
	request.Choose = func(h Header) ([]int, error) { return h.Find(Column{"text", o.TextColumn}) }
	rows, text, err := openBinary(r, request, &Table{Path: name})
	if err != nil {
		return nil, err
	}
	if rows != nil {
		return &Texts{in: &input{}, rows: rows}, nil
	}
	in, err := newInput(text, name, o.Encoding, tolerant)
	if err != nil {
		return nil, err
	}
	t := &Texts{in: in}
	if IsTable(name) || o.TextColumn != "" || jsonLinesStart.Match(in.head) {
		if t.rows, err = newRowReader(in, request, &Table{}); err != nil {
			return nil, err
		}
	}
	return t, nil
}

// FromTable reports whether the lines are the rows of a table.
func (t *Texts) FromTable() bool { return t.rows != nil }

// Head returns the first 4 KiB of the input, decoded.
func (t *Texts) Head() []byte { return t.in.head }

// Tally counts the bytes that have been read so far.
func (t *Texts) Tally() Tally { return t.in.tally }

func (t *Texts) Read(p []byte) (int, error) {
	if t.rows == nil {
		return t.in.Read(p)
	}
	for t.pending.Len() < len(p) {
		row, err := t.rows.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return 0, err
		}
		t.pending.WriteString(strings.ReplaceAll(withLineFeeds(row.Cells[0]), "\n", " "))
		t.pending.WriteByte('\n')
	}
	return t.pending.Read(p)
}
