// Package atomicfile replaces a file whole or not at all, on every platform
// that sentbench is built for.
package atomicfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

const draftPrefix = ".partial-"

// Write creates path, and its folder, from what fill writes. If anything
// fails, a file that was already there is left as it was.
func Write(path string, fill func(w io.Writer) error) error {
	return Together(func(g *Group) error { return g.Write(path, fill) })
}

// WriteFile is Write for callers that seek.
func WriteFile(path string, fill func(f *os.File) error) error {
	return Together(func(g *Group) error { return g.writeFile(path, fill) })
}

// RemoveDrafts removes what killed writers left in a folder that nobody else is writing to.
func RemoveDrafts(dir string) error {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), draftPrefix) {
			err = errors.Join(err, os.Remove(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}

var (
	naming  sync.RWMutex // held for reading while drafts are made or named
	unnamed sync.Map     // the paths of this process's drafts
)

// Abandon prepares for an exit in mid-write. It lets any group that is being
// named finish, removes the other drafts, and blocks every writer for good.
func Abandon() {
	naming.Lock()
	for path := range unnamed.Range {
		_ = os.Remove(path.(string)) // nothing more can be done for it
	}
}

func createDraft(path string) (*os.File, error) {
	naming.RLock()
	defer naming.RUnlock()
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil {
		unnamed.Store(path, nil)
	}
	return f, err
}

// Group is files that are written, but do not have their names yet.
type Group struct{ drafts []draft }

type draft struct{ partial, path string }

// Together names the files that write adds, in their order, once it has
// succeeded. So a full disk leaves an earlier set of files whole.
func Together(write func(g *Group) error) error {
	var g Group
	err := write(&g)
	naming.RLock()
	defer naming.RUnlock()
	for _, d := range g.drafts {
		if err == nil {
			err = os.Rename(d.partial, d.path)
		}
		if err != nil {
			_ = os.Remove(d.partial) // the first error is the one to report
		}
		unnamed.Delete(d.partial)
	}
	return err
}

// Write adds a file, from what fill writes.
func (g *Group) Write(path string, fill func(w io.Writer) error) error {
	return g.writeFile(path, func(f *os.File) error {
		buffered := bufio.NewWriterSize(f, 1<<18)
		if err := fill(buffered); err != nil {
			return err
		}
		return buffered.Flush()
	})
}

// WriteBytes adds a file with the given content.
func (g *Group) WriteBytes(path string, content []byte) error {
	return g.writeFile(path, func(f *os.File) error {
		_, err := f.Write(content)
		return err
	})
}

func (g *Group) writeFile(path string, fill func(f *os.File) error) error {
	// Renaming over a device or a pipe, such as /dev/null, would destroy it.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("cannot write %s: it is not a regular file", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	partial := filepath.Join(filepath.Dir(path), draftPrefix+rand.Text())
	f, err := createDraft(partial)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	g.drafts = append(g.drafts, draft{partial, path})
	return errors.Join(fill(f), f.Close())
}
