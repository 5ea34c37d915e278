package harness

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

// The cache's own files all lie in one folder, which names the layout's
// version, so that programs with different layouts never read each other's.
const (
	layoutDir  = "steps-v1"
	doneDir    = "done"    // KEY/entry.json and KEY/files
	workDir    = "work"    // KEY/ATTEMPT/entry, being written, and KEY/ATTEMPT/scratch
	locksDir   = "locks"   // KEY, held while a step is computed
	digestsDir = "digests" // remembered digests of outside files
	usersLock  = "users.lock"
)

var keyPattern = regexp.MustCompile(fmt.Sprintf("^[0-9a-f]{%d}$", 2*keyBytes))

// Cache is a folder of finished steps, which processes may share.
type Cache struct {
	root   string
	users  *flock.Flock // shared by every open Cache; Prune needs it alone
	create func() error // makes the folders and takes the lock, once
	hashed sync.Map     // the digests that this process has computed, by stamp
}

// OpenCache opens the cache in dir, which is made only when there is something
// to keep. Nothing is pruned from it until Close.
func OpenCache(dir string) (*Cache, error) {
	root, err := filepath.Abs(filepath.Join(dir, layoutDir))
	if err != nil {
		return nil, err
	}
	c := &Cache{root: root, users: newLock(filepath.Join(root, usersLock))}
	c.create = sync.OnceValue(func() error {
		if err := c.makeAndLock(); err != nil {
			return fmt.Errorf("cannot use %s as the cache (SENTBENCH_CACHE moves it): %w", dir, err)
		}
		return nil
	})
	if c.exists() {
		err = c.create()
	}
	return c, err
}

// exists is also true if the cache's place cannot be read, so that the fault is reported.
func (c *Cache) exists() bool {
	_, err := os.Stat(c.path(usersLock))
	return !errors.Is(err, fs.ErrNotExist)
}

func (c *Cache) makeAndLock() error {
	for _, part := range []string{doneDir, workDir, locksDir, digestsDir} {
		if err := os.MkdirAll(c.path(part), 0o777); err != nil {
			return err
		}
	}
	return c.users.RLock()
}

// Dir returns the folder that the cache was opened in.
func (c *Cache) Dir() string { return filepath.Dir(c.root) }

// Close ends the use of the cache and of the folders that plans gave.
func (c *Cache) Close() error { return c.users.Unlock() }

// newLock opens its file for writing, as NFS demands of an exclusive lock.
func newLock(path string) *flock.Flock {
	return flock.New(path, flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
}

func (c *Cache) path(elements ...string) string {
	return filepath.Join(c.root, filepath.Join(elements...))
}

func (c *Cache) filesDir(key string) string { return c.path(doneDir, key, entryFiles) }

// keys lists a part of the cache, without whatever somebody else put there.
func (c *Cache) keys(part string) (keys []string, err error) {
	found, err := os.ReadDir(c.path(part))
	for _, item := range found {
		if keyPattern.MatchString(item.Name()) {
			keys = append(keys, item.Name())
		}
	}
	return keys, err
}

// Stored is a finished step, or the remains of an unfinished one.
type Stored struct {
	Key, Kind, Label string // Kind is "unfinished" or "damaged" where it is not known
	Bytes            int64
	LastUsed         time.Time

	dir string
}

// List returns what the cache holds, without verifying the steps' files.
func (c *Cache) List() ([]Stored, error) {
	if !c.exists() {
		return nil, nil
	}
	var list []Stored
	for _, part := range []string{doneDir, workDir} {
		keys, err := c.keys(part)
		if err != nil {
			return nil, err
		}
		for _, key := range keys {
			s := Stored{Key: key, Kind: "unfinished", dir: c.path(part, key)}
			if part == doneDir {
				s.Kind = "damaged"
				if entry, err := c.readEntry(key); err == nil {
					s.Kind, s.Label = entry.Kind, entry.Label
				}
			}
			s.Bytes, s.LastUsed = measure(s.dir)
			list = append(list, s)
		}
	}
	return list, nil
}

// measure returns the size of a folder's files, and its latest change. It skips
// what it cannot read, since a running step may be moving its files.
func measure(dir string) (bytes int64, changed time.Time) {
	_ = filepath.Walk(dir, func(_ string, info os.FileInfo, _ error) error {
		if info != nil && info.Mode().IsRegular() {
			bytes += info.Size()
		}
		if info != nil && info.ModTime().After(changed) {
			changed = info.ModTime()
		}
		return nil
	})
	return bytes, changed
}

// Prune removes what has not been used for the given time, or everything if
// that is zero, and returns it. It fails if the cache is open elsewhere, and
// otherwise keeps others out until Close.
func (c *Cache) Prune(unusedFor time.Duration) ([]Stored, error) {
	if !c.exists() {
		return nil, nil
	}
	if err := c.users.Unlock(); err != nil {
		return nil, err
	}
	if alone, err := c.users.TryLock(); err != nil {
		return nil, err
	} else if !alone {
		return nil, fmt.Errorf("the cache in %s is in use by another run; prune it when that has ended", c.Dir())
	}
	list, err := c.List()
	if err != nil {
		return nil, err
	}
	var removed []Stored
	for _, s := range list {
		if unusedFor == 0 || time.Since(s.LastUsed) > unusedFor {
			if err := os.RemoveAll(s.dir); err != nil {
				return removed, err
			}
			removed = append(removed, s)
		}
	}
	// Locks and remembered digests are made again when they are wanted.
	for _, part := range []string{locksDir, digestsDir} {
		keys, err := c.keys(part)
		for _, key := range keys {
			err = errors.Join(err, os.Remove(c.path(part, key)))
		}
		if err != nil {
			return removed, err
		}
	}
	return removed, nil
}
