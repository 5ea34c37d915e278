package wordvec

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"sentbench/internal/atomicfile"
	"sentbench/internal/npy"
	"sentbench/internal/unpack"
)

func extensionOf(path string) string { return strings.ToLower(filepath.Ext(path)) }

// CheckSave says before any work whether Save may write to path. The extension
// must name a format. Saving must replace none of the inputs, and no side file
// that sentbench did not write.
func CheckSave(path string, inputs ...string) error {
	_, err := replacedSideFiles(path, inputs)
	return err
}

// replacedSideFiles does the work of CheckSave, and lists the side files of the
// vectors that were last saved to path.
func replacedSideFiles(path string, inputs []string) ([]string, error) {
	if !slices.Contains([]string{".bin", ".txt", ".vec", ".npy"}, extensionOf(path)) {
		return nil, fmt.Errorf("cannot write %s: the name must end in .bin (word2vec binary), .txt or .vec (word2vec text), or .npy", path)
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("cannot write %s: it is not a regular file", path)
	}
	sideFiles := []string{path + sideSuffix, path + countsSuffix, path + outputSuffix}
	if extensionOf(path) == ".npy" {
		sideFiles = append(sideFiles, wordLists(path)[0])
	}
	for _, input := range inputs {
		if slices.ContainsFunc(append(sideFiles, path), func(name string) bool { return unpack.SameFile(name, input) }) {
			return nil, fmt.Errorf("cannot write %s: that would overwrite the input %s", path, input)
		}
	}
	var existing []string
	for _, name := range sideFiles {
		if _, err := os.Lstat(name); err != nil {
			continue
		}
		if !savedWith(path, name) {
			return nil, fmt.Errorf("cannot write %s: its side file would replace %s, which is not as sentbench saved it; move that file, or choose another name", path, name)
		}
		existing = append(existing, name)
	}
	return existing, nil
}

// savedWith reports whether a side file has the content that was saved with the vectors at path.
func savedWith(path, name string) bool {
	s, err := readSide(path)
	if err != nil || !s.saved() {
		return false
	}
	want := s.Checksums.WordList
	switch name {
	case path + sideSuffix:
		return true
	case path + countsSuffix:
		want = s.Checksums.Counts
	case path + outputSuffix:
		want = s.Checksums.Output
	}
	f, err := os.Open(name)
	if err != nil {
		return false
	}
	defer f.Close()
	checksum := newChecksum()
	_, err = io.Copy(checksum, f)
	return err == nil && want != nil && *want == checksum.Sum32()
}

// Save is SaveContext with no deadline and every core.
func Save(path string, v *Vectors) error { return SaveContext(context.Background(), path, v) }

// SaveContext writes the input vectors in the format that path's extension
// names: .bin, .txt, .vec, or .npy with a word list. The output vectors, counts,
// model, rate and tokeniser go in side files, which Load picks up. Side files of
// earlier vectors at path are replaced or removed; see CheckSave.
func SaveContext(ctx context.Context, path string, v *Vectors) error {
	earlier, err := replacedSideFiles(path, nil)
	if err != nil {
		return err
	}
	if err := v.checkSavable(extensionOf(path)); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	s := &side{
		Version: sideVersion, Model: v.Model, Rate: v.Rate, Tokeniser: v.Tokeniser,
		Words: len(v.Words), Dim: v.Input.Cols, Tokens: v.Tokens, path: path,
	}
	files := v.rowFiles(s)
	err = atomicfile.Together(func(g *atomicfile.Group) error {
		for _, f := range files {
			if err := g.Write(f.path, func(w io.Writer) error { return f.write(ctx, w, v.Input) }); err != nil {
				return err
			}
		}
		return g.Write(path+sideSuffix, s.write)
	})
	if err != nil {
		return err
	}
	for _, name := range earlier {
		if name != path+sideSuffix && !slices.ContainsFunc(files, func(f rowFile) bool { return f.path == name }) {
			err = errors.Join(err, os.Remove(name))
		}
	}
	return err
}

// rowFile is a file to be written, with an entry for each word.
type rowFile struct {
	path      string
	header    []byte
	appendRow func(dst []byte, i int) []byte
	checksum  *uint32 // set by write
}

func (f rowFile) write(ctx context.Context, w io.Writer, shape *Matrix) error {
	checksum := newChecksum()
	w = io.MultiWriter(w, checksum)
	if _, err := w.Write(f.header); err != nil {
		return err
	}
	err := encode(ctx, w, shape, f.appendRow)
	*f.checksum = checksum.Sum32()
	return err
}

// rowFiles lists the files that hold v. Writing them sets the checksums of s.
func (v *Vectors) rowFiles(s *side) []rowFile {
	npyFile := func(path string, m *Matrix, checksum *uint32) rowFile {
		return rowFile{path, npy.MatrixHeader(m.Rows, m.Cols), func(dst []byte, i int) []byte { return appendRaw(dst, m.Row(i)) }, checksum}
	}
	var files []rowFile
	if v.Counts != nil {
		s.Checksums.Counts = new(uint32)
		appendCount := func(dst []byte, i int) []byte {
			return append(dst, v.Words[i]+" "+strconv.FormatInt(v.Counts[i], 10)+"\n"...)
		}
		files = append(files, rowFile{s.path + countsSuffix, nil, appendCount, s.Checksums.Counts})
	}
	if v.Output != nil {
		s.Checksums.Output = new(uint32)
		files = append(files, npyFile(s.path+outputSuffix, v.Output, s.Checksums.Output))
	}
	format := appendTextRow
	switch extensionOf(s.path) {
	case ".npy":
		s.Checksums.WordList = new(uint32)
		appendWord := func(dst []byte, i int) []byte { return append(dst, v.Words[i]+"\n"...) }
		return append(files, rowFile{wordLists(s.path)[0], nil, appendWord, s.Checksums.WordList}, npyFile(s.path, v.Input, &s.Checksums.Vectors))
	case ".bin":
		format = appendBinaryRow
	}
	appendVector := func(dst []byte, i int) []byte { return format(dst, v.Words[i], v.Input.Row(i)) }
	return append(files, rowFile{s.path, fmt.Appendf(nil, "%d %d\n", s.Words, s.Dim), appendVector, &s.Checksums.Vectors})
}

func (s *side) write(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(s)
}

// checkSavable refuses what would not read back as it is.
func (v *Vectors) checkSavable(extension string) error {
	if len(v.Words) != v.Input.Rows || v.Counts != nil && len(v.Counts) != len(v.Words) ||
		v.Output != nil && (v.Output.Rows != v.Input.Rows || v.Output.Cols != v.Input.Cols) {
		panic("wordvec: the words, counts and matrices differ in size")
	}
	if len(v.Words) == 0 {
		return errors.New("there are no words")
	}
	if !v.Input.Finite() || v.Output != nil && !v.Output.Finite() {
		return errors.New("the vectors hold NaN or infinity")
	}
	for i, word := range v.Words {
		if !readsBack(word, v.Input.Row(i), extension) {
			return fmt.Errorf("a %s file cannot hold the word %q, because of its white space", extension, word)
		}
	}
	return nil
}

// readsBack reports whether a format can hold a word, which may contain spaces.
func readsBack(word string, vector []float32, extension string) bool {
	switch {
	case !strings.ContainsAny(word, " \t\r\n"):
		return true
	case extension == ".bin" || strings.ContainsAny(word, "\t\r\n") || strings.Trim(word, " ") != word:
		return false
	case extension == ".npy":
		return true
	}
	back, _ := splitRow(trimLine(appendTextRow(nil, word, vector)), make([]float32, len(vector)), true)
	return bytes.Equal(back, []byte(word))
}
