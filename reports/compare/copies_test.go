package compare_test

import (
	"testing"

	"sentbench/harness/records"
	"sentbench/reports/compare"
	"sentbench/reports/internal/synthetic"
	"sentbench/reports/results"
)

func TestCopiesOfATextAreOnePieceOfEvidence(t *testing.T) {
	const texts, copies = 100, 20
	run := synthetic.New()
	cell := records.Cell{Study: "s", Source: "loaded", Task: "t", Seed: 1}
	for method, accuracy := range map[string]float64{"avg": 0.70, "sif": 0.72} {
		cell.Method = method
		run.Classify(cell, texts*copies, accuracy, 0)
	}
	for i := range run.Set.Items {
		for item := range texts * copies {
			run.Set.Items[i].Groups = append(run.Set.Items[i].Groups, item/copies)
		}
	}
	c, err := compare.Run(t.Context(), results.New(&run.Manifest, run.Set), compare.Query{A: "sif", B: "avg"})
	if err != nil {
		t.Fatal(err)
	}
	if c.Bootstrap.Items != texts || c.Reading == results.Better {
		t.Errorf("a lead on 2 of %d texts reads as %q, over %d items, with p = %g", texts, c.Reading, c.Bootstrap.Items, c.P)
	}
}
