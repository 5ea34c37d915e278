package wordvec

import (
	"math"

	"github.com/edsrzf/mmap-go"

	"sentbench/datasets/corpus"
	"sentbench/datasets/tokenise"
	"sentbench/stats/matrix"
)

// Matrix is a float32 matrix with a row for each word or text.
type Matrix = matrix.Matrix

// NewMatrix returns a zero matrix.
func NewMatrix(rows, cols int) *Matrix { return matrix.New(rows, cols) }

// CopyRows returns a new matrix of the rows of m with the given indices.
func CopyRows[I int | int32](m *Matrix, indices []I) *Matrix {
	picked := NewMatrix(len(indices), m.Cols)
	for i, index := range indices {
		copy(picked.Row(i), m.Row(int(index)))
	}
	return picked
}

// Vectors is a vocabulary with a vector for each word, and what sentence
// encoders need to know about where it came from.
type Vectors struct {
	Words  []string
	Input  *Matrix
	Output *Matrix // nil unless the model keeps output vectors
	Counts []int64 // in the training corpus; nil if unknown
	Tokens int64   // the sum of Counts over the whole vocabulary

	Model     string  // "skipgram", "cbow" and so on; "" for another tool's file
	Rate      float64 // the initial learning rate; 0 if unknown
	Tokeniser tokenise.Tokeniser
	Pooling   *Pooling // nil unless these are of a model whose own library embeds texts

	Repeats int // rows of the file that were dropped because their word came earlier

	part    *Whole // nil if Words is the whole vocabulary
	moments *Moments
	index   index
	mapping mmap.MMap
}

// Pooling is how a model's own library averages the vectors of a text's tokens.
type Pooling struct {
	MostTokens int  // only so many of a text's first tokens count; 0 for all
	UnitTokens bool // each is first scaled to unit length, and zero vectors are left out
	UnitLength bool // the mean is scaled to unit length
}

// Whole is what stays known of a vocabulary when Words are only some of its
// words, or include others that a model composed.
type Whole struct {
	Size    int     // distinct words in the file
	Leading int     // this many rows are the file's first words, with none missing
	Counts  []int64 // of every word in the file; nil if unknown
}

// SetWhole describes the vocabulary from which Words were chosen. moments may be nil.
func (v *Vectors) SetWhole(whole Whole, moments *Moments) {
	v.part = &whole
	v.moments = moments
}

// FromCorpus returns the leading words of a corpus with their counts and
// tokeniser, for a trainer to add vectors to.
func FromCorpus(c *corpus.Corpus, words int) *Vectors {
	v := &Vectors{Words: c.Words[:words:words], Counts: c.Counts[:words:words], Tokeniser: c.Tokeniser}
	for _, count := range v.Counts {
		v.Tokens += count
	}
	return v
}

// Size returns the number of words in the whole vocabulary, including any that
// Load did not keep.
func (v *Vectors) Size() int {
	if v.part != nil {
		return v.part.Size
	}
	return len(v.Words)
}

// HasFirst reports whether Load kept all of the first n words of the vocabulary.
func (v *Vectors) HasFirst(n int) bool { return v.part == nil || v.part.Leading >= n }

// AllCounts returns the counts of the whole vocabulary, including any words
// that Load did not keep, or nil if they are unknown.
func (v *Vectors) AllCounts() []int64 {
	if v.part != nil {
		return v.part.Counts
	}
	return v.Counts
}

// Dot works in float64, where each product is exact and none overflows.
func Dot(x, y []float32) (sum float64) {
	for i := range x {
		sum += float64(x[i]) * float64(y[i])
	}
	return sum
}

// Cosine is computed in float64, and is 0 if either vector is zero.
func Cosine(x, y []float32) float64 {
	if lengths := math.Sqrt(Dot(x, x) * Dot(y, y)); lengths > 0 {
		return Dot(x, y) / lengths
	}
	return 0
}
