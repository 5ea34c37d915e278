// Package classify scores sentence vectors by how well logistic regression on
// them predicts the classes of labelled texts.
package classify

import (
	"context"
	"errors"
	"slices"

	"sentbench/datasets"
	"sentbench/experiments/steps"
	"sentbench/harness/step"
	"sentbench/internal/progress"
	"sentbench/sentvec"
	"sentbench/stats/logreg"
	"sentbench/stats/matrix"
)

// Job scores one task under each variant of a method.
type Job struct {
	steps.Encoding
	Input steps.Input

	Grid       logreg.Grid // its seed also deals the outer folds
	OuterFolds int
	// Select, if set, names the setting in which the variants differ. One more
	// score then follows, in which cross-validation chooses the variant.
	Select string
	// CopiesShareFolds is set for a user's task. Built-in ones keep their published protocols.
	CopiesShareFolds bool

	FewShot     bool // MTEB's draws take the place of the search
	IgnoreSplit bool // the task is cross-validated, although it has a split
}

// round is one division of a task's texts. Encoders are fitted on train alone.
type round struct{ train, dev, test []int }

// rounds returns the task's own split, or else the outer folds of nested cross-validation.
func (j Job) rounds(t *steps.Task) ([]round, error) {
	if t.Split != nil {
		return []round{{t.Indices(datasets.Train), t.Indices(datasets.Dev), t.Indices(datasets.Test)}}, nil
	}
	var groups []int
	if j.CopiesShareFolds {
		groups = t.Copies
	}
	foldOf := logreg.StratifiedFolds(t.Labels, groups, j.OuterFolds, j.Grid.Seed)
	rounds := make([]round, slices.Max(foldOf)+1) // with fewer different texts than folds, each is a fold
	if len(rounds) < 2 {
		return nil, errors.New("every text has the same words, so there is nothing to classify by")
	}
	for text, fold := range foldOf {
		for i := range rounds {
			if i == fold {
				rounds[i].test = append(rounds[i].test, text)
			} else {
				rounds[i].train = append(rounds[i].train, text)
			}
		}
	}
	return rounds, nil
}

// fit is what one variant did in one round.
type fit struct {
	*logreg.Selection // nil if nothing was searched
	variant           int
	frequencyCoverage float64
	predicted         [][]int // for each draw, which is one unless FewShot is set; then for each test text
}

// Run classifies the task's texts by their vectors.
func (j Job) Run(ctx context.Context, w *step.Work) error {
	texts, err := j.OpenTexts(ctx, w, j.Input)
	if err != nil {
		return err
	}
	defer texts.Encoder.Close()
	return j.Classify(ctx, w, texts, texts.Embed)
}

// Features does what [steps.Texts.Embed] does, with a row for each labelled item.
type Features func(ctx context.Context, train []int, visit func(variant int, e sentvec.Embedding) error) error

// Classify writes the job's scores. The task must have a part and a first copy
// for each label, but its items need not be single texts.
func (j Job) Classify(ctx context.Context, w *step.Work, texts *steps.Texts, features Features) error {
	if j.IgnoreSplit {
		texts.Task.Split = nil
	}
	rounds, err := j.rounds(texts.Task)
	if err != nil {
		return err
	}

	variants := texts.Variants()
	fits := make([][]fit, variants) // by variant, then round
	winners := make([]fit, len(rounds))
	quiet := progress.With(ctx, func(int64, int64) {})
	for i, r := range rounds {
		err := features(quiet, r.train, func(variant int, e sentvec.Embedding) (err error) {
			f := fit{variant: variant, frequencyCoverage: e.FrequencyCoverage}
			if j.FewShot {
				f.predicted, err = j.classifyDraws(quiet, texts.Task, r, e)
			} else {
				f.Selection, f.predicted, err = j.classify(quiet, texts.Task, r, e)
			}
			if err != nil {
				return err
			}
			fits[variant] = append(fits[variant], f)
			if j.Select != "" && f.Beats(winners[i].Selection) { // a tie goes to the earlier variant, whose setting is smaller
				winners[i] = f
			}
			progress.Report(ctx, int64(i*variants+variant+1), int64(len(rounds)*variants))
			return nil
		})
		if err != nil {
			return err
		}
	}

	var scores []steps.Score
	for _, ofVariant := range fits {
		if j.FewShot {
			scores = append(scores, j.scoreDraws(texts, rounds, ofVariant))
		} else {
			scores = append(scores, j.score(texts, rounds, ofVariant, 0))
		}
	}
	if j.Select != "" {
		selected := j.score(texts, rounds, winners, 0)
		selected.Values[chosenPrefix+j.Select] = commonest(winners, func(f fit) float64 { return j.Variants[f.variant].Float(j.Select) })
		scores = append(scores, selected)
	}
	return steps.WriteScores(w, scores...)
}

// classify chooses and fits a classifier without the round's test texts, and then labels those.
func (j Job) classify(ctx context.Context, t *steps.Task, r round, e sentvec.Embedding) (*logreg.Selection, [][]int, error) {
	seen := slices.Concat(r.train, r.dev)
	data := logreg.Data{X: e.Pick(seen), Classes: len(t.Classes)}
	if allAlike(data.X) {
		return nil, nil, errAllAlike
	}
	grid := j.Grid
	for i, text := range seen {
		data.Labels = append(data.Labels, t.Labels[text])
		if j.CopiesShareFolds {
			grid.Groups = append(grid.Groups, t.Copies[text])
		}
		if len(r.dev) > 0 {
			grid.Dev = append(grid.Dev, i >= len(r.train))
		}
	}
	selection, err := logreg.Search(ctx, data, grid)
	if err != nil {
		return nil, nil, err
	}
	predicted := selection.Model.Predict(e.Pick(r.test))
	selection.Model = nil // free its weights
	return selection, [][]int{predicted}, nil
}

var errAllAlike = errors.New("every training text has the same vector, so there is nothing to classify by")

func allAlike(x matrix.Table) bool {
	rows, _ := x.Dims()
	for i := range rows {
		if !x.RowsEqual(0, i) {
			return false
		}
	}
	return true
}
