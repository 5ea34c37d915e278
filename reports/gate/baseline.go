// Package gate holds a run to a baseline: the values that it gave before, each
// with a tolerance, and the digests of the data that they came from.
package gate

import (
	"encoding/csv"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"sentbench/harness/records"
	"sentbench/internal/atomicfile"
	"sentbench/internal/inputerr"
)

// A baseline is results.csv with one more column, between notes. Each note is
// a single cell, so a spreadsheet keeps it whole.
const (
	format          = 1
	formatNote      = "sentbench baseline format"
	dataNote        = "data"
	endNote         = "end" // tells a file that was cut off from one with rows taken out on purpose
	toleranceColumn = "tolerance"

	// anyDigest stands for data that is meant to change, such as the vectors under test.
	anyDigest = "any"
)

// Baseline is what a run is expected to give.
type Baseline struct {
	Data     map[string]string // digests, by kind and name: "task 20news"
	Rows     []Row
	Comments []string // the user's own notes
}

// Row is an expected value.
type Row struct {
	records.Record
	Tolerance Tolerance
}

func dataName(d records.Dataset) string { return strings.Join(strings.Fields(d.Kind+" "+d.Name), " ") }

// rounded keeps six digits of a fraction: all that a spreadsheet is sure to
// save, and few enough that rounding noise stays out of diffs.
func rounded(value float64) float64 {
	if value == math.Trunc(value) {
		return value
	}
	return toDigits(value, 6)
}

func toDigits(value float64, digits int) float64 {
	value, _ = strconv.ParseFloat(strconv.FormatFloat(value, 'g', digits, 64), 64) // its own output parses
	return value
}

func finite(value float64) bool { return !math.IsNaN(value) && !math.IsInf(value, 0) }

// Save replaces the file at path.
func (b *Baseline) Save(path string) error {
	note := func(words ...string) []string { return []string{"# " + strings.Join(words, " ")} }
	lines := [][]string{note(formatNote, strconv.Itoa(format))}
	for _, comment := range b.Comments {
		lines = append(lines, note(comment))
	}
	for _, name := range slices.Sorted(maps.Keys(b.Data)) {
		lines = append(lines, note(dataNote, name, b.Data[name]))
	}
	lines = append(lines, append(records.Columns(), toleranceColumn))
	for _, row := range b.Rows {
		lines = append(lines, append(row.Fields(), row.Tolerance.String()))
	}
	lines = append(lines, note(endNote))
	return atomicfile.Write(path, func(w io.Writer) error { return csv.NewWriter(w).WriteAll(lines) })
}

// Load reads a baseline, also after a spreadsheet has saved it again.
func Load(path string) (*Baseline, error) {
	sheet, err := records.ReadSheet(path, "baseline", toleranceColumn)
	if err != nil {
		return nil, err
	}
	baseline := &Baseline{Data: map[string]string{}}
	if err := baseline.readNotes(path, sheet.Comments); err != nil {
		return nil, err
	}
	if len(sheet.Rows) == 0 {
		return nil, inputerr.At(path, 0, "has no rows, so it would pass any run")
	}
	for _, row := range sheet.Rows {
		if !finite(row.Value) {
			return nil, inputerr.At(path, row.Line, "the value is %v, which no run can match", row.Value)
		}
		tolerance, err := ParseTolerance(row.Extra[0])
		if err != nil {
			return nil, &inputerr.Error{File: path, Line: row.Line, Err: err}
		}
		baseline.Rows = append(baseline.Rows, Row{row.Record, tolerance})
	}
	slices.SortFunc(baseline.Rows, func(a, b Row) int { return a.Key().Compare(b.Key()) })
	return baseline, nil
}

// readNotes checks the format, and reads the digests and the user's comments.
func (b *Baseline) readNotes(path string, notes []records.Comment) error {
	stated, ended := 0, false
	for _, note := range notes {
		switch words := strings.Fields(note.Text); {
		case strings.HasPrefix(note.Text, formatNote):
			stated, _ = strconv.Atoi(words[len(words)-1]) // 0 is refused below
		case note.Text == endNote:
			ended = true
		case len(words) > 0 && words[0] == dataNote:
			if len(words) < 4 {
				return inputerr.At(path, note.Line, `a data line is "# data KIND NAME DIGEST"`)
			}
			name := strings.Join(words[1:len(words)-1], " ")
			if _, seen := b.Data[name]; seen {
				return inputerr.At(path, note.Line, "gives a second digest for %.80q", name)
			}
			b.Data[name] = words[len(words)-1]
		default:
			b.Comments = append(b.Comments, note.Text)
		}
	}
	if err := records.CheckFormat(stated, format); err != nil {
		return &inputerr.Error{File: path, Err: err}
	}
	if !ended {
		return inputerr.At(path, 0, `is cut off: its last line, "# %s", is missing`, endNote)
	}
	return nil
}
