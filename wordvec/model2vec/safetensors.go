package model2vec

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"sentbench/internal/rawbytes"
)

// A safetensors file is the length of its header, the header in JSON, and the
// tensors' values by rows, little-endian.

// maxHeaderBytes is the format's own limit.
const maxHeaderBytes = 100_000_000

// tensor is an entry of the header.
type tensor struct {
	Type    string   `json:"dtype"`
	Shape   []int64  `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`

	start int64 // in the file
}

var typeBytes = map[string]int{"F64": 8, "F32": 4, "F16": 2, "BF16": 2, "I64": 8, "I32": 4, "I16": 2, "I8": 1, "U64": 8, "U32": 4, "U16": 2, "U8": 1}

// readTensors reads the header of a file of some size, and returns those of the named tensors that it has.
func readTensors(file io.ReaderAt, size int64, names ...string) (map[string]*tensor, error) {
	const lengthBytes = 8
	var start [lengthBytes]byte
	if _, err := file.ReadAt(start[:], 0); err != nil {
		return nil, fmt.Errorf("the file is cut short: it has %d bytes", size)
	}
	if string(start[:]) == "version " {
		return nil, errors.New("this is a Git LFS pointer, and not the model; run \"git lfs pull\" in its folder")
	}
	length := binary.LittleEndian.Uint64(start[:])
	if length > maxHeaderBytes || int64(length) > size-lengthBytes {
		return nil, fmt.Errorf("the file is cut short or is not safetensors: it has %d bytes, and claims a header of %d", size, length)
	}
	var entries map[string]json.RawMessage
	if err := json.NewDecoder(io.NewSectionReader(file, lengthBytes, int64(length))).Decode(&entries); err != nil {
		return nil, fmt.Errorf("the safetensors header is damaged: %w", err)
	}
	valuesAt := lengthBytes + int64(length)
	tensors := map[string]*tensor{}
	for _, name := range names {
		if entries[name] == nil {
			continue
		}
		t := new(tensor)
		err := json.Unmarshal(entries[name], t)
		if err == nil {
			err = t.check(size - valuesAt)
		}
		if err != nil {
			return nil, fmt.Errorf("the tensor %s: %w", name, err)
		}
		t.start = valuesAt + t.Offsets[0]
		tensors[name] = t
	}
	return tensors, nil
}

// check is given the bytes that follow the header.
func (t *tensor) check(available int64) error {
	width, known := typeBytes[t.Type]
	if !known {
		return fmt.Errorf("its type %.20q is not supported", t.Type)
	}
	needed := float64(width) // it cannot overflow, and is exact for any real file
	for _, length := range t.Shape {
		needed *= float64(length)
	}
	switch begin, end := t.Offsets[0], t.Offsets[1]; {
	case begin < 0 || end <= begin || needed != float64(end-begin) || slices.ContainsFunc(t.Shape, func(n int64) bool { return n < 1 }):
		return fmt.Errorf("its shape %.40s of %s does not fit its bytes from %d to %d", fmt.Sprint(t.Shape), t.Type, begin, end)
	case end > available:
		return fmt.Errorf("it ends %d bytes past the end of the file, which is cut short; fetch it again", end-available)
	}
	return nil
}

// read returns the bytes of count values, from the one numbered first, in buffer's memory.
func (t *tensor) read(file io.ReaderAt, first, count int, buffer []byte) ([]byte, error) {
	width := typeBytes[t.Type]
	buffer = slices.Grow(buffer[:0], count*width)[:count*width]
	_, err := file.ReadAt(buffer, t.start+int64(first*width))
	return buffer, err
}

func (t *tensor) isInteger() bool { return t.Type[0] == 'I' || t.Type[0] == 'U' }

// integer returns value i of raw, in an integer tensor.
func (t *tensor) integer(raw []byte, i int) int64 {
	var value [8]byte
	width := typeBytes[t.Type]
	copy(value[:], raw[i*width:][:width])
	n := int64(binary.LittleEndian.Uint64(value[:]))
	if unused := 64 - 8*width; t.Type[0] == 'I' {
		return n << unused >> unused
	}
	return n
}

// decode fills dst from the bytes of as many values. Integers are taken as they are, with no scale.
func (t *tensor) decode(dst []float32, raw []byte) {
	switch {
	case t.isInteger():
		for i := range dst {
			dst[i] = float32(t.integer(raw, i))
		}
	case t.Type == "BF16":
		for i := range dst {
			dst[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(raw[2*i:])) << 16)
		}
	default:
		rawbytes.DecodeFloats(dst, raw, typeBytes[t.Type])
	}
}
