package study_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"sentbench/configs/settings"
	"sentbench/configs/yamlfile"
	"sentbench/harness/records"
	"sentbench/harness/study"
	"sentbench/internal/inputerr"
)

// sources stands for an experiment with two models, one of which has no epochs.
var sources = study.Section{Name: "sources", Head: "model", Keys: func(e study.Entry) ([]string, error) {
	switch e.Text("model") {
	case "":
		return nil, e.Lacks("model")
	case "pmi":
		return []string{"model", "name", "corpus", "dim"}, nil
	}
	return []string{"model", "name", "corpus", "dim", "epochs"}, nil
}}

var protocol = settings.Schema{
	{Key: "folds", Kind: settings.Whole, Default: "5"},
	{Key: "c", Kind: settings.Reals, Default: "1"},
	{Key: "scale", Kind: settings.Bool, Default: "no"},
	{Key: "corpus", Kind: settings.Text},
}

type outcome struct {
	study    *study.Study
	entries  []study.Entry
	lines    []string // each entry's settings
	settings settings.Values
}

// read does with a study what a planner would.
func read(text, profileText string, sets ...string) (o outcome, err error) {
	profile := &study.Profile{}
	if profileText != "" {
		if profile, err = study.ReadProfile(strings.NewReader(profileText), filepath.Join("profiles", "p.yaml")); err != nil {
			return o, err
		}
	}
	for _, assignment := range sets {
		if err := profile.Set(assignment); err != nil {
			return o, err
		}
	}
	if o.study, err = study.Read(strings.NewReader(text), filepath.Join("dir", "s.yaml"), profile); err != nil {
		return o, err
	}
	if o.entries, err = o.study.Entries(sources); err != nil {
		return o, err
	}
	for _, e := range o.entries {
		o.lines = append(o.lines, records.Params(e.Settings()).String())
	}
	written, err := o.study.Settings(protocol.Keys())
	if err != nil {
		return o, err
	}
	if o.settings, err = written.Resolve(protocol); err != nil {
		return o, err
	}
	return o, profile.CheckUsed([]string{"model", "name", "corpus", "dim", "epochs", "folds", "lambda"}, []string{"s", "other", "cbow", "pmi"})
}

func mustRead(t *testing.T, text, profile string, sets ...string) outcome {
	t.Helper()
	o, err := read(text, profile, sets...)
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestListsAreSweeps(t *testing.T) {
	o := mustRead(t, "sources:\n- {model: [cbow, pmi], dim: [1, 2], corpus: a}\n- glove\n- {corpus: a, dim: 1, model: pmi}\n", "")
	equal(t, o.lines, []string{
		"corpus=a;dim=1;model=cbow", "corpus=a;dim=2;model=cbow", "corpus=a;dim=1;model=pmi", "corpus=a;dim=2;model=pmi", "model=glove",
	})
	equal(t, o.entries[0].Swept, []string{"dim", "model"})
	equal(t, o.study.Name, "s")
	equal(t, o.study.Seeds, []int{1})
}

func TestFormsOfOneStudy(t *testing.T) {
	const plain = "sources:\n  - {model: cbow, dim: 8}\n  - {model: pmi, dim: 8}\n"
	utf16 := "\xff\xfe"
	for _, c := range []byte(plain) {
		utf16 += string([]byte{c, 0})
	}
	for name, text := range map[string]string{
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"),
		"UTF-16":       utf16,
		"markers":      "# mine\n---\n" + plain + "---\n",
		"merge":        "sources:\n  - &base {model: cbow, dim: 8}\n  - {<<: *base, model: pmi}\n",
		"JSON":         `{"version": 1, "sources": [{"model": ["cbow", "pmi"], "dim": "8"}]}`,
		"lone entry":   "sources: {model: [cbow, pmi], dim: 8}",
	} {
		t.Run(name, func(t *testing.T) {
			equal(t, mustRead(t, text, "").lines, []string{"dim=8;model=cbow", "dim=8;model=pmi"})
		})
	}
}

func TestProfileThenOverrides(t *testing.T) {
	const text = "seeds: [4, 5, 6]\nsources:\n- {model: [cbow, pmi], corpus: big, dim: 300}\nsettings: {corpus: big, c: 1e3}\n"
	const profile = "max_seeds: 2\nuse: {corpus: {big: small.txt}}\nset: {dim: 50, epochs: 2, other.dim: 7, s.folds: 3}\n"
	o := mustRead(t, text, profile, "s.pmi.dim=[8,9]", "settings.scale=yes")
	equal(t, o.lines, []string{"corpus=small.txt;dim=50;epochs=2;model=cbow", "corpus=small.txt;dim=8;model=pmi", "corpus=small.txt;dim=9;model=pmi"})
	equal(t, o.study.Seeds, []int{4, 5})
	equal(t, o.settings.String(), "c=1000;corpus=small.txt;folds=3;scale=true")

	equal(t, mustRead(t, text, profile, "seeds=[1,2,3]").study.Seeds, []int{1, 2, 3})
	equal(t, mustRead(t, text, profile, "model=pmi").lines, []string{"corpus=small.txt;dim=50;model=pmi"})
	equal(t, mustRead(t, text, "", "sources=[glove]").lines, []string{"model=glove"})
}

func TestPathsStartWhereTheyAreWritten(t *testing.T) {
	const text = "sources: [{model: pmi, corpus: a/b.txt}]"
	for want, o := range map[string]outcome{
		"dir/a/b.txt":    mustRead(t, text, ""),
		"profiles/c.txt": mustRead(t, text, "set: {corpus: c.txt}"),
		"d.txt":          mustRead(t, text, "", "corpus=d.txt"),
	} {
		corpus, _ := o.entries[0].Get("corpus")
		equal(t, filepath.ToSlash(corpus.Path()), want)
	}
}

func TestLocate(t *testing.T) {
	e := mustRead(t, "sources:\n- model: cbow\n  dim:\n  - 1\n  - -2\n", "").entries[1]
	for want, err := range map[string]error{
		"s.yaml:5: dim":    settings.Errorf("dim", "is negative"),
		"s.yaml:2: epochs": settings.Errorf("epochs", "is needed"),
		"x.csv:9: ragged":  inputerr.At("x.csv", 9, "ragged"),
	} {
		if got := e.Locate(err).Error(); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func numbers(n int) string {
	items := make([]string, n)
	for i := range items {
		items[i] = fmt.Sprint(i)
	}
	return "[" + strings.Join(items, ",") + "]"
}

func TestFaults(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 7; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 10))
	}
	for _, c := range []struct{ text, profile, set, want string }{
		{text: "# nothing\n", want: "s.yaml: is empty"},
		{text: "name: a\nsourcs: [pmi]", want: `s.yaml:2: unknown key "sourcs"; did you mean "sources"`},
		{text: "sources:\n- model: pmi\n  epochs: 3", want: `s.yaml:3: unknown key "epochs"`},
		{text: "sources:\n- dim: 3\n  modle: pmi", want: `s.yaml:3: unknown key "modle"`},
		{text: "sources:\n- dim: 3", want: "s.yaml:2: this entry needs the key model"},
		{text: "sources:\n- {model: pmi, dim:3}", want: `s.yaml:2: "dim:3" has no value`},
		{text: "sources:\n- {model: pmi, dim: []}", want: "s.yaml:2: dim: the list is empty"},
		{text: "sources:\n- {model: pmi, dim: [[1]]}", want: "dim takes a value or a list"},
		{text: "sources: [[pmi]]", want: "not a list"},
		{text: "name: a\nname: b", want: `s.yaml:2: "name" is already set on line 1`},
		{text: "name: a\n---\nname: b", want: "s.yaml:2: a second YAML document"},
		{text: "name: a\nsources:\n\t- pmi", want: "s.yaml:3: not valid YAML"},
		{text: "text,label", want: `expected "key: value" lines`},
		{text: "version: 2\nnovelty: 1", want: "s.yaml:1: format version 2 needs a newer sentbench"},
		{text: "\nseeds: [1, 1]", want: "s.yaml:2: seeds: 1 is listed twice"},
		{text: "settings:\n  folds: 2.5", want: `s.yaml:2: folds: must be a whole number`},
		{text: "settings: {c: [1, nan]}", want: `c: must be a number, not "nan"`},
		{text: "settings:\n  c: 1,5", want: "s.yaml:2: c takes one value"},
		{text: "seeds: [1, 2.5]", want: "s.yaml:1: seeds: must be a whole number"},
		{text: "settings: {folds: [2, 3]}", want: "folds takes one value"},
		{text: "settings: {scale: maybe}", want: "must be true or false"},
		{text: strings.Repeat("# padding\n", yamlfile.MaxBytes/9), want: "larger than the limit"},
		{text: strings.Repeat("[", 50) + strings.Repeat("]", 50), want: "nested deeper"},
		{text: "sources: &a [*a]", want: "nested deeper"},
		{text: bomb, want: "once aliases are written out"},
		{text: "sources: {model: cbow, dim: " + numbers(101) + ", epochs: " + numbers(100) + "}", want: "the sweep has more than 10000"},
		{text: "name: s", profile: "set:\n  dimm: 3", want: `p.yaml:2: unknown key "dimm"; did you mean "dim"`},
		{text: "name: s", profile: "set:\n  cbw.dim: 3", want: `p.yaml:2: unknown scope "cbw"; did you mean "cbow"`},
		{text: "name: s", profile: "use:\n  corpos: {a: b}", want: `p.yaml:2: unknown key "corpos"`},
		{text: "name: s", profile: "use: {corpus: a}", want: "use takes a mapping"},
		{text: "sources: [pmi]", set: "epochs=3", want: "--set epochs=3: nothing in this run takes epochs"},
		{text: "sources: [pmi]", set: "dim", want: "expected KEY=VALUE"},
		{text: "sources: [pmi]", set: "dim=[1", want: "--set dim=[1: not valid YAML"},
	} {
		_, err := read(c.text, c.profile, strings.Fields(c.set)...)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.40q: got %v, want %q", c.text, err, c.want)
		}
	}
}

func TestResolvedStudyReadsBackTheSame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		dims, epochs := rapid.IntRange(1, 5).Draw(t, "dims"), rapid.IntRange(1, 5).Draw(t, "epochs")
		name := rapid.StringMatching(`[ -~]{1,12}`).Draw(t, "name")
		o, err := read(fmt.Sprintf("sources: {model: [cbow, pmi], name: %q, dim: %s}", name, numbers(dims)), "", "epochs="+numbers(epochs))
		if err != nil || len(o.entries) != dims*epochs+dims {
			t.Fatalf("%d entries, error %v", len(o.entries), err)
		}
		o.study.Experiment = "words"
		resolved, err := o.study.Resolved()
		if err != nil {
			t.Fatal(err)
		}
		if again, err := read(resolved, ""); err != nil || !cmp.Equal(again.lines, o.lines) {
			t.Fatalf("%s\nread back as %v, error %v", resolved, again.lines, err)
		}
	})
}

func FuzzRead(f *testing.F) {
	f.Add("sources: [{model: [cbow, pmi], dim: [1, 2]}]\nsettings: {c: [1]}", "use: {corpus: {a: [b, c]}}\nset: {s.dim: 3}", "epochs=[1,2]")
	f.Add("sources: &a [*a, {<<: *a}]", "set: {seeds: {a: b}}", "sources={model: []}")
	f.Add("? [a]\n: b\n---\n", "use: []", ".=~")
	f.Fuzz(func(t *testing.T, text, profile, set string) {
		o, err := read(text, profile, set)
		if err == nil && len(o.entries) > study.MaxSweep {
			t.Errorf("%d entries", len(o.entries))
		}
	})
}

func ExampleStudy_Entries() {
	s, _ := study.Read(strings.NewReader("methods: [{method: [avg, idf-avg], lambda: [0, 1]}]"), "mine.yaml", &study.Profile{})
	entries, _ := s.Entries(study.Section{Name: "methods", Head: "method", Keys: func(study.Entry) ([]string, error) {
		return []string{"method", "lambda"}, nil
	}})
	for _, e := range entries {
		fmt.Println(e.Text("method"), e.Text("lambda"))
	}
	// Output:
	// avg 0
	// avg 1
	// idf-avg 0
	// idf-avg 1
}
