package records

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Columns returns the header of results.csv.
func Columns() []string {
	return []string{"study", "source", "method", "params", "task", "seed", "metric", "value"}
}

// Fields returns the record as a row under Columns.
func (r Record) Fields() []string {
	return []string{
		Protect(r.Study), Protect(r.Source), Protect(r.Method), Protect(r.Params), Protect(r.Task),
		strconv.Itoa(r.Seed), Protect(r.Metric), FormatFloat(r.Value),
	}
}

// Protect puts an apostrophe before a name that a spreadsheet would take for a
// formula, or that would not read back otherwise.
func Protect(name string) string {
	if name != "" && (strings.ContainsAny(name[:1], "=+-@'#") || name != strings.TrimSpace(name)) {
		return "'" + name
	}
	return name
}

// WriteCSV writes rows, sorted, in the form of results.csv. A value that is
// not finite or a key that repeats is an error, and nothing is written.
func WriteCSV(w io.Writer, rows []Record) error {
	rows = sorted(rows)
	for i, r := range rows {
		switch names := r.Study + r.Source + r.Method + r.Params + r.Task + r.Metric; {
		case math.IsNaN(r.Value) || math.IsInf(r.Value, 0):
			return fmt.Errorf("%v is %v: the computation diverged", r.Key(), r.Value)
		case i > 0 && r.Key() == rows[i-1].Key():
			return fmt.Errorf("%v has two results; give each source and task a name of its own", r.Key())
		case !utf8.ValidString(names) || strings.ContainsAny(names, "\r\n"):
			return fmt.Errorf("%q: a name must be UTF-8 on one line", r.Key())
		}
	}
	return encodeCSV(w, rows)
}

func sorted(rows []Record) []Record {
	return slices.SortedFunc(slices.Values(rows), func(a, b Record) int { return a.Key().Compare(b.Key()) })
}

func encodeCSV(w io.Writer, rows []Record) error {
	table := [][]string{Columns()}
	for _, r := range rows {
		table = append(table, r.Fields())
	}
	return csv.NewWriter(w).WriteAll(table)
}

// ReadCSV reads a file in the form of results.csv, also after a spreadsheet
// has saved it again. It keeps values that are not finite, for the gate to name.
func ReadCSV(path string) ([]Record, error) {
	sheet, err := ReadSheet(path, "results")
	if err != nil {
		return nil, err
	}
	rows := make([]Record, len(sheet.Rows))
	for i, row := range sheet.Rows {
		rows[i] = row.Record
	}
	return rows, nil
}
