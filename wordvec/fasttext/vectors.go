package fasttext

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"os"
	"unicode/utf8"

	"sentbench/internal/rawbytes"
	"sentbench/internal/unpack"
	"sentbench/wordvec"
)

// endOfLine is the word that fastText puts for a line feed. It has no n-grams.
const endOfLine = "</s>"

// Unseen is the place in Words of a word that is not there.
const Unseen = -1

// appendRows appends the input rows whose mean is a word's vector: its own, and
// those of the character n-grams of "<word>".
func (m *Model) appendRows(rows []int32, word string, place int) []int32 {
	const fnvOffset, fnvPrime = 2166136261, 16777619
	h := &m.header
	if place != Unseen {
		rows = append(rows, int32(place))
	}
	if word == endOfLine || h.Buckets == 0 {
		return rows
	}
	text := "<" + word + ">"
	for start := range len(text) {
		if !utf8.RuneStart(text[start]) {
			continue
		}
		hash := uint32(fnvOffset)
		for end, characters := start, int32(1); end < len(text) && characters <= h.LongestNGram; characters++ {
			for first := end; end == first || end < len(text) && !utf8.RuneStart(text[end]); end++ {
				hash = (hash ^ uint32(int8(text[end]))) * fnvPrime // fastText extends each byte's sign
			}
			isBracket := characters == 1 && (start == 0 || end == len(text))
			if characters >= h.ShortestNGram && !isBracket {
				rows = append(rows, h.Words+int32(hash%uint32(h.Buckets)))
			}
		}
	}
	return rows
}

// Composes reports whether a word has n-grams, and so has a vector even if it is unseen.
func (m *Model) Composes(word string) bool {
	var rows [MaxNGram]int32
	return len(m.appendRows(rows[:0], word, Unseen)) > 0
}

// Vectors returns the vectors of some words, given each one's place in Words, or
// Unseen. If withOutput is set it also returns their output vectors, which are
// zero for unseen words. A word's vector does not depend on the other words.
func (m *Model) Vectors(ctx context.Context, words []string, places []int, withOutput bool) (input, output *wordvec.Matrix, err error) {
	file, err := openMatrices(ctx, m.path)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	input, err = meanRows(ctx, section{file, m.inputAt, m.inputRows(), m.Dim}, len(words), func(rows []int32, i int) []int32 {
		return m.appendRows(rows, words[i], places[i])
	})
	if err != nil {
		return nil, nil, m.place(err, "input vectors")
	}
	if output, err = m.readOutput(ctx, file, places, withOutput); err != nil {
		return nil, nil, m.place(err, "output vectors")
	}
	if !input.Finite() || withOutput && !output.Finite() {
		return nil, nil, m.place(errors.New("the model holds values that are not finite numbers"), "")
	}
	return input, output, nil
}

// readOutput checks that the file is whole, even if no output vector is wanted.
func (m *Model) readOutput(ctx context.Context, file *matrices, places []int, wanted bool) (output *wordvec.Matrix, err error) {
	var h matrixHeader
	if err := binary.Read(io.NewSectionReader(file, m.outputAt(), int64(binary.Size(h))), binary.LittleEndian, &h); err != nil {
		return nil, err
	}
	rows := len(m.Words)
	if m.header.Model == supervised {
		rows = int(m.header.Labels)
	}
	if err := h.check("output", rows, m.Dim); err != nil {
		return nil, err
	}
	start := m.outputAt() + int64(binary.Size(h))
	if wanted {
		output, err = meanRows(ctx, section{file, start, rows, m.Dim}, len(places), func(rows []int32, i int) []int32 {
			if places[i] == Unseen {
				return rows
			}
			return append(rows, int32(places[i]))
		})
		if err != nil {
			return nil, err
		}
	}
	return output, file.checkEnd(start + 4*int64(rows)*int64(m.Dim))
}

// matrices reads a model's file at rising offsets.
type matrices struct {
	io.Closer
	plain  *os.File  // nil if the file is compressed
	stream io.Reader // used otherwise
	at     int64     // in stream
}

func openMatrices(ctx context.Context, path string) (*matrices, error) {
	r, err := unpack.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	if r.Packed() {
		return &matrices{Closer: r, stream: r}, nil
	}
	_ = r.Close() // it was only read
	plain, err := os.Open(path)
	return &matrices{Closer: plain, plain: plain}, err
}

func (f *matrices) ReadAt(p []byte, offset int64) (int, error) {
	if f.plain != nil {
		return f.plain.ReadAt(p, offset)
	}
	if _, err := io.CopyN(io.Discard, f.stream, offset-f.at); err != nil {
		return 0, err
	}
	f.at = offset + int64(len(p))
	return io.ReadFull(f.stream, p)
}

// checkEnd checks that the file has at least so many bytes, and a compressed one its checksum.
func (f *matrices) checkEnd(size int64) error {
	if f.plain != nil {
		_, err := f.plain.ReadAt(make([]byte, 1), size-1)
		return err
	}
	rest, err := io.Copy(io.Discard, f.stream)
	if err == nil && f.at+rest < size {
		return io.ErrUnexpectedEOF
	}
	return err
}

// section is one matrix of a file.
type section struct {
	file      *matrices
	start     int64
	rows, dim int
}

// blockRows is how many rows are read at a time. It depends on the model alone,
// since it sets the order in which a word's rows are added.
func (s section) blockRows() int {
	const blockBytes = 4 << 20
	return min(blockBytes/(4*s.dim), math.MaxUint16, s.rows)
}

// read fills the start of dst with rows from first on.
func (s section) read(dst []float32, first, rows int) error {
	_, err := s.file.ReadAt(rawbytes.Of(dst[:rows*s.dim]), s.start+4*int64(first)*int64(s.dim))
	return err
}
