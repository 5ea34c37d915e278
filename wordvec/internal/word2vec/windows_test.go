package word2vec

import (
	"math"
	"slices"
	"testing"

	"sentbench/internal/kernel"
)

func shapeFor(isCBoW bool, window int) shape {
	return newShape(Config{CBoW: isCBoW, Window: window, Rate: 0.025, Epochs: 1}, frequencies{medianShare: 1}, window)
}

// Over a stretch, a position must meet the word at distance d with word2vec's weight, (window−d+1)/window.
func TestSkipGramWeighsEachDistanceAsWord2vecDoes(t *testing.T) {
	for window := 1; window <= 40; window++ {
		s := shapeFor(false, window)
		all, got := skipGramWindows(s), map[int]float64{}
		for firstCentre := range s.stride {
			for firstContext := range s.stride {
				windows := all[firstContext-firstCentre+s.stride-1]
				for place := range s.runPositions {
					for context, weight := range windows.Row(place) {
						got[firstContext-firstCentre+(context-place)*s.stride] += float64(weight) / float64(s.stretch())
					}
				}
			}
		}
		for offset := -2 * window; offset <= 2*window; offset++ {
			want := float64(max(0, window-max(offset, -offset)+1)) / float64(window)
			if offset == 0 {
				want = 0
			}
			if math.Abs(got[offset]-want) > 1e-6 {
				t.Fatalf("at window %d, offset %d has the weight %.3f, want %.3f", window, offset, got[offset], want)
			}
		}
	}
}

func TestCBoWRadiiAreUniformAndWithinTheirBands(t *testing.T) {
	holds := func(b kernel.Band, i int) bool { return int(b.Lo) <= i && i < int(b.Hi) }
	for window := 1; window <= 40; window++ {
		s := shapeFor(true, window)
		ofPlaces, ofContexts := cbowBands(s)
		lengths := make([]int, 2*window+1)
		for phase := range window {
			windows := cbowWindows(s, phase)
			for place := range s.runPositions {
				length := 0
				for context, weight := range windows.Row(place) {
					length += int(weight)
					if weight != 0 && (!holds(ofPlaces[place], context) || !holds(ofContexts[context], place)) {
						t.Fatalf("at window %d, the bands miss context word %d of place %d", window, context, place)
					}
				}
				lengths[length]++
			}
		}
		if want := slices.Repeat([]int{0, s.runPositions}, window); !slices.Equal(lengths[1:], want) {
			t.Fatalf("at window %d, the windows' lengths occur %v times", window, lengths)
		}
	}
}

func TestReachStopsAtTheLongestLine(t *testing.T) {
	c := openTexts(t, append(slices.Repeat([]string{"a b"}, pieceIDs), "a b c d e f", "a"))
	for window, want := range map[int]int{1: 1, 4: 4, 5: 5, 1000: 5} {
		if got, err := findReach(c, window); got != want || err != nil {
			t.Errorf("at window %d, the reach is %d (%v), want %d", window, got, err, want)
		}
	}
}
