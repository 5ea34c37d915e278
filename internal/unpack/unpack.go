// Package unpack reads a file whether it is plain, compressed (gzip, zstd,
// bzip2, xz) or a member of a zip archive. The form is told from the content,
// not the name, and nothing is written to disk.
package unpack

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/mikelolasagasti/xz"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"sentbench/internal/inputerr"
)

// MaxBytes limits the unpacked size of one compressed file or member. English
// Wikipedia's XML is about a fifth of it.
const MaxBytes = 512 << 30

const (
	bufferBytes = 1 << 16
	// headerBytes is enough to tell each format by.
	headerBytes = 10
	// mostWindowBytes limits a zstd window and an xz dictionary, which are allocated on a header's word.
	mostWindowBytes = 512 << 20
)

type limitKey struct{}

// WithLimit returns a context in which Open uses limit for MaxBytes, and
// holds plain files to it too.
func WithLimit(ctx context.Context, limit int64) context.Context {
	return context.WithValue(ctx, limitKey{}, limit)
}

// Reader reads a file's unpacked content. Its errors name the file.
type Reader struct {
	ctx        context.Context
	path       string
	stored     counter // the file or member, before any decompressor
	size       int64   // of stored; 0 for a pipe
	content    io.Reader
	packed     bool
	unpacked   int64
	limit      int64
	strict     bool   // the limit applies to a plain file
	memberPath string // of the only member of an archive
	closers    []io.Closer
}

// Open opens a file, a zip archive with one member, or a member named as
// in "glove.6B.zip/glove.6B.50d.txt". Reading stops when ctx ends.
func Open(ctx context.Context, path string) (*Reader, error) {
	r := &Reader{ctx: ctx, path: path, limit: MaxBytes}
	if limit, ok := ctx.Value(limitKey{}).(int64); ok {
		r.limit = limit
		r.strict = true
	}
	if err := r.open(); err != nil {
		_ = r.Close() // the first error is the one to report
		return nil, r.describe(err)
	}
	return r, nil
}

func (r *Reader) open() error {
	name, member := Split(r.path)
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	r.closers = append(r.closers, file)
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if info.IsDir() {
		return errors.New("this is a folder, not a file")
	}
	r.stored.Reader = file
	r.size = info.Size()
	if member != "" || isZip(file) {
		if err := r.openMember(file, member); err != nil {
			return err
		}
	}
	return r.decompress(bufio.NewReaderSize(&r.stored, bufferBytes))
}

func (r *Reader) decompress(stored *bufio.Reader) error {
	head, err := stored.Peek(headerBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	err = nil
	switch {
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		r.content, err = gzip.NewReader(stored)
	case bytes.HasPrefix(head, []byte("\x28\xb5\x2f\xfd")), bytes.HasPrefix(head, []byte("\x50\x2a\x4d\x18")): // pzstd starts with the second.
		// With one goroutine the decoder stays inside the budget of cores, and needs no Close.
		r.content, err = zstd.NewReader(stored, zstd.WithDecoderConcurrency(1), zstd.WithDecoderLowmem(false), zstd.WithDecoderMaxWindow(mostWindowBytes))
	case bytes.HasPrefix(head, []byte("\xfd7zXZ\x00")):
		r.content, err = xz.NewReader(stored, mostWindowBytes)
	case startsBzip2(head):
		r.content = newBzip2Reader(r.ctx, stored)
	default:
		r.content = stored
		if r.strict && r.size > r.limit {
			return r.tooLarge()
		}
		return nil
	}
	r.packed = true
	return err
}

func (r *Reader) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := r.content.Read(p)
	r.unpacked += int64(n)
	if (r.packed || r.strict) && r.unpacked > r.limit {
		return 0, r.describe(r.tooLarge())
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = r.describe(err)
	}
	return n, err
}

// Name is the path that was opened, followed by the member's name if it is a
// zip archive. Its extension is that of the content.
func (r *Reader) Name() string { return cmp.Or(r.memberPath, r.path) }

// Packed says whether the content is compressed or in an archive.
func (r *Reader) Packed() bool { return r.packed }

// Seekable returns a plain file's content, to be read in any order. It returns
// nil for a pipe, and for content that is packed.
func (r *Reader) Seekable() *io.SectionReader {
	if r.packed || r.size == 0 {
		return nil
	}
	return io.NewSectionReader(&r.stored, 0, r.size)
}

// Progress says how much of the file has been read, in units of its own.
func (r *Reader) Progress() (done, total int64) { return r.stored.read, r.size }

// Close closes the file.
func (r *Reader) Close() error {
	var err error
	for _, c := range slices.Backward(r.closers) {
		err = errors.Join(err, c.Close())
	}
	return err
}

// ErrTooLarge is the cause when a file passes its limit.
var ErrTooLarge = errors.New("larger than the limit")

func (r *Reader) tooLarge() error {
	if r.packed {
		return fmt.Errorf("unpacked, it is %w of %d bytes", ErrTooLarge, r.limit)
	}
	return fmt.Errorf("%w of %d bytes", ErrTooLarge, r.limit)
}

func (r *Reader) describe(err error) error {
	var pathErr *fs.PathError
	switch {
	case r.ctx.Err() != nil:
		return r.ctx.Err()
	case errors.As(err, &pathErr):
		err = pathErr.Err
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, xz.ErrBuf):
		err = errors.New("the compressed data is cut short; fetch the file again")
	case errors.Is(err, zstd.ErrWindowSizeExceeded):
		err = fmt.Errorf("its zstd window is larger than the limit of %d MiB; unpack it first, with zstd -d --long=31", mostWindowBytes>>20)
	case errors.Is(err, xz.ErrMemlimit):
		err = fmt.Errorf("its xz dictionary is larger than the limit of %d MiB; unpack it first, with xz -d", mostWindowBytes>>20)
	case r.packed && !errors.Is(err, ErrTooLarge):
		err = fmt.Errorf("the compressed data is damaged or cut short: %w", err)
	}
	return &inputerr.Error{File: r.path, Err: err}
}

// Text decodes r to UTF-8 as its byte order mark says, and drops the mark.
// Without one, the bytes pass unchanged.
func Text(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// counter counts the bytes read.
type counter struct {
	io.Reader
	read int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.read += int64(n)
	return n, err
}

// ReadAt is only for a counter of a plain file.
func (c *counter) ReadAt(p []byte, offset int64) (int, error) {
	n, err := c.Reader.(io.ReaderAt).ReadAt(p, offset)
	c.read += int64(n)
	return n, err
}
