// Package spill parks data that does not fit in memory in a scratch file.
package spill

import (
	"errors"
	"io"
	"os"
	"sync/atomic"
)

// File holds pieces of data until it is closed. Its methods, Close apart, may
// be called from several goroutines at once.
type File struct {
	file *os.File
	size atomic.Int64
}

// Extent is where a piece lies.
type Extent struct{ offset, length int64 }

// Len returns the piece's size in bytes.
func (e Extent) Len() int { return int(e.length) }

// Create starts an empty file, replacing any that a killed run left at path.
func Create(path string) (*File, error) {
	_ = os.Remove(path) // A process that still has the old file open must not write to this one.
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	return &File{file: file}, nil
}

// Add stores a piece.
func (f *File) Add(piece []byte) (Extent, error) {
	e := f.Reserve(len(piece))
	_, err := f.Writer(e).Write(piece)
	return e, err
}

// Reserve makes room for a piece that Writer fills later.
func (f *File) Reserve(length int) Extent {
	return Extent{offset: f.size.Add(int64(length)) - int64(length), length: int64(length)}
}

// Writer writes a piece from its start. It must be given no more than the piece's length.
func (f *File) Writer(e Extent) io.Writer { return io.NewOffsetWriter(f.file, e.offset) }

// Reader reads a piece back.
func (f *File) Reader(e Extent) io.Reader { return io.NewSectionReader(f.file, e.offset, e.length) }

// Close removes the file.
func (f *File) Close() error { return errors.Join(f.file.Close(), os.Remove(f.file.Name())) }
