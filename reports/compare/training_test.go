package compare_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"sentbench/harness/records"
	"sentbench/reports/compare"
	"sentbench/reports/internal/synthetic"
	"sentbench/reports/results"
)

// retrained makes a run of three seeds. Each seed's luck moves all its tasks alike, by more than the items' noise.
func retrained(random *rand.Rand, tasks int, accuracy float64, replicates int) *results.Run {
	run := synthetic.New()
	for seed := range 3 {
		luck := 0.02 * random.NormFloat64()
		for task := range tasks {
			cell := records.Cell{Study: "s", Source: "cbow", Method: "avg", Task: fmt.Sprint(task), Seed: seed}
			run.Classify(cell, 2000, accuracy+luck+0.002*random.NormFloat64(), 0)
		}
	}
	run.Manifest.Studies[0].Sources[0].Replicates = replicates
	return results.New(&run.Manifest, run.Set)
}

func TestTheLuckOfTrainingNamesNoWinner(t *testing.T) {
	const pairs = 60
	for _, tasks := range []int{1, 8} {
		random := rand.New(rand.NewPCG(1, 2))
		winners := func(lead float64, replicates int, note string) (n int) {
			for range pairs {
				c, err := compare.Run(t.Context(), retrained(random, tasks, 0.7+lead, replicates), compare.Query{RunB: retrained(random, tasks, 0.7, replicates)})
				if err != nil {
					t.Fatal(err)
				}
				if notes := strings.Join(c.Table().Notes, " "); !strings.Contains(notes, note) {
					t.Fatalf("%q lacks %q", notes, note)
				}
				if c.Reading == results.Better || c.Reading == results.Worse {
					n++
				}
			}
			return n
		}
		luck, unreplicated, found := winners(0, 3, "Welch"), winners(0, 0, "these two models only"), winners(0.12, 3, "Welch")
		if luck > pairs/10 || unreplicated < pairs/3 || found < pairs*9/10 {
			t.Errorf("%d tasks: of %d pairs, %d have a winner by luck, %d if training is ignored, and %d with a true lead", tasks, pairs, luck, unreplicated, found)
		}
	}
}

func TestTheCaveatCountsTheSingleModels(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for replicates, want := range map[int]string{0: results.OneModelOnly, 3: ""} {
		lexical := retrained(random, 1, 0.6, 0)
		lexical.Studies[0].Sources[0].Origin = records.Lexical
		c, err := compare.Run(t.Context(), retrained(random, 1, 0.8, replicates), compare.Query{RunB: lexical})
		if err != nil {
			t.Fatal(err)
		}
		if c.Caveat != want {
			t.Errorf("%d replicates against word overlap: the caveat is %q, want %q", replicates, c.Caveat, want)
		}
		// These runs were never written, so like a bare results.csv they have no digests.
		if notes := strings.Join(c.Table().Notes, " "); strings.Contains(notes, "give the run's folder") != (want != "") {
			t.Errorf("%d replicates: the notes are %q", replicates, notes)
		}
	}
}
