package cooccur

import (
	"context"

	"sentbench/datasets/corpus"
)

// segment is a stretch of the corpus without its unknown words. Its first and
// last window of ids serve only as neighbours: they overlap the segments on
// either side, or else are ends of lines.
type segment struct {
	ids    []int32
	places []int32 // indices into ids, grouped by word
	starts []int32 // word w has places[starts[w]:starts[w+1]]
	read   int64   // how much of the corpus has been taken
	last   bool

	corpus              *corpus.Corpus
	words, window, size int
}

func newSegment(c *corpus.Corpus, o Options, size int) *segment {
	size = int(min(int64(size), c.Len()))
	s := &segment{
		ids: make([]int32, 0, size+3*o.Window), places: make([]int32, size+o.Window), starts: make([]int32, o.Words+2),
		corpus: c, words: o.Words, window: o.Window, size: size,
	}
	s.pad()
	s.pad()
	return s
}

func (s *segment) pad() {
	for range s.window {
		s.ids = append(s.ids, corpus.EndOfLine)
	}
}

func (s *segment) placesOf(word int) []int32 { return s.places[s.starts[word]:s.starts[word+1]] }

// advance moves on to the next stretch.
func (s *segment) advance(ctx context.Context) error {
	overlap := 2 * s.window
	s.ids = append(s.ids[:0], s.ids[len(s.ids)-overlap:]...)
	fresh := s.ids[overlap : overlap+int(min(int64(s.size), s.corpus.Len()-s.read))]
	if err := s.corpus.Read(fresh, s.read); err != nil {
		return err
	}
	s.read += int64(len(fresh))
	for _, id := range fresh {
		if int(id) < s.words {
			s.ids = append(s.ids, id)
		}
	}
	s.last = s.read == s.corpus.Len()
	if s.last {
		s.pad()
	}
	s.index()
	return ctx.Err()
}

// index sorts the places by word, by counting.
func (s *segment) index() {
	centres := s.ids[s.window : len(s.ids)-s.window]
	clear(s.starts)
	for _, id := range centres {
		if id != corpus.EndOfLine {
			s.starts[id+2]++
		}
	}
	for i := 2; i < len(s.starts); i++ {
		s.starts[i] += s.starts[i-1]
	}
	// Filling a word's places moves its entry on to where the next word starts.
	next := s.starts[1:]
	for i, id := range centres {
		if id != corpus.EndOfLine {
			s.places[next[id]] = int32(s.window + i)
			next[id]++
		}
	}
}
