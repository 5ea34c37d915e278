package harness

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"
)

const (
	entryRecord = "entry.json"
	entryFiles  = "files"
)

// entry is the record of a finished step.
type entry struct {
	Key     string     `json:"key"`
	Kind    string     `json:"kind"`
	Label   string     `json:"label"`
	Seconds float64    `json:"seconds"`
	Files   []checksum `json:"files"`
}

type checksum struct {
	Name  string `json:"name"`
	Bytes int64  `json:"bytes"`
	XXH64 uint64 `json:"xxh64"`
}

// seal follows data with a line that holds its checksum.
func seal(data []byte) []byte {
	return fmt.Appendf(slices.Clip(data), "\n%016x\n", xxhash.Sum64(data))
}

func readSealed(path string) ([]byte, error) {
	sealed, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	data := sealed[:max(0, len(sealed)-len(seal(nil)))]
	if !slices.Equal(seal(data), sealed) {
		return nil, fmt.Errorf("%s fails its checksum", filepath.Base(path))
	}
	return data, nil
}

func (c *Cache) readEntry(key string) (*entry, error) {
	data, err := readSealed(c.path(doneDir, key, entryRecord))
	if err != nil {
		return nil, err
	}
	var e entry
	if err := json.Unmarshal(data, &e); err != nil {
		return nil, err
	}
	if e.Key != key {
		return nil, errors.New("it belongs to another step")
	}
	return &e, nil
}

// verify reads every byte of an entry, so that nothing need be flushed to disk
// when it is written. The error is fs.ErrNotExist if there is no entry.
func (c *Cache) verify(ctx context.Context, key string) (*entry, error) {
	e, err := c.readEntry(key)
	if err != nil {
		return nil, err
	}
	found, err := checksums(ctx, c.filesDir(key))
	if err != nil {
		return nil, err
	}
	if len(found) != len(e.Files) {
		return nil, fmt.Errorf("it has %d files, not %d", len(found), len(e.Files))
	}
	for i, want := range e.Files {
		if found[i] != want {
			return nil, fmt.Errorf("%s fails its checksum", want.Name)
		}
	}
	return e, nil
}

// touch marks an entry as used, for Prune.
func (c *Cache) touch(key string) {
	_ = os.Chtimes(c.path(doneDir, key), time.Time{}, time.Now()) // only its owner may
}

func checksums(ctx context.Context, dir string) (sums []checksum, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, item fs.DirEntry, err error) error {
		if err != nil || item.IsDir() {
			return err
		}
		hash := xxhash.New()
		size, err := copyFile(ctx, hash, filepath.Join(dir, name))
		sums = append(sums, checksum{name, size, hash.Sum64()})
		return err
	})
	return sums, err
}

var copyBuffers = sync.Pool{New: func() any { return new([1 << 17]byte) }}

// copyFile is io.Copy that stops when ctx ends.
func copyFile(ctx context.Context, w io.Writer, path string) (size int64, err error) {
	f, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer f.Close()
	buffer := copyBuffers.Get().(*[1 << 17]byte)
	defer copyBuffers.Put(buffer)
	for ctx.Err() == nil {
		n, err := io.CopyBuffer(w, io.LimitReader(f, 1<<24), buffer[:])
		size += n
		if err != nil || n == 0 {
			return size, err
		}
	}
	return size, ctx.Err()
}

// commit records the checksums of a finished draft, and makes it the step's entry.
func (c *Cache) commit(ctx context.Context, e *entry, draft string) (err error) {
	if e.Files, err = checksums(ctx, filepath.Join(draft, entryFiles)); err != nil {
		return err
	}
	record, err := json.Marshal(e)
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(draft, entryRecord), seal(record), 0o666); err != nil {
		return err
	}
	return os.Rename(draft, c.path(doneDir, e.Key))
}
