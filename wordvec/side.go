package wordvec

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sentbench/datasets/tokenise"
	"sentbench/internal/inputerr"
	"sentbench/internal/unpack"
)

// Side files are named by adding these to the name of the file of vectors.
const (
	sideSuffix   = ".sentbench.json"
	countsSuffix = ".counts.txt"
	outputSuffix = ".output.npy"
	sideVersion  = 1
)

// side holds what other tools' formats cannot. Its checksums tie the files
// together, so that one of them overwritten alone is noticed.
type side struct {
	Version   int                `json:"version"`
	Model     string             `json:"model"`
	Rate      float64            `json:"rate"`
	Tokeniser tokenise.Tokeniser `json:"tokeniser"`
	Words     int                `json:"words"`
	Dim       int                `json:"dim"`
	Tokens    int64              `json:"tokens"`
	Checksums struct {
		Vectors  uint32  `json:"vectors"`
		WordList *uint32 `json:"word_list,omitempty"`
		Counts   *uint32 `json:"counts,omitempty"`
		Output   *uint32 `json:"output,omitempty"`
	} `json:"crc32c"`

	path string // of the vectors, as they were saved
}

// readSide returns defaults for a file that has no side file.
func readSide(path string) (*side, error) {
	s := &side{path: nameWhenSaved(path)}
	name := s.path + sideSuffix
	data, err := readSideFile(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, err
	default:
		err = json.Unmarshal(data, s)
		if s.Version > sideVersion {
			return nil, inputerr.At(name, 0, "a newer sentbench wrote this, in format %d; this one reads format %d", s.Version, sideVersion)
		}
		if err != nil || !s.saved() || s.Words == 0 {
			return nil, inputerr.At(name, 0, "this side file is damaged; delete it to use the vectors alone")
		}
	}
	if s.Tokeniser, err = tokenise.New(s.Tokeniser.Kind, s.Tokeniser.Case); err != nil {
		return nil, inputerr.At(name, 0, "%s", err)
	}
	return s, nil
}

// readSideFile reads a file, or a member of the zip archive that holds the vectors.
func readSideFile(name string) ([]byte, error) {
	if _, member := unpack.Split(name); member == "" {
		return os.ReadFile(name)
	}
	r, err := unpack.Open(unpack.WithLimit(context.Background(), MaxLineBytes), name)
	if err != nil {
		return nil, fs.ErrNotExist // any fault of the archive shows when the vectors are read
	}
	defer r.Close()
	return io.ReadAll(r)
}

var compressedEnding = regexp.MustCompile(`(?i)\.(gz|zst|bz2|xz)$`)

// nameWhenSaved returns the name that a file's side files start with. Vectors
// that were compressed in place, as by "gzip v.bin", still belong with theirs.
func nameWhenSaved(path string) string {
	plain := compressedEnding.ReplaceAllString(path, "")
	_, plainErr := os.Stat(plain)
	_, sideErr := os.Stat(path + sideSuffix)
	if errors.Is(plainErr, fs.ErrNotExist) && sideErr != nil {
		return plain
	}
	return path
}

func (s *side) saved() bool { return s.Version > 0 }

func (s *side) files() (names []string) {
	if s.saved() {
		names = append(names, s.path+sideSuffix)
	}
	if s.Checksums.Counts != nil {
		names = append(names, s.path+countsSuffix)
	}
	if s.Checksums.Output != nil {
		names = append(names, s.path+outputSuffix)
	}
	return names
}

func (s *side) stale(changed string) error {
	return inputerr.At(changed, 0, "the file has changed since %s was saved with it; restore it, or delete that side file to use the vectors alone", s.path+sideSuffix)
}

// readLines returns the lines of a file, whose checksum must be want if that is given.
func (s *side) readLines(ctx context.Context, path string, want *uint32) ([][]byte, error) {
	r, err := unpack.Open(unpack.WithLimit(ctx, MaxListBytes), path)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	checksum := newChecksum()
	data, err := io.ReadAll(unpack.Text(io.TeeReader(r, checksum)))
	if err != nil {
		return nil, err
	}
	if want != nil && *want != checksum.Sum32() {
		return nil, s.stale(path)
	}
	if want == nil && !bytes.Contains(data, []byte("\n")) {
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n"))
	}
	if bytes.Count(data, []byte("\n")) > MaxRows {
		return nil, inputerr.At(path, 0, "the list has more than %d lines, which is the limit", MaxRows)
	}
	var lines [][]byte
	for line := range bytes.Lines(data) {
		lines = append(lines, bytes.TrimRight(line, "\r\n"))
	}
	return lines, nil
}

func (s *side) loadCounts(ctx context.Context, v *Vectors, rows *selection) error {
	path := s.path + countsSuffix
	lines, err := s.readLines(ctx, path, s.Checksums.Counts)
	if err != nil {
		return err
	}
	if len(lines) != rows.rows {
		return s.stale(path)
	}
	all := make([]int64, 0, len(lines))
	kept, repeats := rows.kept, rows.repeats
	v.Counts = make([]int64, 0, len(kept))
	for i, line := range lines {
		_, digits := cutLast(line)
		count, err := strconv.ParseInt(string(digits), 10, 64)
		if err != nil {
			return inputerr.At(path, i+1, "the count is %s, not a whole number", quote(digits))
		}
		if !popIf(&repeats, i) {
			all = append(all, count)
		}
		if popIf(&kept, i) {
			v.Counts = append(v.Counts, count)
		}
	}
	if v.part != nil {
		v.part.Counts = all
	}
	return nil
}

// popIf takes row off the front of an ascending list, if it is there.
func popIf(rows *[]int32, row int) bool {
	found := len(*rows) > 0 && int((*rows)[0]) == row
	if found {
		*rows = (*rows)[1:]
	}
	return found
}

func (s *side) loadOutput(ctx context.Context, v *Vectors, rows *selection) (*Matrix, error) {
	f, err := openFile(ctx, s.path+outputSuffix, false)
	if err != nil {
		return nil, err
	}
	defer f.close()
	if f.promised != s.Words || f.dim != v.Input.Cols {
		return nil, s.stale(f.path)
	}
	output, err := readOutput(ctx, f, v, rows)
	if err == nil && f.checksum.Sum32() != *s.Checksums.Output {
		err = s.stale(f.path)
	}
	return output, err
}

var npyEnding = regexp.MustCompile(`(?i)\.npy(\.(gz|zst|bz2|xz))?$`)

// wordLists gives the names that a .npy file's word list may have. Save uses the first.
func wordLists(path string) []string {
	stem, dir := npyEnding.ReplaceAllString(path, ""), filepath.Dir(path)
	return []string{
		stem + ".words.txt", stem + ".words", stem + ".vocab.txt", stem + ".vocab",
		filepath.Join(dir, "words.txt"), filepath.Join(dir, "vocab.txt"),
	}
}

func findWordList(ctx context.Context, path string) (string, error) {
	names := wordLists(path)
	for i, name := range names {
		if r, err := unpack.Open(unpack.WithLimit(ctx, MaxListBytes), name); err == nil {
			return name, r.Close()
		} else if errors.Is(err, unpack.ErrTooLarge) {
			return "", err
		}
		names[i] = filepath.Base(name)
	}
	return "", inputerr.At(path, 0, "a .npy file of word vectors needs a list of its words beside it, one to a line, named one of: %s", strings.Join(names, ", "))
}

func readWordList(ctx context.Context, path string, rows int, s *side) ([][]byte, error) {
	list, err := findWordList(ctx, path)
	if err != nil {
		return nil, err
	}
	words, err := s.readLines(ctx, list, s.Checksums.WordList)
	if err != nil {
		return nil, err
	}
	// A blank line may be a word, as long as there is a row for it.
	blank := func(word []byte) bool { return len(trimLine(word)) == 0 }
	for len(words) > rows && blank(words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	if len(words) > rows {
		words = slices.DeleteFunc(words, blank)
	}
	if len(words) != rows {
		return nil, inputerr.At(list, 0, "the list has %d words, but %s has %d rows", len(words), path, rows)
	}
	for i, word := range words {
		// Some tools put a count after a tab.
		word, _, _ = bytes.Cut(word, []byte("\t"))
		words[i] = bytes.Trim(word, " ")
	}
	return words, nil
}
