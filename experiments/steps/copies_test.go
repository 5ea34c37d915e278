package steps

import (
	"slices"
	"strings"
	"testing"
)

func TestWhichTextsAreCopies(t *testing.T) {
	for _, c := range []struct {
		name  string
		texts []string
		want  []int
	}{
		{"links", []string{"see the show http://a.example/x", "other words here", "See the show http://a.example/y", "see the show"}, []int{0, 1, 0, 0}},
		{"copies stay copies", []string{"my order 17 is late", "my order 17, is late!", "my order 18 is late"}, []int{0, 0, 0}},
		{"a number that texts share", []string{"I give it 5", "I give it 1", "5 for the food", "1 for the bed"}, []int{0, 1, 2, 3}},
		{"texts that are mostly identifiers", []string{"http://a.example", "http://b.example", "room 12", "room 13"}, []int{0, 1, 2, 3}},
		{"a rare word", []string{"a photo of a dog", "a photo of a sofa"}, []int{0, 1}},
	} {
		others := strings.Fields("one two three four five six seven eight nine ten")
		if got := copiesIn(t, append(c.texts, others...))[:len(c.texts)]; !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

func TestTextsFromOneTemplateAreNotCopies(t *testing.T) {
	if got := copiesIn(t, []string{"she was born in 1987", "she was born in 1492"}); got[1] != 1 {
		t.Errorf("got %v", got)
	}
}

func copiesIn(t *testing.T, texts []string) []int {
	t.Helper()
	tokens, err := folded.Texts(t.Context(), texts)
	if err != nil {
		t.Fatal(err)
	}
	copies, err := joinNearCopies(t.Context(), texts, findCopies(tokens))
	if err != nil {
		t.Fatal(err)
	}
	return copies
}
