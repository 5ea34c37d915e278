package store

import (
	"context"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sentbench/internal/atomicfile"
)

// receipt is kept beside each download. It tells the store's own files from
// those that users put in the cache, which the store must leave alone.
type receipt struct {
	Bytes    int64    `json:"bytes"`
	Checksum checksum `json:"checksum"`
	Date     string   `json:"date,omitempty"` // of a Wikipedia dump
}

// readReceipt returns the zero receipt for a file that has none.
func readReceipt(target string) receipt {
	var r receipt
	text, err := os.ReadFile(sideFile(target, "receipt"))
	if err != nil || json.Unmarshal(text, &r) != nil || r.Checksum == "" {
		return receipt{}
	}
	return r
}

func (r receipt) write(target string) error {
	return atomicfile.Write(sideFile(target, "receipt"), func(w io.Writer) error { return json.NewEncoder(w).Encode(r) })
}

// sideFile names a hidden file beside target, with the same extension.
func sideFile(target, purpose string) string {
	return filepath.Join(filepath.Dir(target), "."+purpose+"-"+filepath.Base(target))
}

// unfinished lists the files that interrupted transfers have left beside target.
func unfinished(target string) []string {
	if target == "" {
		return nil
	}
	return glob(filepath.Dir(target), sideFile(filepath.Base(target), "partial-"+anyDigest))
}

// anyDigest is a pattern for the digits of a digest in a name.
var anyDigest = strings.Repeat("[0-9a-f]", digestInName)

// glob is filepath.Glob, except that the name of the folder is not part of the pattern.
func glob(folder, pattern string) []string {
	names, _ := fs.Glob(os.DirFS(folder), pattern) // The only error is a malformed pattern.
	for i, name := range names {
		names[i] = filepath.Join(folder, name)
	}
	return names
}

// Downloads lists the files in the cache that the store wrote: whole and
// partial downloads, and their receipts. It leaves out a download whose size
// has changed since. With compareBytes, as before removing them, it reads each
// download and leaves out any that has changed at all.
func (s Store) Downloads(ctx context.Context, compareBytes bool) ([]string, error) {
	builtIn, err := builtInCatalogue()
	if err != nil || s.Cache == "" {
		return nil, err
	}
	var paths []string
	for name := range builtIn.Files {
		usual := filepath.Join(s.Cache, "data", path.Dir(name))
		for _, folder := range append(glob(usual, anyDigest), usual) {
			target := filepath.Join(folder, path.Base(name))
			paths = append(paths, unfinished(target)...)
			r := readReceipt(target)
			info, err := os.Lstat(target)
			if r.Checksum == "" || err != nil || !info.Mode().IsRegular() || info.Size() != r.Bytes {
				continue
			}
			if !compareBytes || fileMatches(ctx, target, r.Checksum) == nil {
				paths = append(paths, target, sideFile(target, "receipt"))
			}
		}
	}
	slices.Sort(paths)
	return paths, ctx.Err()
}
