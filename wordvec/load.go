package wordvec

import (
	"cmp"
	"context"
	"sync/atomic"

	"sentbench/datasets/tokenise"
	"sentbench/internal/moments"
	"sentbench/internal/rawbytes"
)

// LoadOptions say how much of a file to hold in memory. None but Extras changes
// what Lookup finds for a token in Keep, under any case rule, or what Size,
// AllCounts and Moments return.
type LoadOptions struct {
	// Keep lists the tokens that will be looked up. If nil, every word is kept. A
	// binary file is also kept whole if it has no more words than there are tokens.
	Keep []string
	// KeepFirst also keeps the file's first words, as analogies need.
	KeepFirst int
	// Moments measures the whole file's mean and covariance as it is read.
	Moments bool
	// SkipOutput leaves any output vectors on disk.
	SkipOutput bool
	// Extras take the place of what side files hold.
	Extras Extras
}

// Load reads word2vec binary or text, GloVe text, fastText .vec, or .npy with a
// word list, in any packing that package unpack opens, and the side files that
// Save wrote. Words stay in file order. Of a repeated word, the first row wins.
func Load(ctx context.Context, path string, o LoadOptions) (*Vectors, error) {
	side, err := readSide(path)
	if err != nil {
		return nil, err
	}
	f, err := openFile(ctx, path, true)
	if err != nil {
		return nil, err
	}
	defer f.close()
	if !f.text && f.promised != unknownRows && f.promised <= len(o.Keep) {
		// Every row takes no more memory than the tokens might need, and choosing among them takes longer.
		o.Keep = nil
	}
	s := newSelection(f.dim, o)
	take := func(word []byte, values []float32) { s.take(ctx, word, values) }
	if f.npy {
		words, err := readWordList(ctx, path, f.promised, side)
		if err != nil {
			return nil, err
		}
		take = func(_ []byte, values []float32) { s.take(ctx, words[s.rows], values) }
	}
	if err := f.scan(ctx, s.needsValues, s.expect, take); err != nil {
		return nil, err
	}
	if side.saved() && (f.checksum.Sum32() != side.Checksums.Vectors || s.rows != side.Words) {
		return nil, side.stale(path)
	}
	v := s.vectors()
	if s.sums != nil {
		if v.moments, err = finishMoments(ctx, s.sums); err != nil {
			return nil, err
		}
	}
	v.Model, v.Rate = side.Model, side.Rate
	v.Tokens, v.Tokeniser = side.Tokens, side.Tokeniser
	v.Model = cmp.Or(o.Extras.Model, v.Model)
	switch {
	case o.Extras.Counts != "":
		err = o.Extras.loadCounts(v, s)
	case side.Checksums.Counts != nil:
		err = side.loadCounts(ctx, v, s)
	}
	switch {
	case err != nil, o.SkipOutput:
	case o.Extras.Output != "":
		v.Output, err = o.Extras.loadOutput(ctx, v, s)
	case side.Checksums.Output != nil:
		v.Output, err = side.loadOutput(ctx, v, s)
	}
	if err != nil {
		return nil, err
	}
	return v, nil
}

// Info is what is known of a file of vectors without reading its rows.
type Info struct {
	Dim                  int
	Words                int // as the header promises; 0 without one
	Model                string
	Tokeniser            tokenise.Tokeniser
	HasOutput, HasCounts bool
	Files                []string // every file that Load reads, for a cache's key
}

// Describe reads the start of a file of vectors, and its side file if it has one.
func Describe(ctx context.Context, path string) (Info, error) {
	side, err := readSide(path)
	if err != nil {
		return Info{}, err
	}
	f, err := openFile(ctx, path, true)
	if err != nil {
		return Info{}, err
	}
	defer f.close()
	info := Info{
		Dim: f.dim, Words: max(f.promised, 0), Model: side.Model, Tokeniser: side.Tokeniser,
		HasOutput: side.Checksums.Output != nil, HasCounts: side.Checksums.Counts != nil,
		Files: append([]string{path}, side.files()...),
	}
	if f.npy {
		list, err := findWordList(ctx, path)
		if err != nil {
			return Info{}, err
		}
		info.Files = append(info.Files, list)
	}
	if side.saved() && (side.Dim != info.Dim || side.Words != info.Words) {
		return Info{}, side.stale(path)
	}
	return info, nil
}

// selection takes a file's rows in order, and keeps those that the options ask for.
type selection struct {
	keep      map[string]struct{} // folded tokens; nil keeps all
	keepFirst int
	pastFirst atomic.Bool // keepFirst words have been taken
	seen      *tokenise.Lexicon
	sums      *moments.Sums // nil unless asked for

	rows          int
	repeats, kept []int32 // rows of the file
	leading       int
	text          []byte // the kept words, end to end
	ends          []int
	input         *rowBuffer
}

func newSelection(dim int, o LoadOptions) *selection {
	s := &selection{keepFirst: o.KeepFirst, seen: tokenise.NewLexicon(), input: newRowBuffer(dim)}
	if o.Keep != nil {
		s.keep = make(map[string]struct{}, len(o.Keep))
		for _, token := range o.Keep {
			s.keep[Fold(token)] = struct{}{}
		}
	}
	if o.Moments {
		s.sums = moments.New(dim)
	}
	return s
}

func (s *selection) wanted(word []byte) bool {
	if s.keep == nil || s.keepFirst > 0 && !s.pastFirst.Load() {
		return true
	}
	_, listed := s.keep[Fold(rawbytes.String(word))]
	return listed
}

// needsValues runs ahead of take, so it may say yes to a word that take drops.
func (s *selection) needsValues(word []byte) bool { return s.sums != nil || s.wanted(word) }

func (s *selection) expect(rows int) {
	if s.keep != nil {
		rows = min(rows, s.keepFirst+len(s.keep))
	}
	s.input.expect(rows)
}

func (s *selection) take(ctx context.Context, word []byte, values []float32) {
	row, wanted := int32(s.rows), values != nil && s.wanted(word)
	s.rows++
	if !s.seen.Add(word) {
		s.repeats = append(s.repeats, row)
		return
	}
	if s.seen.Len() == s.keepFirst {
		s.pastFirst.Store(true)
	}
	if s.sums != nil {
		_ = s.sums.Add(ctx, values) // only the end of ctx fails it, which also ends the scan
	}
	if wanted {
		s.text = append(s.text, word...)
		s.kept = append(s.kept, row)
		s.ends = append(s.ends, len(s.text))
		s.input.add(values)
		if len(s.kept) == s.seen.Len() {
			s.leading++
		}
	}
}

func (s *selection) vectors() *Vectors {
	v := &Vectors{Words: cutWords(string(s.text), s.ends), Input: s.input.result(), Repeats: len(s.repeats)}
	if len(s.kept) < s.seen.Len() {
		v.part = &Whole{Size: s.seen.Len(), Leading: s.leading}
	}
	return v
}

// cutWords cuts text at each of ends, which ascend. The words share one allocation.
func cutWords(text string, ends []int) []string {
	words, start := make([]string, len(ends)), 0
	for i, end := range ends {
		words[i] = text[start:end]
		start = end
	}
	return words
}
