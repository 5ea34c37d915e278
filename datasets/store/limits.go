package store

import (
	"errors"
	"fmt"
	"io"
	"os"
)

const (
	// maxReadBytes limits a file or an archive that is read into memory.
	maxReadBytes = 1 << 30
	// MaxDownloadBytes limits a download whose size the catalogue does not give.
	MaxDownloadBytes = 256 << 30
)

// errTooLarge is what a limited reader fails with.
var errTooLarge = errors.New("larger than the limit")

// limited fails, rather than ends, once r has given more than limit bytes.
func limited(r io.Reader, limit int64) io.Reader { return &limitedReader{r, limit, limit} }

type limitedReader struct {
	r           io.Reader
	left, limit int64
}

func (l *limitedReader) Read(p []byte) (int, error) {
	n, err := l.r.Read(p)
	if l.left -= int64(n); l.left < 0 {
		return 0, tooLarge(l.limit)
	}
	return n, err
}

func tooLarge(limit int64) error { return fmt.Errorf("%w of %d bytes", errTooLarge, limit) }

// readSmall reads a file that is meant to fit in memory.
func readSmall(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxReadBytes {
		return nil, tooLarge(maxReadBytes)
	}
	return os.ReadFile(path)
}
