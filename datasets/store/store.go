// Package store gets the files of the built-in data: from a mirror, else from
// the cache, else by download. catalogue.yaml lists their addresses and
// checksums, and a file is checked every time that it is asked for.
package store

import (
	"bytes"
	"context"
)

// Store says where files are looked for. Any number of goroutines and processes may share its folders.
type Store struct {
	Mirror string // a read-only folder; may be ""
	Cache  string // downloads go in its folder "data"
	// Offline keeps downloads to addresses on this machine, as does SENTBENCH_OFFLINE=1.
	Offline bool
	// Catalogue is a YAML file of other addresses and checksums; by default SENTBENCH_CATALOGUE.
	Catalogue string
	// NoDownloads is for checking what is already on this machine.
	NoDownloads bool

	patience patience
}

// Locate returns the path of a checked copy of one of the files, which all have the same content, and which one it is.
func (s Store) Locate(ctx context.Context, files []File) (string, File, error) {
	return s.locate(ctx, files, s.checkPacked)
}

// Read returns a small file's checked bytes, and where they were found.
func (s Store) Read(ctx context.Context, name string) (data []byte, found string, err error) {
	files, err := s.Files(name)
	if err != nil {
		return nil, "", err
	}
	found, _, err = s.locate(ctx, files, func(_ context.Context, f File, path string) error {
		if data, err = readSmall(path); err != nil {
			return err
		}
		return matches(bytes.NewReader(data), append(f.checksums(), f.digest)...)
	})
	return data, found, err
}
