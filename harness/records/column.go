package records

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"sentbench/internal/npy"
)

// A column is a .npy file whose header follows from its type and length. So
// reading one compares headers, and has none to parse.

type stored interface{ uint8 | float32 | float64 }

func encodeColumn(column []float64) ([]byte, error) {
	if classes, ok := narrow[uint8](column); ok {
		return append(npy.VectorHeader("|u1", len(column)), classes...), nil
	}
	if slices.ContainsFunc(column, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }) {
		return nil, errors.New("a value is not finite: the computation diverged")
	}
	if singles, ok := narrow[float32](column); ok {
		return binary.Append(npy.VectorHeader("<f4", len(column)), binary.LittleEndian, singles)
	}
	return binary.Append(npy.VectorHeader("<f8", len(column)), binary.LittleEndian, column)
}

func narrow[T stored](column []float64) ([]T, bool) {
	narrowed := make([]T, len(column))
	for i, v := range column {
		narrowed[i] = T(v)
		if float64(narrowed[i]) != v {
			return nil, false
		}
	}
	return narrowed, true
}

func decodeColumn(encoded []byte) ([]float64, error) {
	size := len(encoded) - npy.HeaderBytes
	switch {
	case bytes.HasPrefix(encoded, npy.VectorHeader("|u1", size)):
		return widen[uint8](encoded, size)
	case bytes.HasPrefix(encoded, npy.VectorHeader("<f4", size/4)):
		return widen[float32](encoded, size/4)
	case bytes.HasPrefix(encoded, npy.VectorHeader("<f8", size/8)):
		return widen[float64](encoded, size/8)
	}
	return nil, errors.New("its header does not fit its size")
}

func widen[T stored](encoded []byte, n int) ([]float64, error) {
	values, column := make([]T, n), make([]float64, n)
	_, err := binary.Decode(encoded[npy.HeaderBytes:], binary.LittleEndian, values)
	for i, v := range values {
		column[i] = float64(v)
	}
	return column, err
}
