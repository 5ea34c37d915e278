package wordvec

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/edsrzf/mmap-go"

	"sentbench/datasets/tokenise"
	"sentbench/internal/atomicfile"
	"sentbench/internal/inputerr"
	"sentbench/internal/kernel"
	"sentbench/internal/rawbytes"
)

// A native file holds vectors in the step cache: the input and any output matrix
// as they lie in memory, a gob of nativeFacts, and the gob's offset in 8 bytes.
// It needs no version, since a step's key covers the code that wrote it.

type nativeFacts struct {
	Words        string // end to end
	Ends         []int  // of each word
	Counts       []int64
	Dim, Repeats int
	HasOutput    bool
	HasCounts    bool
	Tokens       int64
	Model        string
	Rate         float64
	Tokeniser    tokenise.Tokeniser
	Pooling      *Pooling
	Part         *Whole
	Moments      *Moments
}

// WriteNative stores everything that v knows in one file, for OpenNative.
func WriteNative(path string, v *Vectors) error {
	facts := nativeFacts{
		Words: strings.Join(v.Words, ""), Counts: v.Counts, Dim: v.Input.Cols, Repeats: v.Repeats,
		HasOutput: v.Output != nil, HasCounts: v.Counts != nil,
		Tokens: v.Tokens, Model: v.Model, Rate: v.Rate, Tokeniser: v.Tokeniser, Pooling: v.Pooling, Part: v.part, Moments: v.moments,
	}
	end := 0
	for _, word := range v.Words {
		end += len(word)
		facts.Ends = append(facts.Ends, end)
	}
	return atomicfile.WriteUnsynced(path, func(w io.Writer) error {
		offset, err := w.Write(rawbytes.Of(v.Input.Data))
		if err == nil && facts.HasOutput {
			offset *= 2
			_, err = w.Write(rawbytes.Of(v.Output.Data))
		}
		return cmp.Or(err, gob.NewEncoder(w).Encode(facts), binary.Write(w, binary.LittleEndian, uint64(offset)))
	})
}

// OpenNative maps a file that WriteNative wrote, so that rows are read only as
// they are used, and steps share them. The matrices are valid until Close;
// changes to them stay in this process.
func OpenNative(path string) (*Vectors, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	mapping, err := mmap.Map(f, mmap.COPY, 0)
	if err != nil {
		return nil, &inputerr.Error{File: path, Err: err}
	}
	v, ok := parseNative(mapping)
	if !ok {
		return nil, errors.Join(inputerr.At(path, 0, "the stored vectors are damaged"), mapping.Unmap())
	}
	v.mapping = mapping
	return v, nil
}

// Close releases the matrices of vectors from OpenNative. For others it does nothing.
func (v *Vectors) Close() error {
	if v.mapping == nil {
		return nil
	}
	v.Input, v.Output = nil, nil
	return v.mapping.Unmap()
}

func parseNative(data []byte) (v *Vectors, ok bool) {
	end := len(data) - 8
	if end < 0 {
		return nil, false
	}
	offset := min(binary.LittleEndian.Uint64(data[end:]), uint64(end))
	var f nativeFacts
	if gob.NewDecoder(bytes.NewReader(data[offset:end])).Decode(&f) != nil || !f.describe(offset) {
		return nil, false
	}
	rows, stride := len(f.Ends), kernel.StrideFor(f.Dim)
	matrices := &Matrix{Cols: f.Dim, Stride: stride, Data: rawbytes.As[float32](data[:offset])}
	v = &Vectors{
		Words: cutWords(f.Words, f.Ends), Input: matrices.Slice(0, rows), Repeats: f.Repeats,
		Tokens: f.Tokens, Model: f.Model, Rate: f.Rate, Tokeniser: f.Tokeniser, Pooling: f.Pooling, part: f.Part, moments: f.Moments,
	}
	if f.HasOutput {
		v.Output = matrices.Slice(rows, 2*rows)
	}
	if f.HasCounts {
		v.Counts = append([]int64{}, f.Counts...) // not nil, even if there are no words
	}
	return v, true
}

// describe reports whether the facts agree with each other, and with matrices of so many bytes.
func (f nativeFacts) describe(matrixBytes uint64) bool {
	rows := len(f.Ends)
	size := 4 * rows * kernel.StrideFor(f.Dim)
	if f.HasOutput {
		size *= 2
	}
	return f.Dim >= 1 && f.Dim <= MaxDim && uint64(size) == matrixBytes && (!f.HasCounts || len(f.Counts) == rows) &&
		slices.IsSorted(slices.Concat([]int{0}, f.Ends, []int{len(f.Words)}))
}
