package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"sentbench/internal/progress"
)

const lockPoll = 50 * time.Millisecond

// download gets one of the files. It tries every address once, in order, before
// it waits to try any again. If all fail, the error lists causes and then theirs.
func (s Store) download(ctx context.Context, files []File, check checker, causes []string) (string, File, error) {
	var queue []*candidate
	for _, f := range files {
		for _, a := range f.addresses {
			if s.mayTry(a) && s.Cache != "" {
				queue = append(queue, &candidate{address: a, file: f})
			}
		}
	}
	for len(queue) > 0 {
		slices.SortStableFunc(queue, func(a, b *candidate) int { return a.due.Compare(b.due) })
		c := queue[0]
		if err := c.wait(ctx); err != nil {
			return "", File{}, err
		}
		target := s.cachePath(c.file)
		var err error
		if c.needsPublishedChecksum() {
			var replacements []*candidate
			if replacements, err = s.withPublishedChecksum(ctx, c); err == nil {
				queue = slices.Replace(queue, 0, 1, replacements...)
				continue
			}
		} else {
			err = s.downloadFrom(ctx, c, target, check)
		}
		switch {
		case err == nil:
			return target, c.file, nil
		case ctx.Err() != nil:
			return "", File{}, ctx.Err()
		case errors.As(err, new(*fs.PathError)), errors.As(err, new(*os.LinkError)): // No other address would cure a full disk.
			return "", File{}, fmt.Errorf("downloading %s: %w", c.file.Path, err)
		}
		if !c.reschedule(err, sizeOf(c.partialFile(target)), cmp.Or(s.firstPause, firstPause)) {
			causes = append(causes, fmt.Sprintf("%s: %v", c.address, err))
			queue = queue[1:]
		}
	}
	return "", File{}, cmp.Or(ctx.Err(), s.missing(files, causes))
}

// downloadFrom makes one try. The file gets its name only once it is whole and
// checked. What an interrupted transfer left is kept for the next try.
func (s Store) downloadFrom(ctx context.Context, c *candidate, target string, check checker) error {
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return err
	}
	// NFS gives an exclusive lock only on a file that is open for writing.
	lock := flock.New(sideFile(target, "lock"), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return &fs.PathError{Op: "lock", Path: target, Err: err}
	}
	defer lock.Close()
	if s.inCache(c.file) != "" && check(ctx, c.file, target) == nil { // Another process was quicker.
		return nil
	}
	partial := c.partialFile(target)
	if err := s.transfer(ctx, c.address, partial); err != nil {
		return err
	}
	sum, err := c.checkArrival(ctx, partial, check)
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		_ = os.Remove(partial) // If it stays, it fails the next check too.
		return wrongFile{err}
	}
	if err := setAside(ctx, target); err != nil {
		return err
	}
	if err := (receipt{Bytes: sizeOf(partial), Checksum: sum, Date: c.date}).write(target); err != nil {
		return err
	}
	if err := os.Rename(partial, target); err != nil {
		return err
	}
	for _, path := range unfinished(target) {
		_ = os.Remove(path) // What stays is only wasted space.
	}
	return nil
}

// checkArrival checks a finished transfer, and returns a checksum of it for its receipt.
func (c *candidate) checkArrival(ctx context.Context, path string, check checker) (checksum, error) {
	var err error
	if c.Checksum != "" {
		err = fileMatches(ctx, path, c.Checksum)
	}
	if err == nil && c.Member != "" {
		err = keepMember(ctx, path, c.Member)
	}
	switch {
	case err != nil:
	case c.file.Digest != "":
		err = check(ctx, c.file, path)
	case c.Checksum == "":
		err = unpacksWhole(ctx, path)
	}
	if err != nil || c.Checksum != "" && c.Member == "" {
		return c.Checksum, err
	}
	return fileSHA256(ctx, path)
}

// setAside renames whatever is at target. A download that has changed may be
// damaged, or may be a user's own file by now, so it is not overwritten.
func setAside(ctx context.Context, target string) error {
	if _, err := os.Lstat(target); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	aside := target + ".changed-" + strings.ToLower(rand.Text()[:8])
	if err := os.Rename(target, aside); err != nil {
		return err
	}
	progress.Note(ctx, fmt.Sprintf("%s is not what was downloaded, and is kept as %s; delete that unless it is yours", target, filepath.Base(aside)))
	return nil
}

// partialFile names the file that holds what has arrived of target from this address.
func (a address) partialFile(target string) string {
	return sideFile(target, fmt.Sprintf("partial-%.*x", digestInName/2, sha256.Sum256([]byte(a.URL))))
}
