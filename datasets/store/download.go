package store

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"sentbench/internal/atomicfile"
)

const (
	lockPoll = 50 * time.Millisecond
	// A proxy's error page or bytes damaged on the way may not come twice, and
	// most files have one address.
	wrongFileRetries = 2
)

// wrongFile says that an address answered, but with something else.
type wrongFile struct{ error }

func (w wrongFile) Unwrap() error { return w.error }

// String gives the address for messages, without a password.
func (a address) String() string {
	shown := a.URL
	if u, err := url.Parse(a.URL); err == nil {
		shown = u.Redacted()
	}
	if a.Member != "" {
		shown += " (its member " + a.Member + ")"
	}
	return shown
}

func (s Store) mayTry(a address) bool {
	u, err := url.Parse(a.URL)
	return a.URL != "" && err == nil && s.mayReach(u) && !s.NoDownloads
}

func (s Store) mayReach(u *url.URL) bool {
	setting := os.Getenv("SENTBENCH_OFFLINE")
	offline := s.Offline || setting != "" && setting != "0" && setting != "false"
	return !offline || u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback()
}

// download tries each address in turn. It returns the file's path, or why each
// address failed, or an error that no other address would cure.
func (s Store) download(ctx context.Context, f File, accept acceptor) (found string, failures []string, err error) {
	target, err := s.inCache(f)
	if err != nil {
		return "", nil, err
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return "", nil, err
	}
	lock := flock.New(sibling(target, "lock"), flock.SetPermissions(0o666))
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return "", nil, err
	}
	defer lock.Close()
	if ifPresent(target) != "" && accept(ctx, f, target) == nil { // another process was quicker
		return target, nil, nil
	}
	addresses := slices.DeleteFunc(slices.Clone(f.Copies), func(a address) bool { return !s.mayTry(a) })
	for round := 0; len(addresses) > 0; round++ {
		var again []address
		for _, a := range addresses {
			err := s.downloadFrom(ctx, a, f, target, accept)
			var local *os.PathError
			switch {
			case err == nil:
				return target, nil, nil
			case ctx.Err() != nil:
				return "", nil, ctx.Err()
			case errors.As(err, &local): // such as a full disk
				return "", nil, fmt.Errorf("downloading %s: %w", f.Path, err)
			case errors.As(err, new(wrongFile)) && round < wrongFileRetries:
				again = append(again, a)
			default:
				failures = append(failures, fmt.Sprintf("%s: %v", a, err))
			}
		}
		if addresses = again; len(again) > 0 {
			if err := s.patience.wait(ctx, round); err != nil {
				return "", nil, err
			}
		}
	}
	return "", failures, nil
}

// sibling names a hidden file beside target, with the same extension.
func sibling(target, purpose string) string {
	return filepath.Join(filepath.Dir(target), "."+purpose+"-"+filepath.Base(target))
}

func (a address) sibling(target, purpose string) string {
	return sibling(target, fmt.Sprintf("%s-%.*x", purpose, shortDigest/2, sha256.Sum256([]byte(a.URL))))
}

// downloadFrom gives target its name only once it is whole and checked. What
// an interrupted transfer left is kept for the next; what proves wrong is not.
func (s Store) downloadFrom(ctx context.Context, a address, f File, target string, accept acceptor) error {
	t := transfer{
		store: s, address: a, pinned: f.digest != "",
		partial: a.sibling(target, "partial"), validator: a.sibling(target, "validator"),
	}
	if err := t.run(ctx); err != nil {
		return err
	}
	err := check(ctx, a, f, t.partial, accept)
	if err != nil && ctx.Err() != nil {
		return err
	}
	defer t.discard()
	if err != nil {
		return wrongFile{err}
	}
	return os.Rename(t.partial, target)
}

func check(ctx context.Context, a address, f File, path string, accept acceptor) error {
	if a.Checksum != "" {
		if err := fileMatches(ctx, path, a.Checksum); err != nil {
			return err
		}
	}
	if a.Member != "" {
		if err := keepMember(ctx, path, a.Member); err != nil {
			return err
		}
	}
	return accept(ctx, f, path)
}

// keepMember replaces a .tar.gz by one of its members. No name in an archive is ever used as a path.
func keepMember(ctx context.Context, path, member string) error {
	documents, err := readTarball(ctx, path, maxReadBytes, func(name string) bool { return name == member })
	if err != nil {
		return err
	}
	if len(documents) != 1 {
		return fmt.Errorf("the archive holds %d members of that name", len(documents))
	}
	return atomicfile.Write(path, func(w io.Writer) error {
		_, err := w.Write(documents[0].Body)
		return err
	})
}
