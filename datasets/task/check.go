package task

import (
	"errors"
	"fmt"
	"slices"
)

const (
	// fewestPairs is the least for which a correlation is not ±1 by construction.
	fewestPairs = 3
	// MaxClasses limits a labelled task. More suggests a column of identifiers.
	MaxClasses = 10_000
)

// classError is a fault of one class, which a reader can trace to a line.
type classError struct {
	error
	class int
}

func classErrorf(class int, format string, args ...any) error {
	return classError{fmt.Errorf(format, args...), class}
}

// Check refuses a task on which no score would mean anything.
func (t *Task) Check() error {
	if t.Split != nil && !slices.Contains(t.Split, Test) {
		return errors.New("the split has no test texts")
	}
	if t.Kind == Labelled || t.Classes != nil {
		return t.checkClasses()
	}
	switch t.Kind {
	case Pairs, WordPairs:
		return t.checkPairs()
	case Analogies:
		if len(t.Questions) == 0 {
			return errors.New("no questions")
		}
	}
	return nil
}

func (t *Task) checkPairs() error {
	var scored []float64
	for i, gold := range t.Gold {
		if t.Split == nil || t.Split[2*i] == Test {
			scored = append(scored, gold)
		}
	}
	if len(scored) < fewestPairs {
		return fmt.Errorf("only %d scored pairs to test on; a correlation needs at least %d", len(scored), fewestPairs)
	}
	if slices.Min(scored) == slices.Max(scored) {
		return fmt.Errorf("the gold score is constant (every pair to test on has %v), so no correlation is defined", scored[0])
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
	case n == len(t.Labels):
		return fmt.Errorf("each of the %d texts has a class of its own; is the label column the right one?", n)
	}
	if !slices.ContainsFunc(t.Texts, func(text string) bool { return text != "" }) {
		return errors.New("every text is empty")
	}
	trained := make([]bool, len(t.Classes))
	width := len(t.Texts) / len(t.Labels)
	for i, label := range t.Labels {
		// Two classes of pairs need only a threshold, for which dev pairs will do.
		if t.Split == nil || t.Split[width*i] == Train || t.Split[width*i] == Dev && width == 2 && len(t.Classes) == 2 {
			trained[label] = true
		}
	}
	if class := slices.Index(trained, false); class >= 0 {
		return classErrorf(class, "class %.40q has no training text, so it could never be predicted", t.Classes[class])
	}
	return nil
}
