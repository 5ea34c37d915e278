// Package fasttext reads fastText's .bin models, plain or compressed, and gives
// the vectors of any words, seen in training or not. The matrices are never held
// whole: their rows are added to the words' vectors as they pass.
package fasttext

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"sentbench/internal/inputerr"
	"sentbench/internal/rawbytes"
	"sentbench/internal/unpack"
	"sentbench/wordvec"
)

// Limits on a model. The largest published ones have 4 million rows in 5 GB.
const (
	MaxMatrixBytes = 64 << 30
	MaxRows        = 200_000_000
	MaxNGram       = 64 // characters
)

const (
	magic                        = 793712314
	oldestVersion, newestVersion = 11, 12
	negativeSampling             = 2 // a value of Loss
	supervised                   = 3 // a value of Model
)

// header is the start of the file: the training arguments, and the dictionary's sizes.
type header struct {
	Magic, Version                                       int32
	Dim, Window, Epochs, MinCount, Negatives, WordNGrams int32
	Loss, Model, Buckets, ShortestNGram, LongestNGram    int32
	RateUpdate                                           int32
	Sample                                               float64

	Entries, Words, Labels int32
	Tokens, Pruned         int64
}

// matrixHeader comes before each of the two matrices.
type matrixHeader struct {
	Quantised  bool
	Rows, Cols int64
}

// Model is a model's dictionary, with what is needed to find its rows.
type Model struct {
	Dim    int
	Words  []string // from the most frequent
	Counts []int64  // of Words, in the training corpus
	// Kind is "skipgram", "cbow" or "supervised".
	Kind string
	// HasOutput says that each of Words has an output vector, as negative sampling gives.
	HasOutput bool

	path    string
	header  header
	inputAt int64 // where the input matrix's values start
}

// Is reports whether a file starts as a fastText model does, of whatever version.
func Is(ctx context.Context, path string) bool {
	r, err := unpack.Open(ctx, path)
	if err != nil {
		return false
	}
	defer r.Close()
	var start [12]int32
	n, _ := io.ReadFull(r, rawbytes.Of(start[:])) // the reader of the file reports any error
	return start[0] == magic || n == binary.Size(start) && isUnversioned(start)
}

// isUnversioned recognises the models from before May 2017. They start with the
// training arguments, which are small numbers; no text or word2vec file does.
func isUnversioned(start [12]int32) bool {
	const dim, loss, model = 0, 6, 7
	between := func(i int, most int32) bool { return start[i] >= 1 && start[i] <= most }
	return between(dim, wordvec.MaxDim) && between(loss, 3) && between(model, 3)
}

// Open reads a model's dictionary.
func Open(ctx context.Context, path string) (*Model, error) {
	r, err := unpack.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	m := &Model{path: path}
	if err := m.readDictionary(bufio.NewReaderSize(r, wordvec.MaxLineBytes)); err != nil {
		return nil, m.place(err, "dictionary")
	}
	if _, size := r.Progress(); !r.Packed() && size < m.outputAt() {
		return nil, m.place(io.EOF, "input vectors")
	}
	return m, nil
}

// place names the file in an error, and the part in which it ends too soon.
func (m *Model) place(err error, part string) error {
	switch {
	case err == nil, errors.As(err, new(*inputerr.Error)), errors.Is(err, context.Canceled):
		return err
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return inputerr.At(m.path, 0, "the fastText model is cut short in its %s; fetch the file again", part)
	}
	return &inputerr.Error{File: m.path, Err: err}
}

func (m *Model) readDictionary(r *bufio.Reader) error {
	h := &m.header
	if err := binary.Read(r, binary.LittleEndian, h); err != nil {
		return err
	}
	if err := h.check(); err != nil {
		return err
	}
	if h.Version == oldestVersion && h.Model == supervised {
		h.LongestNGram = 0 // those used none, whatever they say
	}
	m.Dim = int(h.Dim)
	m.Kind = [...]string{1: "cbow", 2: "skipgram", supervised: "supervised"}[h.Model]
	m.HasOutput = h.Model != supervised && h.Loss == negativeSampling
	m.inputAt = int64(binary.Size(h) + binary.Size(matrixHeader{}))
	if err := m.readEntries(r); err != nil {
		return err
	}
	var input matrixHeader
	if h.Pruned < 0 { // only a quantised model is pruned
		if err := binary.Read(r, binary.LittleEndian, &input); err != nil {
			return err
		}
	}
	if h.Pruned >= 0 || input.Quantised {
		return errors.New("this fastText model is quantised, as .ftz files are; give the .bin file that it was made from")
	}
	return input.check("input", m.inputRows(), m.Dim)
}

func (h *header) check() error {
	rows := int64(h.Words) + int64(h.Buckets)
	switch {
	case h.Magic != magic || h.Version < oldestVersion:
		return errors.New("this model is from a fastText older than May 2017, and sentbench reads formats 11 and 12; give its .vec file, or train it again")
	case h.Version > newestVersion:
		return fmt.Errorf("the fastText model is in format %d, and sentbench reads formats 11 and 12", h.Version)
	case h.Dim < 1 || h.Dim > wordvec.MaxDim:
		return fmt.Errorf("the vectors have %d dimensions, and the limits are 1 and %d", h.Dim, wordvec.MaxDim)
	case h.Model < 1 || h.Model > supervised, h.Words < 1, h.Labels < 0, h.Buckets < 0, int64(h.Entries) != int64(h.Words)+int64(h.Labels):
		return fmt.Errorf("the fastText header is damaged: it gives model %d, %d buckets, and %d entries for %d words and %d labels",
			h.Model, h.Buckets, h.Entries, h.Words, h.Labels)
	case h.Entries > wordvec.MaxRows:
		return fmt.Errorf("the dictionary has %d entries, and the limit is %d", h.Entries, wordvec.MaxRows)
	case h.LongestNGram > MaxNGram:
		return fmt.Errorf("the n-grams have up to %d characters, and the limit is %d", h.LongestNGram, MaxNGram)
	case rows > MaxRows || 4*rows*int64(h.Dim) > MaxMatrixBytes:
		return fmt.Errorf("the model has %d rows of %d values, and the limits are %d rows and %d GiB", rows, h.Dim, MaxRows, MaxMatrixBytes>>30)
	}
	return nil
}

func (h matrixHeader) check(name string, rows, dim int) error {
	if h.Rows != int64(rows) || h.Cols != int64(dim) {
		return fmt.Errorf("the %s matrix is %d × %d, but the header and dictionary call for %d × %d", name, h.Rows, h.Cols, rows, dim)
	}
	return nil
}

// readEntries reads the words, and passes over the labels that follow them.
func (m *Model) readEntries(r *bufio.Reader) error {
	var text []byte
	var ends []int
	var countAndType [9]byte
	for entry := range m.header.Entries {
		word, err := r.ReadSlice(0)
		if errors.Is(err, bufio.ErrBufferFull) || len(text) > wordvec.MaxListBytes {
			return fmt.Errorf("the dictionary is damaged, or passes the limit of %d bytes a word or %d in all", wordvec.MaxLineBytes, wordvec.MaxListBytes)
		}
		if err != nil {
			return err
		}
		m.inputAt += int64(len(word) + len(countAndType))
		text = append(text, bytes.TrimSuffix(word, []byte{0})...)
		if _, err := io.ReadFull(r, countAndType[:]); err != nil {
			return err
		}
		count := int64(binary.LittleEndian.Uint64(countAndType[:]))
		if isLabel := entry >= m.header.Words; count < 0 || count > mostCount || isLabel != (countAndType[8] != 0) {
			return fmt.Errorf("entry %d of the dictionary is damaged", entry+1)
		} else if !isLabel {
			ends = append(ends, len(text))
			m.Counts = append(m.Counts, count)
		}
	}
	all, start := string(text), 0
	m.Words = make([]string, len(ends))
	for i, end := range ends {
		m.Words[i] = all[start:end]
		start = end
	}
	return nil
}

// mostCount is far above the tokens of any corpus.
const mostCount = 1 << 48

func (m *Model) inputRows() int { return int(m.header.Words) + int(m.header.Buckets) }

// outputAt returns where the output matrix's header starts.
func (m *Model) outputAt() int64 { return m.inputAt + 4*int64(m.inputRows())*int64(m.Dim) }
