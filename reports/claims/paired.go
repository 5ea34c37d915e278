package claims

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"sentbench/configs/papers"
	"sentbench/reports/internal/format"
	"sentbench/reports/results"
)

// bestByValidation picks among a table's rows without looking at test labels.
func (c *trial) bestByValidation(methods []string, task string) (best results.Setup, label string) {
	highest := -1.0
	for _, row := range c.table.Rows {
		setup := c.find(row.Pattern, "cv_accuracy", task)
		listed := slices.ContainsFunc(methods, func(method string) bool { return c.study.PicksMethod(method, setup) })
		if score, ok := c.study.Mean(setup, task, "cv_accuracy"); ok && score > highest && listed {
			best, label, highest = setup, strings.Join(row.Labels, " on "), score
		}
	}
	return best, label
}

func (c *trial) matches(ctx context.Context, rule papers.Matches) (string, error) {
	for _, column := range c.table.Columns {
		a, labelA := c.bestByValidation(rule.A, column.Task)
		b, labelB := c.bestByValidation(rule.B, column.Task)
		// The claim needs every task to hold, so the tasks take no correction.
		tests, err := results.Compare(ctx, 1, results.Question{A: c.study.Sides(a), B: c.study.Sides(b), Tasks: []string{column.Task}, Metric: column.Metric})
		if err != nil {
			return "", err
		}
		d := tests[0].Bootstrap
		if d == nil {
			c.add(NotRun)
			if c.table.Ran() != nil && c.study.Setups("cv_accuracy") == nil {
				c.say("The rule picks the best rows by cross-validation, so it needs labelled texts.")
			}
			continue
		}
		// By the rule of three, a difference as large as the margin could hide among fewer items.
		enough := d.Warning == "" || float64(d.Items)*rule.Margin >= 3
		c.add(decide(enough && d.Low > -rule.Margin, enough && d.High < -rule.Margin))
		c.say("%s: %s %s, for %s minus %s.", column.Head, format.Fraction.Signed(d.Estimate), format.Fraction.Interval(d.Interval), labelA, labelB)
		c.say("%s", tests[0].Caveat)
	}
	return fmt.Sprintf("On each task, the 95%% interval of the paired difference lies above −%g, with no correction. "+
		"The best of each kind is chosen by cross-validation, not on the test set.", rule.Margin), nil
}

func (c *trial) moreAccurate(ctx context.Context, rule papers.MoreAccurate) (string, error) {
	const metric = papers.MoreAccurateMetric
	var questions []results.Question
	pairs := rule.Pairs()
	for _, pair := range pairs {
		a, b := c.find(pair.A, metric, rule.Task), c.find(pair.B, metric, rule.Task)
		questions = append(questions, results.Question{A: c.study.Sides(a), B: c.study.Sides(b), Tasks: []string{rule.Task}, Metric: metric, Level: rule.Level})
	}
	tests, err := results.Compare(ctx, len(questions), questions...)
	if err != nil {
		return "", err
	}
	var leads []float64
	var exceptions []string
	for i, test := range tests {
		if test.Tasks == nil {
			c.add(NotRun)
			continue
		}
		leads = append(leads, test.Difference)
		c.add(decide(test.Reading == results.Better, test.Reading == results.Worse))
		if test.Reading != results.Better {
			exceptions = append(exceptions, fmt.Sprintf("%v against %v: %s (%s, %s).",
				pairs[i].A, pairs[i].B, test.Reading, format.Fraction.Signed(test.Difference), cmp.Or(test.Warning, "Holm p = "+format.P(test.HolmP))))
		}
	}
	a, b := rule.A.String(), rule.B.String()
	if leads != nil {
		c.say("%s minus %s is %s; the lead is significant in %d of %d pairs.", a, b,
			format.Range(format.Fraction.Signed(slices.Min(leads)), format.Fraction.Signed(slices.Max(leads))), c.count(Reproduced), len(leads))
		c.evidence = append(c.evidence, exceptions...)
	}
	for _, test := range tests {
		c.say("%s", test.Caveat)
	}
	return fmt.Sprintf("%s is above %s in each of %d pairs of rows, by a two-sided paired test with Holm's correction at p < %g. "+
		"Between sources that each seed retrains, the test includes the luck of training.", a, b, len(pairs), rule.Level), nil
}

func (c *trial) leads(ctx context.Context, rule papers.Leads) (string, error) {
	subject := rule.A + " is above " + rule.B
	if rule.LessA != "" {
		subject = fmt.Sprintf("%s leads %s by more than %s leads %s", rule.A, rule.B, rule.LessA, rule.LessB)
	}
	for _, source := range rule.Sources {
		if err := c.leadsOn(ctx, source, rule); err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("With %s, %s across the subtasks, by a one-sided Wilcoxon test at p < %g, with no correction.",
		strings.Join(rule.Sources, " and with "), subject, rule.Level), nil
}

func (c *trial) leadsOn(ctx context.Context, source string, rule papers.Leads) error {
	const metric = papers.LeadsMetric
	find := func(method string) results.Setup {
		return c.find(papers.Pattern{Source: source, Method: method}, metric, "")
	}
	q := results.Question{
		A: c.study.Sides(find(rule.A)), B: c.study.Sides(find(rule.B)),
		Tasks: c.study.Leaves(metric), Metric: metric, OneSided: true, Level: rule.Level,
	}
	if rule.LessA != "" {
		// A − B exceeds LessA − LessB exactly if A + LessB exceeds B + LessA.
		q.A = c.study.Sides(find(rule.A), find(rule.LessB))
		q.B = c.study.Sides(find(rule.B), find(rule.LessA))
	}
	tests, err := results.Compare(ctx, 1, q)
	if err != nil {
		return err
	}
	test, ranks := tests[0], tests[0].SignedRank
	if test.Tasks == nil {
		c.add(NotRun)
		return nil
	}
	if ranks == nil {
		c.add(Inconclusive)
		c.say("%s: too few of the %d tasks differ for Wilcoxon's test to reach p < %g.", source, len(test.Tasks), rule.Level)
		return nil
	}
	c.add(decide(test.Reading == results.Better, rule.LevelIsClaimed || ranks.PLess < rule.Level))

	mean := func(method string) (sum float64) {
		for _, task := range test.Tasks {
			score, _ := c.study.Mean(find(method), task.Name, metric)
			sum += score
		}
		return sum / float64(len(test.Tasks))
	}
	measure, first, second := "mean Pearson × 100", mean(rule.A), mean(rule.B)
	if rule.LessA != "" {
		measure, first, second = "the mean lead in Pearson × 100", first-second, mean(rule.LessA)-mean(rule.LessB)
	}
	described, _ := c.study.Source(q.A[0].Source)
	data, _ := dataOf(described)
	c.say("%s, from %s: %s is %s against %s (p = %s, n = %d, rank-biserial %s).", source, data, measure,
		format.Share.Plain(first), format.Share.Plain(second), format.P(test.P), ranks.N, format.Effect.Signed(ranks.RankBiserial))
	return nil
}
