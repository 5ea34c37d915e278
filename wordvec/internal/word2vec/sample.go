package word2vec

import (
	"context"
	"slices"

	"sentbench/datasets/corpus"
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

// token is a word that sub-sampling kept, with the window drawn for it.
type token struct {
	word int32
	// before and after count the window's tokens on each side, within the line.
	before, after int16
}

// piece is scratch space for sampling one piece of the corpus.
type piece struct {
	ids    []int32
	tokens []token
}

// block is a part of an epoch with all its random choices made.
type block struct {
	tokens []token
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
		p.sample(t.frequencies.keep, t.cfg.Window, rng.Key(t.cfg.Seed, "word2vec piece", number, i))
		return nil
	})
	if err != nil {
		return err
	}
	b.tokens = b.tokens[:0]
	for i := range b.pieces {
		b.tokens = append(b.tokens, b.pieces[i].tokens...)
	}
	b.shuffleRuns(b.pad(t.shape), rng.Key(t.cfg.Seed, "word2vec order", number))
	return nil
}

// sample sub-samples the piece's ids, and draws a window for each token that is kept.
func (p *piece) sample(keep []uint32, window int, state uint64) {
	tokens := slices.Grow(p.tokens[:0], len(p.ids))[:len(p.ids)]
	lineStart, kept := 0, 0
	for _, id := range p.ids {
		state += rng.Golden
		if id == corpus.EndOfLine {
			cutWindows(tokens[lineStart:kept], window)
			lineStart = kept
		} else if int(id) < len(keep) {
			// The token is written in any case and kept by counting, since a
			// branch on chance cannot be predicted.
			random := rng.Mix(state)
			radius := 1 + int16(random>>32*uint64(window)>>32)
			tokens[kept] = token{word: id, before: radius, after: radius}
			kept += int((uint32(random)>>1 - keep[id]) >> 31)
		}
	}
	cutWindows(tokens[lineStart:kept], window)
	p.tokens = tokens[:kept]
}

// cutWindows stops the windows of a line's tokens at its ends.
func cutWindows(line []token, window int) {
	for distance := range min(window, len(line)) {
		first, last := &line[distance], &line[len(line)-1-distance]
		first.before = min(first.before, int16(distance))
		last.after = min(last.after, int16(distance))
	}
}

// pad adds tokens until they fill a whole number of groups, and returns the number
// of runs. The added tokens have empty windows, but they serve as noise words, so
// their words are drawn evenly from the block.
func (b *block) pad(s shape) int {
	stretch := runPositions * s.stride
	stretches := roundUp(len(b.tokens), stretch*s.groupRuns) / stretch
	if stretches == 0 {
		return 0
	}
	// The last run's context words may lie up to a stride further on.
	kept := len(b.tokens)
	missing := stretches*stretch + s.stride - kept
	for i := range missing {
		b.tokens = append(b.tokens, token{word: b.tokens[i*kept/missing].word})
	}
	return stretches * s.stride * s.stride
}

// shuffleRuns orders the runs so that neighbours in the order are unrelated in
// the text. The block is read as many streams, which take turns in a random order.
// Each stream moves forward, so the words of its topic stay in the processor's cache.
func (b *block) shuffleRuns(runs int, state uint64) {
	const streams = 512
	turns := roundUp(runs, streams) / streams
	b.order = b.order[:0]
	for turn := range turns {
		start := len(b.order)
		for run := turn; run < runs; run += turns {
			b.order = append(b.order, int32(run))
			shuffled := b.order[start:]
			state += rng.Golden
			other, last := rng.Mix(state)>>32*uint64(len(shuffled))>>32, len(shuffled)-1
			shuffled[other], shuffled[last] = shuffled[last], shuffled[other]
		}
	}
}

func roundUp(n, unit int) int { return (n + unit - 1) / unit * unit }
