package similarity

import (
	"slices"

	"sentbench/datasets"
	"sentbench/experiments/kind"
	"sentbench/harness/records"
	"sentbench/stats"
)

func summarise(s *kind.Study, set *records.Set) error {
	if err := addGroups(set); err != nil {
		return err
	}
	for _, test := range s.Tests {
		for _, source := range s.Sources {
			if err := addTests(set, s.Tasks, variantsOf(s, source, test.A), variantsOf(s, source, test.B)); err != nil {
				return err
			}
		}
	}
	return nil
}

// addGroups adds three aggregates of Pearson's r, for each group of two or more
// tasks and for all: the mean, the mean weighted by pairs, and r of the pooled pairs.
func addGroups(set *records.Set) error {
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
		var sum, weighted float64
		var gold, cosines []float64
		for _, m := range members {
			r, err := stats.Pearson(m.Gold, m.Predicted)
			if err != nil {
				return err
			}
			sum += r
			weighted += float64(r * float64(len(m.Gold))) // the conversion forbids a fused multiply-add
			gold = append(gold, m.Gold...)
			cosines = append(cosines, m.Predicted...)
		}
		pooled, err := stats.Pearson(gold, cosines)
		if err != nil {
			return err
		}
		set.Add(cell, "pearson_mean", sum/float64(len(members)))
		set.Add(cell, "pearson_weighted", weighted/float64(len(gold)))
		set.Add(cell, "pearson_pooled", pooled)
	}
	return nil
}

// variantsOf returns a cell over all tasks for each variant of a method on a source.
func variantsOf(s *kind.Study, source *kind.Source, method string) []records.Cell {
	var cells []records.Cell
	for _, m := range s.Methods {
		if m.Source == source && m.Name == method {
			cells = append(cells, m.Cells(records.AllTasks, source.Seeds[0])...)
		}
	}
	return cells
}

// addTests tests whether a's r exceeds b's across tasks, with seeds averaged. If
// there are several variants, it tests each two that agree on the settings that
// both have, and the params tell those tests apart.
func addTests(set *records.Set, tasks []*kind.Task, as, bs []records.Cell) error {
	for _, a := range as {
		for _, b := range bs {
			result := a
			result.Method = a.Method + ">" + b.Method
			result.Params = ""
			if len(as)*len(bs) > 1 {
				params, agree := mergeParams(a.Params, b.Params)
				if !agree {
					continue
				}
				result.Params = params
			}
			test, err := stats.Wilcoxon(meanPearsons(set, a, tasks), meanPearsons(set, b, tasks))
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

// meanPearsons returns a variant's r on each task, averaged over the seeds.
func meanPearsons(set *records.Set, of records.Cell, tasks []*kind.Task) []float64 {
	seeds := map[string][]float64{}
	for _, r := range set.Records {
		if r.Metric == "pearson" && r.Source == of.Source && r.Method == of.Method && r.Params == of.Params {
			seeds[r.Task] = append(seeds[r.Task], r.Value)
		}
	}
	means := make([]float64, len(tasks))
	for i, t := range tasks {
		means[i] = stats.Mean(seeds[t.Name])
	}
	return means
}
