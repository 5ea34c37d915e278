package sentvec

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"sentbench/configs/settings"
	"sentbench/internal/kernel"
)

func TestParams(t *testing.T) {
	for spec, want := range map[string]string{
		"avg":                                  "lambda=0",
		"avg lambda=-0 sigma2=1.0":             "lambda=0",
		"input-trans steps=5e1 lambda=1e-2":    "lambda=0.01",
		"input-trans steps=7 negatives=2":      "lambda=0;negatives=2;steps=7",
		"sif+pcr a=1e-4 components=2":          "a=0.0001;components=2;frequencies=enwiki-vocab",
		"sif+pcr frequencies=mine.txt a=0.001": "a=0.001;frequencies=mine.txt",
		"random":                               "",
	} {
		if got := method(spec).ForSource(false).Params(); got != want {
			t.Errorf("%s: got %q, want %q", spec, got, want)
		}
	}
	if m := method("sif").ForSource(true); m.Params() != "a=0.001;frequencies=source" || m.Needs() != (Needs{}) {
		t.Errorf("with counts: %v needs %+v", m, m.Needs())
	}
}

func TestBadSettingsNameTheirKey(t *testing.T) {
	for _, c := range []struct{ spec, key, cause string }{
		{"sfi", "method", `did you mean "sif"`},
		{"sif+pca", "method", `did you mean "pcr"`},
		{"sif+", "method", "unknown post-processing"},
		{"avg+pcr+pcr", "method", "twice"},
		{"avg lamda=1", "lamda", `did you mean "lambda"`},
		{"avg components=2", "components", "unknown avg setting"},
		{"avg lambda=-1", "lambda", "between"},
		{"avg lambda=NaN", "lambda", "must be a number"},
		{"avg lambda=0,1", "lambda", "must be a number"},
		{"sif a=0", "a", "between"},
		{"sif frequencies=", "frequencies", "empty"},
		{"pv-dbow steps=2.5", "steps", "whole"},
		{"power-mean powers=mean,max", "powers", "join several with /"},
		{"power-mean powers=max/max", "powers", "twice"},
		{"input-trans lambda=100 rate=0.1", "lambda", "diverges"},
	} {
		_, err := parseSpec(c.spec)
		wantError(t, err, c.cause)
		if setting, ok := errors.AsType[*settings.Error](err); !ok || setting.Key != c.key {
			t.Errorf("%s: %v does not name %s", c.spec, err, c.key)
		}
	}
}

func TestUnfitSourcesAndTextsAreRefused(t *testing.T) {
	v, bare, huge := toyVectors(50, 9), toyVectors(50, 9), toyVectors(50, 9)
	bare.Output, bare.Counts = nil, nil
	kernel.Scale(huge.Input.Data, 1e38, huge.Input.Data)
	texts := toyTexts(40, 50)
	for _, c := range []struct {
		spec   string
		source Source
		texts  []string
		cause  string
	}{
		{"avg lambda=0.1", Source{Vectors: bare}, texts, "needs output vectors"},
		{"output-trans", Source{Vectors: bare}, texts, "needs output vectors"},
		{"sif frequencies=source", Source{Vectors: bare}, texts, "do not hold their corpus's counts"},
		{"sif", Source{Vectors: bare}, texts, `to find "enwiki-vocab"`},
		{"sif", Source{Vectors: bare, Frequencies: listed(map[string]float64{"w0": 1})}, []string{"w0 w1 w2"}, "only 33.3% of the tokens have a frequency"},
		{"usif length=1000", Source{Vectors: v}, texts, "a cannot be estimated"},
		{"avg", Source{Vectors: v}, []string{"w0 ein zwei drei vier fünf"}, "cover only 16.7%"},
		{"avg", Source{Vectors: v}, nil, "no texts"},
		{"avg", Source{Vectors: v}, []string{"", "?"}, "finds no word"},
		{"avg", Source{Vectors: v}, []string{"w0 w1", "ein", "zwei"}, "no token in 2 of the 3 texts"},
		{"avg+pcr", Source{Vectors: v}, append(texts[:9:9], "", ""), "from 9 non-empty texts"},
		{"avg+pcr components=9", Source{Vectors: v}, texts, "would leave nothing"},
		{"avg+pcr", Source{Vectors: v}, slices.Repeat(texts[:1], 30), "too alike"},
		{"avg+whiten", Source{Vectors: v}, texts[:10], "too few to whiten 9 dimensions"},
		{"avg+whiten dimensions=10", Source{Vectors: v}, texts, "more than the vectors' 9"},
		{"avg+whiten", Source{Vectors: v}, slices.Repeat(texts[:1], 30), "too alike"},
		{"avg+pcr", Source{Vectors: toyVectors(50, MaxProjectedDim+1)}, texts, "the limit is 4096"},
		{"all-but-the-top directions=9", Source{Vectors: v}, texts, "would leave nothing"},
		{"input-trans lambda=1000", Source{Vectors: v}, texts, "diverges"},
		{"word-input-trans lambda=1000", Source{Vectors: v}, texts, "diverges"},
		{"pv-dbow rate=100", Source{Vectors: v}, texts, "diverged"},
		{"input-trans", Source{Vectors: huge}, texts, "diverged"},
		{"avg+pcr", Source{Vectors: huge}, texts, "diverged"},
	} {
		t.Run(c.spec, func(t *testing.T) {
			_, err := Embed(t.Context(), []*Method{method(c.spec)}, c.source, bagsOf(t, c.source.Vectors, c.texts...), nil)
			wantError(t, err, c.cause)
		})
	}
}

func TestEveryPartIsDescribedAndDocumented(t *testing.T) {
	manual := string(must(os.ReadFile("../docs/encoders.md")))
	for _, info := range Encoders() {
		if slices.Contains([]string{info.Summary, info.Input, info.Output, info.Hypothesis, info.Loss}, "") {
			t.Errorf("%s is not fully described", info.Name)
		}
	}
	for _, info := range slices.Concat(Encoders(), PostProcessors()) {
		if _, err := os.Stat("../" + info.File); err != nil {
			t.Errorf("%s is not defined in %s", info.Name, info.File)
		}
		if !strings.Contains(manual, info.Name+"`") {
			continue // someone's own encoder, which the manual need not cover
		}
		for _, s := range info.Settings {
			if !strings.Contains(manual, "| `"+s.Key+"` | "+s.Default+" |") {
				t.Errorf("docs/encoders.md lacks %s's setting %s, with its default %s", info.Name, s.Key, s.Default)
			}
		}
	}
}

func TestSettingsInBrackets(t *testing.T) {
	want := method("sif+pcr a=0.01 components=2").Values()
	for label, more := range map[string]Settings{
		"sif+pcr(a=1e-2;components=2)":   nil,
		"sif+pcr(a=0.010, components=2)": nil,
		"sif(a=0.01)+pcr":                {"components": "2e0"},
	} {
		if m := must(Parse(label, more)); m.Name() != "sif+pcr" || m.Values() != want {
			t.Errorf("%s is read as %v", label, m)
		}
	}
	_, err := Parse("sif(a=1)", Settings{"a": "2"})
	wantError(t, err, "also given")
}

func TestAnEncoderKeepsAKeyThatAStepHasToo(t *testing.T) {
	var seen int
	Register(Definition[NoState]{
		Info: Info{Name: "mine", Settings: []Setting{{Key: "components", Kind: Whole, Default: "7", Most: 9}}},
		Build: func(job Job, state NoState) (Encoder, error) {
			seen = job.Int("components")
			return buildRandom(job, state)
		},
	})
	defer delete(encoders, "mine")
	for spec, want := range map[string][2]int{"mine+pcr": {7, 1}, "mine+pcr components=3": {3, 1}, "mine+pcr pcr_components=2": {7, 2}} {
		f := fit(t, spec, toyVectors(20, 8), toyTexts(30, 20)...)
		if got := [2]int{seen, f.projections[0].Basis.Rows}; got != want {
			t.Errorf("%s: the encoder and +pcr have %v components, want %v", spec, got, want)
		}
	}
	old := must(stateHeader{Method: "mine+pcr", Keys: []string{"components", "components"}, Values: []string{"3", "3"}}.method())
	if old.Params() != "components=3;pcr_components=3" {
		t.Errorf("state that lists the key twice is read as %v", old)
	}
}

func FuzzMethodLabel(f *testing.F) {
	for _, label := range []string{"avg", "sif+pcr(a=1e-3;frequencies=a;b.txt)", "input-trans(lambda=0.10)", "power-mean(powers=1,inf)", "+(=)"} {
		f.Add(label)
	}
	parse := func(label string) (*Method, error) { return Parse(label, nil) }
	f.Fuzz(func(t *testing.T, label string) {
		m, err := parse(label)
		if err != nil {
			return
		}
		if again, err := parse(m.String()); err != nil || again.String() != m.String() {
			t.Errorf("%q is written as %q, which reads back as %v, %v", label, m, again, err)
		}
	})
}
