// Package pretrained opens whatever a user may give as vectors: a file of word
// vectors, a fastText model, or the folder of a Model2Vec model. Each becomes
// [wordvec.Vectors], on which every encoder works.
package pretrained

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"sentbench/configs/settings"
	"sentbench/datasets/subword"
	"sentbench/datasets/tokenise"
	"sentbench/internal/inputerr"
	"sentbench/wordvec"
	"sentbench/wordvec/fasttext"
	"sentbench/wordvec/model2vec"
)

// Source is vectors that have been checked, and not yet loaded.
type Source struct {
	wordvec.Info
	// Pooling is nil unless the source's own library embeds texts.
	Pooling *wordvec.Pooling

	// Subwords splits texts for a Model2Vec model, and is nil for any other source.
	Subwords      *subword.Tokeniser
	TokeniserFile string // from which Subwords was read

	path      string
	extras    wordvec.Extras
	fastText  *fasttext.Model
	model2Vec *model2vec.Model
}

// model2VecTokens is how many of a text's tokens Model2Vec's library takes.
const model2VecTokens = 512

// Open tells what path holds, and reads all but its vectors.
func Open(ctx context.Context, path string, extras wordvec.Extras) (*Source, error) {
	s := &Source{path: path, extras: extras}
	if filepath.Ext(path) == filepath.Ext(model2vec.TensorsFile) {
		return nil, inputerr.At(path, 0, "give the model's folder, which also holds its tokeniser")
	}
	var err error
	if info, statErr := os.Stat(path); statErr == nil && info.IsDir() {
		err = s.openModel2Vec(ctx)
	} else if fasttext.Is(ctx, path) {
		err = s.openFastText(ctx)
	} else {
		s.Info, err = wordvec.Describe(ctx, path)
		if err == nil {
			err = s.Add(extras)
		}
	}
	if err != nil {
		return nil, err
	}
	if s.IsModel() && extras != (wordvec.Extras{}) {
		return nil, inputerr.At(path, 0, "output vectors and counts can be added to a file of word vectors, and this is a whole model; "+
			"for other word frequencies, use the method's setting frequencies")
	}
	return s, nil
}

func (s *Source) openModel2Vec(ctx context.Context) error {
	m, err := model2vec.Open(ctx, s.path)
	if err != nil {
		return err
	}
	s.model2Vec = m
	s.Subwords = m.Tokeniser
	s.TokeniserFile = m.TokeniserFile
	s.Pooling = &wordvec.Pooling{MostTokens: model2VecTokens, UnitLength: m.Normalise}
	s.Info = wordvec.Info{
		Dim: m.Dim, Words: m.Tokeniser.Len(), Model: "model2vec", Files: m.Files,
		Tokeniser: tokenise.Tokeniser{Kind: tokenise.Model, Case: tokenise.Auto},
	}
	return nil
}

func (s *Source) openFastText(ctx context.Context) error {
	m, err := fasttext.Open(ctx, s.path)
	if err != nil {
		return err
	}
	s.fastText = m
	if m.Kind != "supervised" { // a classifier also adds rows for runs of words, which a bag does not keep
		s.Pooling = &wordvec.Pooling{UnitTokens: true}
	}
	s.Info = wordvec.Info{
		Dim: m.Dim, Words: len(m.Words), Model: m.Kind, Files: []string{s.path}, HasOutput: m.HasOutput, HasCounts: true,
		Tokeniser: tokenise.Tokeniser{Kind: tokenise.Spaces, Case: tokenise.Auto},
	}
	return nil
}

// IsModel reports whether the source makes vectors for words that it does not
// list. Load and LoadWords then differ.
func (s *Source) IsModel() bool { return s.fastText != nil || s.model2Vec != nil }

// ChooseTokeniser applies a user's choices, either of which may be empty, to a source's usual tokeniser.
func ChooseTokeniser(usual tokenise.Tokeniser, kind, letterCase string) (tokenise.Tokeniser, error) {
	kind = cmp.Or(kind, usual.Kind)
	letterCase = cmp.Or(letterCase, usual.Case)
	switch {
	case kind == usual.Kind && usual.IsForeign():
		t, err := tokenise.New(tokenise.Words, letterCase)
		t.Kind = kind
		return t, err
	case usual.Kind == tokenise.Model:
		return usual, settings.Errorf("tokeniser", "a Model2Vec model works only with its own tokeniser, and not with %s", kind)
	}
	return tokenise.New(kind, letterCase)
}

// Load returns the vectors of the tokens that t finds in texts.
func (s *Source) Load(ctx context.Context, t tokenise.Tokeniser, o wordvec.LoadOptions) (v *wordvec.Vectors, err error) {
	switch {
	case s.model2Vec != nil:
		v = &wordvec.Vectors{Words: s.Subwords.Names(), Model: s.Model}
		v.Input, err = s.model2Vec.Vectors(ctx)
	case s.fastText != nil:
		v, err = s.loadFastText(ctx, t, o)
	default:
		o.Extras = s.extras
		v, err = wordvec.Load(ctx, s.path, o)
	}
	if err != nil {
		return nil, err
	}
	v.Tokeniser = t
	v.Pooling = s.Pooling
	return v, nil
}

// LoadWords returns the vectors of whole words, for word-level tasks. A model
// lists its own words first, and then those of o.Keep that it composes.
func (s *Source) LoadWords(ctx context.Context, t tokenise.Tokeniser, o wordvec.LoadOptions) (v *wordvec.Vectors, err error) {
	if !s.IsModel() {
		return s.Load(ctx, t, o)
	}
	t.Kind = tokenise.Words
	if t.Case != tokenise.Keep && o.Keep != nil {
		// Otherwise an unseen word's vector would be that of whichever spelling some task has.
		folded := make([]string, len(o.Keep))
		for i, word := range o.Keep {
			folded[i] = wordvec.Fold(word)
		}
		o.Keep = folded
	}
	if s.fastText != nil {
		return s.Load(ctx, t, o)
	}
	return s.loadModel2VecWords(ctx, t, o)
}
