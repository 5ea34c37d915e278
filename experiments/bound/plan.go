package bound

import (
	"fmt"
	"slices"

	"sentbench/configs/settings"
	"sentbench/datasets"
	"sentbench/experiments/kind"
	"sentbench/experiments/steps"
	"sentbench/harness/records"
	"sentbench/harness/step"
	"sentbench/sentvec/bound"
)

// wholeTexts suits a share of the texts, which moves a whole text at a time.
var wholeTexts = records.Tolerance{Base: 5}

func init() {
	kind.Register(kind.Kind{
		Name: "bound", Shapes: []datasets.Kind{datasets.Labelled}, NeedsOutput: true,
		// The losses are a setting. A methods section would accept the settings
		// of the encoders' descent, which the bound does not use.
		Settings: append(settings.Schema{
			{
				Key: "losses", Kind: settings.Texts, Default: inputTrans + "," + outputTrans, Choices: []string{inputTrans, outputTrans},
				Help: "the methods whose losses are minimised",
			},
			{Key: "lambda", Kind: settings.Reals, Default: "0.001,0.01,0.1,1,10", Least: 1e-6, Most: 1e6, Help: "the weights of the prior"},
		}, bound.Schema...),
		Metrics: []records.Metric{
			{Name: "bound", Better: records.Lower},
			{Name: "empirical_risk", Better: records.Lower},
			{Name: "heldout_risk", Better: records.Lower},
			{Name: "kl", Tolerance: records.Tolerance{Relative: 5}},
			{Name: "share_below_chance", Better: records.Higher, Tolerance: wholeTexts},
			{Name: "share_holding", Better: records.Higher, Tolerance: wholeTexts},
			{Name: "texts", Tolerance: records.Tolerance{Exact: true}},
		},
		Plan: plan,
	})
}

func plan(s *kind.Study) ([]kind.Scoring, error) {
	const mostLambdas = 1000
	losses := slices.Compact(slices.Sorted(slices.Values(s.Settings.Strings("losses"))))
	lambdas := slices.Compact(slices.Sorted(slices.Values(s.Settings.Floats("lambda"))))
	if len(lambdas) > mostLambdas {
		return nil, settings.Errorf("lambda", "must list at most %d numbers", mostLambdas)
	}
	protocol, err := bound.NewSettings(s.Settings)
	if err != nil {
		return nil, err
	}
	var scorings []kind.Scoring
	for _, source := range s.Sources {
		for _, t := range s.Tasks {
			for _, loss := range losses {
				for _, seed := range source.Seeds {
					j := job{steps.Encoding{Vectors: source.VectorsFor(seed), Seed: seed}, source.Inputs[t], loss, lambdas, protocol}
					scorings = append(scorings, j.scoring(source, t))
				}
			}
		}
	}
	return scorings, nil
}

func (j job) scoring(source *kind.Source, t *kind.Task) kind.Scoring {
	const secondsPerValue = 1e-10 // for each token of the task, of which a fifth may be in long texts
	var cells []records.Cell
	for _, lambda := range j.Lambdas {
		cells = append(cells, records.Cell{
			Source: source.Label, Method: j.Loss, Params: "lambda=" + records.FormatFloat(lambda), Task: t.Name, Seed: j.Seed,
		})
	}
	return kind.Scoring{Cells: cells, Step: &step.Step{
		Job: j, Kind: "bound", Label: fmt.Sprintf("%s by %s of %s, seed %d", t.Name, j.Loss, source.Label, j.Seed),
		Memory:  source.Memory(t.Tokens) + 10*t.Tokens,
		Seconds: secondsPerValue * float64(len(cells)) * float64(t.Tokens) * float64(source.Dim),
	}}
}
