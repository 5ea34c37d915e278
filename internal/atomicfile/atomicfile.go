// Package atomicfile replaces a file whole or not at all, on every platform
// that sentbench is built for. A file is written as a draft, flushed to the disk
// and then renamed, so not even a power cut leaves part of one under its name.
// The first write to a folder removes the drafts that killed processes left there.
package atomicfile

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"
)

// Write creates path, and its folder, from what fill writes. If anything
// fails, a file that was already there is left as it was.
func Write(path string, fill func(w io.Writer) error) error {
	return Together(func(g *Group) error { return g.Write(path, fill) })
}

// WriteUnsynced is Write without the wait for the disk. It is for files in the
// cache, whose checksums show any damage.
func WriteUnsynced(path string, fill func(w io.Writer) error) error {
	return Together(func(g *Group) error {
		g.Unsynced = true
		return g.Write(path, fill)
	})
}

// WriteFile is Write for callers that seek.
func WriteFile(path string, fill func(f *os.File) error) error {
	return Together(func(g *Group) error { return g.writeFile(path, fill) })
}

// mostOpen limits the files of a Group that wait for the disk at once.
const mostOpen = 64

// Group is files that are written, but do not have their names yet.
type Group struct {
	// Unsynced skips the wait for the disk, for files that can be made again.
	Unsynced bool

	drafts  []draft
	closing errgroup.Group // The files are flushed side by side, which costs little more than one.
}

// Together names the files that write adds, in their order, once it has
// succeeded. So a full disk leaves an earlier set of files whole.
func Together(write func(g *Group) error) error {
	var g Group
	g.closing.SetLimit(mostOpen)
	err := write(&g)
	err = cmp.Or(err, g.closing.Wait())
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
		_ = d.lock.Close() // It ends with the process anyway.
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
	d, f, err := createDraft(path)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	g.drafts = append(g.drafts, d)
	if g.Unsynced {
		return errors.Join(fill(f), f.Close())
	}
	if err := fillAndFlush(f, fill); err != nil {
		return errors.Join(err, f.Close())
	}
	g.closing.Go(func() error { return errors.Join(flush(f), f.Close()) })
	return nil
}

// fillAndFlush sends a large file to the disk while fill is still writing it,
// so that little is left to wait for afterwards.
func fillAndFlush(f *os.File, fill func(f *os.File) error) error {
	const interval, worthwhile = 10 * time.Millisecond, 16 << 20
	filled := make(chan struct{})
	var flusher errgroup.Group
	flusher.Go(func() error {
		var flushed int64
		for {
			select {
			case <-filled:
				return nil
			case <-time.After(interval):
			}
			if info, err := f.Stat(); err == nil && info.Size() >= flushed+worthwhile {
				flushed = info.Size()
				if err := flush(f); err != nil {
					return err
				}
			}
		}
	})
	err := fill(f)
	close(filled)
	return errors.Join(err, flusher.Wait())
}

// flush accepts a file system that cannot flush, as some network ones cannot.
func flush(f *os.File) error {
	err := f.Sync()
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) {
		return nil
	}
	return err
}
