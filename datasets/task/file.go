package task

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sentbench/datasets/table"
	"sentbench/internal/inputerr"
)

// Columns says how to read a user's task. An empty field means the usual names.
type Columns struct {
	Text      string `json:"text,omitempty"`
	Label     string `json:"label,omitempty"`
	Split     string `json:"split,omitempty"`
	Sentence1 string `json:"sentence1,omitempty"`
	Sentence2 string `json:"sentence2,omitempty"`
	Score     string `json:"score,omitempty"`
	Question  string `json:"question,omitempty"`
	Answer    string `json:"answer,omitempty"`
	TestFile  string `json:"test,omitempty"`       // a second file that holds the test rows
	Encoding  string `json:"encoding,omitempty"`   // of every file; "" means UTF-8
	Sheet     string `json:"sheet,omitempty"`      // of a workbook; "" means the only one with such columns
	TestSheet string `json:"test_sheet,omitempty"` // that holds the test rows, in TestFile or else in the same workbook
}

// Read reads a user's task: a table of labelled texts or scored pairs, a task of
// one of the further shapes, or a folder with a table for each part of the split
// or a folder for each class. The task is named by the last element of the path.
// Key it by [Task.Digest].
func Read(path string, columns Columns, shapes ...*Shape) (*Task, error) {
	t, err := read(path, columns, append(slices.Clip(shapes), scoredPairs, labelledTexts))
	if err != nil {
		return nil, err
	}
	whole, err := filepath.Abs(path) // so that "." has a name
	t.Name = filepath.Base(whole)
	return t, err
}

func read(path string, c Columns, shapes []*Shape) (*Task, error) {
	for _, shape := range shapes {
		if shape.ReadLayout == nil {
			continue
		}
		if t, err := shape.ReadLayout(path, c); t != nil || err != nil {
			return t, err
		}
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		switch tables, err := findPartTables(path); {
		case err != nil:
			return nil, err
		case tables != nil:
			return readParts(path, tables, c, shapes)
		}
		return readFolder(path, c)
	}
	return readFiles(path, c, shapes)
}

// File is a table of a task. A row's cells are those that its shape wants, and
// then its split if the table has one.
type File struct {
	*table.Table
	Names table.Header // of the cells
	Parts []Part       // of each row

	shape     *Shape
	splitName string   // of the column; "" if there is none
	label     int      // the cell with the label or the score, which follows the texts; -1 if there is none
	classes   []string // that the labels number, if they are named
}

// DeleteRows removes the rows for which unwanted returns true.
func (f *File) DeleteRows(unwanted func(table.Row) bool) {
	var kept []int
	for i, row := range f.Rows {
		if !unwanted(row) {
			kept = append(kept, i)
		}
	}
	f.Rows = pick(f.Rows, kept)
	f.Parts = pick(f.Parts, kept)
}

// choose gives a table to the first of the shapes that knows its header, and finds the columns.
func (f *File) choose(h table.Header, c Columns, shapes []*Shape) ([]int, error) {
	var wanted []table.Column
	for _, shape := range shapes {
		wanted = shape.Columns(h, c)
		if wanted != nil {
			f.shape = shape
			break
		}
	}
	hasSplit := c.Split != "" || h.Has("split")
	if hasSplit {
		wanted = append(wanted, table.Column{Role: "split", Name: c.Split})
	}
	columns, err := h.Find(wanted...)
	if err != nil {
		return nil, err
	}
	f.label = slices.IndexFunc(wanted, func(w table.Column) bool { return w.Role == "label" || w.Role == "score" })
	f.splitName = ""
	if hasSplit {
		f.splitName = h[columns[len(columns)-1]]
	}
	f.Names = pick(h, columns)
	return columns, nil
}

// readFile reads one table. Without a split column, its rows are in the given part.
func readFile(path string, c Columns, shapes []*Shape, part Part) (*File, error) {
	f, err := readTable(path, c, shapes, false)
	if err != nil {
		return nil, err
	}
	return f, f.assignParts(c, part)
}

// readTable reads a table's rows, but not their parts.
func readTable(path string, c Columns, shapes []*Shape, allowNull bool) (f *File, err error) {
	f = &File{}
	choose := func(h table.Header) ([]int, error) { return f.choose(h, c, shapes) }
	f.Table, err = table.Read(path, table.Request{Choose: choose, Encoding: c.Encoding, Sheet: c.Sheet, AllowNull: allowNull})
	if err != nil {
		return nil, err
	}
	if len(f.Rows) == 0 {
		return nil, inputerr.At(path, 0, "there are no rows below the header")
	}
	if f.label >= 0 {
		f.classes = f.ClassNames[f.Names[f.label]]
	}
	return f, nil
}

// assignParts takes each row's part from the split column, or else gives them all one.
func (f *File) assignParts(c Columns, part Part) error {
	f.Parts = nil
	splitOf := func(row table.Row) string { return row.Cells[len(row.Cells)-1] }
	namesPart := func(row table.Row) bool { _, ok := partNamed(splitOf(row)); return ok }
	// Files of pairs often have a column such as "subset" that says where each pair came from.
	if f.shape != labelledTexts && c.Split == "" && !strings.EqualFold(f.splitName, "split") && !slices.ContainsFunc(f.Rows, namesPart) {
		f.splitName = ""
	}
	for _, row := range f.Rows {
		if f.splitName != "" {
			if splitOf(row) == "" {
				return inputerr.At(f.Path, row.Line, "the split is missing")
			}
			var ok bool
			if part, ok = partNamed(splitOf(row)); !ok {
				return inputerr.At(f.Path, row.Line, "%w", inputerr.Unknown("split", splitOf(row), []string{"train", "dev", "test"}))
			}
		}
		f.Parts = append(f.Parts, part)
	}
	return nil
}

// readFiles reads a table and, if there is one, its test file.
func readFiles(path string, c Columns, shapes []*Shape) (*Task, error) {
	first, err := readFile(path, c, shapes, Train)
	if err != nil {
		return nil, err
	}
	files := []*File{first}
	if c.TestFile+c.TestSheet != "" {
		test, err := readTestFile(first, c, shapes)
		if err != nil {
			return nil, err
		}
		files = append(files, test)
	}
	return taskOf(files, c)
}

// taskOf makes a task of tables of one shape, and checks it.
func taskOf(files []*File, c Columns) (*Task, error) {
	var tables []*table.Table
	for _, f := range files {
		if err := f.nameClasses(c); err != nil {
			return nil, err
		}
		tables = append(tables, f.Table)
	}
	t, err := files[0].shape.Build(files, c)
	if err != nil {
		return nil, err
	}
	t.Tables = tables
	if err := t.Check(); err != nil {
		return nil, locate(err, t, files)
	}
	return t, nil
}

func readTestFile(training *File, c Columns, shapes []*Shape) (*File, error) {
	if i := slices.Index(training.Parts, Test); i >= 0 {
		return nil, inputerr.At(training.Path, training.Rows[i].Line, "this row is marked as a test text, but a test file is given too")
	}
	c.Split = ""
	c.Sheet = c.TestSheet
	test, err := readFile(cmp.Or(c.TestFile, training.Path), c, shapes, Test)
	if err != nil {
		return nil, err
	}
	if test.shape != training.shape {
		return nil, inputerr.At(test.Path, 0, "this holds %s, but %s holds %s", test.shape.Holds, training.Path, training.shape.Holds)
	}
	if i := slices.IndexFunc(test.Parts, func(p Part) bool { return p != Test }); i >= 0 {
		return nil, inputerr.At(test.Path, test.Rows[i].Line, "this row of the test file is marked as not for testing")
	}
	return test, nil
}

// locate places a fault of the task at the first row of the class concerned, or
// else at the first row of the last file.
func locate(fault error, t *Task, files []*File) error {
	f, row := files[len(files)-1], 0
	if cause := (classError{}); errors.As(fault, &cause) {
		row = slices.Index(t.Labels, cause.class)
		for ; row >= len(files[0].Rows); files = files[1:] {
			row -= len(files[0].Rows)
		}
		f = files[0]
	}
	return inputerr.At(f.Path, f.Rows[row].Line, "%w", fault)
}

// isMissing recognises an empty label, and what programs and spreadsheets write in place of one.
func isMissing(label string) bool {
	return slices.Contains([]string{"", "nan", "n/a", "#n/a", "#ref!", "#value!", "#name?", "#div/0!", "#num!", "#null!"}, strings.ToLower(label))
}

func partNamed(name string) (Part, bool) {
	switch strings.ToLower(name) {
	case "train", "training":
		return Train, true
	case "dev", "development", "val", "valid", "validation", "trial":
		return Dev, true
	case "test", "testing":
		return Test, true
	}
	return 0, false
}
