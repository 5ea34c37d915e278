package tokenise

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"sentbench/configs/settings"
	"sentbench/internal/parallel"
)

var tokenisers = []Tokeniser{{Text8, Auto}, {Words, Auto}, {Words, Fold}}

// reference is the definition, written for clarity alone.
func reference(t Tokeniser, text string) (tokens []string) {
	if t.Kind == Text8 {
		var spelt strings.Builder
		for _, c := range []byte(text) {
			switch {
			case '0' <= c && c <= '9':
				spelt.WriteString(" " + digitNames[c-'0'] + " ")
			case c < 0x80 && unicode.IsLetter(rune(c)):
				spelt.WriteRune(unicode.ToLower(rune(c)))
			default:
				spelt.WriteByte(' ')
			}
		}
		text = spelt.String()
	}
	for _, token := range strings.FieldsFunc(norm.NFC.String(string([]rune(text))), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) }) {
		if t.Case == Fold {
			token = Lower(token)
		}
		tokens = append(tokens, string(Tokeniser{}.clip([]byte(token))))
	}
	return tokens
}

func spell(t *Texts, i int) (tokens []string) {
	for _, id := range t.Text(i) {
		tokens = append(tokens, t.Words[id])
	}
	return tokens
}

func TestSplit(t *testing.T) {
	for _, c := range []struct {
		Tokeniser
		text, want string
	}{
		{Tokeniser{Text8, Auto}, "R2-D2's café, 1977", "r two d two s caf one nine seven seven"},
		{Tokeniser{Words, Auto}, "R2-D2's cafe\u0301, 1977", "R2 D2 s café 1977"},
		{Tokeniser{Words, Fold}, "ПРИВЕТ,\u00a0ΟΔΟΣ a_b", "привет οδο\u03c2 a b"},
		{Tokeniser{Words, Keep}, "हिन्दी भाषा。日本語", "हिन्दी भाषा 日本語"},
		{Tokeniser{Words, Keep}, "bad\xffbyte\x00nul\x01one a=\u0338b", "bad byte nul one a b"},
		{Tokeniser{}, " \n\t", ""},
	} {
		if got := strings.Join(c.Split(c.text), " "); got != c.want {
			t.Errorf("%v on %q: got %q, want %q", c.Tokeniser, c.text, got, c.want)
		}
	}
}

func TestLongTokenIsCutBetweenCharacters(t *testing.T) {
	texts, err := Tokeniser{}.Texts(t.Context(), []string{strings.Repeat("語", 100_000) + " end"})
	if err != nil {
		t.Fatal(err)
	}
	if want := []string{strings.Repeat("語", MaxTokenBytes/3), "end"}; !slices.Equal(spell(texts, 0), want) {
		t.Errorf("got %q", spell(texts, 0))
	}
}

func TestNewRefusesBadSettings(t *testing.T) {
	for _, c := range [][4]string{{"txt8", "", "tokeniser", `"text8"?`}, {"", "folt", "case", `"fold"?`}, {Text8, Keep, "case", "always lower-cases"}} {
		_, err := New(c[0], c[1])
		var setting *settings.Error
		if !errors.As(err, &setting) || setting.Key != c[2] || !strings.Contains(err.Error(), c[3]) {
			t.Errorf("New(%q, %q): %v", c[0], c[1], err)
		}
	}
}

func checkAgainstReference(t rapid.TB, texts []string) {
	for _, tokeniser := range tokenisers {
		got, err := tokeniser.Texts(context.Background(), texts)
		if err != nil || got.Len() != len(texts) {
			t.Fatalf("%v: %v", tokeniser, err)
		}
		for i, text := range texts {
			want := reference(tokeniser, text)
			if !slices.Equal(spell(got, i), want) || !slices.Equal(tokeniser.Split(text), want) {
				t.Fatalf("%v on %q: got %q and %q, want %q", tokeniser, text, spell(got, i), tokeniser.Split(text), want)
			}
			cut := tokeniser.Boundary([]byte(text[:len(text)*2/3]))
			if parts := append(tokeniser.Split(text[:cut]), tokeniser.Split(text[cut:])...); !slices.Equal(parts, want) {
				t.Fatalf("%v: cutting %q at %d gives %q", tokeniser, text, cut, parts)
			}
		}
	}
}

func TestMatchesReference(t *testing.T) {
	piece := rapid.SampledFrom([]string{"a", "Z", "eleven", "twelveletter", "7", " ", " ", "\n", "=", "\u0338", "\u0301", "É", "Σ", "語", "。", "\xff", "\xe8", "\x00"})
	text := rapid.Map(rapid.SliceOfN(piece, 0, 90), func(pieces []string) string { return strings.Join(pieces, "") })
	rapid.Check(t, func(t *rapid.T) { checkAgainstReference(t, rapid.SliceOf(text).Draw(t, "texts")) })
}

func FuzzTexts(f *testing.F) {
	f.Add("It's 1984, cafe\u0301 \xff ΟΔΟΣ。")
	f.Add("0\xf2\u0344\x01")
	f.Add(strings.Repeat("x", 64) + " " + strings.Repeat("y", 63))
	f.Fuzz(func(t *testing.T, text string) { checkAgainstReference(t, []string{text, ""}) })
}

// zipfTexts has words of 2 to 14 letters with natural frequencies.
func zipfTexts(texts, tokens int) []string {
	zipf := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.2, 2, 1<<18)
	result := make([]string, texts)
	for i := range result {
		var text []byte
		for range tokens {
			rank := zipf.Uint64()
			for n := rank + 26; n > 0; n /= 26 {
				text = append(text, 'a'+byte(n%26))
			}
			text = append(append(text, "ationalism"[:rank*rank%11]...), ' ')
		}
		result[i] = string(text)
	}
	return result
}

func TestIDsFollowFirstAppearanceAtAnyJobs(t *testing.T) {
	texts := zipfTexts(2000, 200)
	var words []string
	seen := map[string]bool{}
	for _, word := range strings.Fields(strings.Join(texts, " ")) {
		if !seen[word] {
			seen[word], words = true, append(words, word)
		}
	}
	for _, jobs := range []int{1, 2, 7} {
		got, err := Tokeniser{}.Texts(parallel.WithJobs(t.Context(), jobs), texts)
		if err != nil || !slices.Equal(got.Words, words) {
			t.Fatalf("%d jobs: other words, or %v", jobs, err)
		}
		for i, text := range texts {
			if !slices.Equal(spell(got, i), strings.Fields(text)) {
				t.Fatalf("%d jobs: text %d differs", jobs, i)
			}
		}
	}
}

func TestLexiconStopsAtItsLimit(t *testing.T) {
	l := NewLexicon()
	l.limit = 2
	var b Batch
	b.Reset(Tokeniser{})
	b.Add("one two three")
	l.Look(&b)
	if err := l.Commit(&b); err == nil || !strings.Contains(err.Error(), "more than 2 distinct words") {
		t.Errorf("got %v", err)
	}
}

func TestLexiconAddTellsWordsApart(t *testing.T) {
	l := NewLexicon()
	words := []string{"", "\x00", "a", "a\x00", "elevenbytes", "elevenbytes!", "elevenbytes?"}
	for _, isNew := range []bool{true, false} {
		for _, word := range words {
			if l.Add([]byte(word)) != isNew {
				t.Errorf("Add(%q) is not %v", word, isNew)
			}
		}
	}
	if !slices.Equal(l.Words(), words) {
		t.Errorf("got %q", l.Words())
	}
}

func stored(t testing.TB) (*Texts, []byte) {
	texts, err := Tokeniser{}.Texts(t.Context(), []string{"b a b", "", "né a"})
	var file bytes.Buffer
	if err := errors.Join(err, texts.Write(&file)); err != nil {
		t.Fatal(err)
	}
	return texts, file.Bytes()
}

func TestStoredTexts(t *testing.T) {
	want, data := stored(t)
	if got, err := ParseTexts(data); err != nil || !cmp.Equal(got, want) {
		t.Fatalf("got %v, %v", got, err)
	}
	if _, err := ParseTexts(data[:len(data)-1]); !errors.Is(err, errDamagedTexts) {
		t.Errorf("cut short: %v", err)
	}
	data[len(textsMagic)]++
	if _, err := ParseTexts(data); err == nil || !strings.Contains(err.Error(), "format 2") {
		t.Errorf("newer: %v", err)
	}
}

func FuzzParseTexts(f *testing.F) {
	_, data := stored(f)
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		if texts, err := ParseTexts(bytes.Clone(data)); err == nil {
			tokens := 0
			for i := range texts.Len() {
				tokens += len(spell(texts, i))
			}
			if tokens != len(texts.IDs) {
				t.Errorf("the texts cover %d of %d ids", tokens, len(texts.IDs))
			}
		}
	})
}

func BenchmarkTexts(b *testing.B) {
	texts := zipfTexts(10_000, 240)
	b.SetBytes(int64(len(strings.Join(texts, ""))))
	for b.Loop() {
		if _, err := (Tokeniser{}).Texts(b.Context(), texts); err != nil {
			b.Fatal(err)
		}
	}
}

func ExampleTokeniser_Texts() {
	texts, _ := Tokeniser{Kind: Text8}.Texts(context.Background(), []string{"Catch-22", "", "two to catch"})
	fmt.Println(texts.Words, texts.Text(0), texts.Text(1), texts.Text(2))
	// Output: [catch two to] [0 1 1] [] [1 2 0]
}
