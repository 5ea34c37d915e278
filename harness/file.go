package harness

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"sentbench/harness/step"
	"sentbench/internal/inputerr"
	"sentbench/internal/parallel"
	"sentbench/internal/unpack"
)

// File describes a user's file or folder for a job. parts lists every file
// that is read for it, if that is not just path. A path may lead into a zip
// archive. The digest of a single file is its SHA-256.
func (c *Cache) File(ctx context.Context, path string, parts ...string) (step.File, error) {
	if len(parts) == 0 {
		parts = []string{path}
	}
	file := step.File{Path: path, Parts: make([]step.Part, len(parts)), Listing: listing(path)}
	digests := make([]string, len(parts))
	sizes := make([]int64, len(parts))
	err := parallel.For(ctx, len(parts), func(i int) error {
		onDisk, _ := unpack.Split(parts[i])
		s, err := stampOf(onDisk)
		if err != nil {
			return err
		}
		sizes[i] = s.size
		digests[i], err = c.digest(ctx, s)
		file.Parts[i] = step.Part{Path: onDisk, Digest: digests[i]}
		return err
	})
	if err != nil {
		return step.File{}, err
	}
	for _, size := range sizes {
		file.Bytes += size
	}
	_, member := unpack.Split(path)
	file.Digest = strings.Join(digests, " ") + member
	if len(parts) > 1 || member != "" {
		file.Digest = fmt.Sprintf("%x", sha256.Sum256([]byte(file.Digest)))
	}
	return file, nil
}

// listing returns the digest of the names under a folder, or "" for a file.
func listing(path string) string {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return ""
	}
	hash := sha256.New()
	// An unreadable folder is reported by whoever needs to read it.
	_ = fs.WalkDir(os.DirFS(path), ".", func(name string, _ fs.DirEntry, _ error) error {
		fmt.Fprintf(hash, "%q", name)
		return nil
	})
	return hex.EncodeToString(hash.Sum(nil))
}

// meaningfulNames returns as much of a file's names as can decide how it is
// read: the paths within a folder, and otherwise the extensions, such as ".csv.gz".
func meaningfulNames(file step.File) []string {
	var names []string
	for _, part := range file.Parts {
		name, err := filepath.Rel(file.Path, part.Path)
		if err != nil || file.Listing == "" {
			last := filepath.Ext(part.Path)
			name = filepath.Ext(strings.TrimSuffix(part.Path, last)) + last
		}
		names = append(names, filepath.ToSlash(name))
	}
	return names
}

var errChanged = errors.New("it changed during the run, so nothing that was computed from it is kept; run again")

// watch is called before a job reads a file. The function that it returns is
// called afterwards, and fails unless the job can only have read the content
// that is in its key. It trusts no digest that another process remembered.
func (c *Cache) watch(ctx context.Context, file step.File) (confirm func() error) {
	before := make([]stamp, len(file.Parts))
	for i, part := range file.Parts {
		before[i], _ = stampOf(part.Path) // a fault shows below, as a change
	}
	return func() error {
		if listing(file.Path) != file.Listing {
			return &inputerr.Error{File: file.Path, Err: errChanged}
		}
		return parallel.For(ctx, len(file.Parts), func(i int) error {
			part := file.Parts[i]
			after, err := stampOf(part.Path)
			if err != nil {
				return err
			}
			digest, err := c.readDigest(ctx, after)
			if err == nil && (digest != part.Digest || after.id != before[i].id) {
				return &inputerr.Error{File: part.Path, Err: errChanged}
			}
			return err
		})
	}
}
