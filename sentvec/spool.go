package sentvec

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"sentbench/datasets/subword"
	"sentbench/datasets/tokenise"
	"sentbench/internal/inputerr"
	"sentbench/internal/parallel"
	"sentbench/internal/pipeline"
	"sentbench/internal/rawbytes"
	"sentbench/wordvec"
)

// MaxLineBytes limits one text of a Spool. It admits text8, which is one line.
const MaxLineBytes = 256 << 20

// spoolLimits bound a Spool's memory.
type spoolLimits struct {
	line     int // bytes in a line
	block    int // bytes that a goroutine tokenises at a time; under line
	batch    int // a batch ends with the block that passes this size
	resident int // the size of the batches that stay in memory
	visited  int // the most texts that are visited at a time
}

var defaultSpoolLimits = spoolLimits{line: MaxLineBytes, block: 1 << 17, batch: 16 << 20, resident: 96 << 20, visited: 1 << 14}

// sizeOfText is added to a text's bytes, since it takes room even if it is empty.
const sizeOfText = 64

// Spool holds the tokenised lines of a stream, so that they can be read again.
// Past a fixed amount it keeps them in a temporary file, and its memory then
// grows only with the number of distinct words.
type Spool struct {
	limits  spoolLimits
	lines   int
	words   []string // by id
	batches []spoolBatch
	file    *os.File // nil until it is needed
	size    int64    // of the file
	removed bool
}

// spoolBatch is the ids of whole texts, with a tokenise.Mark after each. They
// are in memory if blocks is set, and otherwise at a place in the file.
type spoolBatch struct {
	blocks     [][]int32
	texts      int
	start, end int64
}

// NewSpool reads UTF-8 text to its end, and takes each line, even an empty one,
// as a text. name is for errors. Close the spool afterwards.
func NewSpool(ctx context.Context, r io.Reader, name string, t tokenise.Tokeniser) (*Spool, error) {
	return NewSubwordSpool(ctx, r, name, t, nil)
}

// NewSubwordSpool is NewSpool for a model's own tokeniser, unless subwords is nil.
func NewSubwordSpool(ctx context.Context, r io.Reader, name string, t tokenise.Tokeniser, subwords *subword.Tokeniser) (*Spool, error) {
	return defaultSpoolLimits.read(ctx, r, name, t, subwords)
}

func (limits spoolLimits) read(ctx context.Context, r io.Reader, name string, t tokenise.Tokeniser, subwords *subword.Tokeniser) (*Spool, error) {
	type block struct {
		tokenise.Batch
		data    []byte
		lines   int
		scratch []int32
	}
	var (
		s           = &Spool{limits: limits}
		stream      = newLineStream(r, name, t, limits)
		lexicon     = tokenise.NewLexicon()
		batch       [][]int32
		size, total int // of the batch, and of all so far
		texts       int // in the batch
	)
	err := pipeline.Stages[block]{
		Read: func(b *block) (err error) {
			b.data, b.lines, err = stream.next(b.data)
			return err
		},
		Work: func(b *block) {
			if subwords != nil {
				b.IDs = subwords.AppendTexts(b.scratch[:0], linesOf(b.data), t.Case == tokenise.Fold)
			} else {
				b.Reset(t)
				for line := range strings.Lines(rawbytes.String(b.data)) {
					b.Add(line)
					if strings.HasSuffix(line, "\n") {
						b.AddMark()
					}
				}
				b.IDs = b.scratch
				lexicon.Look(&b.Batch)
			}
			b.scratch = b.IDs
			b.IDs = slices.Clone(b.IDs) // The spool keeps them, and copying them in Commit would be serial.
		},
		Commit: func(b *block) (err error) {
			if err := lexicon.Commit(&b.Batch); err != nil {
				return inputerr.At(name, 0, "%w", err)
			}
			batch = append(batch, b.IDs)
			texts += b.lines
			size += len(b.data) + sizeOfText*b.lines
			if size >= limits.batch && bytes.HasSuffix(b.data, []byte("\n")) {
				total += size
				err = s.add(batch, texts, total <= limits.resident)
				batch, size, texts = nil, 0, 0
			}
			return err
		},
	}.Run(ctx)
	if err == nil && batch != nil {
		err = s.add(batch, texts, total+size <= limits.resident)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	s.lines, s.words = stream.lines, lexicon.Words()
	if subwords != nil {
		s.words = subwords.Names()
	}
	return s, nil
}

func (s *Spool) add(blocks [][]int32, texts int, resident bool) (err error) {
	if resident {
		s.batches = append(s.batches, spoolBatch{blocks: blocks, texts: texts})
		return nil
	}
	if s.file == nil {
		s.file, err = os.CreateTemp("", "sentbench-texts-")
		// Where an open file can be removed, not even a crash then leaves it behind.
		s.removed = err == nil && os.Remove(s.file.Name()) == nil
	}
	start := s.size
	for i := 0; i < len(blocks) && err == nil; i++ {
		var n int
		n, err = s.file.Write(rawbytes.Of(blocks[i]))
		s.size += int64(n)
	}
	if err != nil {
		return fmt.Errorf("cannot keep the texts in a temporary file: %w", err)
	}
	s.batches = append(s.batches, spoolBatch{texts: texts, start: start, end: s.size})
	return nil
}

// Len returns the number of texts.
func (s *Spool) Len() int { return s.lines }

// Words lists the distinct tokens, in order of first appearance, or a model's whole vocabulary.
func (s *Spool) Words() []string { return slices.Clone(s.words) }

// Close removes the temporary file.
func (s *Spool) Close() error {
	if s.file == nil {
		return nil
	}
	if s.removed {
		return s.file.Close()
	}
	return errors.Join(s.file.Close(), os.Remove(s.file.Name()))
}

// Bags returns the texts as looked up in v. Reading them stops when ctx ends.
func (s *Spool) Bags(ctx context.Context, v *wordvec.Vectors) Batches {
	found, lookUpErr := lookUpWords(ctx, s.words, v)
	resident := make([]*Bags, len(s.batches))
	// Each core takes some chunks of a part, whose sentence vectors should stay in the cache.
	const coreBytes = 4 << 20
	perCore := max(2*chunkTexts, coreBytes/(4*v.Input.Cols))
	visited := min(s.limits.visited, perCore*parallel.Jobs(ctx))
	return batchesFunc(func(visit func(*Bags) error) (err error) {
		if lookUpErr != nil {
			return lookUpErr
		}
		for i, batch := range s.batches {
			bags := resident[i]
			if bags == nil {
				if bags, err = s.lookUp(ctx, batch, found); err != nil {
					return err
				}
			}
			if batch.blocks != nil {
				resident[i] = bags
			}
			for part := range slices.Chunk(bags.Texts, visited) {
				if err := visit(&Bags{Texts: part, vectors: v}); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func (s *Spool) lookUp(ctx context.Context, batch spoolBatch, found *foundWords) (*Bags, error) {
	if batch.blocks == nil {
		ids := make([]int32, (batch.end-batch.start)/4)
		if _, err := s.file.ReadAt(rawbytes.Of(ids), batch.start); err != nil {
			return nil, fmt.Errorf("cannot read the texts back from their temporary file: %w", err)
		}
		batch.blocks = [][]int32{ids}
	}
	texts := make([][]int32, 0, batch.texts)
	var begun [][]int32 // the start of a text that is longer than a block
	for _, ids := range batch.blocks {
		for end := slices.Index(ids, tokenise.Mark); end >= 0; end = slices.Index(ids, tokenise.Mark) {
			text := ids[:end]
			if begun != nil {
				text = slices.Concat(append(begun, text)...)
				begun = nil
			}
			texts = append(texts, text)
			ids = ids[end+1:]
		}
		if len(ids) > 0 {
			begun = append(begun, ids)
		}
	}
	return countBags(ctx, len(texts), func(i int) []int32 { return texts[i] }, found)
}

type batchesFunc func(visit func(*Bags) error) error

func (f batchesFunc) Each(visit func(*Bags) error) error { return f(visit) }
