package store

import (
	"errors"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Downloads lists the files in the cache that the store made and can make again:
// downloads, whole or partial. It leaves out anything
// else, such as a file without an address, which a user must have put there.
func (s Store) Downloads() ([]string, error) {
	builtIn, err := builtInCatalogue()
	if err != nil || s.Cache == "" {
		return nil, err
	}
	digest := strings.Repeat("[0-9a-f]", shortDigest)
	var patterns []string
	for path, f := range builtIn.Files {
		folder, name, _ := strings.Cut(regexp.QuoteMeta(path), "/")
		note := `\.((partial|validator)-` + digest + "|sound)-"
		patterns = append(patterns, folder+"/("+digest+"/("+note+")?|"+note+")"+name)
		if slices.ContainsFunc(f.Copies, func(a address) bool { return a.URL != "" }) {
			patterns = append(patterns, regexp.QuoteMeta(path))
		}
	}
	own := regexp.MustCompile("^(" + strings.Join(patterns, "|") + ")$")

	var paths []string
	root := filepath.Join(s.Cache, "data")
	err = filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		if err == nil && path != root && d.Type().IsRegular() && own.MatchString(filepath.ToSlash(path[len(root)+1:])) {
			paths = append(paths, path)
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
	return paths, err
}
