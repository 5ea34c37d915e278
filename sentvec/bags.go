package sentvec

import (
	"context"
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"sentbench/datasets/tokenise"
	"sentbench/internal/parallel"
	"sentbench/wordvec"
)

const (
	// LeastCoverage is the share of tokens that must have a vector. Below it,
	// the vectors are of another language or letter case than the texts.
	LeastCoverage = 0.2
	// chunkTexts is how many texts a goroutine takes at a time.
	chunkTexts = 256
)

// Bag is one text without its word order.
type Bag struct {
	Rows   []int32   // its distinct known words, as rising rows of the word vectors
	Counts []float32 // how often each occurs
	Known  int       // |S|, the sum of Counts
	Tokens int       // its words, known or not, as the words tokeniser finds them

	coverage tokenise.Coverage
	leading  []int32 // the rows of its first tokens, if it has more than its model's own library takes
}

// Bags is a collection of texts, looked up in one set of word vectors.
type Bags struct {
	Texts   []Bag
	vectors *wordvec.Vectors
	arena   *arena // nil unless the texts are a part from [Recycling]
}

// NewBags looks texts up in v, in time linear in their tokens. They must have
// been split by v's tokeniser.
func NewBags(ctx context.Context, texts *tokenise.Texts, v *wordvec.Vectors) (*Bags, error) {
	found, err := lookUpWords(ctx, texts.Words, v)
	if err != nil {
		return nil, err
	}
	return countBags(ctx, texts.Len(), texts.Marked, found)
}

// foundWords is the distinct tokens of some texts, as looked up in word vectors.
type foundWords struct {
	vectors *wordvec.Vectors
	words   []string
	rowOf   []int32 // -1 for a token without a vector
	wordsIn []int32 // how many words each token holds; only for the spaces tokeniser
}

func lookUpWords(ctx context.Context, words []string, v *wordvec.Vectors) (*foundWords, error) {
	found := &foundWords{vectors: v, words: words, rowOf: make([]int32, len(words))}
	if v.Tokeniser.Kind == tokenise.Spaces {
		found.wordsIn = make([]int32, len(words))
	}
	return found, parallel.Chunks(ctx, len(words), 1<<12, func(lo, hi int) error {
		for id := lo; id < hi; id++ {
			row, known := v.Lookup(words[id])
			if !known {
				row = -1
			}
			found.rowOf[id] = row
			if found.wordsIn != nil {
				found.wordsIn[id] = int32(tokenise.CountWords(words[id]))
			}
		}
		return nil
	})
}

// countBags makes the bags of n texts, each a list of indices into found's words.
func countBags(ctx context.Context, n int, text func(i int) []int32, found *foundWords) (*Bags, error) {
	v := found.vectors
	b := &Bags{Texts: make([]Bag, n), vectors: v}
	newScratch := func() *tally { return newTally(len(v.Words)) }
	return b, forChunks(ctx, b.Len(), chunkTexts, newScratch, func(t *tally, lo, hi int) error {
		t.rows, t.counts = t.rows[:0], t.counts[:0]
		var ends [chunkTexts]int
		for i := lo; i < hi; i++ {
			if v.Tokeniser.IsForeign() {
				b.Texts[i] = t.addForeign(text(i), found)
			} else {
				b.Texts[i] = t.add(text(i), found.words, found.rowOf)
			}
			t.drain()
			ends[i-lo] = len(t.rows)
		}
		rows, counts, start := slices.Clone(t.rows), slices.Clone(t.counts), 0
		for i, end := range ends[:hi-lo] {
			b.Texts[lo+i].Rows, b.Texts[lo+i].Counts = rows[start:end:end], counts[start:end:end]
			start = end
		}
		return nil
	})
}

// tally counts rows and lists them in rising order without sorting: a bit marks
// each row seen, and a bit of a second level each 64 rows that hold a mark.
type tally struct {
	seen          []uint32
	marks, groups []uint64
	rows          []int32
	counts        []float32
	unknown       []int32 // scratch space for add
}

func newTally(words int) *tally {
	return &tally{seen: make([]uint32, words), marks: make([]uint64, words>>6+1), groups: make([]uint64, words>>12+1)}
}

// add counts the rows of one text, and returns its Bag without them.
func (t *tally) add(ids []int32, words []string, rowOf []int32) Bag {
	seen, marks, groups := t.seen, t.marks, t.groups
	unknown, hasMarkers := t.unknown[:0], false
	known := 0
	for _, id := range ids {
		if id < 0 {
			hasMarkers = true
		} else if row := rowOf[id]; row < 0 {
			unknown = append(unknown, id)
		} else {
			seen[row]++
			marks[row>>6] |= 1 << (row & 63)
			groups[row>>12] |= 1 << (row >> 6 & 63)
			known++
		}
	}
	t.unknown = unknown
	var coverage tokenise.Coverage
	if hasMarkers {
		coverage = tokenise.Cover(ids, words, rowOf)
	} else { // each token is a whole word, so the known ones need no second pass
		coverage = tokenise.Cover(unknown, words, rowOf)
		coverage.Add(tokenise.Coverage{Words: int64(known), Covered: int64(known)})
	}
	return Bag{Known: known, Tokens: int(coverage.Words), coverage: coverage}
}

// addForeign is add for the tokeniser of another tool's model, whose tokens
// may be parts of a word, several words or none.
func (t *tally) addForeign(ids []int32, found *foundWords) Bag {
	ids, coverage := tokenise.CutCoverage(ids)
	if found.wordsIn != nil {
		for _, id := range ids {
			coverage.Words += int64(found.wordsIn[id])
			if found.rowOf[id] >= 0 {
				coverage.Covered += int64(found.wordsIn[id])
			}
		}
	}
	bag := Bag{Known: t.add(ids, found.words, found.rowOf).Known, Tokens: int(coverage.Words), coverage: coverage}
	if p := found.vectors.Pooling; p != nil && p.MostTokens > 0 && bag.Known > p.MostTokens {
		bag.leading = make([]int32, 0, p.MostTokens)
		for i := 0; len(bag.leading) < p.MostTokens; i++ {
			if row := found.rowOf[ids[i]]; row >= 0 {
				bag.leading = append(bag.leading, row)
			}
		}
	}
	return bag
}

// drain appends what was counted to t.rows and t.counts, and starts afresh.
func (t *tally) drain() {
	rows, counts := t.rows, t.counts
	for g, group := range t.groups {
		for ; group != 0; group &= group - 1 {
			m := g<<6 + bits.TrailingZeros64(group)
			for mark := t.marks[m]; mark != 0; mark &= mark - 1 {
				row := m<<6 + bits.TrailingZeros64(mark)
				rows = append(rows, int32(row))
				counts = append(counts, float32(t.seen[row]))
				t.seen[row] = 0
			}
			t.marks[m] = 0
		}
		t.groups[g] = 0
	}
	t.rows, t.counts = rows, counts
}

// Len returns the number of texts.
func (b *Bags) Len() int { return len(b.Texts) }

// Pick returns the texts with the given indices, sharing their memory.
func (b *Bags) Pick(indices []int) *Bags {
	picked := &Bags{Texts: make([]Bag, len(indices)), vectors: b.vectors}
	for i, index := range indices {
		picked.Texts[i] = b.Texts[index]
	}
	return picked
}

// used returns the rows that the texts hold, rising.
func (b *Bags) used() (rows []int32) {
	held := make([]bool, len(b.vectors.Words))
	for _, bag := range b.Texts {
		for _, row := range bag.Rows {
			held[row] = true
		}
	}
	for row, isHeld := range held {
		if isHeld {
			rows = append(rows, int32(row))
		}
	}
	return rows
}

// Census counts the texts and their tokens.
func (b *Bags) Census() Census {
	var c Census
	c.Add(b)
	return c
}

// Coverage returns the share of words that reach a vector whole.
func (b *Bags) Coverage() float64 { return b.Census().Coverage() }

// Empty returns the number of texts with no known token.
func (b *Bags) Empty() int { return b.Census().Empty }

// Census says how well word vectors cover some texts.
type Census struct {
	Texts, Empty int
	Tokens       int64 // words, as the words tokeniser finds them
	Known        int64 // tokens of the vectors' own tokeniser that have a vector: the sum of |S|

	coverage tokenise.Coverage
}

// Add counts more texts.
func (c *Census) Add(b *Bags) {
	c.Texts += b.Len()
	for _, bag := range b.Texts {
		c.coverage.Add(bag.coverage)
		c.Known += int64(bag.Known)
		if bag.Known == 0 {
			c.Empty++
		}
	}
	c.Tokens = c.coverage.Words
}

// Coverage returns the share of words that reach a vector whole, or 0 without words.
func (c Census) Coverage() float64 { return float64(c.coverage.Covered) / float64(max(1, c.Tokens)) }

// Check refuses texts that are written without spaces, or of whose words less
// than LeastCoverage reach a vector.
func (c Census) Check() error {
	if c.Texts == 0 {
		return errors.New("there are no texts")
	}
	if c.Tokens == 0 && c.Known > 0 { // a model has vectors for punctuation too
		return nil
	}
	if c.Tokens == 0 {
		return fmt.Errorf("the tokeniser finds no word in the %d texts", c.Texts)
	}
	if err := c.coverage.CheckSegmented(); err != nil {
		return err
	}
	advice := coverageAdvice
	if 2*c.coverage.Cut > c.Tokens-c.coverage.Covered {
		advice = fmt.Sprintf("the text8 tokeniser dropped letters from %d of them, so use the words tokeniser", c.coverage.Cut)
	}
	if c.Coverage() < LeastCoverage {
		return fmt.Errorf("the vectors cover only %.1f%% of the texts' %d tokens, and at least %.0f%% is needed; %s",
			100*c.Coverage(), c.Tokens, 100*LeastCoverage, advice)
	}
	return nil
}

const coverageAdvice = "check their language, tokeniser and letter case"

// renumber returns the same texts with each row r replaced by place[r]. The
// result indexes a table of the caller's, and no longer the word vectors.
func (b *Bags) renumber(place []int32) *Bags {
	size := 0
	for _, bag := range b.Texts {
		size += len(bag.Rows)
	}
	rows, texts := make([]int32, size), slices.Clone(b.Texts)
	for i, bag := range texts {
		for j, row := range bag.Rows {
			rows[j] = place[row]
		}
		texts[i].Rows = rows[:len(bag.Rows)]
		rows = rows[len(bag.Rows):]
	}
	return &Bags{Texts: texts, arena: b.arena}
}

// placesOf inverts a list of rows: the result gives each one's place in it.
func placesOf(rows []int32, words int) []int32 {
	place := make([]int32, words)
	for i, row := range rows {
		place[row] = int32(i)
	}
	return place
}

func counting(n int) []int32 {
	list := make([]int32, n)
	for i := range list {
		list[i] = int32(i)
	}
	return list
}

// forChunks is parallel.Chunks with scratch space for each goroutine.
func forChunks[S any](ctx context.Context, n, size int, newScratch func() S, do func(scratch S, lo, hi int) error) error {
	return parallel.ForWith(ctx, (n+size-1)/size, newScratch, func(scratch S, i int) error {
		return do(scratch, i*size, min(n, (i+1)*size))
	})
}
