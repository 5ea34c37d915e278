package task

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sentbench/internal/filetest"
)

func TestCappedKeepsShares(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var all Builder
		sizes := rapid.SliceOfN(rapid.IntRange(24, 100), 4, 8).Draw(t, "sizes")
		for stratum, size := range sizes {
			for range size {
				all.Add(strconv.Itoa(len(all.texts)), strconv.Itoa(stratum/2), []Part{Train, Test}[stratum%2])
			}
		}
		whole := all.Task()
		n := rapid.IntRange(len(whole.Texts)/4, len(whole.Texts)).Draw(t, "n")
		capped := must(whole.Capped(n))
		kept, last := make([]int, len(sizes)), -1
		for i, text := range capped.Texts {
			original := must(strconv.Atoi(text))
			if original <= last || capped.Labels[i] != whole.Labels[original] || capped.Split[i] != whole.Split[original] {
				t.Fatalf("text %d is out of order or mislabelled", original)
			}
			last = original
			kept[2*capped.Labels[i]+int(capped.Split[i])/2]++
		}
		for stratum, size := range sizes {
			if due := float64(size*n) / float64(len(whole.Texts)); math.Abs(float64(kept[stratum])-due) >= 1 {
				t.Fatalf("stratum %d keeps %d, and is due %v", stratum, kept[stratum], due)
			}
		}
		if len(capped.Texts) != n || !slices.Equal(capped.Texts, must(whole.Capped(n)).Texts) {
			t.Fatalf("%d texts for a cap of %d, or another choice the second time", len(capped.Texts), n)
		}
	})
}

func TestCapKeepsARareClass(t *testing.T) {
	var all Builder
	for i := range 100 {
		all.Add("text", "b"+strconv.Itoa(i%2), Train)
	}
	all.Add("text", "a", Train)
	if capped := must(all.Task().Capped(10)); len(capped.Texts) != 10 || !slices.Contains(capped.Labels, 0) {
		t.Errorf("kept %v", capped.Labels)
	}
	_, err := all.Task().Capped(2)
	filetest.WantError(t, err, "cut down to 2 texts", "has no training text")
}

func TestWriteTextsGivesALineEach(t *testing.T) {
	var out strings.Builder
	must(0, (&Task{Texts: []string{"a\r\nb", "", "c\u0085d\u2028e\ff"}}).WriteTexts(&out))
	if out.String() != "a  b\n\nc d e f\n" {
		t.Errorf("wrote %q", out.String())
	}
}

func TestDigestSeesEveryField(t *testing.T) {
	seen := map[string]bool{}
	for _, task := range []Task{
		{}, {Kind: Pairs}, {Texts: []string{"a", "b"}}, {Texts: []string{"a\n1:b"}}, {Gold: []float64{1}}, {Gold: []float64{1 + 1e-15}},
		{Labels: []int{1}}, {Classes: []string{"1"}}, {Split: []Part{Dev}}, {Questions: [][4]string{{}}},
	} {
		if seen[task.Digest()] {
			t.Errorf("%+v has the digest of an earlier task", task)
		}
		seen[task.Digest()] = true
	}
}
