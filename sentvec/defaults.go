package sentvec

import (
	"errors"

	"sentbench/wordvec"
)

// Native names the encoder that gives what a model's own library gives.
const Native = "native"

// ErrNoNative is the cause when Native is asked of vectors without a [wordvec.Pooling].
var ErrNoNative = errors.New("only a Model2Vec model, or a fastText model of word vectors, has a native method; use another, such as avg")

// DefaultMethod names the method for vectors with a pooling, which may be nil.
func DefaultMethod(pooling *wordvec.Pooling) string {
	if pooling != nil {
		return Native
	}
	return "avg"
}

// IsNative reports whether the method's encoder is Native.
func (m *Method) IsNative() bool { return m.encoder.Name == Native }
