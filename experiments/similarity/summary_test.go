package similarity

import (
	"math"
	"slices"
	"testing"

	"sentbench/harness/records"
)

func TestWeightedAndPooledAggregates(t *testing.T) {
	set := records.Set{Items: []records.Items{
		{Cell: records.Cell{Task: "g/up"}, Gold: []float64{-1, 0, 1}, Predicted: []float64{-3, 0, 3}},
		{Cell: records.Cell{Task: "g/down"}, Gold: []float64{-1, 0, 0, 0, 1}, Predicted: []float64{1, 0, 0, 0, -1}},
	}}
	if err := addGroups(&set, nil); err != nil {
		t.Fatal(err)
	}
	for metric, want := range map[string]float64{
		"pearson_mean": 0, "pearson_weighted": -0.25, "pearson_pooled": 4 / math.Sqrt(4*20),
		"spearman_mean": 0, "spearman_weighted": -0.25, "spearman_pooled": 6 / math.Sqrt(36*37),
	} {
		i := slices.IndexFunc(set.Records, func(r records.Record) bool { return r.Task == "g" && r.Metric == metric })
		if got := set.Records[i].Value; math.Abs(got-want) > 1e-12 {
			t.Errorf("%s is %v, want %v", metric, got, want)
		}
	}
}
