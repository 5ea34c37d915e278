package corpus

import (
	"cmp"
	"context"
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sentbench/datasets/table"
	"sentbench/datasets/tokenise"
	"sentbench/internal/parallel"
	"sentbench/internal/spill"
)

// lexiconBytes is about 1.7 million words. Tests lower it.
var lexiconBytes = 80 << 20

// counter counts words exactly in bounded memory. When its lexicon is full, it
// spills the counts and starts a new segment of the stream with an empty one.
type counter struct {
	tokens, lines, limit int64
	inLine               bool

	// What judge goes by.
	tally     table.Tally
	coverage  tokenise.Coverage
	joins     int64
	isWikifil bool

	lexicon  *tokenise.Lexicon
	counts   []int64 // by id, in the open segment
	segments []segment
	scratch  *spill.File
}

// segment is a stretch of the stream whose ids are its own.
type segment struct {
	end     int64 // position in the stream
	ids     int
	entries spill.Extent // an entry for each word that occurs, by bytes ascending
	ranks   spill.Extent // room for an id and a rank for each entry
}

// An entry is this header, little-endian, and then the word.
const (
	countAt, idAt, lengthAt = 0, 8, 12
	entryHeaderBytes        = 14
)

func newCounter(dir string, o Options) (*counter, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	scratch, err := spill.Create(filepath.Join(dir, "counts.spill"))
	return &counter{limit: cmp.Or(o.MaxTokens, math.MaxInt64), lexicon: tokenise.NewLexicon(), scratch: scratch}, err
}

// look may run on many blocks at once, but not beside commit.
func (n *counter) look(b *block) {
	n.lexicon.Look(&b.Batch)
	b.segment = len(n.segments)
}

// commit counts a block, and returns the ids that join the stream.
func (n *counter) commit(ctx context.Context, b *block) ([]int32, error) {
	if n.lexicon.Bytes() > lexiconBytes {
		if err := n.endSegment(ctx); err != nil {
			return nil, err
		}
	}
	if b.segment != len(n.segments) {
		n.look(b)
	}
	if err := n.lexicon.Commit(&b.Batch); err != nil {
		return nil, err
	}
	n.counts = append(n.counts, make([]int64, n.lexicon.Len()-len(n.counts))...)
	return n.add(b.IDs), nil
}

// add counts ids, and returns them without markers, empty lines, or tokens past the limit.
func (n *counter) add(ids []int32) []int32 {
	counts, inLine := n.counts, n.inLine
	room, kept := n.limit-n.tokens, 0
	for _, id := range ids {
		switch {
		case id >= 0 && room > 0:
			counts[id]++
			room--
		case id == EndOfLine && inLine:
			n.lines++
		case id == tokenise.Join && room > 0:
			n.joins++
			continue
		case id == tokenise.Dropped && room > 0:
			n.coverage.Cut++
			continue
		default:
			continue
		}
		inLine = id != EndOfLine
		ids[kept] = id
		kept++
	}
	n.tokens, n.inLine = n.limit-room, inLine
	return ids[:kept]
}

func (n *counter) endSegment(ctx context.Context) error {
	words, counts, size := n.lexicon.Words(), n.counts, 0
	n.lexicon, n.counts = tokenise.NewLexicon(), nil
	type key struct {
		prefix uint64 // settles most comparisons without touching the word
		id     int32
	}
	var byFirstByte [256][]key // so that they can be sorted side by side
	for id, word := range words {
		if counts[id] > 0 {
			var prefix [8]byte
			copy(prefix[:], word)
			byFirstByte[prefix[0]] = append(byFirstByte[prefix[0]], key{binary.BigEndian.Uint64(prefix[:]), int32(id)})
			size += entryHeaderBytes + len(word)
			n.coverage.CountClause(word, counts[id])
		}
	}
	err := parallel.For(ctx, len(byFirstByte), func(first int) error {
		slices.SortFunc(byFirstByte[first], func(a, b key) int {
			if a.prefix != b.prefix {
				return cmp.Compare(a.prefix, b.prefix)
			}
			return strings.Compare(words[a.id], words[b.id])
		})
		return nil
	})
	if err != nil {
		return err
	}
	keys := slices.Concat(byFirstByte[:]...)
	data := make([]byte, 0, size)
	for _, k := range keys {
		data = binary.LittleEndian.AppendUint64(data, uint64(counts[k.id]))
		data = binary.LittleEndian.AppendUint32(data, uint32(k.id))
		data = binary.LittleEndian.AppendUint16(data, uint16(len(words[k.id])))
		data = append(data, words[k.id]...)
	}
	entries, err := n.scratch.Add(data)
	ranks := n.scratch.Reserve(2 * idBytes * len(keys))
	n.segments = append(n.segments, segment{end: n.tokens + n.lines, ids: len(words), entries: entries, ranks: ranks})
	return err
}
