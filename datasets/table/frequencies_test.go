package table

import (
	"math"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"sentbench/datasets/tokenise"
	"sentbench/internal/filetest"
)

func TestFrequenciesFoldAsTokensDo(t *testing.T) {
	shares, err := ParseFrequencies("counts.txt", "ΟΔΟΣ 1\nοδος 2\nκαι 1\n")
	if got := shares[tokenise.Lower("ΟΔΟΣ")]; err != nil || got != 0.75 {
		t.Errorf("a word with a final sigma has the share %v, not 0.75 (%v)", got, err)
	}
}

func TestAWordMayBeOtherWhiteSpace(t *testing.T) {
	if shares := must(ParseFrequencies("counts.txt", "\u0085 1\n\u00a0 1\na 2\n")); shares["\u0085"] != 0.25 || shares["\u00a0"] != 0.25 {
		t.Errorf("got %v", shares)
	}
}

var savedFrequencies = []string{
	"the 6000\ncafé 3000\n, 1000\n",
	"The 2000\r\nthe  4000\r\n\r\ncafe\u0301 3000\r\n, 1000",
	"   6000 the\n   3000 café\n   1000 ,\n",
	"word count\nthe 0.6\ncafé 3e-1\n, .1\n",
	"the 0,6\ncafé 0,3\n, 0,1\n",
	"the, 6\ncafé, 3\n\",\", 1\n",
	"the\t1,200,000\ncafé\t600,000\n,\t200,000\n",
	"the;1.200.000\ncafé;600.000\n,;200.000\n",
	"My counts\nRank,Frequency,Word\n1,6,the\n2,3,café\n3,1,\",\"\n,10,Total\n",
}

func TestFrequencies(t *testing.T) {
	read := func(content string) (map[string]float64, error) {
		return ReadFrequencies(filetest.Write(t, filepath.Join(t.TempDir(), "mine"), content), "")
	}
	for _, content := range savedFrequencies {
		got, err := read(content)
		if diff := cmp.Diff(map[string]float64{"the": 0.6, "café": 0.3, ",": 0.1}, got, cmpopts.EquateApprox(1e-12, 0)); diff != "" {
			t.Errorf("%q: %v\n%s", content, err, diff)
		}
	}
	for content, want := range map[string]string{
		"a 1\nb\nc 3":          "mine:2: expected a word and its count",
		"a 1\nb NaN":           "mine:2: expected a word and its count",
		"a 1\nword\nc 3":       "mine:2: expected a word and its count",
		"a,1,2\nb,3,4":         "mine:1: expected a word and its count",
		"a 1\nb -2":            "mine:2: the count -2 is negative",
		"a 1.234\nb 987":       `mine:1: the count "1.234" is ambiguous`,
		"word,count\na,1\nb,x": `mine:3: the count "x" is not a finite number`,
		"word,count\n,1":       "mine:2: the word is missing",
		"":                     "the file lists no words",
		"a 0\n":                "the counts add up to 0",
	} {
		_, err := read(content)
		filetest.WantError(t, err, want)
	}
}

func FuzzFrequencies(f *testing.F) {
	for _, content := range savedFrequencies {
		f.Add(content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		shares, err := ParseFrequencies("fuzz", content)
		total := 0.0
		for _, share := range shares {
			total += share
		}
		if err == nil && !(math.Abs(total-1) < 1e-9) {
			t.Errorf("the shares sum to %v", total)
		}
	})
}
