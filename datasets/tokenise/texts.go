package tokenise

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"sentbench/internal/pipeline"
	"sentbench/internal/rawbytes"
)

// Texts is a collection tokenised once, with its own list of words.
type Texts struct {
	Words   []string // in order of first appearance, or a model's whole vocabulary
	IDs     []int32  // indices into Words, and markers
	Offsets []int    // text i is IDs[Offsets[i]:Offsets[i+1]]
}

// Len returns the number of texts.
func (t *Texts) Len() int { return len(t.Offsets) - 1 }

// Text returns text i as indices into Words.
func (t *Texts) Text(i int) []int32 {
	ids := t.Marked(i)
	isMarker := func(id int32) bool { return id < 0 }
	if slices.ContainsFunc(ids, isMarker) {
		return slices.DeleteFunc(slices.Clone(ids), isMarker)
	}
	return ids
}

// Marked is Text with the markers that [Cover] and [CutCoverage] need.
func (t *Texts) Marked(i int) []int32 { return t.IDs[t.Offsets[i]:t.Offsets[i+1]] }

// Append adds texts, each of which ends in a [Mark].
func (t *Texts) Append(ids []int32) {
	for len(ids) > 0 {
		end := slices.Index(ids, Mark)
		t.IDs = append(t.IDs, ids[:end]...)
		t.Offsets = append(t.Offsets, len(t.IDs))
		ids = ids[end+1:]
	}
}

// Texts tokenises a collection on every idle core. The result keeps no
// reference to texts.
func (t Tokeniser) Texts(ctx context.Context, texts []string) (*Texts, error) {
	const batchBytes, usualTokenBytes = 1 << 17, 5
	type block struct {
		Batch
		texts []string
	}
	total := 0
	for _, text := range texts {
		total += len(text)
	}
	result := &Texts{IDs: make([]int32, 0, total/usualTokenBytes), Offsets: make([]int, 1, len(texts)+1)}
	lexicon := NewLexicon()
	err := pipeline.Stages[block]{
		Read: func(b *block) error {
			if len(texts) == 0 {
				return io.EOF
			}
			n := 0
			for size := 0; n < len(texts) && size < batchBytes; n++ {
				size += len(texts[n]) + 1
			}
			b.texts = texts[:n]
			texts = texts[n:]
			return nil
		},
		Work: func(b *block) {
			b.Reset(t)
			for _, text := range b.texts {
				b.Add(text)
				b.AddMark()
			}
			lexicon.Look(&b.Batch)
		},
		Commit: func(b *block) error {
			if err := lexicon.Commit(&b.Batch); err != nil {
				return err
			}
			result.Append(b.IDs)
			return nil
		},
	}.Run(ctx)
	if err != nil {
		return nil, err
	}
	result.Words = lexicon.Words()
	return result, nil
}

const textsVersion = 1

var textsMagic = [4]byte{'S', 'B', 't', 'x'}

// textsHeader is followed by the offsets, the ids, and the words one to a line.
type textsHeader struct {
	Magic                   [4]byte
	Version                 uint32
	Offsets, IDs, WordBytes uint64
}

// Write stores the collection in the binary form that ParseTexts reads.
func (t *Texts) Write(w io.Writer) error {
	words := []byte(strings.Join(t.Words, "\n"))
	header := textsHeader{textsMagic, textsVersion, uint64(len(t.Offsets)), uint64(len(t.IDs)), uint64(len(words))}
	err := binary.Write(w, binary.LittleEndian, header)
	for _, part := range [][]byte{rawbytes.Of(t.Offsets), rawbytes.Of(t.IDs), words} {
		if err == nil {
			_, err = w.Write(part)
		}
	}
	return err
}

var errDamagedTexts = errors.New("the tokenised texts are damaged")

// ParseTexts reads what Write wrote. The result shares data's memory, which
// must be aligned to 8 bytes, as that from os.ReadFile is.
func ParseTexts(data []byte) (*Texts, error) {
	var h textsHeader
	n, err := binary.Decode(data, binary.LittleEndian, &h)
	if err != nil || h.Magic != textsMagic {
		return nil, errDamagedTexts
	}
	if h.Version != textsVersion {
		return nil, fmt.Errorf("the tokenised texts are in format %d, and this sentbench reads format %d", h.Version, textsVersion)
	}
	data = data[n:]
	if size := uint64(len(data)); h.Offsets == 0 || max(h.Offsets, h.IDs, h.WordBytes) > size || 8*h.Offsets+4*h.IDs+h.WordBytes != size {
		return nil, errDamagedTexts
	}
	t := &Texts{
		Words:   strings.FieldsFunc(string(data[8*h.Offsets+4*h.IDs:]), func(r rune) bool { return r == '\n' }),
		IDs:     rawbytes.As[int32](data[8*h.Offsets:][:4*h.IDs]),
		Offsets: rawbytes.As[int](data[:8*h.Offsets]),
	}
	if t.Offsets[0] != 0 || t.Offsets[t.Len()] != len(t.IDs) || !slices.IsSorted(t.Offsets) ||
		slices.ContainsFunc(t.IDs, func(id int32) bool { return id == Mark || int(id) >= len(t.Words) }) {
		return nil, errDamagedTexts
	}
	return t, nil
}
