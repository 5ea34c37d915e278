package pretrained

import (
	"math"
	"path/filepath"
	"slices"
	"testing"

	"sentbench/datasets/tokenise"
	"sentbench/internal/modeltest"
	"sentbench/wordvec"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func openFastText(t *testing.T) *Source {
	model := modeltest.FastText{Dim: 3, Buckets: 99, LongestNGram: 5, Words: []string{"the", "Paris", "cat", "paris", "dog"}}
	dir := modeltest.Write(t, t.TempDir(), map[string]string{"model.bin": string(model.Bytes())})
	return must(Open(t.Context(), filepath.Join(dir, "model.bin"), wordvec.Extras{}))
}

func TestFastTextKeepsOnlyTheWordsAskedFor(t *testing.T) {
	s := openFastText(t)
	v := must(s.Load(t.Context(), s.Tokeniser, wordvec.LoadOptions{Keep: []string{"zebra", "paris", "Cat,", "zebra"}, Moments: true}))
	if !slices.Equal(v.Words, []string{"paris", "Cat,", "zebra"}) || !slices.Equal(v.Counts, []int64{2, 0, 0}) || v.Tokens != 15 || v.Size() != 5 {
		t.Errorf("got %+v", v)
	}
	all := must(s.Load(t.Context(), s.Tokeniser, wordvec.LoadOptions{}))
	want := must(wordvec.MomentsOfParts(t.Context(), 3, 1, func(int) (*wordvec.Matrix, error) { return all.Input, nil }))
	if got := must(v.Moments(t.Context())); !slices.Equal(got.Covariance, want.Covariance) {
		t.Error("the moments are not those of the whole vocabulary")
	}
}

func TestWholeWordsFollowTheCaseRule(t *testing.T) {
	s := openFastText(t)
	for rule, want := range map[string][]string{tokenise.Auto: {"the", "Paris", "paris", "zebra"}, tokenise.Keep: {"the", "PARIS", "Zebra"}} {
		tokeniser := must(ChooseTokeniser(s.Tokeniser, "", rule))
		v := must(s.LoadWords(t.Context(), tokeniser, wordvec.LoadOptions{Keep: []string{"Zebra", "PARIS"}, KeepFirst: 1}))
		if !slices.Equal(v.Words, want) {
			t.Errorf("%s: got %q", rule, v.Words)
		}
	}
}

func TestAModel2VecWordIsTheMeanOfItsTokens(t *testing.T) {
	s := must(Open(t.Context(), modeltest.Write(t, t.TempDir(), modeltest.Model2Vec(1, "cat", "##s", "dog")), wordvec.Extras{}))
	v := must(s.LoadWords(t.Context(), s.Tokeniser, wordvec.LoadOptions{Keep: []string{"Cats", "catz"}, KeepFirst: 9}))
	values := modeltest.Values(4)
	if !slices.Equal(v.Words, []string{"cat", "dog", "cats"}) || v.Size() != 2 || math.Abs(float64(2*v.Input.Row(2)[0]-values[1]-values[2])) > 1e-6 {
		t.Errorf("got %+v", v)
	}
}
