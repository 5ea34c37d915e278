package task

import (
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
	TestFile  string `json:"test,omitempty"`     // a second file that holds the test rows
	Encoding  string `json:"encoding,omitempty"` // of every file; "" means UTF-8
}

// Read reads a user's task: a CSV, TSV or JSON Lines file of labelled texts or
// scored pairs, or a folder with a folder for each class. The task is named by
// the last element of the path. Key it by [Task.Digest].
func Read(path string, columns Columns) (*Task, error) {
	read := readFiles
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		read = readFolder
	}
	t, err := read(path, columns)
	if err != nil {
		return nil, err
	}
	whole, err := filepath.Abs(path) // so that "." has a name
	t.Name = filepath.Base(whole)
	return t, err
}

// taskFile is a table of a task. A row's cells are a text and its label, or two
// texts and their score, and then its split if the table has one.
type taskFile struct {
	*table.Table
	kind      Kind
	splitName string // of the column; "" if there is none
	parts     []Part // of each row
}

// choose decides from a header what kind of task the file holds, and in which columns.
func (f *taskFile) choose(h table.Header, c Columns) ([]int, error) {
	f.kind = Labelled
	wanted := []table.Column{{Role: "text", Name: c.Text}, {Role: "label", Name: c.Label}}
	namesPairs := c.Sentence1+c.Sentence2+c.Score != ""
	namesLabels := c.Text+c.Label != ""
	if namesPairs || !namesLabels && (h.Has("sentence1") || h.Has("sentence2")) {
		f.kind = Pairs
		wanted = []table.Column{{Role: "sentence1", Name: c.Sentence1}, {Role: "sentence2", Name: c.Sentence2}, {Role: "score", Name: c.Score}}
	}
	hasSplit := c.Split != "" || h.Has("split")
	if hasSplit {
		wanted = append(wanted, table.Column{Role: "split", Name: c.Split})
	}
	columns, err := h.Find(wanted...)
	if err != nil {
		return nil, err
	}
	if hasSplit {
		f.splitName = h[columns[len(columns)-1]]
	}
	if f.kind == Pairs && (table.Header{h[columns[0]]}).Has("word1") {
		f.kind = WordPairs
	}
	return columns, nil
}

// readFile reads one table. Without a split column, its rows are in the given part.
func readFile(path string, c Columns, part Part) (*taskFile, error) {
	f := &taskFile{}
	var err error
	f.Table, err = table.Read(path, table.Request{Encoding: c.Encoding, Choose: func(h table.Header) ([]int, error) { return f.choose(h, c) }})
	if err != nil {
		return nil, err
	}
	if len(f.Rows) == 0 {
		return nil, inputerr.At(path, 0, "there are no rows below the header")
	}
	splitOf := func(row table.Row) string { return row.Cells[len(row.Cells)-1] }
	namesPart := func(row table.Row) bool { _, ok := partNamed(splitOf(row)); return ok }
	// Files of pairs often have a column such as "subset" that says where each pair came from.
	if f.kind != Labelled && c.Split == "" && !strings.EqualFold(f.splitName, "split") && !slices.ContainsFunc(f.Rows, namesPart) {
		f.splitName = ""
	}
	for _, row := range f.Rows {
		if f.splitName != "" {
			if splitOf(row) == "" {
				return nil, inputerr.At(path, row.Line, "the split is missing")
			}
			var ok bool
			if part, ok = partNamed(splitOf(row)); !ok {
				return nil, inputerr.At(path, row.Line, "%w", inputerr.Unknown("split", splitOf(row), []string{"train", "dev", "test"}))
			}
		}
		f.parts = append(f.parts, part)
	}
	return f, nil
}

// readFiles reads a table and, if there is one, its test file.
func readFiles(path string, c Columns) (*Task, error) {
	first, err := readFile(path, c, Train)
	if err != nil {
		return nil, err
	}
	files := []*taskFile{first}
	if c.TestFile != "" {
		test, err := readTestFile(first, c)
		if err != nil {
			return nil, err
		}
		files = append(files, test)
	}
	var t *Task
	switch {
	case first.kind == Labelled:
		t, err = labelledTask(files)
	case c.Text+c.Label != "":
		err = inputerr.At(path, 0, "scored pairs take no text or label column")
	default:
		t, err = pairsTask(files)
	}
	if err != nil {
		return nil, err
	}
	if err := t.Check(); err != nil {
		return nil, locate(err, t, files)
	}
	return t, nil
}

func readTestFile(training *taskFile, c Columns) (*taskFile, error) {
	if i := slices.Index(training.parts, Test); i >= 0 {
		return nil, inputerr.At(training.Path, training.Rows[i].Line, "this row is marked as a test text, but a test file is given too")
	}
	c.Split = ""
	test, err := readFile(c.TestFile, c, Test)
	if err != nil {
		return nil, err
	}
	if test.kind != training.kind {
		return nil, inputerr.At(test.Path, 0, "this holds %s, but %s holds %s", test.kind, training.Path, training.kind)
	}
	if i := slices.IndexFunc(test.parts, func(p Part) bool { return p != Test }); i >= 0 {
		return nil, inputerr.At(test.Path, test.Rows[i].Line, "this row of the test file is marked as not for testing")
	}
	return test, nil
}

// locate places a fault of the task at the first row of the class concerned, or
// else at the first row of the last file.
func locate(fault error, t *Task, files []*taskFile) error {
	f, row := files[len(files)-1], 0
	if cause := (classError{}); errors.As(fault, &cause) {
		row = slices.Index(t.Labels, cause.class)
		if row < len(files[0].Rows) {
			f = files[0]
		} else {
			row -= len(files[0].Rows)
		}
	}
	return inputerr.At(f.Path, f.Rows[row].Line, "%w", fault)
}

func pairsTask(files []*taskFile) (*Task, error) {
	t := &Task{Kind: files[0].kind}
	for _, f := range files {
		gold, err := f.Numbers(2, "score")
		if err != nil {
			return nil, err
		}
		for i, row := range f.Rows {
			if side := slices.Index(row.Cells[:2], ""); side >= 0 { // as in a row of totals
				return nil, inputerr.At(f.Path, row.Line, "text %d of the pair is missing", side+1)
			}
			t.AddPair(row.Cells[0], row.Cells[1], gold[i])
			t.Split = append(t.Split, f.parts[i], f.parts[i])
		}
	}
	// Pairs need no training, so a file that holds a single part is scored whole.
	if slices.Min(t.Split) == slices.Max(t.Split) {
		t.Split = nil
	}
	return t, nil
}

func labelledTask(files []*taskFile) (*Task, error) {
	var b Builder
	for _, f := range files {
		for i, row := range f.Rows {
			text, label := row.Cells[0], row.Cells[1]
			if slices.Contains([]string{"", "nan", "n/a", "#n/a"}, strings.ToLower(label)) {
				return nil, inputerr.At(f.Path, row.Line, "the label is missing (%q)", label)
			}
			b.addLabelled(text, label, f.parts[i])
		}
	}
	t := b.Task()
	if files[0].splitName != "" {
		t.Split = b.split
	}
	return t, nil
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
