package experiments

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"sentbench/harness/records"
	"sentbench/internal/rng"
)

// evalFiles scores the file t.csv with the average of randomVectors.
func evalFiles(t *testing.T, task string) *Results {
	t.Helper()
	return runOrFail(t, withStudy(t, offline(t), map[string]string{
		"s.yaml": "{sources: {vectors: v.txt}, methods: avg, tasks: t.csv}", "v.txt": randomVectors(), "t.csv": task,
	}))
}

func notesOf(r *Results) string {
	return strings.Join(r.Manifest.Studies[0].Evaluations[0].Tasks[0].Notes, "\n")
}

func TestCopiesCannotBeLearntByHeart(t *testing.T) {
	// Each of 40 texts has a dimension of its own and a random label, and comes in three spellings.
	var vectors, rows strings.Builder
	random := rng.New(1, "labels")
	for i := range 40 {
		fmt.Fprintf(&vectors, "w%d %s1%s\n", i, strings.Repeat("0 ", i), strings.Repeat(" 0", 40-i))
		fmt.Fprintf(&rows, "w%[1]d and,%[2]d\nAND w%[1]d,%[2]d\nw%[1]d; and!,%[2]d\n", i, random.IntN(2))
	}
	results := runOrFail(t, withStudy(t, offline(t), map[string]string{
		"s.yaml": "{sources: {vectors: v.txt}, methods: avg, tasks: t.csv}", "v.txt": vectors.String(), "t.csv": "text,label\n" + rows.String(),
	}))
	for _, metric := range []string{"accuracy", "cv_accuracy"} { // the outer folds, and the inner ones
		if got := only(t, results, records.Cell{}, metric); got > 0.7 {
			t.Errorf("%s is %v on random labels", metric, got)
		}
	}
	tables, err := results.Write(t.Context(), t.TempDir())
	if err != nil || !strings.Contains(tables, "over 40 test items") {
		t.Errorf("the interval counts copies as items: %s %v", tables, err)
	}
	if got := only(t, results, records.Cell{}, "test_in_train"); got != 0 {
		t.Errorf("%v test texts were trained on", got)
	}
}

func TestRepostsCannotBeLearntByHeart(t *testing.T) {
	// Each of 40 texts has a dimension of its own and a random label, and comes with four identifiers.
	var vectors, rows strings.Builder
	random := rng.New(1, "labels")
	for i := range 40 {
		word := fmt.Sprintf("%c%c", 'a'+i/10, 'a'+i%10)
		fmt.Fprintf(&vectors, "%s %s1%s\n", word, strings.Repeat("0 ", i), strings.Repeat(" 0", 40-i))
		label := random.IntN(2)
		for _, identifier := range []string{"", "https://x.example/" + word, "@user" + word, fmt.Sprint("#", 1000+i)} {
			fmt.Fprintf(&rows, "%[1]s %[1]s %[1]s %s,%d\n", word, identifier, label)
		}
	}
	results := runOrFail(t, withStudy(t, offline(t), map[string]string{
		"s.yaml": "{sources: {vectors: v.txt}, methods: avg, tasks: t.csv}", "v.txt": vectors.String(), "t.csv": "text,label\n" + rows.String(),
	}))
	if got := only(t, results, records.Cell{}, "accuracy"); got > 0.7 {
		t.Errorf("the accuracy is %v on random labels", got)
	}
}

func TestCopiesOfAScoredPairAreOneItem(t *testing.T) {
	rows := "sentence1,sentence2,score,split\nw1,w2,1,train\n"
	for i := range 12 {
		rows += fmt.Sprintf("w%[1]d,w%[2]d,%[1]d,test\nW%[2]d,w%[1]d,%[1]d,test\nw%[1]d,w%[2]d,%[1]d,test\n", i, i+1)
	}
	tables, err := evalFiles(t, rows).Write(t.Context(), t.TempDir())
	if err != nil || !strings.Contains(tables, "over 12 test items") {
		t.Errorf("the interval counts copies as items: %s %v", tables, err)
	}
}

func TestTestTextsSeenInTrainingAreCounted(t *testing.T) {
	train, fresh := "text,label,split\n"+noisyRows(60, "train", false), noisyRows(14, "test", false)
	copied := strings.Join(strings.SplitAfter(train, "\n")[1:7], "")
	clean := evalFiles(t, train+fresh)
	leaky := evalFiles(t, train+strings.ReplaceAll(copied, "train", "test")+fresh)
	if got := only(t, leaky, records.Cell{}, "test_in_train"); got != 6 || !strings.Contains(notesOf(leaky), "6 of its 20 test texts") {
		t.Errorf("counted %v, and noted %q", got, notesOf(leaky))
	}
	if got, want := only(t, leaky, records.Cell{}, "accuracy_unseen"), only(t, clean, records.Cell{}, "accuracy"); got != want {
		t.Errorf("the rest scores %v, and on its own %v", got, want)
	}
	if notesOf(clean) != "" {
		t.Errorf("a clean split is noted: %s", notesOf(clean))
	}
}

func TestPairsAreScoredOnTheirTestRows(t *testing.T) {
	for _, header := range []string{"sentence1,sentence2,score", "word1,word2,score"} {
		var train, test string
		for i := range 12 {
			train += fmt.Sprintf("w%d,w%d,%d,train\n", i+20, i+25, i%3)
			test += fmt.Sprintf("w%d,w%d,%d,test\n", i, i*5%12+1, i%5)
		}
		unsplit := func(rows string) string {
			return header + "\n" + strings.NewReplacer(",train", "", ",test", "").Replace(rows)
		}
		run := func(entry, task string) float64 {
			return only(t, runOrFail(t, withStudy(t, offline(t), map[string]string{
				"s.yaml": "{sources: {vectors: v.txt}, methods: avg+pcr, tasks: {task: t.csv" + entry + "}}",
				"v.txt":  randomVectors(), "t.csv": task, "test.csv": unsplit(test),
			})), records.Cell{}, "spearman")
		}
		want := run("", unsplit(test))
		if split, second := run("", header+",split\n"+train+test), run(", test: test.csv", unsplit(train)); split != want || second != want {
			t.Errorf("%s: the test rows score %v alone, %v with a split and %v in a second file", header, want, split, second)
		}
	}
}

func TestRareClassesAreNamedAndScored(t *testing.T) {
	common := strings.ReplaceAll(noisyRows(40, "", false), ",\n", "\n")
	for rows, want := range map[string]string{
		common + "w1 w2,odd\nw3 w4,odd\nw5 w6,odd\n":             `"odd" (3)`,
		common + "w1 w2,lone\n":                                  `"lone" (1)`,
		strings.ReplaceAll(common, "false", "true") + "w1,false": `"false" (1)`,
	} {
		results := evalFiles(t, "text,label\n"+rows)
		if scored := len(results.Items[0].Gold); !strings.Contains(notesOf(results), want) || scored != strings.Count(strings.TrimSpace(rows), "\n")+1 {
			t.Errorf("scored %d texts and noted %q, want %s", scored, notesOf(results), want)
		}
	}
}

func TestClassNamesAreStoredAndMergesNoted(t *testing.T) {
	var rows strings.Builder
	labels := []string{"Zebra", "ant", "zebra", "Moth"}
	for i := range 48 {
		fmt.Fprintf(&rows, "w%d w%d,%s\n", i%fixtureWords, i/7, labels[i%4])
	}
	results := evalFiles(t, "text,label\n"+rows.String())
	items := results.Items[0]
	for i, class := range items.Gold {
		if !strings.EqualFold(items.Classes[int(class)], labels[i%4]) {
			t.Fatalf("text %d is stored as %q of %q", i, items.Classes[int(class)], items.Classes)
		}
	}
	if notes := notesOf(results); len(items.Classes) != 3 || !strings.Contains(notes, `"Zebra"`) || strings.Contains(notes, "Moth") {
		t.Errorf("classes %q, notes %q", items.Classes, notes)
	}
}

func TestACutCopyHasTheSameAnswersOnSharedItems(t *testing.T) {
	o := offline(t)
	whole := t.TempDir() + "/whole.txt"
	if _, err := Train(t.Context(), o, map[string]string{"model": "pmi", "corpus": "demo", "dim": "8"}, whole); err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(whole)
	if err != nil {
		t.Fatal(err)
	}
	rows := strings.SplitAfter(string(data), "\n")[1:]
	results := runOrFail(t, withStudy(t, o, map[string]string{
		"s.yaml": "{sources: {vectors: [a.txt, b.txt]}, tasks: [demo-analogy, demo-wordsim]}",
		"a.txt":  strings.Join(rows, ""), "b.txt": strings.Join(rows[:len(rows)*2/5], ""),
	}))
	analogies, pairs, cutAnalogies, cutPairs := results.Items[0], results.Items[1], results.Items[2], results.Items[3]
	if !slices.Equal(analogies.Numbers, cutAnalogies.Numbers) || !slices.Equal(analogies.Predicted, cutAnalogies.Predicted) ||
		analogies.Candidates == "" || analogies.Candidates != cutAnalogies.Candidates {
		t.Error("the copies differ on the analogies that both cover")
	}
	if own := only(t, results, records.Cell{Source: "a.txt", Task: "demo-analogy"}, "questions"); int(own) <= len(analogies.Numbers) {
		t.Errorf("the whole file's record covers %v questions, and the shared items %d", own, len(analogies.Numbers))
	}
	for i, number := range cutPairs.Numbers {
		if pairs.Predicted[slices.Index(pairs.Numbers, number)] != cutPairs.Predicted[i] {
			t.Errorf("pair %d has two cosines", number)
		}
	}
	if len(cutPairs.Numbers) == 0 || len(cutPairs.Numbers) >= len(pairs.Numbers) {
		t.Errorf("the copies cover %d and %d pairs", len(pairs.Numbers), len(cutPairs.Numbers))
	}
}
