package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"sentbench/internal/inputerr"
	"sentbench/internal/unpack"
)

// What a file starts with. In Parquet, the first field of a header follows the magic letters.
const (
	parquetStart  = "PAR1\x15"
	workbookStart = "PK\x03\x04"
	lockedStart   = "\xd0\xcf\x11\xe0"
	pointerStart  = "version https://git-lfs"
)

// openBinary reads Parquet or a workbook, which it tells by their content. For
// any other input it returns no rows, but the input to be read as text.
func openBinary(r io.Reader, request Request, t *Table) (rows rowReader, text io.Reader, err error) {
	buffered := bufio.NewReaderSize(r, len(pointerStart))
	head, err := buffered.Peek(len(pointerStart))
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, nil, err
	}
	startsWith := func(start string) bool { return bytes.HasPrefix(head, []byte(start)) }
	isParquet, ending := startsWith(parquetStart), extension(t.Path)
	switch {
	case startsWith(pointerStart):
		return nil, nil, inputerr.At(t.Path, 0, `this is a Git LFS pointer and not the data; fetch that with "git lfs pull"`)
	case startsWith(lockedStart):
		return nil, nil, inputerr.At(t.Path, 0, "this is an old .xls workbook or has a password; save it as .xlsx without one")
	case slices.Contains([]string{".xls", ".xlsb", ".ods", ".arrow", ".feather"}, ending):
		return nil, nil, inputerr.At(t.Path, 0, "this format is not read; save it as CSV, TSV, JSON Lines, Parquet or .xlsx")
	case !isParquet && !startsWith(workbookStart):
		if isBinary(t.Path) {
			return nil, nil, inputerr.At(t.Path, 0, "this is not a %s file, though its name says so", ending)
		}
		return nil, buffered, nil
	case request.Verbatim:
		return nil, nil, inputerr.At(t.Path, 0, "this must be text; save it as CSV")
	}
	content, err := seekable(r, buffered, t.Path)
	if err != nil {
		return nil, nil, err
	}
	t.typed = true
	b := &binaryReader{path: t.Path, limit: request.MaxBytes}
	err = b.guard(func() (err error) {
		if isParquet {
			b.rows, err = newParquetReader(content, request, t)
		} else {
			b.rows, err = newSheetReader(content, request, t.Path)
		}
		return err
	})
	return b, nil, err
}

// seekable returns a plain file as it is. Any other input is read from rest into memory.
func seekable(original, rest io.Reader, path string) (*io.SectionReader, error) {
	if file, ok := original.(*unpack.Reader); ok && file.Seekable() != nil {
		return file.Seekable(), nil
	}
	data, err := io.ReadAll(io.LimitReader(rest, MaxBytes+1))
	if len(data) > MaxBytes {
		return nil, inputerr.At(path, 0, "packed or piped, it is %w of %d bytes; give it as a plain file", unpack.ErrTooLarge, MaxBytes)
	}
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), err
}

// binaryReader gives the cells of a binary table as its CSV twin would have
// them. It counts their bytes, since a small file can repeat a long text many times.
type binaryReader struct {
	rows         rowReader
	path         string
	bytes, limit int64
}

func (b *binaryReader) next() (row Row, err error) {
	err = b.guard(func() (err error) {
		row, err = b.rows.next()
		return err
	})
	if err != nil {
		return Row{}, err
	}
	rowBytes := 0
	for i, cell := range row.Cells {
		if !utf8.ValidString(cell) {
			return Row{}, inputerr.At(b.path, row.Line, "%.30q is not UTF-8 text", cell)
		}
		row.Cells[i] = strings.TrimSpace(withLineFeeds(cell))
		rowBytes += len(cell) + 1
	}
	b.bytes += int64(rowBytes)
	switch {
	case rowBytes > MaxRowBytes:
		return Row{}, inputerr.At(b.path, row.Line, "%w", errLongRow)
	case b.bytes > b.limit:
		return Row{}, tooLarge(b.path, b.limit)
	}
	return row, nil
}

// guard turns a panic into an error, as the libraries trust some of what a file claims.
func (b *binaryReader) guard(read func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = damaged(b.path, fmt.Errorf("%v", cause))
		}
	}()
	return read()
}

// damaged does not wrap the cause, which may be an io.EOF that is no proper end.
func damaged(path string, cause error) error {
	return inputerr.At(path, 0, "the file is damaged or cut short: %s", cause.Error())
}

func tooLarge(path string, limit int64) error {
	return inputerr.At(path, 0, "unpacked, it is %w of %d bytes", unpack.ErrTooLarge, limit)
}
