package gate_test

import (
	"testing"

	"sentbench/harness/records"
	"sentbench/reports/gate"
)

func TestAllowBetter(t *testing.T) {
	makeRun := func(metric string, value float64, changedKind string) (*records.Manifest, []records.Record) {
		manifest := &records.Manifest{Studies: []records.Study{{Name: "s", Evaluations: []records.Evaluation{{Metrics: []records.Metric{
			{Name: "accuracy", Better: records.Higher}, {Name: "bound", Better: records.Lower}, {Name: "kl"},
		}}}}}}
		for _, kind := range []string{"vectors", "task", "corpus"} {
			manifest.Data = append(manifest.Data, records.Dataset{Kind: kind, Name: "mine", Digest: map[bool]string{true: "new", false: "old"}[kind == changedKind]})
		}
		return manifest, []records.Record{{Cell: records.Cell{Study: "s"}, Metric: metric, Value: value}}
	}
	for _, c := range []struct {
		metric  string
		value   float64
		changed string
		passes  bool
	}{
		{"accuracy", 0.6, "", true}, {"accuracy", 0.4, "", false}, {"bound", 0.4, "", true}, {"bound", 0.6, "", false},
		{"kl", 0.4, "", false}, {"kl", 0.6, "", false},
		{"accuracy", 0.5, "vectors", true}, {"accuracy", 0.6, "task", false}, {"accuracy", 0.6, "corpus", false},
	} {
		manifest, rows := makeRun(c.metric, 0.5, "")
		baseline, err := gate.Update(&gate.Baseline{}, manifest, rows, gate.Overrides{})
		must(t, err)
		manifest, rows = makeRun(c.metric, c.value, c.changed)
		outcome := gate.Check(baseline, manifest, rows)
		strict := outcome.Passed()
		if outcome.AllowBetter(manifest, rows); strict || outcome.Passed() != c.passes {
			t.Errorf("%+v: %s", c, outcome.Summary())
		}
	}
}
