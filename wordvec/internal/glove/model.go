package glove

import (
	"context"
	"math"

	"sentbench/internal/kernel"
	"sentbench/internal/parallel"
	"sentbench/internal/rng"
)

// layout says where the weights lie. Word w is in block w mod blocks, which
// gives every block a like share of frequent words. The rows of a block lie
// together: first every block of words, then every block of contexts.
//
// A row holds a vector, its sums of squared gradients, a bias and the bias's sum.
type layout struct {
	words, dim int
	width      int // dim, padded for the kernels
	blocks     int
	blockRows  int
}

func newLayout(words, dim int) layout {
	const (
		// A tile's two blocks should stay in the last-level cache.
		blockBytes = 4 << 20
		// Fewer blocks would starve cores; more would make tiles too small to read quickly.
		fewestBlocks, mostBlocks = 16, 512
		mostBlockRows            = 1 << 16
	)
	l := layout{words: words, dim: dim, width: (dim + kernel.Lanes - 1) / kernel.Lanes * kernel.Lanes}
	l.blocks = min(max(words*4*l.rowLength()/blockBytes, fewestBlocks), mostBlocks, words)
	l.blocks = max(l.blocks, words/mostBlockRows+1)
	l.blockRows = (words + l.blocks - 1) / l.blocks
	return l
}

func (l layout) rowLength() int { return 2*l.width + 2 }

func (l layout) firstWordRow(block int) int    { return block * l.blockRows }
func (l layout) firstContextRow(block int) int { return (l.blocks + block) * l.blockRows }

// rowsOf returns a word's row, and its row as a context.
func (l layout) rowsOf(word int) (int, int) {
	block, place := word%l.blocks, word/l.blocks
	return l.firstWordRow(block) + place, l.firstContextRow(block) + place
}

// target is what the loss needs of a count.
type target struct{ log, weight float32 }

type model struct {
	layout
	weights *kernel.Matrix
	targets *[1 << 16]target // by level
	rate    float32
}

// newModel draws vectors and biases uniformly from ±0.5/dim, and starts every
// sum of squares at 1.
func newModel(ctx context.Context, l layout, cfg Config) (*model, error) {
	m := &model{layout: l, weights: kernel.NewMatrix(2*l.blocks*l.blockRows, l.rowLength()), targets: new([1 << 16]target), rate: float32(cfg.Rate)}
	for i := range m.targets {
		count := level(i).count()
		root := math.Sqrt(min(1, count/cfg.XMax))
		m.targets[i] = target{log: float32(math.Log(count)), weight: float32(root * math.Sqrt(root))}
	}
	key := rng.Key(cfg.Seed, "glove start")
	return m, parallel.Chunks(ctx, m.weights.Rows, taskRows, func(lo, hi int) error {
		for r := lo; r < hi; r++ {
			m.startRow(r, key)
		}
		return nil
	})
}

// taskRows is how many rows a goroutine takes at a time in a pass over the weights.
const taskRows = 2048

// startRow takes row r's own stretch of the stream that key names.
func (m *model) startRow(r int, key uint64) {
	state, unit := key+uint64(r*(m.dim+1))*rng.Golden, 1/float32(m.dim)/(1<<32)
	draw := func() float32 {
		state += rng.Golden
		return float32(int32(rng.Mix(state))) * unit
	}
	row := m.weights.Row(r)
	for i := range row[:m.dim] {
		row[i] = draw()
	}
	for i := m.width; i < len(row); i++ {
		row[i] = 1
	}
	row[2*m.width] = draw()
}

// steepest clips the slope of a cell's loss, as the authors' code does.
const steepest = 100

// step takes one AdaGrad step on a cell, and returns its error beforehand.
func (m *model) step(word, context []float32, t target) float32 {
	n := m.width
	wordBias, contextBias := (*[2]float32)(word[2*n:]), (*[2]float32)(context[2*n:])
	residual := kernel.Dot(word[:n], context[:n]) + wordBias[0] + contextBias[0] - t.log
	slope := t.weight * residual
	if slope*slope > steepest*steepest {
		slope = float32(math.Copysign(steepest, float64(slope)))
	}
	kernel.AdaGradPair(word[:n], word[n:2*n], context[:n], context[n:2*n], m.rate*slope)
	stepBias(wordBias, slope)
	stepBias(contextBias, slope)
	return residual
}

// stepBias has a rate of 1, as in the authors' code: a bias must reach a log
// count, which is far larger than any entry of a vector.
func stepBias(bias *[2]float32, slope float32) {
	bias[0] -= slope / float32(math.Sqrt(float64(bias[1])))
	bias[1] += float32(slope * slope)
}

// summed returns the word plus the context vector of each word.
func (m *model) summed(ctx context.Context) (*kernel.Matrix, error) {
	sums := kernel.NewMatrix(m.words, m.dim)
	return sums, parallel.Chunks(ctx, m.words, taskRows, func(lo, hi int) error {
		for w := lo; w < hi; w++ {
			word, context := m.rowsOf(w)
			copy(sums.Row(w), m.weights.Row(word))
			kernel.Axpy(sums.Row(w), 1, m.weights.Row(context)[:m.dim])
		}
		return nil
	})
}
