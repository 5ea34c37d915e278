package corpus

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"sentbench/datasets/tokenise"
	"sentbench/internal/atomicfile"
	"sentbench/internal/inputerr"
	"sentbench/internal/pipeline"
	"sentbench/internal/progress"
	"sentbench/internal/rawbytes"
)

// Options say how text becomes a corpus.
type Options struct {
	Tokeniser tokenise.Tokeniser
	MaxTokens int64 // keep only this many leading tokens; 0 keeps all
}

// block is a stretch of the corpus on its way to ids.
type block struct {
	tokenise.Batch
	data        []byte
	fill        func(b *block) // adds the block's text to the batch
	done, total int64          // progress once the block is committed
	segment     int            // whose lexicon the batch was looked up in

	// For a layout that can be malformed: the fault, and the lines read up to it.
	file  string
	lines int
	err   error
}

// Build tokenises the text at path into the folder dir. path is a file in any
// form that package unpack opens, or a folder of them. A file holds a document
// on each line, or Wikipedia's XML, or WikiExtractor's output.
func Build(ctx context.Context, path, dir string, o Options) error {
	s, err := newSource(ctx, path, o.Tokeniser)
	if err != nil {
		return err
	}
	defer s.close()
	return build(ctx, path, dir, o, s.read)
}

// FromTexts is Build for documents in memory.
func FromTexts(ctx context.Context, texts []string, dir string, o Options) error {
	next := 0
	return build(ctx, "the texts", dir, o, func(b *block) error {
		if next == len(texts) {
			return io.EOF
		}
		first := next
		for size := 0; next < len(texts) && size < blockBytes; next++ {
			size += len(texts[next]) + 1
		}
		some := texts[first:next]
		b.done, b.total = int64(next), int64(len(texts))
		b.fill = func(b *block) {
			for _, text := range some {
				b.Add(text)
				b.AddMark()
			}
		}
		return nil
	})
}

// build writes ids in order of first appearance in their segment, since ranks
// are known only at the end, and then renumbers the file in place.
func build(ctx context.Context, name, dir string, o Options, read func(*block) error) error {
	tokeniser, err := tokenise.New(o.Tokeniser.Kind, o.Tokeniser.Case)
	if err != nil {
		return err
	}
	if o.MaxTokens < 0 {
		return inputerr.Setting("max_tokens", "must not be negative, but is %d", o.MaxTokens)
	}
	n, err := newCounter(dir, o)
	if err != nil {
		return err
	}
	defer n.scratch.Close()
	var words int
	err = atomicfile.WriteFile(filepath.Join(dir, idsFile), func(file *os.File) error {
		if err := n.writeIDs(ctx, file, tokeniser, read); err != nil {
			return err
		}
		if n.tokens == 0 {
			return emptyError(name, tokeniser)
		}
		if words, err = n.rank(ctx, filepath.Join(dir, vocabularyFile)); err != nil {
			return err
		}
		return n.renumber(ctx, file)
	})
	if err != nil {
		return err
	}
	progress.Report(ctx, progressUnits, progressUnits)
	return summary{formatVersion, tokeniser, n.tokens, n.lines, words}.write(dir)
}

func (n *counter) writeIDs(ctx context.Context, file io.Writer, t tokenise.Tokeniser, read func(*block) error) error {
	var line struct { // where the last block ended
		file   string
		number int
	}
	err := pipeline.Stages[block]{
		Read: read,
		Work: func(b *block) {
			b.Reset(t.ForTraining())
			b.lines, b.err = 0, nil
			b.fill(b)
			n.look(b)
		},
		Commit: func(b *block) error {
			if b.file != line.file {
				line.file, line.number = b.file, 0
			}
			if line.number += b.lines; b.err != nil {
				return &inputerr.Error{File: line.file, Line: line.number, Err: b.err}
			}
			ids, err := n.commit(b)
			if err != nil {
				return err
			}
			if _, err := file.Write(rawbytes.Of(ids)); err != nil {
				return err
			}
			if n.tokens == n.limit {
				return pipeline.ErrStop
			}
			share := max(float64(b.done)/float64(max(b.total, 1)), float64(n.tokens)/float64(n.limit))
			progress.Report(ctx, int64(min(share, 1)*progressUnits), progressUnits)
			return nil
		},
	}.Run(ctx)
	if err != nil {
		return err
	}
	if _, err := file.Write(rawbytes.Of(n.add([]int32{EndOfLine}))); err != nil {
		return err
	}
	return n.endSegment()
}

const progressUnits = 1_000_000

func emptyError(name string, t tokenise.Tokeniser) error {
	err := errors.New("the corpus is empty: it has no words")
	if t.Kind == tokenise.Text8 {
		err = fmt.Errorf("%w (the text8 tokeniser sees only a-z and 0-9)", err)
	}
	return &inputerr.Error{File: name, Err: err}
}
