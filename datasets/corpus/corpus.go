// Package corpus tokenises training text once, to word ids on disk, and streams
// them afterwards, so that memory follows the model and not the corpus.
package corpus

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sort"
	"strconv"

	"sentbench/datasets/tokenise"
	"sentbench/internal/atomicfile"
	"sentbench/internal/inputerr"
	"sentbench/internal/rawbytes"
)

// EndOfLine follows the ids of each document. No document is empty.
const EndOfLine = tokenise.Mark

const (
	formatVersion  = 1
	summaryFile    = "corpus.json"
	vocabularyFile = "vocabulary.txt"
	idsFile        = "ids.i32"
	idBytes        = 4
)

// Corpus is an open, tokenised corpus.
type Corpus struct {
	Words     []string // by count descending, then bytes ascending; a word's id is its index
	Counts    []int64
	Tokens    int64
	Lines     int64
	Tokeniser tokenise.Tokeniser
	Notes     []string // what was lost in reading the text, for the user

	ids *os.File
}

type summary struct {
	Version   int                `json:"version"`
	Tokeniser tokenise.Tokeniser `json:"tokeniser"`
	Tokens    int64              `json:"tokens"`
	Lines     int64              `json:"lines"`
	Words     int                `json:"words"`
	Notes     []string           `json:"notes,omitempty"`
}

// write comes after the other files: it marks the folder as whole.
func (s summary) write(dir string) error {
	return atomicfile.WriteUnsynced(filepath.Join(dir, summaryFile), func(w io.Writer) error { return json.NewEncoder(w).Encode(s) })
}

// Open opens a folder that Build wrote, with all its words.
func Open(dir string) (*Corpus, error) { return OpenFrequent(dir, 1, 0) }

// OpenFrequent is Open with only the words that [Corpus.Vocabulary] keeps for
// these limits. The rare words that it leaves on disk are most of a large corpus's.
func OpenFrequent(dir string, minCount, maxWords int) (*Corpus, error) {
	data, err := os.ReadFile(filepath.Join(dir, summaryFile))
	if err != nil {
		return nil, err
	}
	var s summary
	if err := json.Unmarshal(data, &s); err != nil {
		return nil, damaged(dir, summaryFile)
	}
	if s.Version != formatVersion {
		return nil, inputerr.At(dir, 0, "the tokenised corpus is in format %d, and this sentbench reads format %d", s.Version, formatVersion)
	}
	c := &Corpus{Tokens: s.Tokens, Lines: s.Lines, Tokeniser: s.Tokeniser, Notes: s.Notes}
	if err := c.readVocabulary(dir, s.Words, int64(minCount), cmp.Or(maxWords, s.Words)); err != nil {
		return nil, err
	}
	if info, err := os.Stat(filepath.Join(dir, idsFile)); err != nil || info.Size() != idBytes*c.Len() {
		return nil, damaged(dir, idsFile)
	}
	if c.ids, err = os.Open(filepath.Join(dir, idsFile)); err != nil {
		return nil, err
	}
	return c, nil
}

func damaged(dir, name string) error {
	return inputerr.At(filepath.Join(dir, name), 0, "the tokenised corpus is damaged")
}

// readVocabulary keeps the leading words, and checks the whole file against the summary.
func (c *Corpus) readVocabulary(dir string, words int, minCount int64, maxWords int) error {
	file, err := os.Open(filepath.Join(dir, vocabularyFile))
	if err != nil {
		return err
	}
	defer file.Close()
	lines, tokens := bufio.NewScanner(file), c.Tokens
	for lines.Scan() {
		word, digits, _ := bytes.Cut(lines.Bytes(), []byte(" "))
		count, err := strconv.ParseInt(rawbytes.String(digits), 10, 64)
		if err != nil {
			return damaged(dir, vocabularyFile)
		}
		words--
		tokens -= count
		if count < minCount || len(c.Words) == maxWords {
			continue
		}
		if len(c.Words) == tokenise.MaxWords {
			return fmt.Errorf("more than %d words would get a vector, which is the limit; raise the minimum count", tokenise.MaxWords)
		}
		c.Words = append(c.Words, string(word))
		c.Counts = append(c.Counts, count)
	}
	if words != 0 || tokens != 0 {
		return errors.Join(damaged(dir, vocabularyFile), lines.Err())
	}
	return nil
}

// Close releases the file of ids. Words and Counts stay valid.
func (c *Corpus) Close() error { return c.ids.Close() }

// Len returns the length of the stream: the tokens and the EndOfLine marks.
func (c *Corpus) Len() int64 { return c.Tokens + c.Lines }

// Read fills dst with the stream from position at, and is safe for concurrent
// use. at+len(dst) must not exceed Len.
func (c *Corpus) Read(dst []int32, at int64) error {
	if _, err := c.ids.ReadAt(rawbytes.Of(dst), idBytes*at); err != nil {
		return fmt.Errorf("reading %d ids at %d of %s: %w", len(dst), at, c.ids.Name(), err)
	}
	return nil
}

// Vocabulary returns how many words occur at least minCount times, but at most
// maxWords if that is positive. Ids at or above it are out of vocabulary.
func (c *Corpus) Vocabulary(minCount, maxWords int) int {
	n := sort.Search(len(c.Counts), func(i int) bool { return c.Counts[i] < int64(minCount) })
	if maxWords > 0 {
		return min(n, maxWords)
	}
	return n
}
