package experiments

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"sentbench/harness/records"
	"sentbench/internal/rng"
	"sentbench/stats"
)

const fixtureWords = 40

// randomVectors is a GloVe file in which the even words lean one way.
func randomVectors() string {
	var b strings.Builder
	r := rng.New(1, "vectors")
	for w := range fixtureWords {
		fmt.Fprintf(&b, "w%d %.3f %.3f %.3f %.3f\n", w, r.NormFloat64()+float64(w%2), r.NormFloat64()+2, r.NormFloat64(), r.NormFloat64())
	}
	return b.String()
}

// noisyRows returns CSV rows whose words mostly have their label's parity.
func noisyRows(n int, split string, flip bool) string {
	var b strings.Builder
	r := rng.New(n, split)
	for i := range n {
		for range 5 {
			w := r.IntN(fixtureWords)
			if r.IntN(3) > 0 {
				w = w&^1 | i%2
			}
			fmt.Fprintf(&b, "w%d ", w)
		}
		fmt.Fprintf(&b, ",%t,%s\n", (i%2 == 0) != flip, split)
	}
	return b.String()
}

func classifyRows(t *testing.T, rows string) *Results {
	t.Helper()
	return runOrFail(t, withStudy(t, offline(t), map[string]string{
		"s.yaml": "{sources: {vectors: v.txt}, methods: idf-avg+pcr, tasks: t.csv}", "v.txt": randomVectors(), "t.csv": "text,label,split\n" + rows,
	}))
}

func TestTestTextsDecideNothing(t *testing.T) {
	train, test := noisyRows(80, "train", false), noisyRows(40, "test", false)
	plain := classifyRows(t, train+test)
	// If IDF, the component or the classifier saw these, something would move.
	crowded := classifyRows(t, train+test+strings.Repeat("w1 w1 w2,true,test\n", 500))
	flipped := classifyRows(t, train+noisyRows(40, "test", true))
	for name, other := range map[string]*Results{"more test texts": crowded, "other test labels": flipped} {
		if !slices.Equal(other.Items[0].Predicted[:40], plain.Items[0].Predicted) {
			t.Errorf("%s changed the predictions", name)
		}
		for _, metric := range []string{"cv_accuracy", "chosen_c", "chosen_unit_length"} {
			if only(t, other, records.Cell{}, metric) != only(t, plain, records.Cell{}, metric) {
				t.Errorf("%s changed %s", name, metric)
			}
		}
	}
	if accuracy := only(t, plain, records.Cell{}, "accuracy"); accuracy < 0.6 {
		t.Errorf("accuracy is %v", accuracy)
	}
}

func TestDevSetJudgesTheSearch(t *testing.T) {
	train, dev := noisyRows(80, "train", false), noisyRows(31, "dev", false)
	results := classifyRows(t, train+dev+strings.ReplaceAll(dev, "dev", "test"))
	if dev, test := only(t, results, records.Cell{}, "cv_accuracy"), only(t, results, records.Cell{}, "accuracy"); math.Abs(dev-test) > 1e-12 {
		t.Errorf("the same texts score %v as dev and %v as test", dev, test)
	}
}

const smallModel = "{model: cbow, corpus: demo, dim: 16, epochs: 2, sample: 0.001}"

func TestSelectRepeatsTheCrossValidatedWinner(t *testing.T) {
	lambdas := []string{"0", "0.01", "0.1", "0.5", "1", "3", "10"} // more than steps.VariantsAtOnce
	results := runOrFail(t, withStudy(t, offline(t), map[string]string{"s.yaml": "sources: " + smallModel + `
methods: {method: avg, lambda: [` + strings.Join(lambdas, ",") + `], select: lambda}
tasks: {task: demo-topics, max_texts: 300}
settings: {c: 100, unit_length: true}`}))
	selected := records.Cell{Params: "select=lambda"}
	var heldOut []float64
	for _, lambda := range lambdas {
		heldOut = append(heldOut, only(t, results, records.Cell{Params: "lambda=" + lambda}, "cv_accuracy"))
	}
	if slices.Min(heldOut) == slices.Max(heldOut) {
		t.Fatal("λ makes no difference")
	}
	winner := lambdas[slices.Index(heldOut, slices.Max(heldOut))]
	if got := records.FormatFloat(only(t, results, selected, "chosen_lambda")); got != winner {
		t.Errorf("chose λ = %s, want %s of %v", got, winner, heldOut)
	}
	if only(t, results, selected, "accuracy") != only(t, results, records.Cell{Params: "lambda=" + winner}, "accuracy") {
		t.Error("the selected row is not the winner's")
	}
}

func TestAnyNumberCanBeSelected(t *testing.T) {
	results := runOrFail(t, withStudy(t, offline(t), map[string]string{"s.yaml": "sources: " + smallModel + `
methods: {method: sif, a: [10, 0.00001], select: a}
tasks: {task: demo-topics, max_texts: 300}
settings: {c: 100, unit_length: true}`}))
	chosen := only(t, results, records.Cell{Params: "frequencies=source;select=a"}, "chosen_a")
	heldOut := func(a string) float64 {
		return only(t, results, records.Cell{Params: "a=" + a + ";frequencies=source"}, "cv_accuracy")
	}
	if small, large := heldOut("0.00001"), heldOut("10"); small == large || (chosen == 10) != (large > small) {
		t.Errorf("chose a = %v, with accuracies %v and %v", chosen, small, large)
	}
	if m := results.Manifest.Studies[0].Metric("demo-topics", "chosen_a"); m.Role != records.Choice {
		t.Errorf("the choice is described as %+v", m)
	}
}

func TestGroupsAndTests(t *testing.T) {
	results := runOrFail(t, withStudy(t, offline(t), map[string]string{"s.yaml": "sources: " + smallModel + `
seeds: [1, 2]
methods: [random, {method: sif, a: [0.001, 0.01]}]
tasks: demo-sts
tests: sif>random`}))
	var sif, firstSeed, random []float64
	for _, task := range results.Manifest.Studies[0].Tasks {
		sifAt := func(seed int) float64 {
			return only(t, results, records.Cell{Params: "a=0.01;frequencies=source", Task: task, Seed: seed}, "pearson")
		}
		sif = append(sif, (sifAt(1)+sifAt(2))/2)
		firstSeed = append(firstSeed, sifAt(1))
		first, second := only(t, results, records.Cell{Method: "random", Task: task, Seed: 1}, "pearson"),
			only(t, results, records.Cell{Method: "random", Task: task, Seed: 2}, "pearson")
		if random = append(random, (first+second)/2); first == second {
			t.Errorf("%s: the seed does not reach the encoder", task)
		}
	}
	mean := only(t, results, records.Cell{Method: "sif", Params: "a=0.01;frequencies=source", Task: "demo-sts", Seed: 1}, "pearson_mean")
	if math.Abs(mean-stats.Mean(firstSeed)) > 1e-12 {
		t.Errorf("the mean is %v, want %v", mean, stats.Mean(firstSeed))
	}
	want, err := stats.Wilcoxon(sif, random)
	if err != nil {
		t.Fatal(err)
	}
	var tests []records.Record
	for _, r := range results.Records {
		if r.Metric == "wilcoxon_p" {
			tests = append(tests, r)
		}
	}
	if len(tests) != 2 || !strings.HasPrefix(tests[1].Params, "a=0.01;") || tests[1].Value != want.PGreater {
		t.Errorf("got %v, want one for each a, the second with p = %v", tests, want.PGreater)
	}
}

func TestScoresDoNotDependOnOtherTasks(t *testing.T) {
	pairs := "sentence1,sentence2,score\n"
	for i := range 12 {
		pairs += fmt.Sprintf("w%d w%d,w%d w%d,%d\n", i, i+1, i+2, i*5%12, i%5)
	}
	o := withStudy(t, offline(t), map[string]string{
		"s.yaml": "{sources: {vectors: v.txt}, methods: {method: all-but-the-top}, tasks: [p.csv, t.csv]}",
		"v.txt":  randomVectors(), "p.csv": pairs, "t.csv": "text,label,split\n" + noisyRows(40, "train", false) + noisyRows(10, "test", false),
	})
	together := runOrFail(t, o)
	o.Set = []string{"tasks=" + strings.TrimSuffix(o.Studies[0], "s.yaml") + "p.csv"}
	if alone := runOrFail(t, o); only(t, alone, records.Cell{}, "pearson") != only(t, together, records.Cell{}, "pearson") {
		t.Error("the words that another task keeps changed a score")
	}
}

func TestPrecomputedEqualsDirect(t *testing.T) {
	// Sixteenths, and means of two of them, are exact in float32.
	vector := func(w int) [3]float64 {
		return [3]float64{float64(w*7%16) / 16, float64(w*5%11) / 16, float64(w%2) / 16}
	}
	var words, rows, labelled, pairs strings.Builder
	for w := range fixtureWords {
		v, next := vector(w), vector((w+2)%fixtureWords)
		text := fmt.Sprintf("w%d w%d", w, (w+2)%fixtureWords)
		fmt.Fprintln(&words, fmt.Sprint("w", w), v[0], v[1], v[2])
		fmt.Fprintln(&rows, (v[0]+next[0])/2, (v[1]+next[1])/2, (v[2]+next[2])/2)
		fmt.Fprintf(&labelled, "%s,%d\n", text, w%2)
		pairs.WriteString(text + []string{",", fmt.Sprintf(",%d\n", w%7)}[w%2])
	}
	for task, metrics := range map[string][]string{
		"text,label\n" + labelled.String():             {"accuracy", "cv_accuracy", "chosen_c"},
		"sentence1,sentence2,score\n" + pairs.String(): {"pearson", "spearman"},
	} {
		results := runOrFail(t, withStudy(t, offline(t), map[string]string{
			"s.yaml": "{sources: [{vectors: v.txt}, {precomputed: rows.txt}], methods: avg, tasks: t.csv}",
			"v.txt":  words.String(), "rows.txt": rows.String(), "t.csv": task,
		}))
		for _, metric := range metrics {
			direct, fed := only(t, results, records.Cell{Method: "avg"}, metric), only(t, results, records.Cell{Method: "precomputed"}, metric)
			if direct != fed {
				t.Errorf("%s is %v directly and %v precomputed", metric, direct, fed)
			}
		}
	}
}
