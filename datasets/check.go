package datasets

import (
	"errors"
	"fmt"
	"maps"
	"slices"
)

const (
	// searchFolds is the usual number of folds over which settings are chosen.
	searchFolds = 5
	// fewestPairs is the least for which a correlation is not ±1 by construction.
	fewestPairs = 3
	// MaxClasses limits a labelled task. More suggests a column of identifiers.
	MaxClasses = 10_000
)

// labelling gathers a labelled task whose classes are not known beforehand.
type labelling struct {
	texts, classes []string
	split          []Part
}

func (l *labelling) add(text, class string, part Part) {
	l.texts, l.classes, l.split = append(l.texts, text), append(l.classes, class), append(l.split, part)
}

func (l *labelling) addAll(more labelling) {
	for i, text := range more.texts {
		l.add(text, more.classes[i], more.split[i])
	}
}

// task numbers the classes. If every text is for training there is no split.
func (l *labelling) task() *Task {
	numbers := map[string]int{}
	for _, class := range l.classes {
		numbers[class] = 0
	}
	t := &Task{Kind: Labelled, Texts: l.texts, Classes: slices.Sorted(maps.Keys(numbers))}
	for i, class := range t.Classes {
		numbers[class] = i
	}
	for _, class := range l.classes {
		t.Labels = append(t.Labels, numbers[class])
	}
	if slices.ContainsFunc(l.split, func(p Part) bool { return p != Train }) {
		t.Split = l.split
	}
	return t
}

func (t *Task) addPair(first, second string, gold float64) {
	t.Texts, t.Gold = append(t.Texts, first, second), append(t.Gold, gold)
}

// classError is a fault of one class, which a reader can trace to a line.
type classError struct {
	error
	class int
}

// check refuses a task on which no score would mean anything.
func (t *Task) check() error {
	switch t.Kind {
	case Labelled:
		return t.checkClasses()
	case Analogies:
		if len(t.Questions) == 0 {
			return errors.New("no questions")
		}
	case Pairs, WordPairs:
		if len(t.Gold) < fewestPairs {
			return fmt.Errorf("only %d scored pairs; a correlation needs at least %d", len(t.Gold), fewestPairs)
		}
		if slices.Min(t.Gold) == slices.Max(t.Gold) {
			return fmt.Errorf("the gold score is constant (every pair has %v), so no correlation is defined", t.Gold[0])
		}
	}
	return nil
}

func (t *Task) checkClasses() error {
	switch n := len(t.Classes); {
	case n == 0:
		return errors.New("no labelled texts")
	case n == 1:
		return fmt.Errorf("only one class (%.40q); classification needs at least two", t.Classes[0])
	case n > MaxClasses:
		return fmt.Errorf("%d classes, and the limit is %d; is the label column the right one?", n, MaxClasses)
	}
	if !slices.ContainsFunc(t.Texts, func(text string) bool { return text != "" }) {
		return errors.New("every text is empty")
	}
	least, texts, why := NestedFolds, "texts", "folds of nested cross-validation; add texts, or give a train/test split"
	if t.Split != nil {
		if !slices.Contains(t.Split, Test) {
			return errors.New("the split has no test texts")
		}
		least, texts, why = searchFolds, "training texts", "folds of cross-validation"
		if slices.Contains(t.Split, Dev) {
			least, why = 1, "needed"
		}
	}
	counts := make([]int, len(t.Classes))
	for i, label := range t.Labels {
		if t.Split == nil || t.Split[i] == Train {
			counts[label]++
		}
	}
	if fewest := slices.Min(counts); fewest < least {
		class := slices.Index(counts, fewest)
		return classError{fmt.Errorf("class %.40q has too few %s: %d, fewer than the %d %s", t.Classes[class], texts, fewest, least, why), class}
	}
	return nil
}
