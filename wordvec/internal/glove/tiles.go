package glove

import (
	"context"
	"errors"
	"io"
	"math"
	"path/filepath"
	"slices"
	"unsafe"

	"sentbench/datasets/corpus"
	"sentbench/internal/parallel"
	"sentbench/internal/spill"
	"sentbench/wordvec/internal/cooccur"
)

// cell is a non-zero count, with its word's and context's places in their blocks.
type cell struct {
	word, context uint16
	count         level
}

// CellBytes is the size of a cell on disk.
const CellBytes = int(unsafe.Sizeof(cell{}))

func bytesOf(cells []cell) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(cells))), len(cells)*CellBytes)
}

// level is a count as a 16-bit float, exact to 0.05% from 2⁻¹⁶ to 2⁴⁸. That
// halves the cells' size, and lets a table hold every logarithm and weight.
type level uint16

const (
	levelShift = 13               // float32 has 23 bits of fraction, and a level 10
	levelZero  = (127 - 16) << 23 // the bits of 2⁻¹⁶
)

func levelOf(count float64) level {
	return level((math.Float32bits(float32(count)) - levelZero + 1<<(levelShift-1)) >> levelShift)
}

func (l level) count() float64 {
	return float64(math.Float32frombits(uint32(l)<<levelShift + levelZero))
}

// tile names a block of words and a block of contexts.
type tile struct{ words, contexts int }

// tiles is the matrix of counts, on disk.
type tiles struct {
	file    *spill.File
	pieces  [][][]spill.Extent // by block of words, then of contexts
	margins []float64
}

func countTiles(ctx context.Context, c *corpus.Corpus, l layout, cfg Config) (*tiles, error) {
	options := cooccur.Options{Words: l.words, Window: cfg.Window, Harmonic: true, Parts: l.blocks}
	counts, err := cooccur.Count(ctx, c, options, cfg.WorkDir)
	if err != nil {
		return nil, err
	}
	file, err := spill.Create(filepath.Join(cfg.WorkDir, "cells.spill"))
	if err != nil {
		return nil, errors.Join(err, counts.Close())
	}
	t := &tiles{file: file, pieces: make([][][]spill.Extent, l.blocks), margins: counts.Margins}
	err = parallel.ForWith(ctx, l.blocks, counts.NewReader, func(r *cooccur.Reader, block int) error { return t.writeTiles(ctx, r, block) })
	if err = errors.Join(err, counts.Close()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return t, nil
}

// writeTiles sorts the rows of one block of words into their tiles.
func (t *tiles) writeTiles(ctx context.Context, r *cooccur.Reader, block int) error {
	const pieceCells = 8 << 10
	blocks := uint32(len(t.pieces))
	pending, pieces := make([][]cell, blocks), make([][]spill.Extent, blocks)
	t.pieces[block] = pieces
	flush := func(least int) error {
		for i, cells := range pending {
			if len(cells) < least {
				continue
			}
			piece, err := t.file.Add(bytesOf(cells))
			if err != nil {
				return err
			}
			pending[i] = cells[:0]
			pieces[i] = append(pieces[i], piece)
		}
		return nil
	}
	err := r.Part(ctx, block, func(row cooccur.Row) error {
		word := uint16(uint32(row.Word) / blocks)
		for i, c := range row.Contexts {
			to, place := uint32(c)%blocks, uint32(c)/blocks
			pending[to] = append(pending[to], cell{word: word, context: uint16(place), count: levelOf(row.Counts[i])})
		}
		return flush(pieceCells)
	})
	if err != nil {
		return err
	}
	return flush(1)
}

// load reads a tile's cells into the memory of cells.
func (t *tiles) load(cells []cell, at tile) ([]cell, error) {
	cells = cells[:0]
	for _, piece := range t.pieces[at.words][at.contexts] {
		have, more := len(cells), piece.Len()/CellBytes
		cells = slices.Grow(cells, more)[:have+more]
		if _, err := io.ReadFull(t.file.Reader(piece), bytesOf(cells[have:])); err != nil {
			return nil, err
		}
	}
	return cells, nil
}
