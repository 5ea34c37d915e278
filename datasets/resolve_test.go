package datasets

import (
	"testing"

	"sentbench/internal/filetest"
)

func TestResolve(t *testing.T) {
	t.Chdir(t.TempDir())
	filetest.Write(t, "text8", "my own")
	filetest.Write(t, "sts/results.csv", "")
	filetest.Write(t, "mine.zip", filetest.Zipped(document{"a.txt", nil}))
	for _, c := range []struct {
		name string
		kind Kind
		want Reference
	}{
		{"text8", Corpus, Reference{BuiltIn: true, Note: "text8 means the built-in corpus; for your file of that name, write ./text8"}},
		{"./text8", Corpus, Reference{Path: "./text8"}},
		{"text8", Vectors, Reference{Path: "text8"}},
		{"sts", Labelled, Reference{BuiltIn: true}},
		{"mine.zip/a.txt", Corpus, Reference{Path: "mine.zip/a.txt"}},
	} {
		if got := must(Resolve(c.name, c.name, c.kind)); got != c.want {
			t.Errorf("%s as %s: got %+v", c.name, c.kind, got)
		}
	}
	for name, want := range map[string]string{
		"imbd":        `unknown task "imbd"; did you mean "imdb"?`,
		"sts13/OnWM":  `did you mean "sts13/OnWN"?`,
		"missing.csv": "missing.csv: no such file or folder",
	} {
		_, err := Resolve(name, name, Pairs)
		filetest.WantError(t, err, want)
	}
}
