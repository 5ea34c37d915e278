package corpus

import (
	"context"
	"errors"
	"io"

	"sentbench/datasets/table"
	"sentbench/internal/inputerr"
	"sentbench/internal/pipeline"
	"sentbench/internal/unpack"
)

const (
	blockBytes = 1 << 18
	// MaxUnbrokenBytes limits a stretch that cannot be read in parts: text with
	// no separator, a page of XML, or a line of WikiExtractor's output.
	MaxUnbrokenBytes = 32 << 20
)

// Files lists the files that Build reads for path, in order.
func Files(path string) ([]string, error) { return table.Files(path) }

// source cuts a list of files into blocks.
type source struct {
	ctx     context.Context
	options Options
	files   []string
	opened  int
	tally   table.Tally // of the files that have ended

	file   *unpack.Reader // nil between files
	texts  *table.Texts
	layout layout
	cutter *pipeline.Cutter
}

func (s *source) read(b *block) (err error) {
	if s.file == nil {
		if s.opened == len(s.files) {
			return io.EOF
		}
		if err := s.openNext(); err != nil {
			return err
		}
	}
	b.data, err = s.cutter.Next(b.data)
	b.fill = s.layout.fill
	b.isWikifil = s.layout.isWikifil
	b.tally = s.tally
	b.tally.Add(s.texts.Tally())
	done, total := s.file.Progress()
	b.done, b.total = int64(s.opened-1)*total+done, int64(len(s.files))*total
	switch {
	case errors.Is(err, io.EOF):
		b.fill = (*block).AddMark // the end of a file also ends a document
		s.tally = b.tally
		s.close()
		return nil
	case errors.Is(err, pipeline.ErrNoBoundary):
		return inputerr.At(s.file.Name(), 0, "%d MiB pass without %s, which is the limit", MaxUnbrokenBytes>>20, s.layout.boundaryName)
	}
	return err
}

func (s *source) openNext() (err error) {
	if s.file, err = unpack.Open(s.ctx, s.files[s.opened]); err != nil {
		return err
	}
	s.opened++
	reading := table.Options{Encoding: s.options.Encoding, TextColumn: s.options.TextColumn, Sheet: s.options.Sheet}
	if s.texts, err = table.NewTexts(s.file, s.file.Name(), reading); err != nil {
		return err
	}
	s.layout = layoutOf(s.texts, s.options.Tokeniser)
	s.cutter = &pipeline.Cutter{Reader: s.texts, Size: blockBytes, Longest: MaxUnbrokenBytes, Boundary: s.layout.boundary}
	return nil
}

func (s *source) close() {
	if s.file != nil {
		_ = s.file.Close() // it was only read
		s.file = nil
	}
}
