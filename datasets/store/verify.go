package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"

	"sentbench/internal/progress"
	"sentbench/internal/unpack"
)

// matches reads r to its end and checks that it has one of the checksums.
func matches(r io.Reader, wanted ...checksum) error {
	hashes := map[int]hash.Hash{} // by length, so that each algorithm runs once
	var writers []io.Writer
	for _, want := range wanted {
		if hashes[len(want)] == nil {
			hashes[len(want)] = want.hash()
			writers = append(writers, hashes[len(want)])
		}
	}
	if _, err := io.Copy(io.MultiWriter(writers...), r); err != nil {
		return err
	}
	for _, want := range wanted {
		if sumOf(hashes[len(want)]) == want {
			return nil
		}
	}
	return mismatch(sumOf(hashes[len(wanted[0])]), wanted[0])
}

var errMismatch = errors.New("wrong checksum")

func mismatch(got, want checksum) error {
	return fmt.Errorf("%w: %s, not %s", errMismatch, got, want)
}

func fileMatches(ctx context.Context, path string, wanted ...checksum) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	return matches(interruptible{ctx, f}, wanted...)
}

// checkPacked accepts a large file by the checksum of a known copy, which is
// quick, or else by that of what it unpacks to.
func (s Store) checkPacked(ctx context.Context, f File, path string) error {
	if f.digest == "" {
		return s.checkUnpinned(ctx, f, path)
	}
	if sums := f.checksums(); len(sums) > 0 {
		if err := fileMatches(ctx, path, sums...); f.Content == "" || !errors.Is(err, errMismatch) {
			return err
		}
	}
	r, err := unpack.Open(ctx, path)
	if err != nil {
		return err
	}
	defer r.Close()
	return matches(r, f.Content)
}

// checkUnpinned accepts a file that changes upstream by the checksums inside it.
// Reading them takes an hour for a Wikipedia dump, so the digest of a file that
// passed is kept. A mirror's copy has no stand-in, and is checked as it is used.
func (s Store) checkUnpinned(ctx context.Context, f File, path string) error {
	r, err := unpack.Open(ctx, path)
	if err != nil {
		return err
	}
	defer r.Close()
	if sizeOf(path) == 0 {
		return errors.New("it is empty")
	}
	if path == s.inMirror(f) {
		if s.NoDownloads {
			return unpackWhole(ctx, r)
		}
		return nil
	}
	target, err := s.inCache(f)
	if err != nil {
		return err
	}
	record := sibling(target, "sound")
	passed, _ := os.ReadFile(record) // absent until a file has
	switch putThereByHand := path == target && passed == nil; {
	case !r.Packed() && putThereByHand:
		return nil
	case !r.Packed():
		return errors.New("it is not compressed, so it is some other file")
	}
	stored, err := os.Open(path)
	if err != nil {
		return err
	}
	defer stored.Close()
	sum := sha256.New()
	if _, err := io.Copy(sum, interruptible{ctx, stored}); err != nil {
		return err
	}
	if checksum(passed) == sumOf(sum) {
		return nil
	}
	if err := unpackWhole(ctx, r); err != nil {
		return err
	}
	_ = os.WriteFile(record, []byte(sumOf(sum)), 0o666) // it only saves time
	return nil
}

func unpackWhole(ctx context.Context, r *unpack.Reader) error {
	for {
		if _, err := io.CopyN(io.Discard, r, 1<<24); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return cmp.Or(errors.Unwrap(err), err) // the caller names the file or its address
		}
		done, total := r.Progress()
		progress.Report(ctx, done, total)
	}
}

type interruptible struct {
	ctx context.Context
	r   io.Reader
}

func (i interruptible) Read(p []byte) (int, error) {
	if err := i.ctx.Err(); err != nil {
		return 0, err
	}
	return i.r.Read(p)
}
