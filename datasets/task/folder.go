package task

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sentbench/datasets/table"
	"sentbench/internal/inputerr"
)

// folderReader gathers texts from files, within one limit for them all.
type folderReader struct {
	Builder
	encoding  string
	bytesLeft int64
}

// readFolder reads CLASS/FILE, or PART/CLASS/FILE where the parts are train, test and perhaps dev.
func readFolder(root string, columns Columns) (*Task, error) {
	if columns != (Columns{Encoding: columns.Encoding}) {
		return nil, inputerr.At(root, 0, "a folder of classes has no columns and takes no test file; give it the folders train and test")
	}
	names, err := subfolders(root)
	if err != nil {
		return nil, err
	}
	r := folderReader{encoding: columns.Encoding, bytesLeft: table.MaxBytes}
	isSplit := slices.ContainsFunc(names, func(name string) bool {
		part, ok := partNamed(name)
		return ok && part == Train
	})
	if isSplit {
		err = r.addParts(root, names)
	} else {
		err = r.addClasses(root, names, Train)
	}
	if err != nil {
		return nil, err
	}
	t := r.Task()
	if err := t.Check(); err != nil {
		return nil, inputerr.At(root, 0, "%w", err)
	}
	return t, nil
}

func (r *folderReader) addParts(root string, names []string) error {
	for _, name := range names {
		if _, ok := partNamed(name); !ok {
			return inputerr.At(filepath.Join(root, name), 0, "beside a train folder there may be only dev and test folders")
		}
	}
	var classes []string
	for _, part := range []Part{Train, Dev, Test} {
		for _, name := range names {
			if p, _ := partNamed(name); p != part {
				continue
			}
			folder := filepath.Join(root, name)
			these, err := subfolders(folder)
			if err != nil {
				return err
			}
			// A folder of unlabelled texts beside the classes must not become one of them.
			if classes != nil && !slices.EqualFunc(these, classes, strings.EqualFold) {
				return inputerr.At(folder, 0, "its class folders are %q, but those for training are %q; remove a folder that is no class, or add an empty one for a class that a part lacks", these, classes)
			}
			classes = these
			if err := r.addClasses(folder, classes, part); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *folderReader) addClasses(parent string, classes []string, part Part) error {
	for _, class := range classes {
		files, err := table.Files(filepath.Join(parent, class))
		if err != nil {
			return err
		}
		for _, path := range files {
			text, err := table.ReadText(path, r.encoding)
			if err != nil {
				return err
			}
			r.bytesLeft -= int64(len(text))
			if r.bytesLeft < 0 {
				return inputerr.At(path, 0, "the folder's texts are larger than the limit of %d bytes", table.MaxBytes)
			}
			r.addLabelled(strings.TrimSpace(text), class, part)
		}
	}
	return nil
}

// subfolders lists the folders in a folder, whatever their letter case, in order. There must be one.
func subfolders(folder string) ([]string, error) {
	listing, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, d := range listing {
		if info, err := os.Stat(filepath.Join(folder, d.Name())); err == nil && info.IsDir() && !table.IsClutter(d.Name()) {
			names = append(names, d.Name())
		}
	}
	if len(names) == 0 {
		return nil, inputerr.At(folder, 0, "no folder for each class in here, and no table named train, validation or test; for a table of texts, give the path of its file")
	}
	slices.SortStableFunc(names, func(a, b string) int { return strings.Compare(className(a), className(b)) })
	return names, nil
}
