package classify

import (
	"fmt"
	"slices"

	"sentbench/configs/settings"
	"sentbench/datasets"
	"sentbench/experiments/kind"
	"sentbench/harness/records"
	"sentbench/harness/step"
	"sentbench/stats"
	"sentbench/stats/logreg"
)

// A near tie in cross-validation can fall either way, so the gate checks only the accuracy that follows.
var anyChoice = records.Tolerance{Any: true}

var schema = settings.Schema{
	{Key: "c", Kind: settings.Reals, Default: "0.01,0.1,1,10,100,1000,10000", Least: 1e-12, Most: 1e12, Help: "the values of C to try"},
	{Key: "unit_length", Kind: settings.Bools, Default: "false,true", Help: "whether to scale each vector to length 1"},
	{Key: "folds", Kind: settings.Whole, Default: "5", Least: 2, Most: 100, Help: "folds of the search"},
	{Key: "outer_folds", Kind: settings.Whole, Default: "10", Least: 2, Most: 100, Help: "folds of a task without a split"},
	{Key: "tolerance", Default: "1e-6", Least: 1e-7, Most: 1, Help: "on the classifier's gradient"},
}

func init() {
	kind.Register(Kind("classification", datasets.Labelled, func(j Job) step.Job { return j }))
}

// Kind describes the classification of one shape of task. adapt returns the job that is run.
func Kind(name string, shape datasets.Kind, adapt func(Job) step.Job) kind.Kind {
	return kind.Kind{
		Name: name, Shapes: []datasets.Kind{shape}, InEval: true, TakesMethods: true, TakesSelect: true, Baseline: "tfidf",
		Settings: schema,
		Metrics: append([]records.Metric{
			{Name: "accuracy", Role: records.Main, Better: records.Higher, Statistic: stats.MetricAccuracy},
			{Name: "macro_f1", Title: "macro-F1", Role: records.Secondary, Better: records.Higher, Statistic: stats.MetricMacroF1, MTEB: "f1"},
			{Name: "accuracy_unseen", Title: "on unseen texts", Role: records.Secondary, Better: records.Higher},
			kind.Majority(),
			{Name: "cv_accuracy", Title: "cross-validated accuracy", Better: records.Higher},
			{Name: "chosen_c", Title: "C", Role: records.Choice, Tolerance: anyChoice},
			{Name: "chosen_unit_length", Title: "unit length", Role: records.Choice, Tolerance: anyChoice},
			{Name: "chosen_lambda", Title: "λ", Role: records.Choice, Tolerance: anyChoice},
			{Name: "test_in_train", Title: "test texts that are training texts", Role: records.Coverage, Tolerance: records.Tolerance{Exact: true}},
		}, kind.TextCoverage()...),
		Plan: func(s *kind.Study) ([]kind.Scoring, error) { return plan(s, adapt) },
	}
}

func plan(s *kind.Study, adapt func(Job) step.Job) ([]kind.Scoring, error) {
	grid := logreg.Grid{
		Cs:         slices.Compact(slices.Sorted(slices.Values(s.Settings.Floats("c")))),
		UnitLength: s.Settings.Bools("unit_length"),
		Folds:      s.Settings.Int("folds"),
		Tolerance:  s.Settings.Float("tolerance"),
	}
	// MTEB has no pairs with several classes, so those keep the search.
	fewShot := s.Protocol == records.MTEB && s.Tasks[0].Kind == datasets.Labelled
	if fewShot {
		if err := planFewShot(s); err != nil {
			return nil, err
		}
	}
	var scorings []kind.Scoring
	for _, t := range s.Tasks {
		for _, m := range s.Methods {
			for _, seed := range m.Source.Seeds {
				grid.Seed = seed
				j := Job{
					Encoding: m.Encoding(seed), Input: m.Source.Inputs[t],
					Grid: grid, OuterFolds: s.Settings.Int("outer_folds"), Select: m.Select, CopiesShareFolds: t.Own,
					FewShot: fewShot, IgnoreSplit: s.Protocol == records.SentEval && t.OurSplit,
				}
				cells := m.Cells(t.Name, seed)
				if m.Select != "" {
					cells = append(cells, selectedCell(m, cells[0]))
					describeChoice(s, m.Select)
				}
				scoring := j.step(m, t)
				scoring.Job = adapt(j)
				scorings = append(scorings, kind.Scoring{Step: scoring, Cells: cells})
			}
		}
	}
	return scorings, nil
}

// planFewShot refuses what MTEB's protocol leaves no room for, and says how its scores are resampled.
func planFewShot(s *kind.Study) error {
	for _, m := range s.Methods {
		if m.Select != "" {
			return settings.Errorf("select", "protocol mteb chooses nothing by cross-validation; sweep %s without it", m.Select)
		}
	}
	s.Unused = []string{"c", "unit_length", "folds"}
	for _, setting := range schema {
		if slices.Contains(s.Unused, setting.Key) && !setting.IsDefault(s.Settings) {
			s.Notes = append(s.Notes, setting.Key+" is not used, as protocol mteb fixes C at 1 and scales nothing")
		}
	}
	for i, metric := range s.Metrics {
		switch metric.Statistic {
		case stats.MetricAccuracy:
			s.Metrics[i].Statistic = stats.MetricMean
		case stats.MetricMacroF1: // the items hold only one draw's predictions
			s.Metrics[i].Statistic = ""
		}
	}
	return nil
}

// selectedCell names the score of the variant that cross-validation chooses.
func selectedCell(m *kind.Method, cell records.Cell) records.Cell {
	params := m.SharedParams()
	delete(params, m.Select)
	params["select"] = m.Select
	cell.Params = params.String()
	return cell
}

func describeChoice(s *kind.Study, key string) {
	name := chosenPrefix + key
	if !slices.ContainsFunc(s.Metrics, func(m records.Metric) bool { return m.Name == name }) {
		s.Metrics = append(s.Metrics, records.Metric{Name: name, Title: key, Role: records.Choice, Tolerance: anyChoice})
	}
}

// step adds the job's name and estimates.
func (j Job) step(m *kind.Method, t *kind.Task) *step.Step {
	s := m.Step("classify", j, t)
	s.Label = fmt.Sprintf("%s by %s, seed %d", t.Name, s.Label, j.Grid.Seed)

	// A fit costs a fixed part, and a part for each class's problem; two classes share one.
	const secondsPerValue = 6e-10
	problems := t.Classes
	if problems == 2 {
		problems = 1
	}
	fits := max(1, len(j.Variants)) * j.Grid.Folds * len(j.Grid.Cs) * len(j.Grid.UnitLength)
	s.Seconds += secondsPerValue * float64(fits) * float64(t.Texts) * float64(m.Source.Dim) * float64(problems+2)
	s.Memory += 3*m.Source.Bytes(t.Texts) + 16*int64(t.Texts)*int64(j.Grid.Folds*min(problems, 32))
	if m.Source.Origin == records.Lexical {
		const secondsPerToken, bytesPerTextAndProblem = 2e-9, 256
		s.Seconds += secondsPerToken * float64(fits) * float64(t.Tokens) * float64(problems)
		s.Memory += bytesPerTextAndProblem * int64(t.Texts) * int64(min(j.Grid.Folds*problems, 2*logreg.SparseProblemsAtOnce(t.Texts)))
	}
	if t.Unsplit || j.IgnoreSplit {
		s.Seconds *= float64(j.OuterFolds)
	}
	return s
}
