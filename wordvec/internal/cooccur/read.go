package cooccur

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
)

// Row is the non-zero cells of one word, by rising context.
type Row struct {
	Word     int32
	Contexts []int32
	Counts   []float64
}

// Reader reads rows back. Each goroutine needs its own.
type Reader struct {
	counts *Counts
	sums   *denseRow
	stored []byte
	values []float64
}

// NewReader returns a reader of n.
func (n *Counts) NewReader() *Reader { return &Reader{counts: n, sums: newDenseRow(n.options.Words)} }

// Part visits the rows of the words part, part + Parts, and so on. A row's
// slices are reused after its visit.
func (r *Reader) Part(ctx context.Context, part int, visit func(Row) error) error {
	const mostBuffered = 32 << 10
	n := r.counts
	segments := make([]*bufio.Reader, len(n.pieces[part]))
	for i, piece := range n.pieces[part] {
		segments[i] = bufio.NewReaderSize(n.file.Reader(piece), min(piece.Len(), mostBuffered))
	}
	for word := part; word < n.options.Words; word += n.options.Parts {
		if err := ctx.Err(); err != nil {
			return err
		}
		for i, segment := range segments {
			if err := r.addNextRow(segment, n.pieces[part][i].Len()); err != nil {
				return fmt.Errorf("reading spilled counts: %w", err)
			}
		}
		contexts := r.sums.takeContexts()
		r.values = r.values[:0]
		for _, c := range contexts {
			r.values = append(r.values, float64(r.sums.sums[c])/n.unit)
			r.sums.sums[c] = 0
		}
		if err := visit(Row{Word: int32(word), Contexts: contexts, Counts: r.values}); err != nil {
			return err
		}
	}
	return nil
}

var errDamaged = errors.New("the file has been changed")

func (r *Reader) addNextRow(segment *bufio.Reader, mostBytes int) error {
	if err := r.fill(segment, headBytes); err != nil {
		return err
	}
	size := int(binary.LittleEndian.Uint32(r.stored))
	if size > mostBytes {
		return errDamaged
	}
	if err := r.fill(segment, size); err != nil {
		return err
	}
	if !r.sums.addStored(r.stored) {
		return errDamaged
	}
	return nil
}

func (r *Reader) fill(segment *bufio.Reader, size int) error {
	r.stored = slices.Grow(r.stored[:0], size)[:size]
	_, err := io.ReadFull(segment, r.stored)
	return err
}
