package claims

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"sentbench/configs/papers"
	"sentbench/reports/internal/format"
	"sentbench/reports/results"
	"sentbench/stats"
)

func (c *trial) close(rule papers.Close) string {
	table := c.table
	scale := table.scale()
	var gaps []float64
	widest, where := 0.0, ""
	for j, column := range table.Columns {
		for i, row := range table.Rows {
			if row.Aside || row.Printed[j] == nil {
				continue
			}
			ours := table.Filled[j].Ours(i)
			if ours == nil {
				c.add(NotRun)
				c.say("%s", table.Ambiguous[i])
				continue
			}
			gap := stats.Mean(ours) - *row.Printed[j]
			c.add(decide(math.Abs(gap) <= rule.Tolerance+stats.Tie, true))
			gaps = append(gaps, gap)
			if math.Abs(gap) >= math.Abs(widest) {
				widest, where = gap, strings.Join(row.Labels, ", ")+", "+column.Head
			}
		}
	}
	tolerance := strconv.FormatFloat(rule.Tolerance*scale.Factor, 'g', 6, 64)
	if gaps != nil {
		c.say("%d of %d cells are within %s. Ours minus the paper's is %s on average, and widest at %s (%s).",
			c.count(Reproduced), len(gaps), tolerance, scale.Signed(stats.Mean(gaps)), scale.Signed(widest), where)
		c.say("%s", table.Corpora())
		c.say("%s", table.RankAgreement())
	}
	return fmt.Sprintf("Every cell is within %s of the paper's.", tolerance)
}

// sweep lists the setups of the sources that fit a selector.
func (c *trial) sweep(source string, column papers.Column) []results.Setup {
	return c.study.Matching(papers.Pattern{Source: source}, column.Metric, column.Task)
}

func (c *trial) aboveSweep(rule papers.AboveSweep) string {
	c.untested = true
	table := c.table
	scale := table.scale()
	for _, pair := range rule.Pairs {
		var scores []string
		for _, column := range table.Columns {
			a, rivals := c.find(papers.Pattern{Source: pair.A}, column.Metric, column.Task), c.sweep(pair.B, column)
			sides := c.study.Sides(append([]results.Setup{a}, rivals...)...)
			together := results.SideBySide(sides, column.Task, column.Metric)
			if together.Values[sides[0]] == nil || len(rivals) == 0 {
				c.add(NotRun)
				continue
			}
			if together.Unequal {
				c.add(Inconclusive)
				scores = append(scores, column.Head+" on different items")
				continue
			}
			ours, best := stats.Mean(together.Values[sides[0]]), math.Inf(-1)
			for _, rival := range sides[1:] {
				best = max(best, stats.Mean(together.Values[rival]))
			}
			c.add(decide(ours > best, true))
			scores = append(scores, fmt.Sprintf("%s %s against %s", column.Head, scale.Plain(ours), scale.Plain(best)))
		}
		if scores != nil {
			c.say("%s and the best %s: %s.", pair.A, pair.B, strings.Join(scores, ", "))
		}
	}
	return "The first is above the best of the second's sweep on every score, in every setting. A mixed outcome is inconclusive."
}

// fewestForPeak is the shortest sweep in which a peak can have a neighbour on each side.
const fewestForPeak = 3

func (c *trial) peak(rule papers.Peak) string {
	c.untested = true
	table := c.table
	scale := table.scale()
	for _, source := range rule.Sweeps {
		var settings, scores []float64
		sides := c.study.Sides(c.sweep(source, table.Columns[0])...)
		columns := map[results.Side][]float64{}
		for _, column := range table.Columns {
			for side, values := range results.SideBySide(sides, column.Task, column.Metric).Values {
				columns[side] = append(columns[side], stats.Mean(values))
			}
		}
		for _, side := range sides {
			described, _ := c.study.Source(side.Source)
			if setting, ok := results.Number(described.Settings, rule.Setting); ok && len(columns[side]) == len(table.Columns) {
				settings = append(settings, setting)
				scores = append(scores, stats.Mean(columns[side]))
			}
		}
		if len(settings) < fewestForPeak {
			c.add(NotRun)
			if len(sides) > 0 {
				c.say("A peak takes %d values of %s, and %s has %d.", fewestForPeak, rule.Setting, source, len(settings))
			}
			continue
		}
		low, high, best := slices.Min(settings), slices.Max(settings), settings[slices.Index(scores, slices.Max(scores))]
		near := math.Abs(best-rule.At) <= rule.Tolerance
		// A sweep that stays near the claimed value could not have shown it wrong.
		c.add(decide(near && low < rule.At-rule.Tolerance && high > rule.At+rule.Tolerance, !near && slices.Contains(settings, rule.At)))
		c.say("%s is best at %s = %g of %g to %g, where it scores %s.", source, rule.Setting, best, low, high, scale.Plain(slices.Max(scores)))
		if i := slices.Index(settings, rule.At); i >= 0 && best != rule.At {
			c.say("At %g it scores %s.", rule.At, scale.Plain(scores[i]))
		}
	}
	return fmt.Sprintf("The mean of the table's scores is highest within %g of %s = %g, in every sweep, and the sweep reaches further on both sides. "+
		"A mixed outcome is inconclusive.", rule.Tolerance, rule.Setting, rule.At)
}

func (c *trial) atLeast(rule papers.AtLeast) string {
	c.untested = true
	rule.Name = cmp.Or(rule.Name, rule.Metric)
	values, beside := c.study.All(rule.Metric), c.study.All(rule.Beside)
	for _, value := range values {
		c.add(decide(value >= *rule.Least, true))
	}
	if values != nil {
		c.say("%s is %s.", rule.Name, format.Extremes(values, 3))
	}
	if beside != nil {
		c.say("The paper's own formula gives %s.", format.Extremes(beside, 3))
	}
	return fmt.Sprintf("%s is at least %g in every setting. A mixed outcome is inconclusive.", rule.Name, *rule.Least)
}
