package corpus

import (
	"bufio"
	"bytes"
	"cmp"
	"container/heap"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"

	"sentbench/internal/parallel"
	"sentbench/internal/rawbytes"
)

const (
	maxDistinctWords = math.MaxInt32 // an id has 32 bits
	mergeBufferBytes = 1 << 14       // for each segment and each tier
)

// tier is the words that share a count.
type tier struct {
	words, lineBytes int
	nextRank         int
	lines            *bufio.Writer
}

// rank writes the vocabulary and each segment's ranks, and returns the number
// of words. It is a counting sort: one merge of the segments sizes the tiers,
// and a second puts the words, already in order of bytes, into them.
func (n *counter) rank(ctx context.Context, path string) (words int, err error) {
	var line []byte
	tiers := map[int64]*tier{}
	err = n.merge(ctx, func(word []byte, count int64, _ []occurrence) {
		t := tiers[count]
		if t == nil {
			t = new(tier)
			tiers[count] = t
		}
		line = appendLine(line[:0], word, count)
		t.words++
		t.lineBytes += len(line)
	})
	if err != nil {
		return 0, err
	}
	file, err := os.Create(path)
	if err != nil {
		return 0, err
	}
	defer func() { err = cmp.Or(err, file.Close()) }()
	var writers []*bufio.Writer // they keep their first error for Flush
	for _, s := range n.segments {
		writers = append(writers, bufio.NewWriterSize(n.scratch.Writer(s.ranks), mergeBufferBytes))
	}
	var offset int64
	for _, count := range slices.Backward(slices.Sorted(maps.Keys(tiers))) {
		t := tiers[count]
		t.nextRank = words
		t.lines = bufio.NewWriterSize(io.NewOffsetWriter(file, offset), min(t.lineBytes, mergeBufferBytes))
		writers = append(writers, t.lines)
		words += t.words
		offset += int64(t.lineBytes)
	}
	if words > maxDistinctWords {
		return 0, fmt.Errorf("the corpus has %d distinct words, and the limit is %d", words, maxDistinctWords)
	}
	pair := make([]int32, 2)
	err = n.merge(ctx, func(word []byte, count int64, occurrences []occurrence) {
		t := tiers[count]
		line = appendLine(line[:0], word, count)
		_, _ = t.lines.Write(line)
		for _, o := range occurrences {
			pair[0], pair[1] = o.id, int32(t.nextRank)
			_, _ = writers[o.segment].Write(rawbytes.Of(pair))
		}
		t.nextRank++
	})
	for _, w := range writers {
		err = cmp.Or(err, w.Flush())
	}
	return words, err
}

func appendLine(dst, word []byte, count int64) []byte {
	dst = append(dst, word...)
	dst = append(dst, ' ')
	dst = strconv.AppendInt(dst, count, 10)
	return append(dst, '\n')
}

// occurrence is a word's id in one segment.
type occurrence struct {
	segment int
	id      int32
}

// merge visits each word of the corpus once, by bytes ascending.
func (n *counter) merge(ctx context.Context, visit func(word []byte, count int64, occurrences []occurrence)) error {
	var queue cursors
	for i, s := range n.segments {
		// Each starts at an empty word with no count, which is never visited.
		queue = append(queue, &cursor{entries: bufio.NewReaderSize(n.scratch.Reader(s.entries), mergeBufferBytes), occurrence: occurrence{segment: i}})
	}
	var (
		word        []byte
		occurrences []occurrence
	)
	for len(queue) > 0 && ctx.Err() == nil {
		var count int64
		word = append(word[:0], queue[0].word...)
		occurrences = occurrences[:0]
		for len(queue) > 0 && bytes.Equal(queue[0].word, word) {
			count += queue[0].count
			occurrences = append(occurrences, queue[0].occurrence)
			switch err := queue[0].advance(); {
			case errors.Is(err, io.EOF):
				heap.Pop(&queue)
			case err != nil:
				return err
			default:
				heap.Fix(&queue, 0)
			}
		}
		if count > 0 {
			visit(word, count, occurrences)
		}
	}
	return ctx.Err()
}

// cursor is at one of a segment's entries.
type cursor struct {
	entries *bufio.Reader
	header  [entryHeaderBytes]byte
	word    []byte
	count   int64
	occurrence
}

func (c *cursor) advance() error {
	if _, err := io.ReadFull(c.entries, c.header[:]); err != nil {
		return err
	}
	c.count = int64(binary.LittleEndian.Uint64(c.header[countAt:]))
	c.id = int32(binary.LittleEndian.Uint32(c.header[idAt:]))
	length := int(binary.LittleEndian.Uint16(c.header[lengthAt:]))
	c.word = slices.Grow(c.word[:0], length)[:length]
	_, err := io.ReadFull(c.entries, c.word)
	return err
}

// cursors is a [heap.Interface] with the first word on top.
type cursors []*cursor

func (q cursors) Len() int           { return len(q) }
func (q cursors) Less(i, j int) bool { return bytes.Compare(q[i].word, q[j].word) < 0 }
func (q cursors) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *cursors) Push(c any)        { *q = append(*q, c.(*cursor)) }

func (q *cursors) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

// renumber replaces each segment's ids in the file by their ranks.
func (n *counter) renumber(ctx context.Context, file *os.File) error {
	var start int64
	for _, s := range n.segments {
		pairs := make([]int32, s.ranks.Len()/idBytes)
		if _, err := io.ReadFull(n.scratch.Reader(s.ranks), rawbytes.Of(pairs)); err != nil {
			return err
		}
		ranks := make([]int32, 1+s.ids)
		ranks[0] = EndOfLine
		for pair := range slices.Chunk(pairs, 2) {
			ranks[1+pair[0]] = pair[1]
		}
		if err := translate(ctx, file, start, s.end, ranks); err != nil {
			return err
		}
		start = s.end
	}
	return nil
}

// translate replaces each id between two positions by table[1+id].
func translate(ctx context.Context, file *os.File, start, end int64, table []int32) error {
	const chunk = 1 << 16
	newBuffer := func() []int32 { return make([]int32, chunk) }
	return parallel.ForWith(ctx, int((end-start+chunk-1)/chunk), newBuffer, func(ids []int32, i int) error {
		at := start + int64(i)*chunk
		ids = ids[:min(chunk, end-at)]
		if _, err := file.ReadAt(rawbytes.Of(ids), idBytes*at); err != nil {
			return err
		}
		for j, id := range ids {
			ids[j] = table[1+id]
		}
		_, err := file.WriteAt(rawbytes.Of(ids), idBytes*at)
		return err
	})
}
