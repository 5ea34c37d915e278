package sentvec

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"iter"
	"strings"

	"sentbench/datasets/tokenise"
	"sentbench/internal/inputerr"
	"sentbench/internal/pipeline"
	"sentbench/internal/rawbytes"
)

// lineStream cuts text into blocks, and refuses what is not lines. It cuts
// after a line feed, or between tokens if a line is longer than a block.
type lineStream struct {
	cutter  pipeline.Cutter
	name    string
	lines   int  // that have ended
	begun   int  // bytes of the line after those
	returns bool // there is text after a carriage return
}

func newLineStream(r io.Reader, name string, t tokenise.Tokeniser, limits spoolLimits) *lineStream {
	boundary := func(data []byte) int {
		if end := bytes.LastIndexByte(data, '\n'); end >= 0 {
			return end + 1
		}
		return t.Boundary(data)
	}
	return &lineStream{name: name, cutter: pipeline.Cutter{Reader: r, Size: limits.block, Longest: limits.line, Boundary: boundary}}
}

// next returns a block in buffer's memory and how many lines end in it, or
// io.EOF. It ends the last line if the stream does not.
func (s *lineStream) next(buffer []byte) (block []byte, lines int, err error) {
	block, err = s.cutter.Next(buffer)
	first := cmp.Or(bytes.IndexByte(block, '\n')+1, len(block))
	switch {
	case errors.Is(err, pipeline.ErrNoBoundary), s.begun+first > s.cutter.Longest:
		return nil, 0, inputerr.At(s.name, s.lines+1, "the line is longer than the limit of %d bytes", s.cutter.Longest)
	case errors.Is(err, io.EOF) && s.lines == 0 && s.returns:
		return nil, 0, inputerr.At(s.name, 1, "the lines end in a carriage return alone; save the file with LF or CRLF line ends")
	case errors.Is(err, io.EOF) && s.begun > 0:
		block = append(block, '\n')
	case err != nil:
		return nil, 0, err
	}
	if before, _, found := bytes.Cut(block, []byte{0}); found {
		return nil, 0, inputerr.At(s.name, s.lines+bytes.Count(before, []byte("\n"))+1, "a zero byte: this is not text, or it is UTF-16 without a byte order mark")
	}
	lines = bytes.Count(block, []byte("\n"))
	s.lines += lines
	if lines > 0 {
		s.begun = 0
	}
	s.begun += len(block) - (bytes.LastIndexByte(block, '\n') + 1)
	s.returns = s.returns || bytes.ContainsRune(bytes.TrimRight(block, "\r"), '\r')
	return block, lines, nil
}

// linesOf returns a block's lines without their ends. They share its memory.
func linesOf(block []byte) iter.Seq[string] {
	return func(yield func(string) bool) {
		for line := range bytes.Lines(block) {
			if !yield(strings.TrimSuffix(strings.TrimSuffix(rawbytes.String(line), "\n"), "\r")) {
				return
			}
		}
	}
}
