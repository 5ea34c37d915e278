package codeversion

import (
	"strings"
	"testing"
	"testing/fstest"
)

var sample = map[string]string{
	"job/job.go": `package job

import (
	"fmt"

	"example.org/library/part"
	"sentbench/sentvec"
)

// Run scores.
func Run() { fmt.Println(sentvec.Mean(1, 2), part.X, "sentbench/reports") }
`,
	"job/plan.go":          "package job\nimport _ \"sentbench/reports\"\nconst planned = 1",
	"job/train_cost.go":    "package job\nconst seconds = 1",
	"job/help.go":          "package job\nconst help = \"one\"",
	"job/floorplan.go":     "package job\nconst rooms = 1",
	"job/job_test.go":      "package job\nconst tested = 1",
	"sentvec/mean.go":      "//go:build amd64\n\npackage sentvec\n//go:embed table.txt\nvar table string\nfunc Mean(a, b int) int { return a + b }",
	"sentvec/mean.s":       "ADDQ",
	"sentvec/table.txt":    "one",
	"sentvec/sif.go":       "package sentvec\nimport \"sentbench/weights\"\nfunc init() { Register(weights.A, 1) }",
	"sentvec/avg.go":       "package sentvec\nimport \"sentbench/sums\"\nfunc init() { Register(sums.B, 1) }",
	"weights/weights.go":   "package weights\nconst A = 1\nfunc init() { println(2) }",
	"sums/sums.go":         "package sums\nconst B = 1",
	"reports/reports.go":   "package reports\nconst C = 1",
	"embedder/embedder.go": "package embedder\n//go:embed absent.txt\nvar data string",
}

// treeWith returns the sample with one piece of one file replaced.
func treeWith(t *testing.T, file, before, after string) *Tree {
	t.Helper()
	if !strings.Contains(sample[file], before) {
		t.Fatalf("%s lacks %q", file, before)
	}
	source := fstest.MapFS{}
	for name, text := range sample {
		if name == file {
			text = strings.Replace(text, before, after, 1)
		}
		source[name] = &fstest.MapFile{Data: []byte(text)}
	}
	tree := NewTree(source)
	tree.modules = map[string]string{"example.org/library": "v1", "example.org/unused": "v1"}
	tree.imported = false
	tree.executable = func() (string, error) { return "one build", nil }
	return tree
}

func version(t *testing.T, tree *Tree, code Code) string {
	t.Helper()
	version, err := tree.Version(code)
	if err != nil {
		t.Fatal(err)
	}
	return version
}

var (
	withSIF = Code{Packages: []string{"sentbench/job"}, Registered: []string{"sentvec/sif.go"}}
	withAny = Code{Packages: []string{"sentbench/job"}}
)

func TestWhichEditsCount(t *testing.T) {
	for _, c := range []struct {
		file, before, after string
		withSIF, withAny    bool
	}{
		{"job/job.go", "Run scores", "Run counts", false, false},
		{"job/job.go", "Mean(1, 2)", "Mean(\n1,\n2,\n)", false, false},
		{"job/job.go", "Mean(1, 2)", "Mean(1, 3)", true, true},
		{"job/job.go", "Mean(1, 2)", "Mean(12)", true, true},
		{"job/plan.go", "1", "2", false, false},
		{"job/train_cost.go", "1", "2", false, false},
		{"job/help.go", "one", "two", false, false},
		{"job/floorplan.go", "1", "2", true, true},
		{"job/job_test.go", "1", "2", false, false},
		{"reports/reports.go", "1", "2", false, false},
		{"sentvec/mean.go", "a + b", "a - b", true, true},
		{"sentvec/mean.go", "amd64", "arm64", true, true},
		{"sentvec/mean.s", "ADDQ", "SUBQ", true, true},
		{"sentvec/table.txt", "one", "two", true, true},
		{"sentvec/sif.go", "1", "2", true, true},
		{"weights/weights.go", "2", "3", true, true},
		{"sentvec/avg.go", "1", "2", false, true},
		{"sums/sums.go", "1", "2", false, true},
	} {
		original, edited := treeWith(t, "", "", ""), treeWith(t, c.file, c.before, c.after)
		gotSIF := version(t, original, withSIF) != version(t, edited, withSIF)
		gotAny := version(t, original, withAny) != version(t, edited, withAny)
		if gotSIF != c.withSIF || gotAny != c.withAny {
			t.Errorf("%+v: got %v and %v", c, gotSIF, gotAny)
		}
	}
}

func TestOnlyImportedModulesCount(t *testing.T) {
	for name, counts := range map[string]bool{"example.org/library": true, "example.org/unused": false} {
		upgraded := treeWith(t, "", "", "")
		upgraded.modules[name] = "v2"
		if got := version(t, treeWith(t, "", "", ""), withSIF) != version(t, upgraded, withSIF); got != counts {
			t.Errorf("%s counts: %v", name, got)
		}
	}
}

func TestCodeWithoutSourceCountsAsTheExecutable(t *testing.T) {
	asIs := func(*Tree) {}
	for name, c := range map[string]struct {
		code    Code
		prepare func(*Tree)
		counts  bool
	}{
		"all source is at hand":            {withSIF, asIs, false},
		"a user's job":                     {Code{Packages: []string{"main"}}, asIs, true},
		"a user's encoder":                 {Code{withSIF.Packages, []string{"/home/me/mine/sif.go"}}, asIs, true},
		"an encoder that is not embedded":  {Code{withSIF.Packages, []string{"sentvec/mine.go"}}, asIs, true},
		"data that is not embedded":        {Code{Packages: []string{"sentbench/embedder"}}, asIs, true},
		"a module from a local folder":     {withSIF, func(t *Tree) { t.modules["example.org/library"] = "" }, true},
		"any encoder, in a user's program": {withAny, func(t *Tree) { t.imported = true }, true},
		"our encoder, in a user's program": {withSIF, func(t *Tree) { t.imported = true }, false},
	} {
		first, second := treeWith(t, "", "", ""), treeWith(t, "", "", "")
		c.prepare(first)
		c.prepare(second)
		second.executable = func() (string, error) { return "another build", nil }
		if got := version(t, first, c.code) != version(t, second, c.code); got != c.counts {
			t.Errorf("%s: the executable counts: %v", name, got)
		}
	}
}
