package experiments

import (
	"context"
	"errors"
	"slices"

	"sentbench/datasets"
	"sentbench/harness"
	"sentbench/harness/records"
	"sentbench/internal/progress"
	"sentbench/sentvec"
	"sentbench/stats"
	"sentbench/stats/logreg"
	"sentbench/wordvec"
)

// classifierSettings are the settings of a classification study.
type classifierSettings struct {
	C          []float64 `yaml:"c"`
	UnitLength []bool    `yaml:"unit_length"`
	Folds      int       `yaml:"folds"`
	OuterFolds int       `yaml:"outer_folds"` // for a task without a split
	Tolerance  float64   `yaml:"tolerance"`
}

func (s classifierSettings) grid(seed int) logreg.Grid {
	return logreg.Grid{Cs: s.C, UnitLength: s.UnitLength, Folds: s.Folds, Seed: seed, Tolerance: s.Tolerance}
}

// classificationJob scores one task under each variant of an encoding. With
// Select, one more cell follows, in which cross-validation chooses the variant.
type classificationJob struct {
	Encoding   encoding
	Classifier classifierSettings
	Seed       int
	Select     bool
	// CopiesShareFolds is set for a user's task. Built-in ones keep their published protocols.
	CopiesShareFolds bool

	task taskSteps
}

// round is one division of a task's texts. Encoders see only train.
type round struct{ train, dev, test []int }

// rounds returns the task's own split, or else the folds of nested cross-validation.
func (j classificationJob) rounds(t *storedTask) ([]round, error) {
	if t.Split != nil {
		return []round{{t.Indices(datasets.Train), t.Indices(datasets.Dev), t.Indices(datasets.Test)}}, nil
	}
	var groups []int
	if j.CopiesShareFolds {
		groups = t.Copies
	}
	foldOf := logreg.StratifiedFolds(t.Labels, groups, j.Classifier.OuterFolds, j.Seed)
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
	*logreg.Selection
	variant           int
	frequencyCoverage float64
	predicted         []int // for the round's test texts
}

func (j classificationJob) score(ctx context.Context, w *harness.Work) ([]records.Set, error) {
	t, err := openTask(w, j.task.task)
	if err != nil {
		return nil, err
	}
	rounds, err := j.rounds(t)
	if err != nil {
		return nil, err
	}
	source, release, err := j.Encoding.open(w)
	if err != nil {
		return nil, err
	}
	defer release()
	texts, err := j.Encoding.encoder(ctx, w, source, j.task)
	if err != nil {
		return nil, err
	}

	variants := j.Encoding.variants()
	fits := make([][]fit, variants) // by variant, then round
	var winners []fit
	quiet := progress.With(ctx, func(int64, int64) {})
	for i, r := range rounds {
		var best fit
		err := texts.each(quiet, r.train, func(variant int, e sentvec.Embedding) error {
			f, err := j.classify(quiet, t, r, e.Vectors)
			if err != nil {
				return err
			}
			f.variant, f.frequencyCoverage = variant, e.FrequencyCoverage
			if fits[variant] = append(fits[variant], f); f.Beats(best.Selection) { // variants rise in λ
				best = f
			}
			progress.Report(ctx, int64(i*variants+variant+1), int64(len(rounds)*variants))
			return nil
		})
		if err != nil {
			return nil, err
		}
		winners = append(winners, best)
	}

	var sets []records.Set
	for _, f := range fits {
		sets = append(sets, summariseFits(t, rounds, f, texts))
	}
	if j.Select {
		set := summariseFits(t, rounds, winners, texts)
		set.Add(records.Cell{}, "chosen_lambda", commonest(winners, func(f fit) float64 { return j.Encoding.methods[f.variant].Lambda() }))
		sets = append(sets, set)
	}
	return sets, nil
}

// classify chooses and fits a classifier without the round's test texts, and then labels those.
func (j classificationJob) classify(ctx context.Context, t *storedTask, r round, vectors *wordvec.Matrix) (fit, error) {
	seen := slices.Concat(r.train, r.dev)
	data := logreg.Data{X: wordvec.CopyRows(vectors, seen), Classes: len(t.Classes)}
	if x := data.X; slices.Equal(x.Data[x.Stride:], x.Data[:len(x.Data)-x.Stride]) { // each row equals the next
		return fit{}, errors.New("every training text has the same vector, so there is nothing to classify by")
	}
	grid := j.Classifier.grid(j.Seed)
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
		return fit{}, err
	}
	predicted := selection.Model.Predict(wordvec.CopyRows(vectors, r.test))
	selection.Model = nil
	return fit{Selection: selection, predicted: predicted}, nil
}

// summariseFits pools the rounds' predictions, in the task's order. Of the
// choices that the rounds made it reports the commonest.
func summariseFits(t *storedTask, rounds []round, fits []fit, texts *encoder) records.Set {
	labelOf := map[int]int{}
	var heldOut, frequencyCoverage []float64
	for i, f := range fits {
		for k, text := range rounds[i].test {
			labelOf[text] = f.predicted[k]
		}
		heldOut, frequencyCoverage = append(heldOut, f.Accuracy), append(frequencyCoverage, f.frequencyCoverage)
	}
	seen := seenInTraining(t, rounds)
	var gold, predicted, unseenGold, unseenPredicted []float64
	for text, label := range t.Labels {
		guess, tested := labelOf[text]
		if !tested {
			continue
		}
		gold = append(gold, float64(label))
		predicted = append(predicted, float64(guess))
		if !seen[text] {
			unseenGold = append(unseenGold, float64(label))
			unseenPredicted = append(unseenPredicted, float64(guess))
		}
	}
	values := map[string]float64{
		"accuracy":           stats.Accuracy(gold, predicted),
		"macro_f1":           stats.MacroF1(gold, predicted),
		"cv_accuracy":        stats.Mean(heldOut),
		"chosen_c":           commonest(fits, func(f fit) float64 { return f.C }),
		"chosen_unit_length": commonest(fits, func(f fit) float64 { return indicator(f.UnitLength) }),
	}
	values["test_in_train"] = float64(len(gold) - len(unseenGold))
	if len(unseenGold) > 0 && len(unseenGold) < len(gold) {
		values["accuracy_unseen"] = stats.Accuracy(unseenGold, unseenPredicted)
	}
	texts.addCoverage(values, stats.Mean(frequencyCoverage))
	return metrics(values, gold, predicted)
}

// seenInTraining marks the test texts that have a copy among their round's training texts.
func seenInTraining(t *storedTask, rounds []round) []bool {
	seen := make([]bool, len(t.Labels))
	for _, r := range rounds {
		trained := make([]bool, len(t.Labels))
		for _, text := range r.train {
			trained[t.Copies[text]] = true
		}
		for _, text := range r.test {
			seen[text] = trained[t.Copies[text]]
		}
	}
	return seen
}

// commonest returns the most frequent value, and of several the least.
func commonest(fits []fit, value func(fit) float64) float64 {
	counts := map[float64]int{}
	best := value(fits[0])
	for _, f := range fits {
		v := value(f)
		if counts[v]++; counts[v] > counts[best] || counts[v] == counts[best] && v < best {
			best = v
		}
	}
	return best
}
