package tokenise

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func cover(t rapid.TB, kind, text string, known func(word string) bool) Coverage {
	texts, err := Tokeniser{Kind: kind}.Texts(context.Background(), []string{text})
	if err != nil {
		t.Fatal(err)
	}
	rows := make([]int32, len(texts.Words))
	for id, word := range texts.Words {
		if !known(word) {
			rows[id] = -1
		}
	}
	return Cover(texts.Marked(0), texts.Words, rows)
}

func TestCoverageCountsWhatText8Drops(t *testing.T) {
	got := cover(t, Text8, "Этот дом построили в 1875 году, café", func(string) bool { return true })
	if want := (Coverage{Words: 7, Covered: 1, Cut: 6}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestCoverageFollowsItsDefinition(t *testing.T) {
	piece := rapid.SampledFrom([]string{"a", "B", "7", "3", " ", " ", "—", "é", "e\u0301", "ж", "\xff"})
	known := func(token string) bool { return token != "three" && len(token) != 2 }
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(piece).Draw(t, "text"), "")
		for _, kind := range []string{Text8, Words} {
			var words, covered int64
			for _, word := range (Tokeniser{}).Split(text) {
				whole := kind == Words || len(word) == len([]rune(word))
				words++
				if whole && !slices.ContainsFunc(Tokeniser{Kind: kind}.Split(word), func(s string) bool { return !known(s) }) {
					covered++
				}
			}
			if got := cover(t, kind, text, known); got.Words != words || got.Covered != covered {
				t.Fatalf("%s on %q: got %+v, want %d of %d", kind, text, got, covered, words)
			}
		}
	})
}

func TestTextWithoutSpacesIsRefused(t *testing.T) {
	for text, refused := range map[string]bool{
		"今天天气很好，我们去公园散步。":       true,
		"2024年，这家饭店的菜很好吃，服务也好。": true,
		"私は毎朝コーヒーを飲みます。":        true,
		"วันนี้อากาศดีมากเราไปเดินเล่นกัน ที่สวนสาธารณะใกล้บ้าน": true,
		"今天 天气 很 好 ， 中华人民共和国 的 首都 是 北京 。":                        false,
		"私 は 毎朝 コーヒー を 飲み ます 。 インターナショナル":                        false,
		"วันนี้ อากาศ ดี มาก เรา ไป มหาวิทยาลัย":                 false,
		"The state is called 中华人民共和国 at home":                    false,
		"오늘은 날씨가 좋았습니다":                                          false,
	} {
		err := cover(t, Words, text, func(string) bool { return false }).CheckSegmented()
		if errors.Is(err, ErrUnsegmented) != refused {
			t.Errorf("%s: got %v", text, err)
		}
	}
	if err := cover(t, Words, "中华人民共和国", func(string) bool { return true }).CheckSegmented(); err != nil {
		t.Errorf("a long word that has a vector is refused: %v", err)
	}
}
