package cooccur

import (
	"context"

	"sentbench/datasets/corpus"
	"sentbench/internal/parallel"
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
		ids: make([]int32, 0, size+3*o.Window), places: make([]int32, size+o.Window), starts: make([]int32, o.Words+1),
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
	return s.index(ctx)
}

// index sorts the places by word, by counting. Each task takes a stretch of
// the text, and has a counter of its own for every word.
func (s *segment) index(ctx context.Context) error {
	centres := s.ids[s.window : len(s.ids)-s.window]
	// The counters never take more room than the text does.
	tasks := min(parallel.Jobs(ctx), 1+len(centres)/(1+s.words))
	stretch := 1 + len(centres)/tasks
	next := make([][]int32, (len(centres)+stretch-1)/stretch)
	err := parallel.Chunks(ctx, len(centres), stretch, func(lo, hi int) error {
		counts := make([]int32, s.words)
		for _, id := range centres[lo:hi] {
			if id != corpus.EndOfLine {
				counts[id]++
			}
		}
		next[lo/stretch] = counts
		return nil
	})
	if err != nil {
		return err
	}

	// Each count becomes the position of that stretch's first place of the word.
	var filled int32
	for word := range s.words {
		for _, counts := range next {
			count := counts[word]
			counts[word] = filled
			filled += count
		}
		s.starts[word+1] = filled
	}

	return parallel.Chunks(ctx, len(centres), stretch, func(lo, hi int) error {
		next := next[lo/stretch]
		for i := lo; i < hi; i++ {
			if id := centres[i]; id != corpus.EndOfLine {
				s.places[next[id]] = int32(s.window + i)
				next[id]++
			}
		}
		return nil
	})
}
