package pretrained

import (
	"context"
	"slices"

	"sentbench/datasets/tokenise"
	"sentbench/internal/kernel"
	"sentbench/internal/parallel"
	"sentbench/wordvec"
	"sentbench/wordvec/fasttext"
)

// chooseWords returns the words of a vocabulary that the options ask for, in its
// order, and then the other words of o.Keep that can be composed, sorted. No two
// words change places when others are added. places gives each one's place in
// the vocabulary, or fasttext.Unseen.
func chooseWords(vocabulary []string, composes func(string) bool, t tokenise.Tokeniser, o wordvec.LoadOptions) (words []string, places []int) {
	unseen := make(map[string]struct{}, len(o.Keep))
	folded := map[string]bool{} // empty if a look-up tries no other spelling
	for _, word := range o.Keep {
		unseen[word] = struct{}{}
		if t.Kind != tokenise.Spaces && t.Case != tokenise.Keep {
			folded[wordvec.Fold(word)] = true
		}
	}
	for place, word := range vocabulary {
		_, kept := unseen[word]
		if kept || o.Keep == nil || place < o.KeepFirst || len(folded) > 0 && folded[wordvec.Fold(word)] {
			words = append(words, word)
			places = append(places, place)
			delete(unseen, word)
		}
	}
	seen := len(words)
	for word := range unseen {
		if composes(word) {
			words = append(words, word)
			places = append(places, fasttext.Unseen)
		}
	}
	slices.Sort(words[seen:])
	return words, places
}

// leading counts the places that are the vocabulary's first, with none missing.
func leading(places []int) int {
	n := 0
	for n < len(places) && places[n] == n {
		n++
	}
	return n
}

func (s *Source) loadFastText(ctx context.Context, t tokenise.Tokeniser, o wordvec.LoadOptions) (*wordvec.Vectors, error) {
	m := s.fastText
	words, places := chooseWords(m.Words, m.Composes, t, o)
	v := &wordvec.Vectors{Words: words, Model: m.Kind, Counts: make([]int64, len(words))}
	for row, place := range places {
		if place != fasttext.Unseen {
			v.Counts[row] = m.Counts[place]
		}
	}
	for _, count := range m.Counts {
		v.Tokens += count
	}
	var moments *wordvec.Moments
	var err error
	if o.Moments {
		if moments, err = fastTextMoments(ctx, m); err != nil {
			return nil, err
		}
	}
	v.SetWhole(wordvec.Whole{Size: len(m.Words), Leading: leading(places), Counts: m.Counts}, moments)
	v.Input, v.Output, err = m.Vectors(ctx, words, places, m.HasOutput && !o.SkipOutput)
	return v, err
}

// fastTextMoments reads the file once for each half gigabyte of its words' vectors.
func fastTextMoments(ctx context.Context, m *fasttext.Model) (*wordvec.Moments, error) {
	const passBytes = 512 << 20
	passWords := passBytes / (4 * kernel.StrideFor(m.Dim))
	passes := (len(m.Words) + passWords - 1) / passWords
	return wordvec.MomentsOfParts(ctx, m.Dim, passes, func(pass int) (*wordvec.Matrix, error) {
		first := pass * passWords
		words := m.Words[first:min(first+passWords, len(m.Words))]
		places := make([]int, len(words))
		for i := range places {
			places[i] = first + i
		}
		input, _, err := m.Vectors(ctx, words, places, false)
		return input, err
	})
}

// loadModel2VecWords gives each word the mean of its tokens. A word with an unknown part has none.
func (s *Source) loadModel2VecWords(ctx context.Context, t tokenise.Tokeniser, o wordvec.LoadOptions) (*wordvec.Vectors, error) {
	tokens, err := s.model2Vec.Vectors(ctx)
	if err != nil {
		return nil, err
	}
	vocabulary := s.Subwords.Words()
	words, places := chooseWords(vocabulary, func(word string) bool {
		ids := s.Subwords.IDs(word)
		return len(ids) > 0 && !slices.Contains(ids, s.Subwords.Unknown())
	}, t, o)
	v := &wordvec.Vectors{Words: words, Input: wordvec.NewMatrix(len(words), s.Dim), Model: s.Model, Tokeniser: t}
	v.SetWhole(wordvec.Whole{Size: len(vocabulary), Leading: leading(places)}, nil)
	return v, parallel.Chunks(ctx, len(words), 1<<12, func(lo, hi int) error {
		for row := lo; row < hi; row++ {
			ids := s.Subwords.IDs(words[row])
			for _, id := range ids {
				kernel.Axpy(v.Input.Row(row), 1/float32(len(ids)), tokens.Row(int(id)))
			}
		}
		return nil
	})
}
