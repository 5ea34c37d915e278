package word2vec

import (
	"context"
	"slices"

	"sentbench/datasets/corpus"
	"sentbench/internal/kernel"
	"sentbench/internal/parallel"
	"sentbench/internal/rng"
)

const (
	// pieceIDs consecutive ids of the corpus are read at a time. Windows stop at
	// the ends of a piece, which loses about 1 pair in 1,000.
	pieceIDs = 1 << 13
	// blockPieces pieces, spread evenly over the corpus, are trained on together.
	blockPieces = 64
)

// token is a word that sub-sampling kept. Windows hold only tokens of one line.
type token struct{ word, line int32 }

// piece is scratch space for sampling one piece of the corpus.
type piece struct {
	ids    []int32
	tokens []token
}

// block is a part of an epoch with all its random choices made.
type block struct {
	tokens []token
	// windows has a run's windows for each shift of its context words.
	windows []*kernel.Matrix
	// order lists the runs as they are trained. They fill a whole number of groups.
	order  []int32
	pieces [blockPieces]piece
}

func (t *trainer) blocksPerEpoch() int {
	const blockIDs = pieceIDs * blockPieces
	return int((t.corpus.Len() + blockIDs - 1) / blockIDs)
}

// sampleBlock fills b with the number-th block of the training run.
func (t *trainer) sampleBlock(ctx context.Context, b *block, number int) error {
	perEpoch := t.blocksPerEpoch()
	err := parallel.For(ctx, blockPieces, func(i int) error {
		p := &b.pieces[i]
		from := min(t.corpus.Len(), int64(i*perEpoch+number%perEpoch)*pieceIDs)
		length := min(pieceIDs, int(t.corpus.Len()-from))
		p.ids = slices.Grow(p.ids[:0], length)[:length]
		if err := t.corpus.Read(p.ids, from); err != nil {
			return err
		}
		p.sample(t.frequencies.keep, int32(i*pieceIDs), rng.Key(t.cfg.Seed, "word2vec piece", number, i))
		return nil
	})
	if err != nil {
		return err
	}
	if t.cfg.CBoW {
		phase := below(t.cfg.Window, rng.Key(t.cfg.Seed, "word2vec radii", number))
		b.windows = []*kernel.Matrix{cbowWindows(t.shape, phase)}
	} else if b.windows == nil {
		b.windows = skipGramWindows(t.shape)
	}
	firstPlace := below(t.shape.stretch(), rng.Key(t.cfg.Seed, "word2vec stretches", number))
	runs, err := b.joinPieces(ctx, t.shape, firstPlace)
	b.shuffleRuns(runs, rng.Key(t.cfg.Seed, "word2vec order", number))
	return err
}

// below turns a generator's state into a uniform number from 0 to n−1.
func below(n int, state uint64) int { return int(rng.Mix(state) >> 32 * uint64(n) >> 32) }

// sample sub-samples the piece's ids, and numbers their lines from line on.
func (p *piece) sample(keep []uint32, line int32, state uint64) {
	tokens := slices.Grow(p.tokens[:0], len(p.ids))[:len(p.ids)]
	kept := 0
	for _, id := range p.ids {
		state += rng.Golden
		if id == corpus.EndOfLine {
			line++
		} else if int(id) < len(keep) {
			// The token is written in any case and kept by counting, since a
			// branch on chance cannot be predicted.
			tokens[kept] = token{word: id, line: line}
			kept += int((uint32(rng.Mix(state))>>1 - keep[id]) >> 31)
		}
	}
	p.tokens = tokens[:kept]
}

// joinPieces puts the pieces' tokens in a row, from the given place of the first
// stretch on, and returns the number of runs. Padding makes them fill whole groups.
func (b *block) joinPieces(ctx context.Context, s shape, firstPlace int) (int, error) {
	before, kept := s.overhang+firstPlace, 0
	var starts [blockPieces]int
	for i := range b.pieces {
		starts[i] = before + kept
		kept += len(b.pieces[i].tokens)
	}
	if kept == 0 {
		return 0, nil
	}
	groupTokens := s.stretch() * s.groupRuns
	stretches := (firstPlace + kept + groupTokens - 1) / groupTokens * s.groupRuns
	padding := stretches*s.stretch() + 2*s.overhang - kept
	b.tokens = slices.Grow(b.tokens[:0], kept+padding)[:kept+padding]
	err := parallel.For(ctx, blockPieces, func(i int) error {
		copy(b.tokens[starts[i]:], b.pieces[i].tokens)
		return nil
	})
	// Each added token is alone on its line. It still serves as a noise word, so
	// their words are drawn evenly from the block.
	for i := range padding {
		at := i
		if i >= before {
			at += kept
		}
		b.tokens[at] = token{word: b.tokens[before+i*kept/padding].word, line: int32(-1 - i)}
	}
	return stretches * s.stride * s.stride, err
}

// shuffleRuns orders the runs so that neighbours in the order are unrelated in
// the text. The block is read as many streams, which take turns in a random order.
// Each stream moves forward, so the words of its topic stay in the processor's cache.
func (b *block) shuffleRuns(runs int, state uint64) {
	const streams = 512
	turns := (runs + streams - 1) / streams
	b.order = b.order[:0]
	for turn := range turns {
		start := len(b.order)
		for run := turn; run < runs; run += turns {
			b.order = append(b.order, int32(run))
			shuffled := b.order[start:]
			state += rng.Golden
			other, last := below(len(shuffled), state), len(shuffled)-1
			shuffled[other], shuffled[last] = shuffled[last], shuffled[other]
		}
	}
}
