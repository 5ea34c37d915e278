package results

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"sentbench/harness/records"
	"sentbench/stats"
)

const (
	// Level is the chance of any false finding that a family of tests allows itself.
	Level = 0.05
	// Seed is that of a bootstrap for which no other is given.
	Seed = 1
)

// Question asks whether A and B differ in a metric, over some leaf tasks.
type Question struct {
	// A and B usually hold one side each. Several count as their mean.
	A, B []Side
	// Among lists the other sides of the same table. The test takes only the items that they cover too.
	Among  []Side
	Tasks  []string
	Metric string

	OneSided bool    // asks only whether A is higher
	Level    float64 // 0 means the package's Level
	Seed     int     // 0 means the package's Seed
}

// Test is the answer to a Question. Welch is set where the luck of training is
// counted, with Bootstrap if the rest of the variance is over items. Otherwise at most
// one of SignedRank and Bootstrap is set. With none, no test could be made, and Warning says why.
type Test struct {
	Tasks      []TaskScores // those on which both sides have a score
	Difference float64      // the mean over Tasks of A − B

	SignedRank *stats.SignedRank
	Bootstrap  *stats.Difference
	Welch      *stats.Welch
	P          float64
	HolmP      float64 // P, adjusted for the family
	Reading    Reading
	Warning    string
	Caveat     string // a sentence that limits what the reading speaks of
}

// TaskScores is the two sides' scores on a task, with seeds averaged.
type TaskScores struct {
	Name   string
	A, B   float64
	Shared int // the number of items that were left for the sides to have the same, or else 0
}

// Reading is what a test finds of A against B.
type Reading string

// The readings. Same comes only from a test that could have found a difference.
const (
	Better   Reading = "better"
	Worse    Reading = "worse"
	Same     Reading = "cannot be told apart"
	NoLead   Reading = "no lead shown" // Same, for a one-sided question
	Untested Reading = "too little data to tell"
)

// Compare answers questions that are among a family of that many tests, with
// Holm's correction. A family is larger than its questions if these were
// picked by their scores.
//
// It uses Wilcoxon's test across the tasks if some outcome could pass that
// after the correction. Otherwise it bootstraps the mean difference, and
// resamples the items within each task. Between sources that were trained once
// for each seed, it adds the variance of training to that over tasks or items,
// and uses Student's t.
func Compare(ctx context.Context, family int, questions ...Question) ([]*Test, error) {
	tests, p := make([]*Test, len(questions)), make([]float64, len(questions))
	for i, q := range questions {
		var err error
		if tests[i], err = q.test(ctx, family); err != nil {
			return nil, fmt.Errorf("testing %v against %v: %w", q.A[0].Setup, q.B[0].Setup, err)
		}
		p[i] = tests[i].P
	}
	for i, adjusted := range stats.Holm(p, family) {
		tests[i].HolmP = adjusted
		tests[i].Reading = questions[i].read(tests[i])
	}
	return tests, nil
}

func (q Question) test(ctx context.Context, family int) (*Test, error) {
	t := &Test{P: 1}
	var itemsA, itemsB []stats.Outcomes
	var scored []Scores
	for _, task := range q.Tasks {
		scores := SideBySide(slices.Concat(q.A, q.B, q.Among), task, q.Metric)
		a, outcomesA := scores.meanOf(q.A)
		b, outcomesB := scores.meanOf(q.B)
		if math.IsNaN(a - b) {
			continue
		}
		t.Tasks = append(t.Tasks, TaskScores{task, a, b, scores.Shared})
		scored = append(scored, scores)
		if scores.Unequal {
			t.Warning = "the sides were scored on different items of " + task + "; score them in one study to compare them"
		}
		if scores.Outcomes != nil {
			itemsA = append(itemsA, outcomesA)
			itemsB = append(itemsB, outcomesB)
		}
	}
	if t.Tasks == nil {
		t.Warning = "the sides have no scored items in common"
		return t, nil
	}
	a, b := t.Scores()
	t.Difference = stats.Mean(a) - stats.Mean(b)
	ranks, err := stats.Wilcoxon(a, b)
	if err != nil || t.Warning != "" {
		return t, err
	}

	var training []stats.Variance
	training, t.Caveat = q.training(scored)

	p, leastP := ranks.PTwoSided, 2*ranks.LeastP
	if q.OneSided {
		p, leastP = ranks.PGreater, ranks.LeastP
	}
	switch enoughTasks := float64(family)*leastP < cmp.Or(q.Level, Level); {
	case enoughTasks && training == nil:
		t.SignedRank, t.P = &ranks, p
		return t, nil
	case enoughTasks:
		overTasks := stats.VarianceOfMean(floats.SubTo(make([]float64, len(a)), a, b))
		t.Welch = new(stats.NewWelch(t.Difference, append(training, overTasks)...))
		t.P = t.Welch.P
	case len(itemsA) < len(t.Tasks):
		t.Warning = fmt.Sprintf("%d of %d tasks differ, which is too few for Wilcoxon's test, and their items are not stored", ranks.N, len(t.Tasks))
		return t, nil
	default:
		bootstrap, err := stats.PairedBootstrap(ctx, q.metric().Statistic, itemsA, itemsB, cmp.Or(q.Seed, Seed))
		if err != nil {
			return nil, err
		}
		if training != nil {
			t.Welch = new(bootstrap.Including(training...))
			bootstrap.P = t.Welch.P
		}
		t.Bootstrap, t.P, t.Warning = &bootstrap, bootstrap.P, bootstrap.Warning
	}
	if q.OneSided {
		t.P /= 2
		if t.Difference <= 0 {
			t.P = 1 - t.P
		}
	}
	return t, nil
}

// meanOf returns the mean score of some sides, or NaN if one has none, and their items together.
func (s Scores) meanOf(sides []Side) (float64, stats.Outcomes) {
	var means []float64
	var outcomes stats.Outcomes
	for _, side := range sides {
		if s.Values[side] == nil {
			return math.NaN(), outcomes
		}
		means = append(means, stats.Mean(s.Values[side]))
		outcomes.Gold = s.Outcomes[side].Gold
		outcomes.Groups = s.Outcomes[side].Groups
		outcomes.Predicted = append(outcomes.Predicted, s.Outcomes[side].Predicted...)
	}
	return stats.Mean(means), outcomes
}

func (q Question) metric() records.Metric { return q.A[0].Study.Metric(q.Tasks[0], q.Metric) }

func (q Question) read(t *Test) Reading {
	lead := t.Difference
	if t.SignedRank != nil {
		lead = t.SignedRank.RankBiserial
	}
	found := t.HolmP < cmp.Or(q.Level, Level)
	switch {
	case t.Warning != "":
		return Untested
	case !found && q.OneSided:
		return NoLead
	case !found:
		return Same
	case (lead > 0) == (q.metric().Better == records.Lower):
		return Worse
	}
	return Better
}

// Scores returns the two sides' scores, task by task.
func (t *Test) Scores() (a, b []float64) {
	for _, task := range t.Tasks {
		a = append(a, task.A)
		b = append(b, task.B)
	}
	return a, b
}

// Name says which test was made, or is "" if none was.
func (t *Test) Name() string {
	switch {
	case t.SignedRank != nil:
		return "Wilcoxon signed-rank test across tasks"
	case t.Welch != nil && t.Bootstrap == nil:
		return "Welch's t test, on the variance across tasks and that of training across seeds"
	case t.Welch != nil:
		return "Welch's t test, on the variance over test items (by a paired bootstrap) and that of training across seeds"
	case t.Bootstrap == nil:
		return ""
	case len(t.Tasks) == 1:
		return "paired bootstrap over the test items"
	}
	return "paired bootstrap of the mean difference, which resamples the items within each task, as the tasks are too few for Wilcoxon's test"
}

// Effect returns the effect size and its name, which is "" if no test was made.
func (t *Test) Effect() (size float64, name string) {
	switch {
	case t.SignedRank != nil:
		return t.SignedRank.RankBiserial, "rank-biserial r"
	case t.Bootstrap != nil:
		return t.Bootstrap.Effect, t.Bootstrap.EffectName
	case t.Welch != nil:
		size, _ = stats.CohenD(t.Scores())
		return size, "paired Cohen's d"
	}
	return 0, ""
}
