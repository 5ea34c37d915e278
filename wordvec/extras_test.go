package wordvec_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sentbench/internal/modeltest"
	"sentbench/internal/npy"
	"sentbench/internal/rawbytes"
	"sentbench/wordvec"
)

func TestExtrasOfAnotherTool(t *testing.T) {
	dir := modeltest.Write(t, t.TempDir(), map[string]string{
		"v.txt":      "the 1 0\nCat 0 1\ncat 1 1\ndog 2 2\n",
		"out.txt":    "4 2\nthe 5 5\nCat 6 6\ncat 7 7\ndog 8 8\n",
		"out.npy":    string(npy.MatrixHeader(4, 2)) + string(rawbytes.Of([]float32{5, 5, 6, 6, 7, 7, 8, 8})),
		"counts.txt": "cat 3\nthe 10\nCat 2\nunused 99\n",

		"order.txt":  "the 5 5\ncat 7 7\nCat 6 6\ndog 8 8\n",
		"short.txt":  "the 5 5\nCat 6 6\ncat 7 7\n",
		"narrow.txt": "the 5\nCat 6\ncat 7\ndog 8\n",
		"other.txt":  "the 10\nchat 3\n",
		"shares.txt": "the 0.5\ncat 0.5\n",
	})
	load := func(output, counts string) (*wordvec.Vectors, error) {
		extras := wordvec.Extras{Output: filepath.Join(dir, output), Counts: filepath.Join(dir, counts), Model: "cbow"}
		return wordvec.Load(t.Context(), filepath.Join(dir, "v.txt"), wordvec.LoadOptions{Keep: []string{"cat"}, Extras: extras})
	}
	for _, output := range []string{"out.txt", "out.npy"} {
		v, err := load(output, "counts.txt")
		if err != nil {
			t.Fatal(err)
		}
		if v.Output.Row(0)[0] != 6 || v.Output.Row(1)[0] != 7 || v.Model != "cbow" ||
			!slices.Equal(v.Counts, []int64{2, 3}) || !slices.Equal(v.AllCounts(), []int64{10, 2, 3, 0}) || v.Tokens != 15 {
			t.Errorf("%s: got %+v", output, v)
		}
	}
	for _, c := range []struct{ output, counts, cause string }{
		{"order.txt", "counts.txt", "in the same order"},
		{"short.txt", "counts.txt", "3 output vectors for 4"},
		{"narrow.txt", "counts.txt", "1 dimensions"},
		{"out.txt", "other.txt", "only 1 of the vectors' 4 words"},
		{"out.txt", "shares.txt", "shares.txt:1: the count 0.5"},
	} {
		if _, err := load(c.output, c.counts); err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%s: %v", c.cause, err)
		}
	}
}
