// Package store gets the files of the built-in data: from a mirror, else from
// the cache, else by download. catalogue.yaml lists their addresses and checksums.
//
// A file is checked by its bytes every time that it is asked for. The store
// never writes to the mirror, and never overwrites a file in the cache.
package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"sentbench/internal/inputerr"
	"sentbench/internal/unpack"
)

const (
	// maxReadBytes limits a file or an unpacked archive that is read into memory.
	maxReadBytes = 1 << 30
	// digestInName is how many digits of a digest go in the name of a file or folder.
	digestInName = 16
)

// Store says where files are looked for. Any number of goroutines and processes may share its folders.
type Store struct {
	Mirror string // a read-only folder; may be ""
	Cache  string // downloads go in its folder "data"
	// Offline keeps downloads to addresses on this machine, as does SENTBENCH_OFFLINE=1.
	Offline bool
	// Catalogue is a YAML file of other addresses and checksums; by default SENTBENCH_CATALOGUE.
	Catalogue string
	// CheckOnly downloads nothing, and reads to its end a file that has no checksum.
	CheckOnly bool

	// Tests shorten these waits. Zero means the constants of the same names.
	firstPause, longestSilence time.Duration
}

// Locate returns the path of a checked copy of one of the files, which all
// have the same content, and says which file it is.
func (s Store) Locate(ctx context.Context, files []File) (string, File, error) {
	return s.locate(ctx, files, s.checkLarge)
}

// Read returns the checked bytes of a small file of the catalogue, and the path at which they were found.
func (s Store) Read(ctx context.Context, name string) (data []byte, found string, err error) {
	files, err := s.Files(name)
	if err != nil {
		return nil, "", err
	}
	found, _, err = s.locate(ctx, files, func(ctx context.Context, f File, path string) error {
		if sizeOf(path) > maxReadBytes {
			return tooLarge(maxReadBytes)
		}
		if data, err = os.ReadFile(path); err != nil {
			return err
		}
		return matches(ctx, bytes.NewReader(data), append([]checksum{checksum(f.Digest)}, f.checksums...))
	})
	return data, found, err
}

// checker returns an error unless the file at path is a sound copy of f. It may keep what it read.
type checker func(ctx context.Context, f File, path string) error

func (s Store) locate(ctx context.Context, files []File, check checker) (string, File, error) {
	var damage []string
	for _, place := range []func(File) string{s.inMirror, s.inCache} {
		for _, f := range files {
			found := place(f)
			if found == "" {
				continue
			}
			err := check(ctx, f, found)
			isMirrored := found == s.inMirror(f)
			switch {
			case err == nil:
				return found, f, nil
			case ctx.Err() != nil:
				return "", f, ctx.Err()
			case isMirrored && f.Replaced: // The mirror merely has the usual data of this name.
			case isMirrored:
				return "", f, inputerr.At(found, 0, "damaged: %w; replace it, or remove it from the mirror", err)
			case readReceipt(found) == receipt{}:
				return "", f, inputerr.At(found, 0, "damaged: %w; replace it, or remove it and fetch it again", err)
			case s.CheckOnly:
				return "", f, inputerr.At(found, 0, "damaged: %w; fetch it again", err)
			default:
				damage = append(damage, fmt.Sprintf("%s: damaged: %v", found, err))
			}
		}
	}
	return s.download(ctx, files, check, damage)
}

// cachePath returns where f belongs in the cache, or "" if there is no cache.
func (s Store) cachePath(f File) string {
	if s.Cache == "" {
		return ""
	}
	folder, name := path.Split(f.Path)
	if f.Replaced { // Other data is kept apart from the usual data of the same name.
		folder += f.Digest[:digestInName]
	}
	return filepath.Join(s.Cache, "data", folder, name)
}

// inMirror returns the path of f in the mirror, or "" if it is not there.
func (s Store) inMirror(f File) string {
	path := filepath.Join(s.Mirror, f.Path)
	if _, err := os.Stat(path); s.Mirror == "" || errors.Is(err, fs.ErrNotExist) {
		return ""
	}
	return path
}

// inCache returns the path of f in the cache, or "" if it is not there. A
// broken link counts as a file, so that no download takes its place.
func (s Store) inCache(f File) string {
	path := s.cachePath(f)
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return ""
	}
	return path
}

// missing says which file to put where, and what went wrong with each copy.
func (s Store) missing(files []File, causes []string) error {
	wanted := files[0]
	if s.Cache == "" {
		return fmt.Errorf("%s is not in a mirror, and there is no cache folder to keep it in", wanted.Path)
	}
	reason := "offline"
	if s.CheckOnly {
		reason = "only checking"
	}
	for _, f := range files {
		for _, a := range f.addresses {
			if !s.mayTry(a) {
				causes = append(causes, fmt.Sprintf("%s: not tried (%s)", a, reason))
			}
		}
	}
	if len(causes) == 0 {
		causes = []string{"it has no download address"}
	}
	return fmt.Errorf("cannot get %s; put it at %s, or at %s in the folder that SENTBENCH_MIRROR names\n  %s",
		path.Base(wanted.Path), s.cachePath(wanted), wanted.Path, strings.Join(causes, "\n  "))
}

// sizeOf returns 0 for a file that is not there.
func sizeOf(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

func tooLarge(limit int64) error { return fmt.Errorf("%w of %d bytes", unpack.ErrTooLarge, limit) }
