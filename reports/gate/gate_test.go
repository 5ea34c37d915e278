package gate_test

import (
	"bytes"
	"encoding/xml"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"sentbench/harness/records"
	"sentbench/reports/gate"
)

const awkward = "<b>a_b & 50%</b>"

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func run() (*records.Manifest, []records.Record) {
	manifest := &records.Manifest{
		Studies: []records.Study{{Name: "s", Sources: []records.Source{{Label: "=1+1", Origin: records.Loaded}, {Label: "cbow", Origin: records.Trained}}}},
		Data:    []records.Dataset{{Kind: "task", Name: "my reviews", Digest: "sha256:aa"}},
	}
	manifest.Studies[0].Evaluations = []records.Evaluation{{Metrics: []records.Metric{
		{Name: "chosen_c", Tolerance: records.Tolerance{Any: true}},
		{Name: "coverage", Tolerance: records.Tolerance{Exact: true}},
		{Name: "nonzero_cells", Tolerance: records.Tolerance{Relative: 0.01}},
		{Name: "sigma_first", Tolerance: records.Tolerance{Relative: 1}},
		{Name: "wilcoxon_p", Tolerance: records.Tolerance{Base: 1, Share: 0.5}},
	}}}
	loaded := records.Cell{Study: "s", Source: "=1+1", Method: "avg", Params: "lambda=0", Task: awkward, Seed: 1}
	trained := records.Cell{Study: "s", Source: "cbow", Method: "avg", Task: "t", Seed: 1}
	var set records.Set
	set.Add(loaded, "pearson", 0.123456789)
	set.Add(trained, "accuracy", 0.75)
	set.Add(trained, "chosen_c", 100)
	set.Add(trained, "coverage", 2.0/3)
	set.Add(trained, "nonzero_cells", 11329131)
	set.Add(trained, "sigma_first", 561.97)
	set.Add(trained, "wilcoxon_p", 0.3)
	return manifest, set.Records
}

const stored = `# sentbench baseline format 1
# data task my reviews sha256:aa
study,source,method,params,task,seed,metric,value,tolerance
s,'=1+1,avg,lambda=0,<b>a_b & 50%</b>,1,pearson,0.123457,0.001
s,cbow,avg,,t,1,accuracy,0.75,0.01
s,cbow,avg,,t,1,chosen_c,100,any
s,cbow,avg,,t,1,coverage,0.666667,0
s,cbow,avg,,t,1,nonzero_cells,11329131,1100
s,cbow,avg,,t,1,sigma_first,561.97,5.6
s,cbow,avg,,t,1,wilcoxon_p,0.3,0.15
# end
`

func load(t testing.TB, text string) (*gate.Baseline, error) {
	path := filepath.Join(t.TempDir(), "b.csv")
	must(t, os.WriteFile(path, []byte(text), 0o666))
	return gate.Load(path)
}

func baseline(t testing.TB) *gate.Baseline {
	b, err := load(t, stored)
	must(t, err)
	return b
}

func saved(t testing.TB, b *gate.Baseline) string {
	path := filepath.Join(t.TempDir(), "b.csv")
	must(t, b.Save(path))
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}

func TestANewBaseline(t *testing.T) {
	manifest, rows := run()
	slices.Reverse(rows)
	b, err := gate.Update(&gate.Baseline{}, manifest, rows, nil)
	must(t, err)
	if diff := cmp.Diff(stored, saved(t, b)); diff != "" {
		t.Error(diff)
	}
}

func TestUpdateKeepsTolerancesThatNoOverrideNames(t *testing.T) {
	manifest, rows := run()
	rows[1].Value = 0.5
	old := baseline(t)
	old.Rows[0].Tolerance, old.Rows[1].Tolerance, old.Rows[3].Tolerance = 0.2, 0.3, 0.4
	for flags, want := range map[string][]gate.Tolerance{
		"":                              {0.2, 0.3, gate.Any, 0.4, 1100, 5.6, 0.15},
		"trained=0.001 wilcoxon_p=any":  {0.2, 0.001, gate.Any, 0.4, 110, 0.56, gate.Any},
		"0 chosen_c=0 sigma_first=1e-3": {0, 0, 0, 0.4, 0, 0.001, 0},
	} {
		overrides, err := gate.ParseOverrides(strings.Fields(flags))
		must(t, err)
		b, err := gate.Update(old, manifest, rows, overrides)
		must(t, err)
		var got []gate.Tolerance
		for _, row := range b.Rows {
			got = append(got, row.Tolerance)
		}
		if !slices.Equal(got, want) || b.Rows[1].Value != 0.5 {
			t.Errorf("%q gave %v, want %v", flags, got, want)
		}
	}
	if _, err := gate.Update(old, manifest, rows, gate.Overrides{"acuracy": 1}); err == nil || !strings.Contains(err.Error(), `"accuracy"?`) {
		t.Errorf("a misspelt metric gave %v", err)
	}
}

func TestCheck(t *testing.T) {
	for _, c := range []struct {
		row   int
		value float64
		want  gate.Status
	}{
		{1, 0.76, gate.Held}, {1, 0.74, gate.Held}, {1, 0.76001, gate.Moved}, {1, 0.73999, gate.Moved},
		{0, 0.125, gate.Moved}, {2, 0.01, gate.Held}, {3, 0.66668, gate.Moved},
		{1, math.NaN(), gate.NotFinite}, {2, math.Inf(1), gate.NotFinite},
	} {
		manifest, rows := run()
		rows[c.row].Value = c.value
		outcome := gate.Check(baseline(t), manifest, rows)
		if got := outcome.Rows[c.row].Status; got != c.want || outcome.Passed() != (c.want == gate.Held) {
			t.Errorf("%s = %v is %v, want %v: %s", rows[c.row].Metric, c.value, got, c.want, outcome.Summary())
		}
	}
}

func TestRowsAndDataThatComeOrGo(t *testing.T) {
	manifest, rows := run()
	other := &records.Manifest{Data: []records.Dataset{{Kind: "task", Name: "my reviews", Digest: "sha256:bb"}}}
	for want, outcome := range map[string]*gate.Outcome{
		"PASS: all 7 rows are within their tolerances. Not in the baseline, and so not checked: 1": gate.Check(
			baseline(t), manifest, append(rows, records.Record{Metric: "new"})),
		"FAIL: 1 of 8 rows not finite":        gate.Check(baseline(t), manifest, append(slices.Clone(rows), records.Record{Metric: "new", Value: math.NaN()})),
		"FAIL: 1 of 7 rows missing":           gate.Check(baseline(t), manifest, rows[1:]),
		"FAIL: other data (1 of 1 digests).":  gate.Check(baseline(t), other, rows),
		"FAIL: other data (1 of 1 digests); ": gate.Check(baseline(t), &records.Manifest{}, nil),
	} {
		if got := outcome.Summary(); !strings.HasPrefix(got, want) || outcome.Passed() != strings.HasPrefix(want, "PASS") {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestARunPassesItsOwnBaselineAtToleranceZero(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		manifest, rows := run()
		rows[0].Value, manifest.Data[0].Name = rapid.Float64().Draw(rt, "value"), rapid.StringOf(rapid.RuneFrom([]rune(" a,;\"#\t"))).Draw(rt, "name")+"x"
		b, err := gate.Update(&gate.Baseline{}, manifest, rows, gate.Overrides{"pearson": 0})
		if err == nil {
			b, err = load(t, saved(t, b))
		}
		if err != nil || len(b.Data) != 1 || !gate.Check(b, manifest, rows).Passed() {
			rt.Fatalf("got %+v, %v", b, err)
		}
	})
}

func TestABaselineSurvivesASpreadsheet(t *testing.T) {
	european := strings.NewReplacer(",", ";", ".", ",", "format 1\n", "format 1;;;;\r\n", "# end", "\"# end\";;\r\n;;\r\n", "\n", "\r\n", "any", "ANY").Replace(stored)
	got, err := load(t, "\ufeffOur baseline\r\n# checked by hand\r\n"+european)
	must(t, err)
	want := baseline(t)
	want.Comments = []string{"checked by hand"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestUpdateKeepsComments(t *testing.T) {
	const comment = "# loosened in May, for a new CPU"
	old, err := load(t, strings.Replace(stored, "# end", comment+"\n# end", 1))
	must(t, err)
	manifest, rows := run()
	b, err := gate.Update(old, manifest, rows, nil)
	must(t, err)
	if text := saved(t, b); !strings.Contains(text, comment) {
		t.Errorf("the comment is lost:\n%s", text)
	}
}

func TestDamagedBaselines(t *testing.T) {
	for _, c := range []struct{ old, with, cause string }{
		{"format 1", "format 2", "has format 2"},
		{"# sentbench baseline format 1\n", "", "states no format"},
		{",tolerance", "", "is not a baseline file: the header has no column tolerance"},
		{"0.75,0.01", "NaN,0.01", "b.csv:5: the value is NaN"},
		{"0.75,0.01", "0.75,NaN", `b.csv:5: the tolerance "NaN"`},
		{"0.75,0.01", "0.75,-1", `b.csv:5: the tolerance "-1"`},
		{"0.75,0.01", "0.75,", `b.csv:5: the tolerance ""`},
		{"chosen_c", "accuracy", "b.csv:6: repeats line 5"},
		{" my reviews sha256:aa", " sha256:aa", "b.csv:2: a data line is"},
		{"# end", "# data task my reviews bb", "b.csv:11: gives a second digest"},
		{"\ns,", "\n#s,", "has no rows"},
	} {
		if _, err := load(t, strings.ReplaceAll(stored, c.old, c.with)); err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("got %v, want %q", err, c.cause)
		}
	}
	for end := range len(stored) - 1 {
		if _, err := load(t, stored[:end]); err == nil {
			t.Errorf("accepted a file cut after %d bytes", end)
		}
	}
}

func TestNamesStayText(t *testing.T) {
	manifest, rows := run()
	rows[0].Value = 0.5
	outcome := gate.Check(baseline(t), manifest, rows)
	var markdown, junit bytes.Buffer
	must(t, outcome.Markdown(&markdown))
	if want := `| &lt;b&gt;a\_b &amp; 50%&lt;/b&gt; | avg lambda=0 | 1 | pearson | 0.123457 | 0.5 | 0.001 |`; !strings.Contains(markdown.String(), want) {
		t.Errorf("got\n%s", &markdown)
	}

	must(t, outcome.JUnit(&junit))
	var got struct {
		Suites []struct {
			Tests    int `xml:"tests,attr"`
			Failures int `xml:"failures,attr"`
			Cases    []struct {
				Name    string `xml:"name,attr"`
				Failure struct {
					Message string `xml:"message,attr"`
					Content string `xml:",chardata"`
				} `xml:"failure"`
			} `xml:"testcase"`
		} `xml:"testsuite"`
	}
	must(t, xml.Unmarshal(junit.Bytes(), &got))
	data, study := got.Suites[0], got.Suites[1]
	if data.Tests != 1 || data.Failures != 0 || study.Tests != 7 || study.Failures != 1 || !strings.Contains(study.Cases[0].Name, awkward) ||
		study.Cases[0].Failure.Content != study.Cases[0].Failure.Message ||
		study.Cases[0].Failure.Message != "moved: baseline 0.123457, value 0.5, tolerance 0.001" {
		t.Errorf("got\n%s", &junit)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(stored, "trained=0.005")
	f.Add(strings.ReplaceAll(stored, ",", "\t"), "any")
	f.Fuzz(func(t *testing.T, text, override string) {
		if overrides, err := gate.ParseOverrides([]string{override}); err == nil && len(overrides) == 0 {
			t.Errorf("%q overrides nothing", override)
		}
		if b, err := load(t, text); err == nil && gate.Check(b, &records.Manifest{}, nil).Passed() {
			t.Error("an empty run passed")
		}
	})
}
