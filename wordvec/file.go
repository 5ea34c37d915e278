package wordvec

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash"
	"hash/crc32"
	"io"
	"slices"

	"sentbench/datasets/tokenise"
	"sentbench/internal/inputerr"
	"sentbench/internal/kernel"
	"sentbench/internal/npy"
	"sentbench/internal/pipeline"
	"sentbench/internal/progress"
	"sentbench/internal/unpack"
)

// Limits on a file of vectors. Memory is taken as rows arrive, not as a header claims.
const (
	MaxDim       = 16_384
	MaxRows      = tokenise.MaxWords
	MaxLineBytes = 1 << 20 // a line of text, or a binary word with its vector
	MaxListBytes = 2 << 30 // the words or counts beside the file
)

const (
	blockBytes    = 1 << 18
	sniffBytes    = 1 << 16
	fastTextMagic = "\xba\x16\x4f\x2f"
	unknownRows   = -1
)

// file is an open file of vectors, in any format.
type file struct {
	path     string
	source   *unpack.Reader
	checksum hash.Hash32 // of the unpacked bytes read so far

	dim      int
	promised int  // rows, or unknownRows
	npy      bool // the file has no words of its own
	line     int  // lines read, if the file is text
	text     bool
	next     func(buffer []byte) ([]byte, error) // returns whole rows
	parse    func(b *block) error
}

// block is some rows of a file.
type block struct {
	data        []byte
	done, total int64                  // progress through the file
	wanted      func(word []byte) bool // nil if every row is

	rows   []row
	values []float32 // of the wanted rows, end to end
	lines  int
	err    error // the fault just after rows
}

type row struct {
	word   []byte
	wanted bool
}

func newChecksum() hash.Hash32 { return crc32.New(crc32.MakeTable(crc32.Castagnoli)) }

// openFile tells a file's format from its first bytes, and reads its header.
// labelled says whether each row of a text file starts with a word.
func openFile(ctx context.Context, path string, labelled bool) (*file, error) {
	source, err := unpack.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	f := &file{path: path, source: source, checksum: newChecksum(), promised: unknownRows}
	content := bufio.NewReaderSize(io.TeeReader(source, f.checksum), sniffBytes)
	head, err := content.Peek(sniffBytes)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
	case bytes.HasPrefix(head, []byte(fastTextMagic)):
		err = errors.New("this is a whole fastText model, and a plain file of vectors is needed here")
	case bytes.HasPrefix(head, []byte("\x80")) && bytes.Contains(head, []byte("gensim")):
		err = errors.New("this is gensim's own pickle, not a file of vectors; export it with save_word2vec_format")
	case bytes.HasPrefix(head, []byte(npy.Magic)):
		err = f.startNPY(content)
	case labelled && looksBinary(head, path):
		err = f.startBinary(content)
	default:
		err = f.startText(unpack.Text(content), labelled)
	}
	if err != nil {
		f.close()
		return nil, f.place(err, f.line)
	}
	return f, nil
}

func (f *file) close() { _ = f.source.Close() } // it was only read

// place adds the file and line to an error that does not name a file yet.
func (f *file) place(err error, line int) error {
	var placed *inputerr.Error
	switch {
	case err == nil, errors.As(err, &placed), errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return err
	case errors.Is(err, pipeline.ErrNoBoundary):
		line, err = 0, fmt.Errorf("a row is longer than the limit of %d bytes; is this a file of vectors?", MaxLineBytes)
	}
	return &inputerr.Error{File: f.path, Line: line, Err: err}
}

func (f *file) setShape(rows, dim int) error {
	if dim < 1 || dim > MaxDim {
		return fmt.Errorf("the vectors have %d dimensions, and the limits are 1 and %d", dim, MaxDim)
	}
	if rows > MaxRows {
		return fmt.Errorf("the header promises %d vectors, and the limit is %d", rows, MaxRows)
	}
	f.promised, f.dim = rows, dim
	return nil
}

// scan parses the rows on every idle core, and hands each to take in file order,
// with its values if it was wanted. wanted, which may be nil, runs beside take.
// Before each block's rows, expect is called with an estimate of the file's total rows.
func (f *file) scan(ctx context.Context, wanted func(word []byte) bool, expect func(rows int), take func(word []byte, values []float32)) error {
	rows := 0
	err := pipeline.Stages[block]{
		Overlap: true,
		Read: func(b *block) (err error) {
			b.data, err = f.next(b.data)
			b.done, b.total = f.source.Progress()
			return err
		},
		Work: func(b *block) {
			b.wanted = wanted
			b.rows, b.values = b.rows[:0], b.values[:0]
			b.lines = 0
			b.err = f.parse(b)
		},
		Commit: func(b *block) error {
			rows += len(b.rows)
			f.line += b.lines
			switch {
			case f.promised != unknownRows && rows > f.promised:
				return fmt.Errorf("the header promises %d vectors, but the file holds more", f.promised)
			case b.err != nil && f.text:
				return f.place(b.err, f.line)
			case b.err != nil:
				return fmt.Errorf("vector %d: %w", rows+1, b.err)
			case rows > MaxRows:
				return fmt.Errorf("the file holds more than %d vectors, which is the limit", MaxRows)
			}
			expect(f.estimate(rows, b))
			values := b.values
			for _, r := range b.rows {
				if !r.wanted {
					take(r.word, nil)
					continue
				}
				take(r.word, values[:f.dim])
				values = values[f.dim:]
			}
			progress.Report(ctx, b.done, b.total)
			return nil
		},
	}.Run(ctx)
	switch {
	case err != nil:
		return f.place(err, 0)
	case rows < f.promised:
		return inputerr.At(f.path, f.line, "the file is cut short: its header promises %d vectors, and it holds %d", f.promised, rows)
	case rows == 0:
		return f.place(errNoVectors, 0)
	}
	return nil
}

var errNoVectors = errors.New("the file holds no vectors")

// estimate guesses the file's rows from those read up to the end of b, on the
// high side: memory that is never touched costs nothing, and a second matrix does.
func (f *file) estimate(rows int, b *block) int {
	const margin, mostGrowth = 1.5, 1024
	guess := int(float64(rows) * min(margin*max(1, float64(b.total)/float64(max(b.done, 1))), mostGrowth))
	if f.promised != unknownRows {
		return min(guess, f.promised)
	}
	return guess
}

func (b *block) wants(word []byte) bool { return b.wanted == nil || b.wanted(word) }

// spare returns room for the next row's values.
func (b *block) spare(dim int) []float32 {
	b.values = slices.Grow(b.values, dim)
	return b.values[len(b.values):][:dim]
}

// add notes a row. If it is wanted, its dim values must be in spare.
func (b *block) add(word []byte, wanted bool, dim int) {
	b.rows = append(b.rows, row{word, wanted})
	if wanted {
		b.values = b.values[:len(b.values)+dim]
	}
}

func checkFinite(values []float32) error {
	if kernel.Finite(values) {
		return nil
	}
	i := slices.IndexFunc(values, func(x float32) bool { return !kernel.Finite([]float32{x}) })
	return fmt.Errorf("value %d is %v, not a finite number", i+1, values[i])
}

// rowBuffer gathers rows whose number is not known for sure.
type rowBuffer struct {
	matrix   *Matrix
	rows     int
	expected int
}

func newRowBuffer(dim int) *rowBuffer { return &rowBuffer{matrix: NewMatrix(0, dim)} }

func (r *rowBuffer) expect(rows int) { r.expected = rows }

func (r *rowBuffer) add(values []float32) {
	if r.rows == r.matrix.Rows {
		larger := NewMatrix(max(r.expected, r.rows+r.rows/2+1), r.matrix.Cols)
		copy(larger.Data, r.matrix.Data)
		r.matrix = larger
	}
	copy(r.matrix.Row(r.rows), values)
	r.rows++
}

func (r *rowBuffer) result() *Matrix { return r.matrix.Slice(0, r.rows) }
