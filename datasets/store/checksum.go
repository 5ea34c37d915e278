package store

import (
	"bytes"
	"context"
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"

	"sentbench/internal/inputerr"
	"sentbench/internal/progress"
	"sentbench/internal/unpack"
)

// checksum is SHA-256, SHA-1 or MD5 in hexadecimal. Some makers publish only the weaker two.
type checksum string

// newHash tells the algorithm by the length, and returns nil for any other length.
func (c checksum) newHash() hash.Hash {
	switch len(c) {
	case 2 * sha256.Size:
		return sha256.New()
	case 2 * sha1.Size:
		return sha1.New()
	case 2 * md5.Size:
		return md5.New()
	}
	return nil
}

// UnmarshalText reads a checksum in either letter case.
func (c *checksum) UnmarshalText(text []byte) error {
	*c = checksum(bytes.ToLower(text))
	if _, err := hex.DecodeString(string(text)); err != nil || c.newHash() == nil {
		return fmt.Errorf("%.70q is not a SHA-256, SHA-1 or MD5 checksum in hexadecimal", text)
	}
	return nil
}

func sumOf(h hash.Hash) checksum { return checksum(hex.EncodeToString(h.Sum(nil))) }

var errMismatch = errors.New("wrong checksum")

func mismatch(got, want checksum) error {
	return fmt.Errorf("%w: %s, not %s", errMismatch, got, want)
}

// matches reads r to its end, and checks that it has one of the checksums.
func matches(ctx context.Context, r io.Reader, wanted []checksum) error {
	hashes := map[int]hash.Hash{} // by length, so that each algorithm runs once
	var writers []io.Writer
	for _, want := range wanted {
		if hashes[len(want)] == nil {
			hashes[len(want)] = want.newHash()
			writers = append(writers, hashes[len(want)])
		}
	}
	if err := copyAll(ctx, io.MultiWriter(writers...), r); err != nil {
		return err
	}
	for _, want := range wanted {
		if sumOf(hashes[len(want)]) == want {
			return nil
		}
	}
	return mismatch(sumOf(hashes[len(wanted[0])]), wanted[0])
}

func fileMatches(ctx context.Context, path string, wanted ...checksum) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	return matches(ctx, f, wanted)
}

func fileSHA256(ctx context.Context, path string) (checksum, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	sum := sha256.New()
	err = copyAll(ctx, sum, f)
	return sumOf(sum), err
}

// copyAll is io.Copy, but stops when ctx ends, and reports the progress of unpacking.
func copyAll(ctx context.Context, w io.Writer, r io.Reader) error {
	for ctx.Err() == nil {
		if _, err := io.CopyN(w, r, 1<<24); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return causeOf(err)
		}
		if unpacked, ok := r.(*unpack.Reader); ok {
			done, total := unpacked.Progress()
			progress.Report(ctx, done, total)
		}
	}
	return ctx.Err()
}

// causeOf drops a file's name from an error, for callers that name the file or its address themselves.
func causeOf(err error) error {
	if named, ok := errors.AsType[*inputerr.Error](err); ok {
		return named.Err
	}
	return err
}

// checkLarge accepts a corpus or a vector file by the checksum of a known
// copy, which is quick, or else by the checksum of what it unpacks to.
func (s Store) checkLarge(ctx context.Context, f File, path string) error {
	if f.Digest == "" {
		return s.checkDump(ctx, f, path)
	}
	if len(f.checksums) > 0 {
		err := fileMatches(ctx, path, f.checksums...)
		if f.content == "" || !errors.Is(err, errMismatch) {
			return err
		}
	}
	unpacked, err := unpack.Open(ctx, path)
	if err != nil {
		return causeOf(err)
	}
	defer unpacked.Close()
	return matches(ctx, unpacked, []checksum{f.content})
}
