package sentvec

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sentbench/stats/matrix"
)

func lexicalRows(t rapid.TB, method string, texts []string, train []int) *matrix.Sparse {
	t.Helper()
	m, err := Parse(method, nil)
	if err != nil {
		t.Fatal(err)
	}
	tokens, err := LexicalTokeniser().Texts(context.Background(), texts)
	if err != nil {
		t.Fatal(err)
	}
	bags, err := NewLexicalBags(context.Background(), tokens)
	if err != nil {
		t.Fatal(err)
	}
	embeddings, err := Embed(context.Background(), []*Method{m}, Source{}, bags, train)
	if err != nil {
		t.Fatal(err)
	}
	return embeddings[0].Sparse
}

func TestLexicalFormulas(t *testing.T) {
	texts, documents := []string{"Cat cat dog", "dog", "", "cat CAT dog owl", "owl"}, []int{0, 1, 2}

	tfidf := lexicalRows(t, "tfidf", texts, documents)
	cat, dog := (1+math.Ln2)*(math.Log(4.0/2)+1), math.Log(4.0/3)+1
	bm25 := lexicalRows(t, "bm25", texts, documents)
	saturation := 1.5 * (0.25 + 0.75*3/(4.0/3))
	for name, pair := range map[string][2]float64{
		"tfidf":                        {tfidf.Dot(0, 1), dog / math.Hypot(cat, dog)},
		"tfidf without unfitted words": {tfidf.Dot(0, 3), 1},
		"tfidf of only such words":     {tfidf.Cosine(4, 4), 0},
		"bm25":                         {bm25.Dot(3, 0), 2*math.Log(1+2.5/1.5)*2/(2+saturation) + math.Log(1+1.5/2.5)/(1+saturation)},
	} {
		if !(math.Abs(pair[0]-pair[1]) < 1e-6) {
			t.Errorf("%s: got %v, want %v", name, pair[0], pair[1])
		}
	}
}

func TestLexicalRowsIgnoreTheOrderOfTexts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		texts := append(rapid.SliceOf(rapid.StringMatching(`([a-f] ){0,8}`)).Draw(t, "texts"), "a")
		order := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)).Perm(len(texts))
		shuffled := collect(order, func(i int) string { return texts[i] })
		for _, method := range []string{"tfidf", "bm25"} {
			want, got := lexicalRows(t, method, texts, nil).Pick(order), lexicalRows(t, method, shuffled, nil)
			if !slices.Equal(got.Starts, want.Starts) || !slices.Equal(got.Columns, want.Columns) || !slices.Equal(got.Values, want.Values) {
				t.Fatalf("%s: got %v, want %v", method, got, want)
			}
		}
	})
}

func TestLexicalMethodsTakeNoPostProcessing(t *testing.T) {
	if _, err := Parse("tfidf+pcr", nil); err == nil || !strings.Contains(err.Error(), "needs dense vectors") {
		t.Errorf("got %v", err)
	}
}
