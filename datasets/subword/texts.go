package subword

import (
	"context"
	"iter"
	"slices"
	"strings"

	"sentbench/datasets/tokenise"
	"sentbench/internal/parallel"
)

// AppendTexts appends the known tokens of each text, then its coverage for
// [tokenise.CutCoverage], and then [tokenise.Mark]. fold lower-cases the texts first.
func (t *Tokeniser) AppendTexts(ids []int32, texts iter.Seq[string], fold bool) []int32 {
	e := t.borrow()
	defer t.giveBack(e)
	isUnknown := func(id int32) bool { return id == t.unknown }
	for text := range texts {
		if fold {
			text = tokenise.Lower(strings.ToValidUTF8(text, "\ufffd"))
		}
		start := len(ids)
		var words int
		ids, words = e.appendIDs(ids, text)
		covered := words
		if slices.Contains(ids[start:], t.unknown) {
			ids = ids[:start+len(slices.DeleteFunc(ids[start:], isUnknown))]
			covered = min(words, e.countCovered(text))
		}
		ids = append(tokenise.AppendCoverage(ids, words, covered), tokenise.Mark)
	}
	return ids
}

// countCovered counts the words of a text of which no part is unknown.
func (e *encoder) countCovered(text string) (covered int) {
	var ids []int32
	for word := range tokenise.WordsOf(text) {
		ids, _ = e.appendIDs(ids[:0], word)
		if !slices.Contains(ids, e.unknown) {
			covered++
		}
	}
	return covered
}

// Texts tokenises a collection on every idle core. The result's words are [Tokeniser.Names].
func (t *Tokeniser) Texts(ctx context.Context, texts []string, fold bool) (*tokenise.Texts, error) {
	const batchTexts = 256
	batches := make([][]int32, (len(texts)+batchTexts-1)/batchTexts)
	err := parallel.Chunks(ctx, len(texts), batchTexts, func(lo, hi int) error {
		batches[lo/batchTexts] = t.AppendTexts(nil, slices.Values(texts[lo:hi]), fold)
		return nil
	})
	if err != nil {
		return nil, err
	}
	result := &tokenise.Texts{Words: t.Names(), Offsets: make([]int, 1, len(texts)+1)}
	for _, ids := range batches {
		result.Append(ids)
	}
	return result, nil
}
