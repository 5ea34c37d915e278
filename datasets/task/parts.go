package task

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"sentbench/datasets/table"
	"sentbench/internal/inputerr"
)

// A Hugging Face data set is a folder of tables, each of which is one part of
// the split or a shard of one: train.csv, data/test-00000-of-00002.parquet or
// default/validation/0000.parquet.

var (
	shardCount  = regexp.MustCompile(`-\d+-of-(\d+)`)
	shardSuffix = regexp.MustCompile(`(-\d+-of-\d+(-[0-9a-f]+)?|[-_.]?\d+)(\.|$)`)
)

// partTables lists, for each part, its tables in order.
type partTables map[Part][]string

// findPartTables returns nothing for a folder in which no table is named for a part.
func findPartTables(root string) (partTables, error) {
	paths, err := table.Files(root)
	if err != nil {
		return nil, err
	}
	byFolder := map[string]partTables{}
	for _, path := range paths {
		folder, part, ok := partOfTable(root, path)
		if !ok {
			continue
		}
		if byFolder[folder] == nil {
			byFolder[folder] = partTables{}
		}
		byFolder[folder][part] = append(byFolder[folder][part], path)
	}
	folders := slices.Sorted(maps.Keys(byFolder))
	switch {
	case len(folders) == 0:
		return nil, nil
	case len(folders) > 1:
		return nil, inputerr.At(root, 0, "there are data sets in %d folders, such as %s and %s; name one folder, or a file", len(folders), folders[0], folders[1])
	}
	tables := byFolder[folders[0]]
	for _, part := range slices.Sorted(maps.Keys(tables)) {
		if err := checkShards(tables[part]); err != nil {
			return nil, err
		}
	}
	return tables, nil
}

// partOfTable finds a part's name in that of a table's own folder, or else as a
// word of its file name. folder is where the other parts are.
func partOfTable(root, path string) (folder string, part Part, ok bool) {
	if !table.IsTable(path) {
		return "", 0, false
	}
	folder = filepath.Dir(path)
	if part, ok := partNamed(filepath.Base(folder)); ok && folder != filepath.Clean(root) {
		return filepath.Dir(folder), part, true
	}
	if _, ok := partNamed(filepath.Base(filepath.Dir(folder))); ok && len(filepath.Dir(folder)) > len(filepath.Clean(root)) {
		return "", 0, false // It is a text in PART/CLASS/FILE.
	}
	for _, word := range strings.FieldsFunc(filepath.Base(path), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if part, ok := partNamed(word); ok {
			return folder, part, true
		}
	}
	return "", 0, false
}

// checkShards refuses tables that are not shards of one, or not all of its shards.
func checkShards(paths []string) error {
	whole := func(path string) string { return shardSuffix.ReplaceAllString(filepath.Base(path), ".") }
	for _, path := range paths {
		if whole(path) != whole(paths[0]) {
			return inputerr.At(path, 0, "this and %s are for the same part of the split; keep one, or name the training file and give --test-file", paths[0])
		}
		if match := shardCount.FindStringSubmatch(filepath.Base(path)); match != nil {
			if count, _ := strconv.Atoi(match[1]); count != len(paths) {
				return inputerr.At(path, 0, "its name says that there are %d shards, but the folder has %d", count, len(paths))
			}
		}
	}
	return nil
}

// readParts reads a data set's tables, less the rows that have no label. If
// that leaves no test rows, the validation rows take their place.
func readParts(root string, tables partTables, c Columns, shapes []*Shape) (*Task, error) {
	if c.TestFile+c.TestSheet != "" || c.Split != "" && len(tables) > 1 {
		return nil, inputerr.At(root, 0, "the names of its files give the split, so it takes no split column or test file")
	}
	r := partsReader{root: root, columns: c, shapes: shapes, bytesLeft: table.MaxBytes}
	for _, part := range slices.Sorted(maps.Keys(tables)) {
		for _, path := range tables[part] {
			if err := r.read(path, part); err != nil {
				return nil, err
			}
		}
	}
	if len(r.files) == 0 {
		return nil, inputerr.At(root, 0, "no row has a label")
	}
	first, last := r.files[0].Parts[0], r.files[len(r.files)-1].Parts[0]
	for _, f := range r.files {
		switch {
		case first == last: // It is read as a single table would be.
			if err := f.assignParts(c, Train); err != nil {
				return nil, err
			}
		case last == Dev && f.Parts[0] == Dev:
			f.Parts = slices.Repeat([]Part{Test}, len(f.Rows))
		}
	}
	if first == Train && last == Dev {
		r.notes = append(r.notes, "There are no labelled test rows, so the validation rows are scored.")
	}
	t, err := taskOf(r.files, c)
	if err != nil {
		return nil, err
	}
	t.Notes = append(r.notes, t.Notes...)
	return t, nil
}

// partsReader gathers the tables of a data set, within one limit for them all.
type partsReader struct {
	root      string
	columns   Columns
	shapes    []*Shape
	bytesLeft int

	files       []*File // each has a row
	minusOneSet bool    // -1 is a real label, since training or validation rows have it
	notes       []string
}

func (r *partsReader) read(path string, part Part) error {
	name, _ := filepath.Rel(r.root, path) // it was found under root
	f, err := readTable(path, r.columns, r.shapes, true)
	if err != nil && part == Test && len(r.files) > 0 && r.lacksLabels(path) {
		r.notes = append(r.notes, fmt.Sprintf("%s has no labels, and is left out.", filepath.ToSlash(name)))
		return nil
	} else if err != nil {
		return err
	}
	if len(r.files) > 0 && f.shape != r.files[0].shape {
		return inputerr.At(path, 0, "this holds %s, but %s holds %s", f.shape.Holds, r.files[0].Path, r.files[0].shape.Holds)
	}
	rows := len(f.Rows)
	if f.label >= 0 {
		if f.classes == nil {
			if f.classes, err = classesOnCard(r.root, path, f.Names[f.label]); err != nil {
				return err
			}
		}
		r.dropUnlabelled(f, part)
	}
	if len(f.Rows) < rows {
		r.notes = append(r.notes, fmt.Sprintf("%d of the %d rows of %s have no label, and are left out.", rows-len(f.Rows), rows, filepath.ToSlash(name)))
	}
	for _, row := range f.Rows {
		for _, cell := range row.Cells {
			r.bytesLeft -= len(cell) + 1
		}
	}
	if r.bytesLeft < 0 {
		return inputerr.At(path, 0, "the folder's texts are larger than the limit of %d bytes", table.MaxBytes)
	}
	if len(f.Rows) > 0 {
		f.Parts = slices.Repeat([]Part{part}, len(f.Rows))
		r.files = append(r.files, f)
	}
	return nil
}

// dropUnlabelled drops the rows whose label is empty, or is -1 where that marks
// a hidden label: among named classes, and in every row of a test table.
func (r *partsReader) dropUnlabelled(f *File, part Part) {
	isMinusOne := func(row table.Row) bool { return className(row.Cells[f.label]) == "-1" }
	isOther := func(row table.Row) bool { return !isMinusOne(row) }
	hidden := f.classes != nil || part == Test && !r.minusOneSet && !slices.ContainsFunc(f.Rows, isOther)
	r.minusOneSet = r.minusOneSet || !hidden && slices.ContainsFunc(f.Rows, isMinusOne)
	f.Rows = slices.DeleteFunc(f.Rows, func(row table.Row) bool {
		return isMissing(row.Cells[f.label]) || hidden && isMinusOne(row)
	})
}

// lacksLabels reports whether a table has the text columns of those before it, but no label column.
func (r *partsReader) lacksLabels(path string) bool {
	before := r.files[0]
	if before.label < 0 {
		return false
	}
	_, err := table.Read(path, table.Request{Encoding: r.columns.Encoding, Sheet: r.columns.Sheet, Choose: func(h table.Header) ([]int, error) {
		if _, err := h.Named(before.Names[before.label]); err == nil || h.Has("label") || h.Has("score") {
			return nil, errors.New("it has labels")
		}
		return h.Named(before.Names[:before.label]...)
	}})
	return err == nil
}
