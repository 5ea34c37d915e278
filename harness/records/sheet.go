package records

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sentbench/datasets/table"
	"sentbench/internal/inputerr"
)

// MostBytes limits a results, baseline or manifest file. It allows some two
// million rows; both papers together have about ten thousand.
const MostBytes = 256 << 20

// Sheet is a file in the form of results.csv, perhaps with further columns.
type Sheet struct {
	Rows     []Row
	Comments []Comment
}

// Row is a record with its place in a Sheet.
type Row struct {
	Record
	Line  int
	Extra []string // the further columns, with a point for any decimal comma
}

// Comment is a line, anywhere in a Sheet, that starts with "#". Text is what follows.
type Comment struct {
	Line int
	Text string
}

// ReadSheet reads the Columns and some extra ones, also after a spreadsheet has
// saved the file again. kind names the sort of file in messages. A key that
// repeats is an error.
func ReadSheet(path, kind string, extra ...string) (*Sheet, error) {
	choose := func(header table.Header) ([]int, error) {
		positions, err := header.Named(slices.Concat(Columns(), extra)...)
		if err != nil {
			return nil, fmt.Errorf("is not a %s file: %w", kind, err)
		}
		return positions, nil
	}
	t, err := table.Read(path, table.Request{Choose: choose, MaxBytes: MostBytes, Verbatim: true})
	if err != nil {
		return nil, err
	}
	sheet := &Sheet{}
	for _, comment := range t.Comments {
		filled := slices.DeleteFunc(comment.Cells, func(cell string) bool { return strings.TrimSpace(cell) == "" })
		text := strings.TrimSpace(strings.Join(filled, string(t.Separator)))
		sheet.Comments = append(sheet.Comments, Comment{comment.Line, strings.TrimSpace(text[1:])})
	}
	lines := make(map[Key]int, len(t.Rows))
	for _, cells := range t.Rows {
		row, err := parseRow(cells, t.Separator != ',')
		if err != nil {
			return nil, &inputerr.Error{File: path, Line: cells.Line, Err: err}
		}
		if first, seen := lines[row.Key()]; seen {
			return nil, inputerr.At(path, row.Line, "repeats line %d (%v)", first, row.Key())
		}
		lines[row.Key()] = row.Line
		sheet.Rows = append(sheet.Rows, row)
	}
	return sheet, nil
}

func parseRow(row table.Row, decimalComma bool) (Row, error) {
	const seedColumn, metricColumn, valueColumn = 5, 6, 7
	cells := row.Cells
	for i, cell := range cells {
		cells[i] = unprotect(cell)
		if i >= valueColumn && decimalComma {
			cells[i] = strings.Replace(cells[i], ",", ".", 1)
		}
	}
	if cells[metricColumn] == "" {
		return Row{}, errors.New("the metric is empty")
	}
	seed, err := strconv.Atoi(strings.TrimSuffix(cells[seedColumn], ".0"))
	if err != nil {
		return Row{}, fmt.Errorf("the seed %.40q is not a whole number", cells[seedColumn])
	}
	value, err := strconv.ParseFloat(cells[valueColumn], 64)
	if err != nil {
		return Row{}, fmt.Errorf("the value %.40q is not a plain number such as 0.75", cells[valueColumn])
	}
	cell := Cell{Study: cells[0], Source: cells[1], Method: cells[2], Params: cells[3], Task: cells[4], Seed: seed}
	return Row{Record{cell, cells[metricColumn], value}, row.Line, cells[valueColumn+1:]}, nil
}

// unprotect undoes protect, and drops spaces that were typed around a field.
func unprotect(field string) string {
	if name, protected := strings.CutPrefix(field, "'"); protected {
		return name
	}
	return strings.TrimSpace(field)
}
