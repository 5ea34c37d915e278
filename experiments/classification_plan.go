package experiments

import (
	"context"
	"fmt"
	"slices"

	"sentbench/datasets"
	"sentbench/harness/study"
	"sentbench/internal/inputerr"
	"sentbench/stats/logreg"
)

// MaxOuterFolds limits nested cross-validation.
const MaxOuterFolds = 100

func init() {
	register(experiment{
		name: "classification", kinds: []datasets.Kind{datasets.Labelled}, keys: study.Keys(&classifierSettings{}),
		encodes: true, plan: planClassification,
	})
}

func planClassification(_ context.Context, p *planner) error {
	classifier, err := p.readClassifier()
	if err != nil {
		return err
	}
	pairings, err := p.pairings()
	if err != nil {
		return err
	}
	for _, t := range p.tasksOf(datasets.Labelled) {
		for _, pair := range pairings {
			for _, seed := range p.study.Seeds {
				p.planClassifier(classifier, pair, t, seed)
			}
		}
	}
	return nil
}

func (p *planner) readClassifier() (classifierSettings, error) {
	grid := logreg.DefaultGrid()
	s := classifierSettings{C: grid.Cs, UnitLength: grid.UnitLength, Folds: grid.Folds, OuterFolds: datasets.NestedFolds, Tolerance: grid.Tolerance}
	entry, err := p.settings(&s)
	if err != nil {
		return s, err
	}
	s.C = slices.Compact(slices.Sorted(slices.Values(s.C)))
	if err := inputerr.Range("outer_folds", s.OuterFolds, 2, MaxOuterFolds); err != nil {
		return s, entry.Locate(err)
	}
	return s, entry.Locate(s.grid(0).Validate())
}

func (p *planner) planClassifier(classifier classifierSettings, pair pairing, t *task, seed int) {
	step, inputs := p.encodingStep(pair, "experiments/classification.go", t)
	step.Kind, step.Label = "classify", fmt.Sprintf("%s by %s, seed %d", t.Name, step.Label, seed)

	// A fit costs a fixed part, and a part for each class's problem; two classes share one.
	const secondsPerValue = 6e-10
	problems := t.Classes
	if problems == 2 {
		problems = 1
	}
	fits := pair.variants() * classifier.Folds * len(classifier.C) * len(classifier.UnitLength)
	step.Seconds += secondsPerValue * float64(fits) * float64(t.Texts) * float64(pair.source.Dim) * float64(problems+2)
	step.Memory += 3*pair.source.bytes(t.Texts) + 16*int64(t.Texts)*int64(classifier.Folds*min(problems, 32))
	if t.Unsplit {
		step.Seconds *= float64(classifier.OuterFolds)
	}

	cells := pair.cells(p.cell(pair.source, t, seed))
	if pair.selects {
		chosen, params := cells[0], withoutLambda(pair.methods[0])
		params["select"] = "lambda"
		chosen.Params = params.String()
		cells = append(cells, chosen)
	}
	p.score(step, classificationJob{Encoding: pair.seeded(seed), Classifier: classifier, Seed: seed, Select: pair.selects, CopiesShareFolds: t.job.own != nil, task: inputs[0]}, cells...)
}
