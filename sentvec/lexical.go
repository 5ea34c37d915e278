package sentvec

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"sentbench/datasets/tokenise"
	"sentbench/internal/parallel"
	"sentbench/stats/matrix"
	"sentbench/wordvec"
)

// A lexical method needs no word vectors. It gives a text a sparse row with a
// weight for each of its words, and drops the words that no fitted text holds.

// LexicalTokeniser splits texts for the lexical methods.
func LexicalTokeniser() tokenise.Tokeniser {
	return tokenise.Tokeniser{Kind: tokenise.Words, Case: tokenise.Fold}
}

// collection is what a lexical method learns from the texts that it is fitted on.
type collection struct {
	texts      float64
	meanLength float64   // in tokens
	holding    []float64 // for each word, how many of the texts hold it
}

// weigher replaces the counts of a text's words by their weights. fitted says
// whether the text is one of the collection.
type weigher func(words []int32, counts []float32, fitted bool)

// weighting is the definition of a lexical method.
type weighting struct {
	searchOnly bool
	fit        func(c collection) weigher
}

func registerLexical(info Info, w weighting) {
	info.File = registeringFile()
	encoders[info.Name] = &entry{Info: info, weighting: &w}
}

// Lexical reports whether the method weighs a text's own words, and so needs no word vectors.
func (m *Method) Lexical() bool { return m.encoder.weighting != nil }

// SearchOnly reports whether the method's rows mean something only as the dot
// product of a query with a document. The documents are the texts that it is fitted on.
func (m *Method) SearchOnly() bool { return m.Lexical() && m.encoder.weighting.searchOnly }

// NewLexicalBags counts the words of texts for the lexical methods. The words
// are numbered by falling count and then by their bytes, so that the order of
// the texts changes no sum.
func NewLexicalBags(ctx context.Context, texts *tokenise.Texts) (*Bags, error) {
	counts := make([]int, len(texts.Words))
	for _, id := range texts.IDs {
		if id >= 0 {
			counts[id]++
		}
	}
	order := counting(len(counts))
	slices.SortFunc(order, func(a, b int32) int {
		if counts[a] != counts[b] {
			return cmp.Compare(counts[b], counts[a])
		}
		return strings.Compare(texts.Words[a], texts.Words[b])
	})
	vocabulary := &wordvec.Vectors{Words: collect(order, func(id int32) string { return texts.Words[id] })}

	var unspaced tokenise.Coverage
	for id, word := range texts.Words {
		unspaced.Words += int64(counts[id])
		unspaced.CountClause(word, int64(counts[id]))
	}
	if err := unspaced.CheckSegmented(); err != nil {
		return nil, err
	}
	return countBags(ctx, texts.Len(), texts.Marked, &foundWords{vectors: vocabulary, words: texts.Words, rowOf: placesOf(order, len(order))})
}

// embedLexical is Embed for lexical methods.
func embedLexical(ctx context.Context, methods []*Method, texts *Bags, train []int) ([]Embedding, error) {
	fitted := slices.Repeat([]bool{train == nil}, texts.Len())
	for _, text := range train {
		fitted[text] = true
	}
	c := collection{holding: make([]float64, len(texts.vectors.Words))}
	tokens := 0
	for i, bag := range texts.Texts {
		if fitted[i] {
			c.texts++
			tokens += bag.Known
			for _, word := range bag.Rows {
				c.holding[word]++
			}
		}
	}
	if tokens == 0 {
		return nil, fmt.Errorf("the tokeniser finds no word in the %.0f texts that %s is fitted on", c.texts, methods[0])
	}
	c.meanLength = float64(tokens) / c.texts

	embeddings := make([]Embedding, len(methods))
	for i, m := range methods {
		rows, err := c.weighAll(ctx, texts, fitted, m.encoder.weighting.fit(c))
		if err != nil {
			return nil, err
		}
		embeddings[i].Sparse = rows
	}
	return embeddings, nil
}

// weighAll returns a row for each text.
func (c collection) weighAll(ctx context.Context, texts *Bags, fitted []bool, weigh weigher) (*matrix.Sparse, error) {
	sizes := make([]int, texts.Len())
	for i, bag := range texts.Texts {
		if fitted[i] {
			sizes[i] = len(bag.Rows)
			continue
		}
		for _, word := range bag.Rows {
			if c.holding[word] > 0 {
				sizes[i]++
			}
		}
	}
	rows := matrix.NewSparseSized(sizes, len(c.holding))
	return rows, parallel.Chunks(ctx, texts.Len(), chunkTexts, func(lo, hi int) error {
		for i := lo; i < hi; i++ {
			words, counts := rows.Row(i)
			bag, kept := texts.Texts[i], 0
			for k, word := range bag.Rows {
				if fitted[i] || c.holding[word] > 0 {
					words[kept] = word
					counts[kept] = bag.Counts[k]
					kept++
				}
			}
			weigh(words, counts, fitted[i])
		}
		return nil
	})
}
