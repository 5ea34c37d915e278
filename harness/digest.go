package harness

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"sentbench/internal/inputerr"
)

// leastRemembered is the size below which a file is hashed in every run.
const leastRemembered = 4 << 20

// settlingTime is longer than a tick of any file system's clock. A file that
// changed more lately could change again and keep its times.
var settlingTime = 2 * time.Second

// stamp is what the file system says of a file at one moment.
type stamp struct {
	path string
	size int64
	id   string // a hash of its path, size, inode and times
	// reliable says that any later change gives another id. That takes the
	// inode's time of change, which `cp -p` and `touch` cannot set back.
	reliable bool
}

func stampOf(path string) (stamp, error) {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}, &inputerr.Error{File: path, Err: errors.Unwrap(err)}
	}
	if !info.Mode().IsRegular() {
		return stamp{}, inputerr.At(path, 0, "not an ordinary file; it is read more than once, so save it first")
	}
	// Opening the file makes an NFS client ask the server for its attributes.
	f, err := os.Open(path)
	if err != nil {
		return stamp{}, &inputerr.Error{File: path, Err: errors.Unwrap(err)}
	}
	defer f.Close()
	if info, err = f.Stat(); err != nil {
		return stamp{}, err
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return stamp{}, err
	}
	inode, changed, kept := inodeChange(f, info)
	id := sha256.Sum256(fmt.Appendf(nil, "%q %d %d %d %d", absolute, info.Size(), info.ModTime().UnixNano(), inode, changed.UnixNano()))
	return stamp{
		path:     path,
		size:     info.Size(),
		id:       hex.EncodeToString(id[:keyBytes]),
		reliable: kept && time.Since(changed) > settlingTime,
	}, nil
}

func (s stamp) worthRemembering() bool { return s.reliable && s.size >= leastRemembered }

// digest returns a file's SHA-256, from an earlier run if the stamp is the same.
func (c *Cache) digest(ctx context.Context, s stamp) (string, error) {
	if s.worthRemembering() {
		if digest, err := readSealed(c.path(digestsDir, s.id)); err == nil {
			return string(digest), nil
		}
	}
	return c.readDigest(ctx, s)
}

// readDigest hashes a file, unless this process already has, and remembers the result.
func (c *Cache) readDigest(ctx context.Context, s stamp) (string, error) {
	if digest, ok := c.hashed.Load(s.id); ok {
		return digest.(string), nil
	}
	hash := sha256.New()
	if _, err := copyFile(ctx, hash, s.path); err != nil {
		return "", err
	}
	after, err := stampOf(s.path)
	if err != nil {
		return "", err
	}
	if after.id != s.id {
		return "", &inputerr.Error{File: s.path, Err: errChanged}
	}
	digest := hex.EncodeToString(hash.Sum(nil))
	if s.reliable {
		c.hashed.Store(s.id, digest)
	}
	if s.worthRemembering() && c.create() == nil {
		// This only saves time, and a torn file fails its seal.
		_ = os.WriteFile(c.path(digestsDir, s.id), seal([]byte(digest)), 0o666)
	}
	return digest, nil
}
