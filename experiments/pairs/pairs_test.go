package pairs

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sentbench/datasets"
	"sentbench/experiments/kind"
	"sentbench/stats/matrix"
)

func TestTheThresholdIsTheLowestWithTheBestAccuracy(t *testing.T) {
	cosines := []float64{0.1, 0.2, 0.3, 0.3, 0.4, 0.5}
	for want, gold := range map[float64][]float64{
		0.2: {0, 1, 0, 1, 0, 1}, // 0.5 is as good
		0.1: {1, 1, 1, 1, 0, 1},
		0.4: {0, 0, 0, 0, 1, 1},
	} {
		if got := bestThreshold(gold, cosines); got != want {
			t.Errorf("%v: %v, want %v", gold, got, want)
		}
	}
}

func TestNamesSayWhichClassIsPositive(t *testing.T) {
	for classes, want := range map[string]int{
		"0,1": 1, "-1,1": 1, "10,2": 0, "false,true": 1, "no,yes": 1, "duplicate,not_duplicate": 0, "dup,other": 0,
		"different,same": 1, "entailment,not entailment": 0, "non-twin,twin": 1, "red,blue": -1,
	} {
		if got, err := positiveClass(strings.Split(classes, ","), nil); (err != nil) != (want < 0) || err == nil && got != want {
			t.Errorf("%s: %d, %v", classes, got, err)
		}
	}
	if got, err := positiveClass([]string{"0", "1"}, []string{"0"}); got != 0 || err != nil {
		t.Errorf("a named class gives %d, %v", got, err)
	}
}

func TestSparseFeaturesAreTheDenseOnes(t *testing.T) {
	dense, sparse := matrix.New(2, 4), matrix.NewSparse(4)
	copy(dense.Row(0), []float32{2, 0, 3, 0})
	copy(dense.Row(1), []float32{5, 1, 0, 0})
	sparse.Append([]int32{0, 2}, []float32{2, 3})
	sparse.Append([]int32{0, 1}, []float32{5, 1})
	want, spread := []float32{3, 1, 3, 0, 10, 0, 0, 0}, make([]float32, 8)
	columns, values := sparseFeatures(sparse).Row(0)
	for i, column := range columns {
		spread[column] = values[i]
	}
	if got := denseFeatures(dense).Row(0); !slices.Equal(got, want) || !slices.Equal(spread, want) {
		t.Errorf("dense %v, sparse %v, want %v", got, spread, want)
	}
}

func TestPairsWithOneFirstTextShareAFold(t *testing.T) {
	// Pair 2 is pair 0 reversed, and the text 8 starts too many pairs to be an item.
	textCopies := []int{0, 1, 0, 3, 1, 0, 6, 1}
	pairCopies := []int{0, 1, 0, 3}
	want := []int{0, 0, 0, 3}
	for pair := 4; pair < 15; pair++ {
		textCopies = append(textCopies, 8, 2*pair+1)
		pairCopies = append(pairCopies, pair)
		want = append(want, pair)
	}
	if got := byFirstText(pairCopies, textCopies); !slices.Equal(got, want) {
		t.Errorf("the groups are %v, want %v", got, want)
	}
}

func TestLabelsAreToldFromScores(t *testing.T) {
	for _, c := range []struct {
		header, labels string
		columns        datasets.Columns
		want           datasets.Kind
		refusal        string
	}{
		{header: "question1,question2,is_duplicate", labels: "0 1 1 0", want: datasets.LabelledPairs},
		{header: "#1 String,#2 String,Quality", labels: "0 1 1.0 0", want: datasets.LabelledPairs},
		{header: "s1,s2,label", labels: "Yes no yes no", want: datasets.LabelledPairs},
		{header: "s1,s2,similarity", labels: "0 5 5 0", want: datasets.LabelledPairs},
		{header: "s1,s2,score", labels: "0 1 1 0", want: datasets.Pairs},
		{header: "s1,s2,label", labels: "0 1 1 0", columns: datasets.Columns{Score: "label"}, want: datasets.Pairs},
		{header: "s1,s2,label", labels: "0 1 2 0", want: datasets.Pairs},
		{header: "word1,word2,label", labels: "0 1 1 0", want: datasets.WordPairs},
		{header: "s1,s2,label", labels: "0 1 2 0", columns: datasets.Columns{Label: "label"}, want: manyClasses},
		{header: "s1,s2,class", labels: "0 1 2 0", want: manyClasses},
		{header: "s1,s2,quality", labels: "0 1 2 3 4 5", want: datasets.Pairs},
		{header: "premise,hypothesis,label", labels: "0 1 2 0 -1", want: manyClasses},
		{header: "sentence1,sentence2,gold_label", labels: "entailment neutral contradiction - neutral", want: manyClasses},
		{header: "s1,s2,is_duplicate", labels: "0 1 2 0", columns: datasets.Columns{Label: "is_duplicate"}, want: manyClasses},
		{header: "s1,s2,is_duplicate", labels: "0 1 11 0 1", refusal: `:4: "is_duplicate" says yes or no, but has 3 labels, of which "11"`},
		{header: "s1,s2,Is Match", labels: "no yes yes yse no", refusal: `:5: "Is Match" says yes or no`},
		{header: "s1,s2,label", labels: "1 1 1", refusal: `:2: one label only: every pair to test on is "1"`},
		{header: "s1,s2,label", labels: "0 1 maybe 0", refusal: `:4: the label "maybe" is not a number`},
		{header: "s1,s2,label", labels: "0.5 1 high 4", refusal: `:4: the score "high" is not a finite number`},
		{header: "s1,s2,label", labels: "0 1 NaN 0", refusal: `:4: the label is missing`},
		{header: "s1,s2,label", labels: `0 1 "[0,1]" 0`, refusal: `:4: "[0,1]" is a list of labels`},
		{header: "s1,s2,label", labels: `0 1 "0,1" 0`, refusal: `:4: "0,1" is a list of labels`},
		{header: "id,text,label", labels: "cat dog dog|cat cat", refusal: `:4: "dog|cat" is a list of labels`},
		{header: "id,text,label", labels: `cat "arts,crafts" cat`, want: datasets.Labelled},
	} {
		content := c.header + "\n"
		for label := range strings.FieldsSeq(c.labels) {
			content += "one,two," + label + "\n"
		}
		path := filepath.Join(t.TempDir(), "mine.csv")
		if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
		switch task, err := kind.ReadTask(path, c.columns); {
		case err != nil && (c.refusal == "" || !strings.Contains(err.Error(), c.refusal)):
			t.Errorf("%s with %s: %v", c.header, c.labels, err)
		case err == nil && task.Kind != c.want:
			t.Errorf("%s with %s holds %s", c.header, c.labels, task.Kind)
		case err == nil && task.Kind == manyClasses && len(task.Classes) != 3:
			t.Errorf("%s with %s has the classes %q", c.header, c.labels, task.Classes)
		}
	}
}
