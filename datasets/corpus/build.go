package corpus

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"sentbench/datasets/table"
	"sentbench/datasets/tokenise"
	"sentbench/internal/inputerr"
	"sentbench/internal/pipeline"
	"sentbench/internal/progress"
	"sentbench/internal/rawbytes"
)

// Options say how text becomes a corpus.
type Options struct {
	Tokeniser tokenise.Tokeniser
	MaxTokens int64 // keep only this many leading tokens; 0 keeps all

	Encoding   string // of the files; "" means UTF-8
	TextColumn string // of a table; "" means one of the usual names
	Sheet      string // of a workbook; "" means the only one with texts
}

// block is a stretch of the corpus on its way to ids.
type block struct {
	tokenise.Batch
	data        []byte
	fill        func(b *block) // adds the block's text to the batch
	done, total int64          // progress once the block is committed
	segment     int            // whose lexicon the batch was looked up in
	tally       table.Tally    // of the corpus, up to the end of the block
	isWikifil   bool
}

// Build tokenises the text at path into the folder dir. path is a file in any
// form that package unpack opens, or a folder of them. A file holds a document
// on each line or in each row of a table, or Wikipedia's XML, or WikiExtractor's output.
//
// It writes ids in order of first appearance in their segment, since ranks are
// known only at the end, and then renumbers the file in place.
func Build(ctx context.Context, path, dir string, o Options) (err error) {
	files, err := Files(path)
	if err != nil {
		return err
	}
	texts := &source{ctx: ctx, options: o, files: files}
	defer texts.close()
	tokeniser, err := tokenise.New(o.Tokeniser.Kind, o.Tokeniser.Case)
	if err != nil {
		return err
	}
	n, err := newCounter(dir, o)
	if err != nil {
		return err
	}
	defer n.scratch.Close()
	file, err := os.Create(filepath.Join(dir, idsFile))
	if err != nil {
		return err
	}
	defer func() {
		if err = cmp.Or(err, file.Close()); err != nil {
			_ = os.Remove(file.Name()) // It only takes up room.
		}
	}()
	if err := n.writeIDs(ctx, file, tokeniser, texts.read); err != nil {
		return err
	}
	notes, err := n.judge(path, tokeniser)
	if err != nil {
		return err
	}
	words, err := n.rank(ctx, filepath.Join(dir, vocabularyFile))
	if err != nil {
		return err
	}
	if err := n.renumber(ctx, file); err != nil {
		return err
	}
	progress.Report(ctx, progressUnits, progressUnits)
	return summary{formatVersion, tokeniser, n.tokens, n.lines, words, notes}.write(dir)
}

func (n *counter) writeIDs(ctx context.Context, file io.Writer, t tokenise.Tokeniser, read func(*block) error) error {
	err := pipeline.Stages[block]{
		Read: read,
		Work: func(b *block) {
			b.Reset(t.ForTraining())
			b.fill(b)
			n.look(b)
		},
		Commit: func(b *block) error {
			n.tally = b.tally
			n.isWikifil = n.isWikifil || b.isWikifil
			ids, err := n.commit(ctx, b)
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
	return n.endSegment(ctx)
}

const progressUnits = 1_000_000

// judge refuses text from which no sound vectors could come, and otherwise
// returns what the user should know of it.
func (n *counter) judge(name string, t tokenise.Tokeniser) (notes []string, err error) {
	const noted, refusedCut = 0.05, 0.8 // shares of the words
	if err := n.tally.Check(); err != nil {
		return nil, err
	}
	if n.tokens == 0 {
		err := errors.New("the corpus is empty: it has no words")
		if t.Kind == tokenise.Text8 {
			err = fmt.Errorf("%w (the text8 tokeniser sees only a-z and 0-9)", err)
		}
		return nil, &inputerr.Error{File: name, Err: err}
	}
	coverage := n.coverage
	coverage.Words = n.tokens + coverage.Cut - n.joins
	if err := coverage.CheckSegmented(); err != nil {
		return nil, &inputerr.Error{File: name, Err: err}
	}
	if float64(coverage.InClauses) >= noted*float64(coverage.Words) {
		notes = append(notes, fmt.Sprintf("%d tokens look like clauses written without spaces, and each counts as one word; segment that part of the text", coverage.Clauses))
	}
	if share := float64(coverage.Cut) / float64(coverage.Words); share >= noted {
		note := fmt.Sprintf("the text8 tokeniser drops letters from %.1f%% of the words; the words tokeniser keeps them", 100*share)
		if share > refusedCut && !n.isWikifil {
			return nil, inputerr.At(name, 0, "%s", note)
		}
		notes = append(notes, note)
	}
	if tally := n.tally; tally.Invalid > 0 {
		// The note is stored with the corpus, so it must not say where the corpus was.
		tally.File = strings.TrimLeft(strings.TrimPrefix(filepath.Clean(tally.File), filepath.Clean(name)), `/\`)
		notes = append(notes, tally.Note())
	}
	return notes, nil
}
