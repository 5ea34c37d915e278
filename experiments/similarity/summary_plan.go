package similarity

import (
	"slices"

	"sentbench/datasets"
	"sentbench/experiments/kind"
	"sentbench/harness/records"
	"sentbench/stats"
)

func summarise(s *kind.Study, set *records.Set) error {
	if err := addGroups(set, s.Pools); err != nil {
		return err
	}
	for _, test := range s.Tests {
		for _, source := range s.Sources {
			if err := addTests(set, s.Metrics[0].Name, countedTasks(s), source, variantsOf(s, source, test.A), variantsOf(s, source, test.B)); err != nil {
				return err
			}
		}
	}
	return nil
}

// addGroups adds three aggregates of each correlation, for each group of two or
// more tasks and for all: the mean, the mean weighted by pairs, and the correlation
// of the pooled pairs. For a group among pools, the last is also its own score.
func addGroups(set *records.Set, pools []records.Task) error {
	groups := map[records.Cell][]records.Items{}
	for _, items := range set.Items {
		for _, group := range []string{datasets.Group(items.Task), records.AllTasks} {
			if group != "" {
				cell := items.Cell
				cell.Task = group
				groups[cell] = append(groups[cell], items)
			}
		}
	}
	for cell, members := range groups {
		if len(members) < 2 {
			continue
		}
		// Sums run in order of name, so that a study's order changes no digit.
		slices.SortFunc(members, func(a, b records.Items) int { return a.Compare(b.Cell) })
		isPool := slices.ContainsFunc(pools, func(t records.Task) bool { return t.Name == cell.Task })
		for _, statistic := range []stats.Metric{stats.MetricPearson, stats.MetricSpearman} {
			mean, weighted, pooled, err := aggregate(members, statistic)
			if err != nil {
				return err
			}
			name := string(statistic)
			set.Add(cell, name+"_mean", mean)
			set.Add(cell, name+"_weighted", weighted)
			set.Add(cell, name+"_pooled", pooled)
			if isPool {
				set.Add(cell, name, pooled)
			}
		}
	}
	return nil
}

func aggregate(members []records.Items, statistic stats.Metric) (mean, weighted, pooled float64, err error) {
	correlate := stats.Pearson
	if statistic == stats.MetricSpearman {
		correlate = stats.Spearman
	}
	var gold, cosines []float64
	for _, m := range members {
		r, err := correlate(m.Gold, m.Predicted)
		if err != nil {
			return 0, 0, 0, err
		}
		mean += r
		weighted += float64(r * float64(len(m.Gold))) // the conversion forbids a fused multiply-add
		gold = append(gold, m.Gold...)
		cosines = append(cosines, m.Predicted...)
	}
	pooled, err = correlate(gold, cosines)
	return mean / float64(len(members)), weighted / float64(len(gold)), pooled, err
}

// variantsOf returns a cell over all tasks for each variant of a method on a source.
// A lexical method stands beside every source.
func variantsOf(s *kind.Study, source *kind.Source, method string) []records.Cell {
	var cells []records.Cell
	for _, m := range s.Methods {
		if (m.Source == source || m.Source.Origin == records.Lexical) && m.Name == method {
			cells = append(cells, m.Cells(records.AllTasks, source.Seeds[0])...)
		}
	}
	return cells
}

// addTests tests whether a's score exceeds b's across tasks, with seeds averaged. If
// there are several variants, it tests each two that agree on the settings that
// both have, and the params tell those tests apart.
func addTests(set *records.Set, metric string, tasks []string, source *kind.Source, as, bs []records.Cell) error {
	for _, a := range as {
		for _, b := range bs {
			result := a
			result.Source = source.Label // a may be lexical
			result.Method = a.Method + ">" + b.Method
			result.Params = ""
			if len(as)*len(bs) > 1 {
				params, agree := mergeParams(a.Params, b.Params)
				if !agree {
					continue
				}
				result.Params = params
			}
			test, err := stats.Wilcoxon(meanScores(set, metric, a, tasks), meanScores(set, metric, b, tasks))
			if err != nil {
				return err
			}
			set.Add(result, "wilcoxon_p", test.PGreater)
			set.Add(result, "wilcoxon_w", test.WPlus)
			set.Add(result, "wilcoxon_n", float64(test.N))
		}
	}
	return nil
}

func mergeParams(a, b string) (merged string, agree bool) {
	params := records.ParseParams(a)
	for key, value := range records.ParseParams(b) {
		if other, both := params[key]; both && other != value {
			return "", false
		}
		params[key] = value
	}
	return params.String(), true
}

// meanScores returns a variant's score on each task, averaged over the seeds.
func meanScores(set *records.Set, metric string, of records.Cell, tasks []string) []float64 {
	seeds := map[string][]float64{}
	for _, r := range set.Records {
		if r.Metric == metric && r.Source == of.Source && r.Method == of.Method && r.Params == of.Params {
			seeds[r.Task] = append(seeds[r.Task], r.Value)
		}
	}
	means := make([]float64, len(tasks))
	for i, task := range tasks {
		means[i] = stats.Mean(seeds[task])
	}
	return means
}
