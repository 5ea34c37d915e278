package pipeline

import (
	"errors"
	"io"
	"slices"
)

// ErrNoBoundary says that a Cutter read Longest bytes without finding a place to cut.
var ErrNoBoundary = errors.New("no place to cut the stream")

// Cutter cuts a stream into blocks that end at boundaries, such as line ends.
// Where it cuts depends on the stream's bytes alone.
type Cutter struct {
	Reader  io.Reader
	Size    int // bytes to read before looking for a boundary
	Longest int // bytes to read before giving up
	// Boundary returns the length of the longest prefix of data that can stand
	// as a block, or 0.
	Boundary func(data []byte) int

	rest []byte
	err  error
}

// Next returns the next block in buffer's memory, or io.EOF. The stream's last
// block need not end at a boundary.
func (c *Cutter) Next(buffer []byte) ([]byte, error) {
	data := buffer[:0]
	data = append(data, c.rest...)
	c.rest = c.rest[:0]
	for want := c.Size; ; want *= 2 {
		for len(data) < want && c.err == nil {
			// Growing by steps keeps a small file from costing a whole block.
			data = slices.Grow(data, min(want-len(data), max(3*len(data), 1<<15)))
			var n int
			n, c.err = c.Reader.Read(data[len(data):min(want, cap(data))])
			data = data[:len(data)+n]
		}
		if c.err != nil {
			if errors.Is(c.err, io.EOF) && len(data) > 0 {
				return data, nil
			}
			return data[:0], c.err
		}
		if cut := c.Boundary(data); cut > 0 {
			c.rest = append(c.rest, data[cut:]...)
			return data[:cut], nil
		}
		if len(data) >= c.Longest {
			return data[:0], ErrNoBoundary
		}
	}
}
