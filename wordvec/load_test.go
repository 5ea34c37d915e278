package wordvec

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"sentbench/datasets/tokenise"
	"sentbench/internal/npy"
	"sentbench/internal/parallel"
	"sentbench/internal/unpack"
)

func check(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("got error %v, want %q", err, cause)
	}
}

func write(t rapid.TB, dir, name, content string) string {
	path := filepath.Join(dir, name)
	check(t, os.WriteFile(path, []byte(content), 0o666))
	return path
}

func load(t rapid.TB, path string, o LoadOptions) *Vectors {
	t.Helper()
	v, err := Load(context.Background(), path, o)
	check(t, err)
	return v
}

func loadText(t *testing.T, content string) *Vectors {
	t.Helper()
	return load(t, write(t, t.TempDir(), "v", content), LoadOptions{})
}

func rowsOf(m *Matrix) (rows [][]float32) {
	for i := 0; m != nil && i < m.Rows; i++ {
		rows = append(rows, m.Row(i))
	}
	return rows
}

func sameRows(a, b *Matrix) bool { return slices.EqualFunc(rowsOf(a), rowsOf(b), slices.Equal) }

func trained(words, dim int) *Vectors {
	random := rand.New(rand.NewPCG(1, 2))
	v := &Vectors{Input: NewMatrix(words, dim), Output: NewMatrix(words, dim), Model: "cbow", Rate: 0.05,
		Tokeniser: tokenise.Tokeniser{Kind: tokenise.Text8, Case: tokenise.Fold}}
	for i := range words {
		v.Words, v.Counts = append(v.Words, fmt.Sprint("w", i)), append(v.Counts, 1<<33-int64(i))
		v.Tokens += v.Counts[i]
		for j := range dim {
			v.Input.Row(i)[j], v.Output.Row(i)[j] = float32(random.NormFloat64()), float32(random.NormFloat64())
		}
	}
	return v
}

func floats(values ...float32) string { return string(appendRaw(nil, values)) }

func TestFormsOfOneFile(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write([]byte("cat 0.5 -1\nDog 2.5e-1 3\n"))
	check(t, errors.Join(err, w.Close()))
	for name, content := range map[string]string{
		"glove":           "cat 0.5 -1\nDog 2.5e-1 3",
		"word2vec":        "2 2\ncat 0.5 -1 \nDog .25 +3 \n",
		"windows":         "\ufeff2 2\r\n\r\ncat 0.5 -1\r\nDog 0.25 3\r\n\r\n",
		"tabs and spaces": "\n  cat\t0.5\t-1\nDog\t0.25   3\t\n",
		"gzip":            packed.String(),
		"binary":          "2 2\ncat " + floats(0.5, -1) + "Dog " + floats(0.25, 3),
		"binary in lines": "2 2\ncat " + floats(0.5, -1) + "\nDog " + floats(0.25, 3) + "\n",
	} {
		v := loadText(t, content)
		if !slices.Equal(v.Words, []string{"cat", "Dog"}) || !cmp.Equal(rowsOf(v.Input), [][]float32{{0.5, -1}, {0.25, 3}}) {
			t.Errorf("%s: got %q %v", name, v.Words, rowsOf(v.Input))
		}
	}
}

func TestOddWords(t *testing.T) {
	words := []string{"1984", "new york", ". . .", "apollo 11", "to infinity", "nan", "caf\xe9", "\u00a0", ""}
	content := ""
	for i, word := range append(words, "1984", "new york") {
		content += fmt.Sprintf("%s %d.5 0.5\n", word, i)
	}
	v := loadText(t, content)
	if !slices.Equal(v.Words, words) || v.Repeats != 2 || v.Input.Row(1)[0] != 1.5 {
		t.Errorf("got %q with %d repeats", v.Words, v.Repeats)
	}
}

func TestBrokenFiles(t *testing.T) {
	nan := float32(math.NaN())
	for content, cause := range map[string]string{
		"":                                    "v: the file holds no vectors",
		"0 5\n":                               "v: the file holds no vectors",
		"a 1 2\rb 3 4\r":                      "v:1: the lines end in bare carriage returns",
		"a,0.5,1\n":                           "v:1: expected a header",
		"3 2\na 1 2\n":                        "v:2: the file is cut short: its header promises 3 vectors, and it holds 1",
		"1 2\na 1 2\nb 1 2\n":                 "promises 1 vectors, but the file holds more",
		"a 1 2\n\nb 1\n":                      "v:3: the row has 1 values, but the vectors have 2 dimensions",
		"2 2\nb 1\na 1 2\n":                   "v:2: the row has 1 values",
		"a 1 2\nb 1 2 3\n":                    "v:2: the row has 3 values",
		"a 1 2\nb 0.1 0.2 0.3\n":              "v:2: the row has 3 values",
		"a 1 2\nb 1 NaN\n":                    "v:2: value 2 is NaN, not a finite number",
		"a -inf 2\n":                          "v:1: value 1 is -Inf",
		"2 1\na " + floats(1) + "b \x00":      "vector 2: the file is cut short",
		"1 2\na " + floats(1, nan):            `vector 1: "a": value 2 is NaN`,
		"999999999999999999999 3\na 1 2 3\n":  "and the limit is 50000000",
		"5 99999999\n":                        "the limits are 1 and 16384",
		"50000000 16384\na " + floats(1):      "cut short",
		"\xba\x16\x4f\x2f\x0c\x00":            "fastText model",
		"\x80\x04gensim.models":               "save_word2vec_format",
		strings.Repeat("x", MaxLineBytes+1):   "longer than the limit",
		strings.Repeat("a 1\n", 99_999) + "b": "v:100000: the row has 0 values",
	} {
		path := write(t, t.TempDir(), "v", content)
		for _, keep := range [][]string{nil, {}} {
			_, err := Load(t.Context(), path, LoadOptions{Keep: keep})
			wantError(t, err, cause)
		}
	}
	for content, cause := range map[string]string{"a 1 2\nb 0,5 2\n": `v:2: value 1 of 2 is "0,5", not a number`, "a 1e39\n": "v:1: value 1 is +Inf"} {
		_, err := Load(t.Context(), write(t, t.TempDir(), "v", content), LoadOptions{})
		wantError(t, err, cause)
	}
}

func TestLookupFollowsTheCaseRule(t *testing.T) {
	tokens := []string{"Apple", "APPLE", "apple", "paris", "Paris", "café"}
	for rule, want := range map[string][]int32{
		tokenise.Keep: {0, -1, 1, -1, 2, 3},
		tokenise.Auto: {0, 1, 1, -1, 2, 3},
		tokenise.Fold: {1, 1, 1, -1, -1, 3},
	} {
		v := &Vectors{Words: []string{"Apple", "apple", "Paris", "cafe\u0301", "PARIS"}, Tokeniser: tokenise.Tokeniser{Case: rule}}
		for i, token := range tokens {
			if row, ok := v.Lookup(token); ok != (want[i] >= 0) || ok && row != want[i] {
				t.Errorf("%s: %q is row %d, %v; want %d", rule, token, row, ok, want[i])
			}
		}
	}
}

func TestKeepChangesNoLookup(t *testing.T) {
	dir := t.TempDir()
	words := rapid.SliceOfN(rapid.StringMatching(`[abAÉé]{1,2}|e\x{301}`), 1, 30)
	rapid.Check(t, func(t *rapid.T) {
		content := ""
		for i, word := range words.Draw(t, "words") {
			content += fmt.Sprintln(word, i, i*i)
		}
		path, tokens := write(t, dir, "v", content), words.Draw(t, "tokens")
		whole, part := load(t, path, LoadOptions{}), load(t, path, LoadOptions{Keep: tokens, KeepFirst: 2})
		whole.Tokeniser.Case = rapid.SampledFrom([]string{tokenise.Auto, tokenise.Keep, tokenise.Fold}).Draw(t, "rule")
		part.Tokeniser = whole.Tokeniser
		if first := min(2, whole.Size()); part.Size() != whole.Size() || part.Repeats != whole.Repeats || !slices.Equal(part.Words[:first], whole.Words[:first]) {
			t.Fatalf("kept %q of %q", part.Words, whole.Words)
		}
		for _, token := range tokens {
			for _, find := range []func(*Vectors, string) (int32, bool){(*Vectors).Lookup, (*Vectors).LookupWord} {
				a, inWhole := find(whole, token)
				if b, inPart := find(part, token); inWhole != inPart || inWhole && !slices.Equal(whole.Input.Row(int(a)), part.Input.Row(int(b))) {
					t.Fatalf("%q has another vector", token)
				}
			}
		}
	})
}

func TestMomentsAreThoseOfTheWholeFile(t *testing.T) {
	const words, dim = 6000, 11
	v, dense := trained(words, dim), mat.NewDense(words, dim, nil)
	for i, row := range rowsOf(v.Input) {
		for j := range row {
			row[j] += 100 + row[0]
			dense.Set(i, j, float64(row[j]))
		}
	}
	got, err := v.Moments(t.Context())
	check(t, err)
	var want mat.SymDense
	stat.CovarianceMatrix(&want, dense, nil)
	want.ScaleSym((words-1.0)/words, &want)
	if !mat.EqualApprox(mat.NewDense(dim, dim, got.Covariance), &want, 1e-5) || math.Abs(got.Mean[3]-stat.Mean(mat.Col(nil, 3, dense), nil)) > 1e-6 {
		t.Errorf("got %v", got)
	}
	path := filepath.Join(t.TempDir(), "v.txt")
	check(t, Save(path, v))
	for _, jobs := range []int{1, 4} {
		part, err := Load(parallel.WithJobs(t.Context(), jobs), path, LoadOptions{Keep: []string{"w7"}, Moments: true})
		check(t, err)
		if loaded, err := part.Moments(t.Context()); err != nil || !cmp.Equal(loaded, got) || len(part.Words) != 1 {
			t.Errorf("%d jobs: other moments, or %v", jobs, err)
		}
	}
	_, err = load(t, path, LoadOptions{Keep: []string{"w7"}}).Moments(t.Context())
	wantError(t, err, "only some words")
}

func checkDecimal(t rapid.TB, field string) {
	want, ok := parseField([]byte(field))
	ok = ok && checkFinite([]float32{want}) == nil
	got := make([]float32, 2)
	if parsePlain([]byte(field+" 0.00000000000000000001"), got) != ok || ok && math.Float32bits(got[0]) != math.Float32bits(want) {
		t.Fatalf("%q: got %v, want %v, %v", field, got[0], want, ok)
	}
}

func TestDecimalsAreCorrectlyRounded(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 200_000 {
		// The hard cases lie near the middle between two float32s.
		x := float32(random.NormFloat64())
		middle := (float64(x) + float64(math.Nextafter32(x, 100))) / 2
		checkDecimal(t, strconv.FormatFloat(middle, 'f', random.IntN(20), 64))
	}
}

func FuzzDecimal(f *testing.F) {
	for _, seed := range []string{"-0.0", "1.", "-.5", "0.5x", "--1.0", "9.99999999999999", "0.1e-3", ":.5", "0.\xff", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, field string) { checkDecimal(t, field) })
}

func FuzzLoad(f *testing.F) {
	for _, seed := range []string{"a 1 2\nb c 3.5 4\n", " 0\n b\t0", "b 0\nb c\t0", "1 2\na 1 2\n", "1 1\na " + floats(1), string(npy.MatrixHeader(1, 1)) + floats(1)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		ctx, path := unpack.WithLimit(t.Context(), 1<<20), write(t, t.TempDir(), "v", content)
		if m, err := ReadMatrix(ctx, path); err == nil && (m.Rows == 0 || !m.Finite()) {
			t.Errorf("read %v", rowsOf(m))
		}
		v, err := Load(ctx, path, LoadOptions{})
		if err != nil {
			return
		}
		if part := load(t, path, LoadOptions{Keep: []string{"a"}}); len(v.Words) != v.Input.Rows || !v.Input.Finite() || part.Size() != v.Size() {
			t.Errorf("loaded %q %v, and %d words with Keep", v.Words, rowsOf(v.Input), part.Size())
		}
	})
}

func BenchmarkLoadText(b *testing.B) {
	const words, dim = 400_000, 50
	random := rand.New(rand.NewPCG(1, 2))
	values := make([][]byte, 1<<16)
	for i := range values {
		values[i] = fmt.Appendf(nil, " %.5g", 0.6*random.NormFloat64())
	}
	var text []byte
	for i := range words {
		text = fmt.Append(text, "w", i)
		for range dim {
			text = append(text, values[random.IntN(len(values))]...)
		}
		text = append(text, '\n')
	}
	path := write(b, b.TempDir(), "v.txt", string(text))
	for name, keep := range map[string][]string{"all": nil, "few": {"w1"}} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				load(b, path, LoadOptions{Keep: keep})
			}
		})
	}
}

func TestOnlySpacesAndTabsSeparateFields(t *testing.T) {
	for _, odd := range []string{"\u0085", "\u00a0", "\u2028", "\u3000", "\v", "\f"} {
		for _, word := range []string{odd, "a" + odd + "b", "7" + odd} {
			v := loadText(t, word+" 1 2\nowl 3 4\n")
			if !slices.Equal(v.Words, []string{word, "owl"}) || !slices.Equal(v.Input.Row(0), []float32{1, 2}) {
				t.Fatalf("%q gives %q and %v", word, v.Words, rowsOf(v.Input))
			}
			v.Counts = []int64{5, 3}
			for _, name := range []string{"v.bin", "v.txt", "v.npy"} {
				path := filepath.Join(t.TempDir(), name)
				check(t, Save(path, v))
				wantSame(t, load(t, path, LoadOptions{}), v)
			}
		}
		dir := t.TempDir()
		write(t, dir, "v.words.txt", odd+"\n\nowl\n")
		path := write(t, dir, "v.npy", string(npy.MatrixHeader(2, 1))+floats(1, 2))
		if v := load(t, path, LoadOptions{}); !slices.Equal(v.Words, []string{odd, "owl"}) {
			t.Errorf("a word list with %q gives %q", odd, v.Words)
		}
	}
}
