package classify

import (
	"fmt"
	"slices"
	"strings"

	"sentbench/datasets"
	"sentbench/experiments/steps"
	"sentbench/harness/records"
	"sentbench/stats"
)

// chosenPrefix and a setting's key name the metric that says which value was chosen.
const chosenPrefix = "chosen_"

// score pools one draw's predictions of a fit for each round, in the task's order.
func (j Job) score(texts *steps.Texts, rounds []round, fits []fit, draw int) steps.Score {
	t := texts.Task
	predictions := map[int]int{}
	var frequencyCoverage []float64
	for i, f := range fits {
		for k, text := range rounds[i].test {
			predictions[text] = f.predicted[draw][k]
		}
		frequencyCoverage = append(frequencyCoverage, f.frequencyCoverage)
	}

	seen := seenInTraining(t, rounds)
	all := records.Items{Classes: t.Classes}
	var unseen records.Items
	var testTexts []int
	for text, label := range t.Labels {
		prediction, tested := predictions[text]
		if !tested {
			continue
		}
		all.Gold = append(all.Gold, float64(label))
		all.Predicted = append(all.Predicted, float64(prediction))
		testTexts = append(testTexts, text)
		if !seen[text] {
			unseen.Gold = append(unseen.Gold, float64(label))
			unseen.Predicted = append(unseen.Predicted, float64(prediction))
		}
	}

	if j.CopiesShareFolds {
		all.Groups = steps.GroupsOf(t.Copies, testTexts)
	}

	values := texts.Coverage(stats.Mean(frequencyCoverage))
	values["accuracy"] = stats.Accuracy(all.Gold, all.Predicted)
	values["macro_f1"] = stats.MacroF1(all.Gold, all.Predicted)
	values["majority_accuracy"] = majorityAccuracy(t, all.Gold)
	if !j.FewShot {
		addChoices(values, fits)
	}
	notes := j.noteRareClasses(t)

	repeated := len(all.Gold) - len(unseen.Gold)
	values["test_in_train"] = float64(repeated)
	if repeated > 0 {
		notes = append(notes, fmt.Sprintf("%d of its %d test texts are also training texts.", repeated, len(all.Gold)))
	}
	if repeated > 0 && len(unseen.Gold) > 0 {
		values["accuracy_unseen"] = stats.Accuracy(unseen.Gold, unseen.Predicted)
	}
	return steps.Score{Values: values, Items: &all, Notes: notes}
}

// addChoices reports what the searches found. Of the choices that the rounds made it gives the commonest.
func addChoices(values map[string]float64, fits []fit) {
	var heldOut []float64
	for _, f := range fits {
		heldOut = append(heldOut, f.Accuracy)
	}
	values["cv_accuracy"] = stats.Mean(heldOut)
	values["chosen_c"] = commonest(fits, func(f fit) float64 { return f.C })
	values["chosen_unit_length"] = commonest(fits, func(f fit) float64 {
		if f.UnitLength {
			return 1
		}
		return 0
	})
}

// trainingCounts counts the training texts of each class. Without a split, those are all the texts.
func trainingCounts(t *steps.Task) []int {
	counts := make([]int, len(t.Classes))
	for text, label := range t.Labels {
		if t.Split == nil || t.Split[text] == datasets.Train {
			counts[label]++
		}
	}
	return counts
}

// majorityAccuracy scores the rule that always answers the commonest training class.
func majorityAccuracy(t *steps.Task, gold []float64) float64 {
	counts := trainingCounts(t)
	majority := slices.Index(counts, slices.Max(counts))
	return stats.Accuracy(gold, slices.Repeat([]float64{float64(majority)}, len(gold)))
}

// seenInTraining marks the test texts that have a copy among their round's training texts.
func seenInTraining(t *steps.Task, rounds []round) []bool {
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

// noteRareClasses names the classes that have too few texts to be in every fold.
func (j Job) noteRareClasses(t *steps.Task) []string {
	const mostNamed = 10
	folds, what := j.OuterFolds, "texts"
	if t.Split != nil {
		folds, what = j.Grid.Folds, "training texts"
	}
	var rare []string
	for class, count := range trainingCounts(t) {
		if count < folds {
			rare = append(rare, fmt.Sprintf("%.40q (%d)", t.Classes[class], count))
		}
	}
	if rare == nil {
		return nil
	}
	if len(rare) > mostNamed {
		rare = append(slices.Clip(rare[:mostNamed]), fmt.Sprintf("and %d more", len(rare)-mostNamed))
	}
	return []string{fmt.Sprintf("Rare classes, with fewer than %d %s: %s. They are scored, but little can be learnt of them.",
		folds, what, strings.Join(rare, ", "))}
}

// commonest returns the most frequent value, and of several the least.
func commonest(fits []fit, value func(fit) float64) float64 {
	counts := map[float64]int{}
	best := value(fits[0])
	for _, f := range fits {
		v := value(f)
		counts[v]++
		if counts[v] > counts[best] || counts[v] == counts[best] && v < best {
			best = v
		}
	}
	return best
}
