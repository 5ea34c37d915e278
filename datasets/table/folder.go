package table

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sentbench/internal/inputerr"
)

// Files lists the files that a path stands for: the path itself, or all that lie
// under a folder, in order of name and without clutter.
func Files(path string) ([]string, error) {
	if info, _ := os.Stat(path); info == nil || !info.IsDir() { // opening it reports any fault
		return []string{path}, nil
	}
	var files []string
	err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		skipped := name != "." && IsClutter(filepath.Base(name))
		switch {
		case err != nil:
			return &inputerr.Error{File: path, Err: err}
		case skipped && entry.IsDir():
			return fs.SkipDir
		case !skipped && !entry.IsDir():
			files = append(files, filepath.Join(path, name))
		}
		return nil
	})
	// A data set in Parquet comes with a card and other notes, which are not data.
	if slices.ContainsFunc(files, func(file string) bool { return extension(file) == ".parquet" }) {
		notes := []string{"readme.md", "license", "dataset_info.json", "dataset_infos.json", "_success"}
		files = slices.DeleteFunc(files, func(file string) bool { return slices.Contains(notes, strings.ToLower(filepath.Base(file))) })
	}
	return files, err
}

// IsClutter recognises hidden files, and what operating systems and editors leave in folders.
func IsClutter(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || strings.HasSuffix(name, "~") ||
		slices.Contains([]string{"thumbs.db", "desktop.ini", "__macosx"}, strings.ToLower(name))
}
