package wordvec

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"os"

	"sentbench/internal/atomicfile"
	"sentbench/internal/npy"
	"sentbench/internal/pipeline"
	"sentbench/internal/rawbytes"
)

// ReadMatrix reads rows that have no words, such as sentence vectors: a .npy
// matrix of float16, float32 or float64 in either order, or text with a row of
// numbers on each line. The file may be compressed.
func ReadMatrix(ctx context.Context, path string) (*Matrix, error) {
	f, err := openFile(ctx, path, false)
	if err != nil {
		return nil, err
	}
	defer f.close()
	rows := newRowBuffer(f.dim)
	if err := f.scan(ctx, nil, rows.expect, func(_ []byte, values []float32) { rows.add(values) }); err != nil {
		return nil, err
	}
	return rows.result(), nil
}

// WriteRows creates path from the rows that fill passes to write, any number at
// a time: as float32 .npy if path ends so, and otherwise as text. If anything
// fails, a file that was already there is left as it was.
func WriteRows(ctx context.Context, path string, cols int, fill func(write func(*Matrix) error) error) error {
	return atomicfile.WriteFile(path, func(f *os.File) error {
		isNPY, rows := extensionOf(path) == ".npy", 0
		buffered := bufio.NewWriterSize(f, blockBytes) // It keeps its first error for Flush.
		if isNPY {
			_, _ = buffered.Write(npy.MatrixHeader(0, cols))
		}
		err := fill(func(m *Matrix) error {
			if m.Cols != cols {
				panic("wordvec: rows of another length in WriteRows")
			}
			rows += m.Rows
			if !isNPY {
				return WriteTextRows(ctx, f, m)
			}
			for i := range m.Rows {
				_, _ = buffered.Write(rawbytes.Of(m.Row(i)))
			}
			return cmp.Or(buffered.Flush(), ctx.Err())
		})
		if err == nil && isNPY {
			_, err = f.WriteAt(npy.MatrixHeader(rows, cols), 0)
		}
		return err
	})
}

// WriteTextRows writes a line of numbers for each row, which read back exactly.
func WriteTextRows(ctx context.Context, w io.Writer, m *Matrix) error {
	return encode(ctx, w, m, func(dst []byte, i int) []byte { return appendValues(dst, m.Row(i)) })
}

func appendRaw(dst []byte, values []float32) []byte { return append(dst, rawbytes.Of(values)...) }

// encode writes what appendRow makes of each row of m, using every idle core.
func encode(ctx context.Context, w io.Writer, m *Matrix, appendRow func(dst []byte, i int) []byte) error {
	type chunk struct {
		lo, hi int
		data   []byte
	}
	next := 0
	return pipeline.Stages[chunk]{
		Overlap: true,
		Read: func(c *chunk) error {
			if next == m.Rows {
				return io.EOF
			}
			c.lo, c.hi = next, min(m.Rows, next+1+blockBytes/(4*m.Cols+1))
			next = c.hi
			return nil
		},
		Work: func(c *chunk) {
			if c.data == nil {
				c.data = make([]byte, 0, 4*m.Cols*(c.hi-c.lo))
			}
			c.data = c.data[:0]
			for i := c.lo; i < c.hi; i++ {
				c.data = appendRow(c.data, i)
			}
		},
		Commit: func(c *chunk) error {
			_, err := w.Write(c.data)
			return err
		},
	}.Run(ctx)
}
