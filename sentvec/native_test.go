package sentvec_test

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sentbench/internal/mirrortest"
	"sentbench/internal/modeltest"
	"sentbench/sentvec"
	"sentbench/wordvec"
	"sentbench/wordvec/pretrained"
)

// embedNatively takes lines of text the way that the embed command does.
func embedNatively(t *testing.T, model string, lines ...string) (*pretrained.Source, *sentvec.Matrix, sentvec.Census) {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	ctx := t.Context()
	source, err := pretrained.Open(ctx, model, wordvec.Extras{})
	check(err)
	spool, err := sentvec.NewSubwordSpool(ctx, strings.NewReader(strings.Join(lines, "\r\n")+"\n"), "texts", source.Tokeniser, source.Subwords)
	check(err)
	defer spool.Close()
	v, err := source.Load(ctx, source.Tokeniser, wordvec.LoadOptions{Keep: spool.Words()})
	check(err)
	method, err := sentvec.Parse(sentvec.DefaultMethod(source.Pooling), nil)
	check(err)
	fitted, err := method.Fit(ctx, sentvec.Source{Vectors: v}, spool.Bags(ctx, v))
	check(err)
	var rows *sentvec.Matrix
	var census sentvec.Census
	check(spool.Bags(ctx, v).Each(func(bags *sentvec.Bags) (err error) {
		census.Add(bags)
		rows, err = fitted.Encode(ctx, bags)
		return err
	}))
	return source, rows, census
}

func within(tolerance float64, got, want []float32) bool {
	return slices.EqualFunc(got, want, func(a, b float32) bool { return math.Abs(float64(a-b)) <= tolerance })
}

func unit(x, y float32) []float32 {
	length := float32(math.Hypot(float64(x), float64(y)))
	return []float32{x / length, y / length}
}

func TestNativeKeeps512KnownTokensOfModel2Vec(t *testing.T) {
	dir := modeltest.Write(t, t.TempDir(), modeltest.Model2Vec(2, "cat", "##s", "dog"))
	values := modeltest.Values(8)
	cat, s, dog := values[2:], values[4:], values[6:]
	_, rows, census := embedNatively(t, dir, "Cats bark", "", strings.Repeat("? cat ", 511)+"dog dog cats")
	for i, want := range [][]float32{unit(cat[0]+s[0], cat[1]+s[1]), {0, 0}, unit(511*cat[0]+dog[0], 511*cat[1]+dog[1])} {
		if !within(1e-5, rows.Row(i), want) {
			t.Errorf("text %d: got %v, want %v", i, rows.Row(i), want)
		}
	}
	marks := modeltest.Write(t, t.TempDir(), modeltest.Model2Vec(2, "!"))
	if _, rows, _ := embedNatively(t, marks, "!!"); !within(1e-6, rows.Row(0), unit(values[2], values[3])) {
		t.Errorf("a text without a word gives %v", rows.Row(0))
	}
	if census.Tokens != 516 || census.Coverage() != 515./516 {
		t.Errorf("the census is %+v", census)
	}
}

// Without n-grams, an unseen word has the zero vector, and does not count.
func TestNativeAveragesUnitVectorsOfFastText(t *testing.T) {
	long := strings.Repeat("é", 600)
	model := modeltest.FastText{Dim: 2, Words: []string{"well-known", "cafe\u0301", long}}
	dir := modeltest.Write(t, t.TempDir(), map[string]string{"model.bin": string(model.Bytes())})
	values := modeltest.Values(6)
	a, b := unit(values[0], values[1]), unit(values[2], values[3])
	_, rows, census := embedNatively(t, filepath.Join(dir, "model.bin"), "well-known\vcafe\u0301 café Well-known", long)
	if !within(1e-6, rows.Row(0), []float32{(a[0] + b[0]) / 2, (a[1] + b[1]) / 2}) || !within(1e-6, rows.Row(1), unit(values[4], values[5])) {
		t.Errorf("got %v and %v", rows.Row(0), rows.Row(1))
	}
	if census.Coverage() != 4./7 {
		t.Errorf("the census is %+v", census)
	}
}

func TestNativeGivesWhatTheModelsLibrariesGive(t *testing.T) {
	type expected struct {
		Model, Text string
		IDs         []int32
		Vector      []float32
	}
	data, err := os.ReadFile(mirrortest.Expected(t, "models.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	byModel := map[string][]expected{}
	for line := range bytes.Lines(data) {
		var e expected
		if err := json.Unmarshal(line, &e); err != nil {
			t.Fatal(err)
		}
		byModel[e.Model] = append(byModel[e.Model], e)
	}
	byModel["models/model2vec-sentence-transformers"] = byModel["models/model2vec-float32"]
	for model, lines := range byModel {
		var texts []string
		for _, e := range lines {
			texts = append(texts, e.Text)
		}
		source, rows, _ := embedNatively(t, mirrortest.Path(t, model), texts...)
		for i, e := range lines {
			if !within(1e-4, rows.Row(i), e.Vector) {
				t.Errorf("%s, %q: got %v, want %v", model, e.Text, rows.Row(i), e.Vector)
			}
			if source.Subwords == nil {
				continue
			}
			ids := slices.DeleteFunc(source.Subwords.IDs(e.Text), func(id int32) bool { return id == source.Subwords.Unknown() })
			if !slices.Equal(ids, e.IDs) {
				t.Errorf("%s, %q: got the ids %v, want %v", model, e.Text, ids, e.IDs)
			}
		}
		t.Logf("%s: %d lines", model, len(lines))
	}
}
