package records

import (
	"maps"
	"slices"

	"sentbench/configs/settings"
	"sentbench/stats"
)

// Upgraded describes rows that come without descriptions: those of a manifest
// of format 1, or of a results.csv on its own. It returns a copy of the
// manifest with what was missing, and changes nothing that was there.
func (m Manifest) Upgraded(rows []Record) *Manifest {
	m.Studies = slices.Clone(m.Studies)
	byStudy := map[string][]Record{}
	for _, row := range rows {
		byStudy[row.Study] = append(byStudy[row.Study], row)
	}
	for _, name := range slices.Sorted(maps.Keys(byStudy)) {
		if _, listed := m.Study(name); !listed {
			m.Studies = append(m.Studies, Study{Name: name})
		}
	}
	for i := range m.Studies {
		study := &m.Studies[i]
		study.upgradeSources(byStudy[study.Name])
		if study.Evaluations == nil {
			study.upgradeEvaluations(byStudy[study.Name])
		}
	}
	return &m
}

// upgradeSources reads each source's swept settings from its label, where format 1 kept them.
func (s *Study) upgradeSources(rows []Record) {
	s.Sources = slices.Clone(s.Sources)
	for _, row := range rows {
		if _, listed := s.Source(row.Source); !listed {
			s.Sources = append(s.Sources, Source{Label: row.Source})
		}
	}
	for i := range s.Sources {
		if source := &s.Sources[i]; source.Name == "" {
			name, swept, err := settings.ParseLabel(source.Label)
			if err != nil || len(swept) == 0 { // the brackets are part of a file's name
				name = source.Label
			}
			source.Name = name
			source.Settings = Params(swept).Values()
			source.Swept = source.Settings.Keys()
		}
	}
}

func (s *Study) upgradeEvaluations(rows []Record) {
	tasks := map[string]map[string]bool{} // by kind
	analogies := map[string]bool{}
	for _, row := range rows {
		kind := formatOneKind(row)
		if tasks[kind] == nil {
			tasks[kind] = map[string]bool{}
		}
		tasks[kind][row.Task] = true
		if kind == "words" && row.Metric == "accuracy" && row.Task != PooledAnalogy {
			analogies[row.Task] = true
		}
	}
	for _, evaluation := range formatOneKinds() {
		unlisted := slices.Sorted(maps.Keys(tasks[evaluation.Kind]))
		for _, name := range slices.Concat(s.Tasks, unlisted) {
			if !tasks[evaluation.Kind][name] {
				continue
			}
			delete(tasks[evaluation.Kind], name)
			task := Task{Name: name}
			if evaluation.Kind == "words" && name == PooledAnalogy {
				task.Pools = slices.Sorted(maps.Keys(analogies))
			}
			evaluation.Tasks = append(evaluation.Tasks, task)
		}
		if evaluation.Tasks != nil {
			s.Evaluations = append(s.Evaluations, evaluation)
		}
	}
}

// formatOneKind returns the kind of evaluation that a row is the mark of, if any.
func formatOneKind(row Record) string {
	switch {
	case row.Method == WordsMethod && (row.Metric == "accuracy" || row.Metric == "spearman"):
		return "words"
	case row.Metric == "accuracy":
		return "classification"
	case row.Metric == "pearson" || row.Metric == "spearman":
		return "similarity"
	case row.Metric == "bound":
		return "bound"
	case row.Metric == "z_mean":
		return "arguments"
	}
	return ""
}

// formatOneKinds lists the kinds and metrics that format 1 could hold. It is
// part of that format, so it does not follow changes to today's kinds.
func formatOneKinds() []Evaluation {
	exact, free := Tolerance{Exact: true}, Tolerance{Any: true}
	relative, noisy, stepped := Tolerance{Relative: 1}, Tolerance{Relative: 5}, Tolerance{Base: 5}
	coverage := Metric{Name: "coverage", Title: "covered", Role: Coverage, Better: Higher, Percent: true, Tolerance: exact}
	texts := []Metric{
		coverage,
		{Name: "empty_texts", Title: "texts with no known word", Role: Coverage, Better: Lower, Tolerance: exact},
		{Name: "frequency_coverage", Title: "with a frequency", Role: Coverage, Better: Higher, Percent: true, Tolerance: exact},
	}
	return []Evaluation{
		{Kind: "classification", Metrics: append([]Metric{
			{Name: "accuracy", Role: Main, Better: Higher, Statistic: stats.MetricAccuracy},
			{Name: "macro_f1", Title: "macro-F1", Role: Secondary, Better: Higher, Statistic: stats.MetricMacroF1},
			{Name: "cv_accuracy", Title: "cross-validated accuracy", Better: Higher},
			{Name: "chosen_c", Title: "C", Role: Choice, Tolerance: free},
			{Name: "chosen_unit_length", Title: "unit length", Role: Choice, Tolerance: free},
			{Name: "chosen_lambda", Title: "λ", Role: Choice, Tolerance: free},
		}, texts...)},
		{Kind: "similarity", Metrics: append([]Metric{
			{Name: "pearson", Title: "Pearson", Role: Main, Better: Higher, Percent: true, Statistic: stats.MetricPearson},
			{Name: "spearman", Title: "Spearman", Role: Secondary, Better: Higher, Percent: true, Statistic: stats.MetricSpearman},
			{Name: "pearson_mean", Title: "mean Pearson", Better: Higher, Percent: true},
			{Name: "pearson_weighted", Title: "weighted Pearson", Better: Higher, Percent: true},
			{Name: "pearson_pooled", Title: "pooled Pearson", Better: Higher, Percent: true},
			{Name: "wilcoxon_p", Tolerance: Tolerance{Base: 1, Share: 0.5}},
			{Name: "wilcoxon_w", Tolerance: Tolerance{Relative: 10, Least: 2}},
			{Name: "wilcoxon_n", Tolerance: exact},
		}, texts...)},
		{Kind: "words", Partial: true, Metrics: []Metric{
			{Name: "spearman", Title: "Spearman", Role: Main, Better: Higher, Percent: true, Statistic: stats.MetricSpearman},
			{Name: "accuracy", Role: Main, Better: Higher, Percent: true, Statistic: stats.MetricAccuracy},
			coverage,
			{Name: "questions", Role: Coverage, Better: Higher, Tolerance: exact},
			{Name: "nonzero_cells", Title: "non-zero cells", Tolerance: Tolerance{Relative: 0.01}},
			{Name: "sigma_first", Title: "first σ", Tolerance: relative},
			{Name: "sigma_last", Title: "last σ", Tolerance: relative},
		}},
		{Kind: "bound", Metrics: []Metric{
			{Name: "bound", Better: Lower},
			{Name: "empirical_risk", Better: Lower},
			{Name: "heldout_risk", Better: Lower},
			{Name: "kl", Tolerance: noisy},
			{Name: "share_below_chance", Better: Higher, Tolerance: stepped},
			{Name: "share_holding", Better: Higher, Tolerance: stepped},
			{Name: "texts", Tolerance: exact},
		}},
		{Kind: "arguments", Metrics: []Metric{
			{Name: "z_mean", Tolerance: relative},
			{Name: "z_spread", Tolerance: noisy},
			{Name: "z_over_n", Tolerance: relative},
			{Name: "share_z_at_least_n", Tolerance: stepped},
			{Name: "words", Tolerance: exact},
			{Name: "alpha_premise", Tolerance: relative},
			{Name: "gap_per_token", Tolerance: noisy},
		}},
	}
}
