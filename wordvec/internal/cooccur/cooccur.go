// Package cooccur counts how often words occur near each other, for GloVe, PMI
// and M alike.
//
// The corpus is read a segment at a time. An index of each word's places lets
// one dense row collect all of that word's neighbours, with no hashing, and the
// finished rows are spilled to disk. Reading a row back adds up its segments.
// So memory follows the vocabulary and not the corpus; and as the sums are
// 64-bit integers, they do not depend on the order of the work.
package cooccur

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"sentbench/datasets/corpus"
	"sentbench/internal/parallel"
	"sentbench/internal/progress"
	"sentbench/internal/spill"
)

const (
	// SegmentTokens is how many tokens are held at a time, at 8 bytes each.
	SegmentTokens = 9 << 20
	// harmonicUnit stands for a weight of 1. Every distance up to 16 divides
	// it; past that, 1/distance is rounded to its nearest multiple.
	harmonicUnit = 720720
)

// Options says what to count. Words outside the vocabulary are removed before
// windows are laid, and no window crosses the end of a line.
type Options struct {
	Words    int  // the vocabulary is the corpus's first so many words
	Window   int  // neighbours on each side
	Harmonic bool // a neighbour counts 1/distance, and not 1
	Parts    int  // word w is read back in part w mod Parts
}

// Counts is the symmetric matrix n(w,c), kept on disk until it is closed.
type Counts struct {
	Margins []float64 // n(w) = Σ n(w,c)

	options Options
	unit    float64
	file    *spill.File
	pieces  [][]spill.Extent // for each part, a piece for each segment
}

// Count counts a corpus, spilling to a file in dir. It is an error if no two
// words are neighbours.
func Count(ctx context.Context, c *corpus.Corpus, o Options, dir string) (*Counts, error) {
	return count(ctx, c, o, dir, SegmentTokens)
}

func count(ctx context.Context, c *corpus.Corpus, o Options, dir string, segmentTokens int) (*Counts, error) {
	file, err := spill.Create(filepath.Join(dir, "counts.spill"))
	if err != nil {
		return nil, err
	}
	n := &Counts{Margins: make([]float64, o.Words), options: o, unit: 1, file: file, pieces: make([][]spill.Extent, o.Parts)}
	if o.Harmonic {
		n.unit = harmonicUnit
	}
	for s := newSegment(c, o, segmentTokens); !s.last; {
		if err = s.advance(ctx); err == nil {
			err = n.addSegment(ctx, s)
		}
		if err != nil {
			return nil, errors.Join(err, file.Close())
		}
		progress.Report(ctx, s.read, c.Len())
	}
	if !slices.ContainsFunc(n.Margins, func(margin float64) bool { return margin > 0 }) {
		return nil, errors.Join(errors.New("nothing to learn from: no line of the corpus has two words of the vocabulary"), file.Close())
	}
	return n, nil
}

// Close removes the spilled counts.
func (n *Counts) Close() error { return n.file.Close() }

// weights returns what a neighbour adds at distance 1, 2, and so on.
func (n *Counts) weights() []uint64 {
	weights := make([]uint64, n.options.Window)
	for i := range weights {
		weights[i] = 1
		if distance := uint64(i + 1); n.options.Harmonic {
			weights[i] = (harmonicUnit + distance/2) / distance
		}
	}
	return weights
}

func (n *Counts) addSegment(ctx context.Context, s *segment) error {
	type scratch struct {
		row   *denseRow
		piece []byte
	}
	o, weights := n.options, n.weights()
	newScratch := func() *scratch { return &scratch{row: newDenseRow(o.Words)} }
	return parallel.ForWith(ctx, o.Parts, newScratch, func(w *scratch, part int) error {
		w.piece = w.piece[:0]
		for word := part; word < o.Words; word += o.Parts {
			if err := w.row.addNeighbours(ctx, s.ids, s.placesOf(word), weights); err != nil {
				return err
			}
			var total uint64
			w.piece, total = w.row.drainTo(w.piece)
			n.Margins[word] += float64(total) / n.unit
		}
		extent, err := n.file.Add(w.piece)
		n.pieces[part] = append(n.pieces[part], extent)
		return err
	})
}
