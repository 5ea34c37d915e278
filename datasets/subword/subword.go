// Package subword runs the WordPiece and Unigram tokenisers that a Hugging Face
// tokenizer.json file describes. It gives the ids that the tokenizers library
// gives when it adds no special tokens. A file that uses any part of that
// library which is not implemented here is refused, with the part's name.
//
// A text goes through four stages: added tokens are cut out of it, the rest is
// normalised, a pre-tokeniser splits that into pieces, and the model turns each
// piece into tokens.
package subword

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"sentbench/internal/inputerr"
	"sentbench/internal/unpack"
)

// Limits on a tokenizer.json file. The largest multilingual ones are under a tenth of each.
const (
	MaxFileBytes = 256 << 20
	MaxTokens    = 8_000_000
)

// mostStages limits the normalisers and pre-tokenisers in a sequence. Model2Vec writes about 40.
const mostStages = 500

// none stands for no token.
const none = -1

// Tokeniser is a parsed tokenizer.json. It is safe for concurrent use.
type Tokeniser struct {
	tokens  []string // by id
	names   func() []string
	unknown int32
	longest int // ids that are kept of a text; 0 keeps all

	addedRaw, addedNormalised addedTokens
	normalisers               []normaliser
	splitters                 []splitter
	model                     model
	// wordByWord says that each run of characters between ASCII white space and
	// punctuation has the same tokens wherever it stands, so they can be cached.
	wordByWord bool

	mutex sync.Mutex
	idle  []*encoder
}

// model is the last stage, which turns a piece of text into tokens.
type model interface {
	appendIDs(ids []int32, piece []byte, scratch *[]step) []int32
	// find returns a token's id, or none.
	find(token string) int32
}

// document is the part of tokenizer.json that bears on ids. Its post-processor
// only adds special tokens, and its decoder is not used.
type document struct {
	Truncation *struct {
		Direction string `json:"direction"`
		MaxLength int    `json:"max_length"`
	} `json:"truncation"`
	Padding      *struct{}     `json:"padding"`
	AddedTokens  []addedToken  `json:"added_tokens"`
	Normaliser   *stage        `json:"normalizer"`
	PreTokeniser *stage        `json:"pre_tokenizer"`
	Model        modelDocument `json:"model"`
}

type modelDocument struct {
	Type       string          `json:"type"`
	Vocabulary json.RawMessage `json:"vocab"`

	UnknownToken string  `json:"unk_token"`
	Prefix       *string `json:"continuing_subword_prefix"`
	LongestWord  *int    `json:"max_input_chars_per_word"`

	UnknownID    *int32 `json:"unk_id"`
	ByteFallback bool   `json:"byte_fallback"`
}

// stage holds the keys of every supported normaliser and pre-tokeniser.
type stage struct {
	Type          string  `json:"type"`
	Normalisers   []stage `json:"normalizers"`
	PreTokenisers []stage `json:"pretokenizers"`

	CleanText    bool  `json:"clean_text"`
	SpaceChinese bool  `json:"handle_chinese_chars"`
	StripAccents *bool `json:"strip_accents"`
	Lowercase    bool  `json:"lowercase"`

	Pattern    struct{ String, Regex *string } `json:"pattern"`
	Content    string                          `json:"content"`
	StripLeft  bool                            `json:"strip_left"`
	StripRight bool                            `json:"strip_right"`
	CharsMap   []byte                          `json:"precompiled_charsmap"`

	Replacement    string `json:"replacement"`
	PrependScheme  string `json:"prepend_scheme"`
	AddPrefixSpace *bool  `json:"add_prefix_space"`
	Split          *bool  `json:"split"`
}

// flatten lists the stages of nested sequences in order.
func (s *stage) flatten() []stage {
	if s == nil {
		return nil
	}
	if s.Type != "Sequence" {
		return []stage{*s}
	}
	var stages []stage
	for _, inner := range slices.Concat(s.Normalisers, s.PreTokenisers) {
		stages = append(stages, inner.flatten()...)
	}
	return stages
}

// ErrUnsupported is the cause when a file uses a feature that is not implemented.
var ErrUnsupported = errors.New("is not supported")

func unsupported(format string, args ...any) error {
	return fmt.Errorf("%s %w; embed the texts with the model's own library, and give the result as precomputed vectors",
		fmt.Sprintf(format, args...), ErrUnsupported)
}

// Read reads a tokenizer.json file.
func Read(ctx context.Context, path string) (*Tokeniser, error) {
	file, err := unpack.Open(unpack.WithLimit(ctx, MaxFileBytes), path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(unpack.Text(file))
	if err != nil {
		return nil, err
	}
	t, err := Parse(data)
	if err != nil {
		return nil, &inputerr.Error{File: path, Err: err}
	}
	return t, nil
}

// Parse reads the content of a tokenizer.json file.
func Parse(data []byte) (*Tokeniser, error) {
	var d document
	if err := json.Unmarshal(data, &d); err != nil {
		return nil, fmt.Errorf("the tokeniser's JSON is damaged or cut short: %w", err)
	}
	t := new(Tokeniser)
	t.names = sync.OnceValue(t.makeNames)
	if err := t.setModel(d.Model); err != nil {
		return nil, err
	}
	if err := t.setStages(d.Normaliser.flatten(), d.PreTokeniser.flatten()); err != nil {
		return nil, err
	}
	if err := t.addTokens(d.AddedTokens); err != nil {
		return nil, err
	}
	if d.Padding != nil {
		return nil, unsupported("padding")
	}
	if cut := d.Truncation; cut != nil {
		if cut.Direction == "Left" || cut.MaxLength < 1 {
			return nil, unsupported("truncation from the left, or to no tokens,")
		}
		t.longest = cut.MaxLength
	}
	return t, nil
}

func (t *Tokeniser) setModel(d modelDocument) error {
	// Early files name no type.
	switch {
	case d.Type == "WordPiece", d.Type == "" && d.LongestWord != nil:
		return t.setWordPiece(d)
	case d.Type == "Unigram", d.Type == "" && d.UnknownID != nil:
		return t.setUnigram(d)
	case d.Type == "":
		return errors.New("the file holds no WordPiece or Unigram model")
	}
	return unsupported("the tokeniser model %.40q", d.Type)
}

func (t *Tokeniser) setStages(normalisers, preTokenisers []stage) error {
	if stages := len(normalisers) + len(preTokenisers); stages > mostStages {
		return fmt.Errorf("the tokeniser has %d stages, and the limit is %d", stages, mostStages)
	}
	t.wordByWord = len(preTokenisers) == 1 && preTokenisers[0].Type == "BertPreTokenizer"
	for _, s := range normalisers {
		made, err := newNormaliser(s)
		if err != nil {
			return err
		}
		t.normalisers = append(t.normalisers, made)
		t.wordByWord = t.wordByWord && slices.Contains([]string{"BertNormalizer", "Lowercase", "NFD", "StripAccents"}, s.Type)
	}
	if err := checkGrowth(normalisers); err != nil {
		return err
	}
	for _, s := range preTokenisers {
		made, err := newSplitter(s)
		if err != nil {
			return err
		}
		t.splitters = append(t.splitters, made)
	}
	return nil
}

// Len returns the number of ids.
func (t *Tokeniser) Len() int { return len(t.tokens) }

// continuation starts the name of a token that does not begin a word.
const continuation = "##"

// Names returns a distinct name for each id, free of line feeds. As in BERT's
// vocabulary, a token that begins a word is named by its text, and any other
// has "##" in front. A list of word frequencies then applies to either model.
// The result must not be changed.
func (t *Tokeniser) Names() []string { return t.names() }

func (t *Tokeniser) makeNames() []string {
	names := make([]string, len(t.tokens))
	taken := make(map[string]bool, len(names))
	for id, token := range t.tokens {
		name, begins := t.textOf(token)
		if !begins {
			name = continuation + name
		}
		for name == "" || taken[name] || strings.Contains(name, "\n") {
			name = fmt.Sprintf("%q#%d", name, id)
		}
		names[id] = name
		taken[name] = true
	}
	return names
}

// textOf returns a token without the mark of its place, and whether it begins a word.
func (t *Tokeniser) textOf(token string) (text string, begins bool) {
	for _, s := range t.splitters {
		if s.space != "" {
			return strings.CutPrefix(token, s.space)
		}
	}
	if m, ok := t.model.(*wordPiece); ok && m.prefix != "" {
		text, continues := strings.CutPrefix(token, m.prefix)
		return text, !continues
	}
	return token, true
}

// Words lists, in order of id, the words that are one token each. Added tokens,
// such as [CLS], are no words.
func (t *Tokeniser) Words() []string {
	e := t.borrow()
	defer t.giveBack(e)
	var words []string
	var ids []int32
	for id, token := range t.tokens {
		word, begins := t.textOf(token)
		if !begins || t.addedRaw.has(int32(id)) || t.addedNormalised.has(int32(id)) {
			continue
		}
		ids, _ = e.appendIDs(ids[:0], word)
		if len(ids) == 1 && ids[0] == int32(id) && ids[0] != t.unknown {
			words = append(words, word)
		}
	}
	return words
}
