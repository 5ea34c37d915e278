package subword

import (
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sentbench/datasets/tokenise"
	"sentbench/internal/modeltest"
)

var bert = modeltest.WordPiece("the", "cat", "##s", "un", "##able", "able", "cafe", "雨", ",", "'", "s", "[", "]", "i", "a", "##a", "9")

// unigramWith returns a tokenizer.json with some more keys.
func unigramWith(keys string) string {
	return `{` + keys + `, "model": {"type": "Unigram", "unk_id": 0, "vocab": [["<unk>", 0.0], ["▁", -2.0], ["▁a", -3.0], ["a", -4.0],
		["b", -4.0], ["ab", -4.5], ["▁ab", -8.0], ["c", -4.0], ["▁a▁c", -1.0], ["!", -4.0]]}}`
}

func metaspace(split bool) string {
	return fmt.Sprintf(`"pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always", "split": %v}`, split)
}

func added(content, flags string) string {
	token := `{"id": 10, "content": "` + content + `", "single_word": false, "lstrip": false, "rstrip": false, "normalized": false, "special": false}`
	for flag := range strings.FieldsSeq(flags) {
		token = strings.Replace(token, flag+`": false`, flag+`": true`, 1)
	}
	return `"added_tokens": [` + token + `], "normalizer": {"type": "Lowercase"}, ` + metaspace(true)
}

func normalisedBy(stages string) string {
	return unigramWith(metaspace(true) + `, "normalizer": {"type": "Sequence", "normalizers": [` + stages + `]}`)
}

// precompiled returns a normaliser whose table replaces "x" by "ab".
func precompiled() string {
	const leaf, value = 1 << 8, 1 << 31
	units := make([]uint32, 256)
	units['x'] = 'x' | leaf | 1<<10 // its value lies at the offset 1
	units['x'^1] = value
	data, _ := binary.Append(nil, binary.LittleEndian, append([]uint32{4 * 256}, units...))
	return `{"type": "Precompiled", "precompiled_charsmap": "` + base64.StdEncoding.EncodeToString(append(data, "ab\x00"...)) + `"}`
}

func parse(t testing.TB, file string) *Tokeniser {
	t.Helper()
	tokeniser, err := Parse([]byte(file))
	if err != nil {
		t.Fatal(err)
	}
	return tokeniser
}

// The tokens are those that Hugging Face's tokenizers 0.22 gives.
var cases = []struct{ name, file, text, want string }{
	{"longest first", bert, "The cats, unable", "the cat ##s , un ##able"},
	{"a word is unknown whole", bert, "catz the", "[UNK] the"},
	{"accents and dotted I", bert, "CAFÉ cafe\u0301 İ", "cafe cafe i"},
	{"Chinese stands apart", bert, "cat雨cat", "cat 雨 cat"},
	{"control characters join", bert, "c\va\x00t\u200bs\u00a0cat's", "cat ##s cat ' s"},
	{"added token as written", bert, "a[UNK]a [unk]", "a [UNK] a [ [UNK] ]"},
	{"long words", bert, strings.Repeat("a", 101) + " aaaa", "[UNK] a ##a ##a ##a"},
	{"a mark of Unicode 14 stays", bert, "cat\u0898", "[UNK]"},
	{"empty", bert, " \t", ""},
	{"truncation", `{"truncation": {"direction": "Right", "max_length": 2, "strategy": "LongestFirst", "stride": 0},` + bert[1:], "z the cat", "[UNK] the"},
	{"best path", unigramWith(metaspace(true)), "ab a c", "▁ ab ▁a ▁ c"},
	{"a token spans a space", unigramWith(metaspace(false)), "a c", "▁a▁c"},
	{"unknown characters fuse", unigramWith(metaspace(true)), "axyz🚀b  ", "▁a <unk> b ▁ ▁"},
	{"added token", unigramWith(added("cc", "")), "a cc bCC", "▁a ▁ cc ▁ b c c"},
	{"added token strips", unigramWith(added("cc", "lstrip rstrip")), "a  cc  a", "▁a cc ▁a"},
	{"added token is a word", unigramWith(added("cc", "single_word normalized")), "acc CC!", "▁a c c ▁ cc ▁ !"},
	{"replace and strip", normalisedBy(`{"type": "Replace", "pattern": {"String": "!"}, "content": " ! "},
		{"type": "Replace", "pattern": {"Regex": "\\s+"}, "content": " "}, {"type": "Strip", "strip_left": true, "strip_right": true}`), "\ta!\u3000a!", "▁a ▁ ! ▁a ▁ !"},
	{"compatibility forms", normalisedBy(`{"type": "NFKD"}, {"type": "StripAccents"}`), "ªç", "▁a c"},
	{"precompiled", normalisedBy(precompiled()), "cx x\u0301", "▁ c ab ▁ ab"},
}

func TestTokens(t *testing.T) {
	for _, c := range cases {
		tokeniser := parse(t, c.file)
		var tokens []string
		for _, id := range tokeniser.IDs(c.text) {
			tokens = append(tokens, tokeniser.tokens[id])
		}
		if got := strings.Join(tokens, " "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestUnsupportedFeaturesAreRefusedByName(t *testing.T) {
	for name, file := range map[string]string{
		"BPE":            `{"model": {"type": "BPE", "vocab": {}, "merges": []}}`,
		"byte_fallback":  strings.Replace(unigramWith(metaspace(true)), `"unk_id"`, `"byte_fallback": true, "unk_id"`, 1),
		"ByteLevel":      unigramWith(`"pre_tokenizer": {"type": "Sequence", "pretokenizers": [{"type": "ByteLevel"}]}`),
		"prepend_scheme": strings.Replace(unigramWith(metaspace(true)), "always", "first", 1),
		"Nmt":            normalisedBy(`{"type": "Nmt"}`),
		`[a-z]`:          normalisedBy(`{"type": "Replace", "pattern": {"Regex": "[a-z]"}, "content": ""}`),
		"padding":        unigramWith(`"padding": {"strategy": "BatchLongest"}`),
		"truncation":     unigramWith(`"truncation": {"direction": "Left", "max_length": 9}`),
	} {
		if _, err := Parse([]byte(file)); !errors.Is(err, ErrUnsupported) || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestDamagedFiles(t *testing.T) {
	for cause, file := range map[string]string{
		"cut short":             bert[:len(bert)/2],
		"not in the vocabulary": strings.Replace(bert, `"unk_token": "[UNK]"`, `"unk_token": "?"`, 1),
		"far outside":           strings.Replace(bert, `"the":1`, `"the":2000000000`, 1),
		"unk_id is 10":          strings.Replace(unigramWith(metaspace(true)), `"unk_id": 0`, `"unk_id": 10`, 1),
		"charsmap is damaged":   normalisedBy(`{"type": "Precompiled", "precompiled_charsmap": "AAQAAA=="}`),
		"times as long":         normalisedBy(strings.Repeat(`{"type": "Replace", "pattern": {"String": "a"}, "content": "aa"},`, 40) + `{"type": "NFC"}`),
	} {
		if _, err := Parse([]byte(file)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s: %v", cause, err)
		}
	}
}

func TestScoresAreRoundedAsTheLibraryDoes(t *testing.T) {
	// The nearest float is another; this one is what the library writes back.
	if got, _ := parseScore("-14.343525423345529"); got != -14.343525423345527 {
		t.Errorf("got %v", got)
	}
}

func TestTheCacheChangesNothing(t *testing.T) {
	cached, plain := parse(t, bert), parse(t, bert)
	plain.wordByWord = false
	piece := rapid.SampledFrom([]string{"the", "Cat", "s", "a", "aaaaaaa", "9", " ", "\t", "\v", "\x00", "\x7f", ",", "_", "é", "\u0301", "雨", "—", "\xff", "[UNK]", "[", "@"})
	rapid.Check(t, func(t *rapid.T) {
		text := slices.Values([]string{strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), "")})
		if got, want := cached.AppendTexts(nil, text, false), plain.AppendTexts(nil, text, false); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestCoverageCountsWholeWords(t *testing.T) {
	texts, err := parse(t, bert).Texts(t.Context(), []string{"unable, cats!", "the catz's", ""}, false)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []struct{ tokens, words, covered int64 }{{5, 2, 2}, {3, 3, 2}, {}} {
		tokens, c := tokenise.CutCoverage(texts.Marked(i))
		if int64(len(tokens)) != want.tokens || c.Words != want.words || c.Covered != want.covered {
			t.Errorf("text %d: %v, %+v", i, tokens, c)
		}
	}
}

func TestNamesAndWords(t *testing.T) {
	tokeniser := parse(t, unigramWith(metaspace(true)))
	if got, want := strings.Join(tokeniser.Names(), " "), `##<unk> ""#1 a ##a ##b ##ab ab ##c a▁c ##!`; got != want {
		t.Errorf("got the names %s", got)
	}
	if got := parse(t, modeltest.WordPiece("cat", "##s", "[unused]", "Dog", "!")).Words(); !slices.Equal(got, []string{"cat", "!"}) {
		t.Errorf("got the words %q", got)
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range cases {
		f.Add([]byte(c.file), c.text)
	}
	f.Fuzz(func(t *testing.T, file []byte, text string) {
		tokeniser, err := Parse(file)
		if err != nil {
			return
		}
		for _, id := range tokeniser.IDs(text) {
			if id < 0 || int(id) >= tokeniser.Len() {
				t.Fatalf("the id %d of %d", id, tokeniser.Len())
			}
		}
		if names := slices.Sorted(slices.Values(tokeniser.Names())); len(slices.Compact(names)) != tokeniser.Len() {
			t.Fatal("two tokens have one name")
		}
		tokeniser.Words()
	})
}

func FuzzCharsMap(f *testing.F) {
	f.Add([]byte("\x04\x00\x00\x00\x00\x01\x00\x00a\x00"), "x")
	f.Fuzz(func(t *testing.T, table []byte, text string) {
		if n, err := newPrecompiled(table); err == nil {
			if got := string(n(nil, []byte(strings.ToValidUTF8(text, "")))); got != strings.ToValidUTF8(got, "") {
				t.Fatalf("%q is not UTF-8", got)
			}
		}
	})
}
