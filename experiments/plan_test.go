package experiments

import (
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"sentbench/harness/step"
)

func planOrFail(t testing.TB, o Options) *Plan {
	t.Helper()
	p, err := NewPlan(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// stepsOf returns the steps that read, train and score, by key.
func stepsOf(p *Plan) map[string]*step.Step {
	all := slices.Clone(p.inventory.reading)
	for _, s := range p.inventory.trained {
		for _, seed := range s.Seeds {
			all = append(all, s.VectorsFor(seed))
		}
	}
	for _, planner := range p.planners {
		for _, e := range planner.evaluations {
			for _, scoring := range e.scorings {
				all = append(all, scoring.Step)
			}
		}
	}
	byKey := map[string]*step.Step{}
	for _, s := range all {
		byKey[p.Steps.Key(s)] = s
	}
	return byKey
}

func TestEveryProfilePlansEveryStudy(t *testing.T) {
	// Studies share their models: skip-gram and CBoW for each seed, those of Figure 1, the matrices, and three smaller corpora.
	const smaller = 2 * 3
	trained := map[string]int{
		"demo": 2*2 + 1 + 2*4 + smaller, "ci": 2 + 1 + 2 + smaller,
		"sample": 2*3 + 1 + 2*10 + smaller, "standard": 2*3 + 2 + 2*10 + smaller, "paper": 2 + 2 + 2*10 + smaller,
	}
	for _, profile := range Profiles() {
		o := offline(t)
		o.Studies, o.Profile = Studies(), profile
		p, models := planOrFail(t, o), 0
		for _, step := range stepsOf(p) {
			if step.Kind == "train" {
				models++
			}
		}
		if models != trained[profile] {
			t.Errorf("%s trains %d models, want %d", profile, models, trained[profile])
		}
		if err := p.available(); (err == nil) != (profile == "demo") {
			t.Errorf("%s without a mirror or a network: %v", profile, err)
		}
	}
}

func TestDefaultProfileIsNamed(t *testing.T) {
	const want = "profile standard (the default, as no mirror holds wiki-50m); training on enwik9, text8"
	if got := planOrFail(t, offline(t)).String(); got != want {
		t.Errorf("got %q", got)
	}
}

func TestNamesAreNoPartOfKeys(t *testing.T) {
	keys := func(text string) []string {
		return slices.Sorted(maps.Keys(stepsOf(planOrFail(t, withStudy(t, offline(t), map[string]string{"s.yaml": text})))))
	}
	a := keys("{name: a, sources: {model: cbow, corpus: demo}, methods: {method: avg, lambda: [0, 1]}, tasks: demo-style}")
	b := keys("{name: b, sources: {name: x, model: cbow, corpus: demo}, methods: {method: avg, lambda: [1.0, 0]}, tasks: {task: demo-style, name: y}}")
	if diff := cmp.Diff(a, b); diff != "" {
		t.Error(diff)
	}
}

func TestSourcesCarryResolvedSettings(t *testing.T) {
	for _, logZ := range []string{"13", "13.0", "[13]", "[1.3e1]"} {
		yaml := "{sources: {model: sif-m, corpus: demo, dim: 1e1, log_z: " + logZ + "}, tasks: demo-wordsim}"
		s := planOrFail(t, withStudy(t, offline(t), map[string]string{"s.yaml": yaml})).planners[0].sources[0]
		if v := s.Settings; s.Name != "sif-m" || v.Text("log_z") != "13" || v.Int("dim") != 10 || v.Int("window") != 2 || v.Text("corpus") != "demo" {
			t.Errorf("log_z: %s gives %s with %v", logZ, s.Name, v)
		}
	}
}

func TestFaultsAreFoundBeforeAnyWork(t *testing.T) {
	lines := map[string]string{"sources": "{model: cbow, corpus: demo}", "methods": "avg", "tasks": "demo-sts"}
	order := []string{"sources", "methods", "tasks", "experiment", "tests", "settings"} // a line each
	for _, c := range []struct{ key, value, want string }{
		{"sources", "{model: skipgrm, corpus: demo}", `s.yaml:1: unknown model "skipgrm"; did you mean "skipgram"`},
		{"sources", "{model: cbow}", "s.yaml:1: a model needs a corpus"},
		{"sources", "{model: cbow, corpus: dmeo}", `s.yaml:1: unknown corpus "dmeo"; did you mean "demo"`},
		{"sources", "{model: cbow, corpus: gone.txt}", "gone.txt: no such file"},
		{"sources", "{model: cbow, corpus: demo, dim: 0}", "s.yaml:1: dim"},
		{"sources", "{model: cbow, corpus: demo, tokeniser: word}", `did you mean "words"`},
		{"sources", "{model: pmi, corpus: demo, epochs: 2}", `s.yaml:1: unknown key "epochs"`},
		{"sources", "{model: pmi, corpus: demo, dim: 300, max_words: 100}", "s.yaml:1: dim"},
		{"sources", "[{model: cbow, corpus: demo}, {model: cbow, corpus: demo, dim: 9}]", `two different sources are called "cbow"`},
		{"sources", "{precomputed: s.yaml}", "there are 10 tasks"},
		{"sources", "{precomputed: .}", "no vectors for demo-sts/"},
		{"sources", "[]", "sources: the study lists none"},
		{"methods", "sfi+pcr", `s.yaml:2: method: unknown method "sfi"`},
		{"methods", "{method: avg, lambda: [1, -1]}", "s.yaml:2: lambda"},
		{"methods", "{method: avg, lamda: 1}", `s.yaml:2: unknown key "lamda"; did you mean "lambda"`},
		{"methods", "{method: avg, lambda: [0, 1], select: lambda}", "no training set"},
		{"methods", "{method: avg, select: c}", `unknown setting to choose "c"`},
		{"methods", "{method: sif, frequencies: gone.txt}", "s.yaml:2: "},
		{"methods", "[sif, {method: sif, frequencies: source}]", "listed twice"},
		{"methods", "[]", "methods: the study lists none"},
		{"tasks", "[sts12, 20new]", `s.yaml:3: unknown task "20new"; did you mean "20news"`},
		{"tasks", "sts12/MSRpa", `did you mean "sts12/MSRpar"`},
		{"tasks", "{task: demo-style, max_texts: -1}", "s.yaml:3: max_texts"},
		{"tasks", "[demo-style, {task: demo-style, max_texts: 100}]", `two different tasks are called "demo-style"`},
		{"experiment", "similarty", `s.yaml:4: experiment: unknown experiment "similarty"; did you mean "similarity"`},
		{"experiment", "classification", "s.yaml:3: demo-sts/"},
		{"experiment", "words", "s.yaml:2: methods: the words experiment takes none"},
		{"tests", "sif>avg", `s.yaml:4: among this study's methods, unknown method "sif"`},
		{"tests", "avg", "s.yaml:4: a test is two methods"},
		{"settings", "{folds: 1}", "s.yaml:4: folds"},
		{"settings", "{c: [1, -1]}", "s.yaml:4: c"},
	} {
		changed, text := maps.Clone(lines), ""
		changed[c.key] = c.value
		for _, key := range order {
			if value, ok := changed[key]; ok {
				text += key + ": " + value + "\n"
			}
		}
		_, err := NewPlan(t.Context(), withStudy(t, offline(t), map[string]string{"s.yaml": text}))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %s\ngot  %v\nwant %s", c.key, c.value, err, c.want)
		}
	}
}

func TestEstimatesCountOuterFoldsOnlyWithoutASplit(t *testing.T) {
	for task, want := range map[string]float64{"mr": 5, "cr": 5, "mpqa": 5, "subj": 1, "trec": 1} {
		seconds := func(folds string) (sum float64) {
			yaml := "sources: {model: cbow, corpus: demo}\nmethods: avg\ntasks: " + task + "\nsettings: {outer_folds: " + folds + "}\n"
			for _, step := range stepsOf(planOrFail(t, withStudy(t, offline(t), map[string]string{"s.yaml": yaml}))) {
				if step.Kind == "classify" {
					sum += step.Seconds
				}
			}
			return sum
		}
		if got := seconds("10") / seconds("2"); !(math.Abs(got-want) < 1e-9) {
			t.Errorf("%s: 10 outer folds take %v times as long as 2, want %v", task, got, want)
		}
	}
}

func BenchmarkPlanBothPapers(b *testing.B) {
	o := offline(b)
	o.Profile = "sample"
	for b.Loop() {
		planOrFail(b, o)
	}
}
