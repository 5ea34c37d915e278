// Package results is the index of a run's records, and the one test between
// two results. The report, the claims and the compare command all read from it.
package results

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"sentbench/configs/settings"
	"sentbench/harness/records"
	"sentbench/stats"
)

// Run is a manifest with its records.
type Run struct {
	*records.Manifest
	Studies []*Study // in the manifest's order
}

// Study holds the records of one study.
type Study struct {
	records.Study
	values map[key][]float64       // by rising seed
	items  map[key][]records.Items // by rising seed; the key has no metric
	keys   map[string][]key        // of the values, by metric
}

// Setup is what a table's row stands for: a method, with its settings, on a source.
type Setup struct {
	Source string // identifies one of the study's Sources
	Method string
	Params settings.Values
}

// MethodLabel names the method with all its settings.
func (s Setup) MethodLabel() string { return settings.Label(s.Method, s.Params) }

// String names the setup as METHOD@SOURCE.
func (s Setup) String() string { return s.MethodLabel() + "@" + s.Source }

type key struct {
	Setup
	task, metric string
}

// New indexes set. The order of its records does not matter.
func New(manifest *records.Manifest, set records.Set) *Run {
	manifest = manifest.Upgraded(set.Records)
	run := &Run{Manifest: manifest}
	for _, description := range manifest.Studies {
		run.Studies = append(run.Studies, &Study{description, map[key][]float64{}, map[key][]records.Items{}, map[string][]key{}})
	}
	parsed := map[string]settings.Values{}
	keyOf := func(cell records.Cell, metric string) key {
		if _, seen := parsed[cell.Params]; !seen {
			parsed[cell.Params] = records.ParseParams(cell.Params).Values()
		}
		return key{Setup{cell.Source, cell.Method, parsed[cell.Params]}, cell.Task, metric}
	}
	for _, row := range slices.SortedFunc(slices.Values(set.Records), func(a, b records.Record) int { return a.Compare(b.Cell) }) {
		study, k := run.Study(row.Study), keyOf(row.Cell, row.Metric)
		if study.values[k] == nil {
			study.keys[k.metric] = append(study.keys[k.metric], k)
		}
		study.values[k] = append(study.values[k], row.Value)
	}
	for _, items := range slices.SortedFunc(slices.Values(set.Items), func(a, b records.Items) int { return a.Compare(b.Cell) }) {
		if study := run.Study(items.Study); study != nil {
			k := keyOf(items.Cell, "")
			study.items[k] = append(study.items[k], items)
		}
	}
	return run
}

// Study returns the study of that name, or nil.
func (r *Run) Study(name string) *Study {
	if i := slices.IndexFunc(r.Studies, func(s *Study) bool { return s.Name == name }); i >= 0 {
		return r.Studies[i]
	}
	return nil
}

// Only returns a view of the study that lists the setups and tasks of one of its evaluations.
func (s *Study) Only(evaluation records.Evaluation) *Study {
	view := *s
	view.keys = map[string][]key{}
	for metric, keys := range s.keys {
		view.keys[metric] = slices.DeleteFunc(slices.Clone(keys), func(k key) bool { return s.Evaluation(k.task, metric).Kind != evaluation.Kind })
	}
	return &view
}

// Values returns a metric's recorded value for each seed. To set sources side by side, use [SideBySide].
func (s *Study) Values(setup Setup, task, metric string) []float64 {
	return s.values[key{setup, task, metric}]
}

// Mean returns a metric's mean over seeds, and whether it was recorded.
func (s *Study) Mean(setup Setup, task, metric string) (float64, bool) {
	values := s.Values(setup, task, metric)
	if len(values) == 0 {
		return 0, false
	}
	return stats.Mean(values), true
}

// All returns every mean of a metric.
func (s *Study) All(metric string) []float64 {
	var means []float64
	for _, k := range s.keys[metric] {
		means = append(means, stats.Mean(s.values[k]))
	}
	return means
}

// Setups lists those that recorded any of the metrics, in the study's order.
func (s *Study) Setups(metrics ...string) []Setup {
	found := map[Setup]bool{}
	for _, metric := range metrics {
		for _, k := range s.keys[metric] {
			found[k.Setup] = true
		}
	}
	var labels []string
	for _, source := range s.Sources {
		labels = append(labels, source.Label)
	}
	bySource, byMethod := listedOrder(labels), listedOrder(s.Methods)
	return slices.SortedFunc(maps.Keys(found), func(a, b Setup) int {
		// A test, such as "sif>avg", takes the place of its first method.
		firstA, _, _ := strings.Cut(a.Method, ">")
		firstB, _, _ := strings.Cut(b.Method, ">")
		if order := cmp.Or(bySource(a.Source, b.Source), byMethod(firstA, firstB), cmp.Compare(a.Method, b.Method)); order != 0 {
			return order
		}
		return compareParams(a.Params, b.Params)
	})
}

// Tasks lists those that recorded any of the metrics, in the study's order.
func (s *Study) Tasks(metrics ...string) []string {
	found := map[string]bool{}
	for _, metric := range metrics {
		for _, k := range s.keys[metric] {
			found[k.task] = true
		}
	}
	return slices.SortedFunc(maps.Keys(found), listedOrder(s.Study.Tasks))
}

// Metrics lists, by name, those recorded on a task, or on any if task is "".
func (s *Study) Metrics(task string) []string {
	var metrics []string
	for _, metric := range slices.Sorted(maps.Keys(s.keys)) {
		if slices.ContainsFunc(s.keys[metric], func(k key) bool { return task == "" || k.task == task }) {
			metrics = append(metrics, metric)
		}
	}
	return metrics
}

// Leaves is Tasks with only those that count in a test across tasks.
func (s *Study) Leaves(metric string) []string {
	return slices.DeleteFunc(s.Tasks(metric), func(name string) bool { return !s.Evaluation(name, metric).Counts(name) })
}

// Classes returns the names of a task's classes, if they were stored.
func (s *Study) Classes(setup Setup, task string) []string {
	if seeds := s.items[key{setup, task, ""}]; seeds != nil {
		return seeds[0].Classes
	}
	return nil
}

// listedOrder puts the listed names first, as listed, and the rest by their bytes.
func listedOrder(names []string) func(a, b string) int {
	rank := make(map[string]int, len(names))
	for i, name := range slices.Backward(names) {
		rank[name] = i - len(names)
	}
	return func(a, b string) int { return cmp.Or(cmp.Compare(rank[a], rank[b]), cmp.Compare(a, b)) }
}

// compareParams orders settings name by name, and numbers by their size.
func compareParams(a, b settings.Values) int {
	if order := slices.Compare(a.Keys(), b.Keys()); order != 0 {
		return order
	}
	for _, name := range a.Keys() {
		x, _ := Number(a, name)
		y, _ := Number(b, name)
		if order := cmp.Or(cmp.Compare(x, y), cmp.Compare(a.Text(name), b.Text(name))); order != 0 {
			return order
		}
	}
	return 0
}
