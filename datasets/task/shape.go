package task

import (
	"slices"
	"strings"

	"sentbench/datasets/table"
	"sentbench/internal/inputerr"
)

// Shape is a form in which users hold a task. It brings only what is its own:
// [Read] sees to formats, encodings, splits and test files.
type Shape struct {
	Holds string // for messages, such as "scored pairs"
	// Columns returns the columns that the shape needs, or nil if the header is of another shape.
	Columns func(h table.Header, c Columns) []table.Column
	// Build makes the task from one table or more, each with at least one row.
	Build func(files []*File, c Columns) (*Task, error)
	// ReadLayout, if set, reads a folder or an archive that is laid out in the
	// shape's own way. It returns nil and no error if path is anything else.
	ReadLayout func(path string, c Columns) (*Task, error)
}

var scoredPairs = &Shape{
	Holds: string(Pairs),
	Columns: func(h table.Header, c Columns) []table.Column {
		namesPairs := c.Sentence1+c.Sentence2+c.Score != ""
		namesLabels := c.Text+c.Label != ""
		if namesPairs || !namesLabels && (h.Has("sentence1") || h.Has("sentence2")) {
			return []table.Column{{Role: "sentence1", Name: c.Sentence1}, {Role: "sentence2", Name: c.Sentence2}, {Role: "score", Name: c.Score}}
		}
		return nil
	},
	Build: WithScores,
}

// labelledTexts takes every table that no other shape does.
var labelledTexts = &Shape{
	Holds: string(Labelled),
	Columns: func(_ table.Header, c Columns) []table.Column {
		return []table.Column{{Role: "text", Name: c.Text}, {Role: "label", Name: c.Label}}
	},
	Build: func(files []*File, _ Columns) (*Task, error) { return WithLabels(files, 1) },
}

// WithScores makes a task of rows that hold two texts and their score.
func WithScores(files []*File, c Columns) (*Task, error) {
	if c.Text+c.Label != "" {
		return nil, inputerr.At(files[0].Path, 0, "scored pairs take no text or label column")
	}
	t := &Task{Kind: Pairs}
	if files[0].Names[:1].Has("word1") {
		t.Kind = WordPairs
	}
	for _, f := range files {
		gold, err := f.Numbers(2, "score")
		if err != nil {
			return nil, err
		}
		t.Gold = append(t.Gold, gold...)
	}
	return t, t.setPairs(files)
}

// setPairs takes the task's texts from the first two cells of each row.
func (t *Task) setPairs(files []*File) error {
	t.Texts, t.Split = nil, nil
	for _, f := range files {
		for i, row := range f.Rows {
			if side := slices.Index(row.Cells[:2], ""); side >= 0 { // as in a row of totals
				return inputerr.At(f.Path, row.Line, "text %d of the pair is missing", side+1)
			}
			t.Texts = append(t.Texts, row.Cells[:2]...)
			t.Split = append(t.Split, f.Parts[i], f.Parts[i])
		}
	}
	// Pairs need no training set, so a file that holds a single part is scored whole.
	if slices.Min(t.Split) == slices.Max(t.Split) {
		t.Split = nil
	}
	return nil
}

// WithLabels makes a task of rows that hold one text or two, as width says, and then their label.
func WithLabels(files []*File, width int) (*Task, error) {
	var b Builder
	for _, f := range files {
		for i, row := range f.Rows {
			label := row.Cells[width]
			if isMissing(label) {
				return nil, inputerr.At(f.Path, row.Line, "the label is missing (%q)", label)
			}
			b.addLabelled(row.Cells[0], label, f.Parts[i])
		}
	}
	t := b.Task()
	if class := slices.IndexFunc(t.Classes, t.listsLabels); class >= 0 {
		return nil, t.ErrorAtClass(files, class, "%.40q is a list of labels, but each row must have exactly one", t.Classes[class])
	}
	if files[0].splitName != "" {
		t.Split = b.split
	}
	if width == 2 {
		return t, t.setPairs(files)
	}
	return t, nil
}

// ErrorAtClass returns an error that names the first row of a class, in the files that the task was made of.
func (t *Task) ErrorAtClass(files []*File, class int, format string, args ...any) error {
	return locate(classErrorf(class, format, args...), t, files)
}

// listsLabels recognises "['a', 'b']", and "a|b" where a and b are classes too.
// A label such as "arts, crafts" is not a list.
func (t *Task) listsLabels(label string) bool {
	members := strings.FieldsFunc(label, func(r rune) bool { return strings.ContainsRune(",;|", r) })
	isOther := func(member string) bool {
		_, found := slices.BinarySearch(t.Classes, className(strings.TrimSpace(member)))
		return !found
	}
	bracketed := strings.HasPrefix(label, "[") && strings.HasSuffix(label, "]")
	if bracketed && strings.Contains(label, "' '") { // as NumPy prints an array
		return true
	}
	return len(members) > 1 && (bracketed || !slices.ContainsFunc(members, isOther))
}
