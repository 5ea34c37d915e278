package sentvec

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sentbench/wordvec"
)

// testdata/format1 was written by the first release, and must never be
// regenerated: vectors in each format by train, and by embed the state of each
// encoder with the rows that it gave texts.txt.
func TestFilesOfTheFirstReleaseStillOpen(t *testing.T) {
	const dir = "testdata/format1/"
	texts := slices.Collect(strings.Lines(string(must(os.ReadFile(dir + "texts.txt")))))
	states := must(filepath.Glob(dir + "*.state"))
	if len(states) != 12 {
		t.Fatalf("found %d states", len(states))
	}
	for _, name := range []string{"v.bin", "v.txt", "v.npy"} {
		v := must(wordvec.Load(t.Context(), dir+name, wordvec.LoadOptions{}))
		if v.Model != "skipgram" || v.Tokeniser.Kind != "text8" || v.Output == nil || v.Tokens != 4000 {
			t.Fatalf("%s lost what its side files hold: %+v", name, v)
		}
		if err := wordvec.CheckSave(dir + name); err != nil {
			t.Errorf("the side files are not known as our own: %v", err)
		}
		for _, path := range states {
			restored := must(must(ReadState(bytes.NewReader(must(os.ReadFile(path))))).Restore(v))
			refitted := must(restored.Method().Fit(t.Context(), Source{Vectors: v, Seed: 1}, bagsOf(t, v, texts...)))
			want := must(wordvec.ReadMatrix(t.Context(), strings.TrimSuffix(path, ".state")+".rows.npy"))
			wantClose(t, path+", restored", encode(t, restored, texts...).Data, widened(want.Data), 1e-3)
			wantClose(t, path+", fitted again", encode(t, refitted, texts...).Data, widened(want.Data), 1e-3)
		}
	}
}

// The text8 tokeniser makes several tokens of a number, so its words and tokens differ.
func TestFittingCountsTokensNotWords(t *testing.T) {
	v := must(wordvec.Load(t.Context(), "testdata/format1/v.bin", wordvec.LoadOptions{}))
	f := fit(t, "sif", v, "oak 4242")
	census := bagsOf(t, v, "oak 4242", "élm").Census()
	if f.FrequencyCoverage() != 1 || census.Known != 5 || census.Tokens != 3 {
		t.Errorf("the frequencies cover %v, and the census is %+v", f.FrequencyCoverage(), census)
	}
}
