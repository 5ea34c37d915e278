package corpus

import (
	"bufio"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"sentbench/datasets/tokenise"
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

// Files lists the files that Build reads for path, in order: path itself, or
// all that lie under a folder, by name, hidden ones aside.
func Files(path string) ([]string, error) {
	if !isFolder(path) {
		return []string{path}, nil
	}
	var files []string
	err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		full := filepath.Join(path, name)
		hidden := name != "." && strings.HasPrefix(filepath.Base(name), ".")
		switch {
		case err != nil:
			return &inputerr.Error{File: path, Err: err}
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && !entry.IsDir():
			files = append(files, full)
		}
		return nil
	})
	return files, err
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// source cuts a list of files into blocks.
type source struct {
	ctx       context.Context
	tokeniser tokenise.Tokeniser
	files     []string
	opened    int

	file   *unpack.Reader // nil between files
	layout layout
	cutter *pipeline.Cutter
}

func newSource(ctx context.Context, path string, t tokenise.Tokeniser) (*source, error) {
	files, err := Files(path)
	return &source{ctx: ctx, tokeniser: t, files: files}, err
}

func (s *source) read(b *block) error {
	var err error
	if s.file == nil {
		if s.opened == len(s.files) {
			return io.EOF
		}
		if err = s.openNext(); err != nil {
			return err
		}
	}
	b.data, err = s.cutter.Next(b.data)
	b.file = s.files[s.opened-1]
	done, total := s.file.Progress()
	b.done, b.total = int64(s.opened-1)*total+done, int64(len(s.files))*total
	switch b.fill = s.layout.fill; {
	case errors.Is(err, io.EOF):
		b.fill = (*block).AddMark // a file's end is a document's
		s.close()
		return nil
	case errors.Is(err, pipeline.ErrNoBoundary):
		return inputerr.At(b.file, 0, "%d MiB pass without %s, which is the limit", MaxUnbrokenBytes>>20, s.layout.boundaryName)
	}
	return err
}

func (s *source) openNext() (err error) {
	path := s.files[s.opened]
	s.opened++
	if s.file, err = unpack.Open(s.ctx, path); err != nil {
		return err
	}
	text := bufio.NewReader(unpack.Text(s.file))
	head, err := text.Peek(text.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if s.layout, err = layoutOf(head, s.tokeniser); err != nil {
		return &inputerr.Error{File: path, Err: err}
	}
	s.cutter = &pipeline.Cutter{Reader: text, Size: blockBytes, Longest: MaxUnbrokenBytes, Boundary: s.layout.boundary}
	return nil
}

func (s *source) close() {
	if s.file != nil {
		_ = s.file.Close() // it was only read
		s.file = nil
	}
}
