package claims

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"sentbench/configs/papers"
	"sentbench/datasets"
	"sentbench/harness/records"
	"sentbench/reports/internal/format"
	"sentbench/reports/results"
	"sentbench/stats"
)

// Table is a paper's table, filled from a run.
type Table struct {
	papers.Table
	Filled []Column // one for each of Columns
	// Ambiguous has a sentence for each row that matches several results, and so has no scores.
	Ambiguous map[int]string

	run   *results.Run
	study *results.Study
}

// Column holds the rows' scores, side by side, in one column of a table.
type Column struct {
	results.Scores
	Sides   []results.Side // of each row; that of a row which was not run has no scores
	Percent bool           // scores are shown × 100
}

// Ours returns a row's score for each seed, or nil.
func (c Column) Ours(row int) []float64 { return c.Values[c.Sides[row]] }

// Fill finds the results of a table's rows.
func Fill(table papers.Table, run *results.Run) Table {
	t := Table{Table: table, Ambiguous: map[int]string{}, run: run, study: cmp.Or(run.Study(table.Study), &results.Study{})}
	for _, column := range table.Columns {
		var sides []results.Side
		partial := table.HasPrinted() && t.lacksPartOf(column.Task)
		for i, row := range table.Rows {
			setup, err := t.study.Find(row.Pattern, column.Metric, column.Task)
			if err != nil {
				t.Ambiguous[i] = err.Error() + "."
			}
			if partial {
				setup = results.Setup{}
			}
			sides = append(sides, results.Side{Study: t.study, Setup: setup})
		}
		percent := cmp.Or(table.Percent, new(t.study.Metric(column.Task, column.Metric).Percent))
		t.Filled = append(t.Filled, Column{results.SideBySide(sides, column.Task, column.Metric), sides, *percent})
	}
	return t
}

// lacksPartOf reports whether the study left out some of a built-in group of
// tasks. Its score on the rest cannot stand beside a paper's on the whole.
func (t Table) lacksPartOf(task string) bool {
	leaves, _ := datasets.Expand([]string{task}) // a user's task has none
	missing := slices.DeleteFunc(slices.Clone(leaves), func(leaf string) bool { return slices.Contains(t.study.Study.Tasks, leaf) })
	return len(missing) > 0 && len(missing) < len(leaves)
}

// scale is that of a sentence about all the columns: × 100 only if each is shown so.
func (t Table) scale() format.Scale {
	return format.Score(!slices.ContainsFunc(t.Filled, func(c Column) bool { return !c.Percent }))
}

// Ran lists the setups that fill the table, in the order of its rows.
func (t Table) Ran() []results.Setup {
	var setups []results.Setup
	for i := range t.Rows {
		for _, column := range t.Filled {
			if setup := column.Sides[i].Setup; column.Ours(i) != nil && !slices.Contains(setups, setup) {
				setups = append(setups, setup)
			}
		}
	}
	return setups
}

// judged lists the rows of a column that have both our score and the paper's, and are not set aside.
func (t Table) judged(column int) (rows []int, ours, theirs []float64) {
	for i, row := range t.Rows {
		if values := t.Filled[column].Ours(i); !row.Aside && row.Printed[column] != nil && values != nil {
			rows = append(rows, i)
			ours = append(ours, stats.Mean(values))
			theirs = append(theirs, *row.Printed[column])
		}
	}
	return rows, ours, theirs
}

// onOtherData reports whether a judged row comes from data that the table does not list as its own.
func (t Table) onOtherData() bool {
	for j, column := range t.Filled {
		rows, _, _ := t.judged(j)
		for _, row := range rows {
			source, _ := t.study.Source(column.Sides[row].Source)
			name, whole := dataOf(source)
			listed := slices.ContainsFunc(t.Data, func(pattern string) bool {
				matched, _ := path.Match(pattern, name) // the paper's patterns have been checked
				return matched
			})
			if t.Data != nil && (!listed || !whole) {
				return true
			}
		}
	}
	return false
}

// dataOf names the corpus or the file that a source's vectors come from, and says whether all of it was used.
func dataOf(s records.Source) (name string, whole bool) {
	limit, _ := results.Number(s.Settings, "max_tokens")
	share, shared := results.Number(s.Settings, "share")
	cut := limit > 0 && float64(s.Tokens) >= limit || shared && share < 1
	return cmp.Or(s.Corpus, results.Text(s.Settings, "vectors"), results.Text(s.Settings, "precomputed"), s.Name), !cut
}

// Corpora says where the rows' vectors come from, against the paper's own data.
func (t Table) Corpora() string {
	var ours []string
	for _, setup := range t.Ran() {
		source, _ := t.study.Source(setup.Source)
		if text := t.describe(source); !slices.Contains(ours, text) {
			ours = append(ours, text)
		}
	}
	theirs := cmp.Or(t.Corpus, strings.Join(t.Data, " or "))
	if ours == nil || theirs == "" {
		return ""
	}
	if t.Tokens > 0 {
		theirs += " (" + format.Tokens(t.Tokens) + ")"
	}
	return fmt.Sprintf("We %s; the paper used %s.", strings.Join(ours, " and "), theirs)
}

func (t Table) describe(source records.Source) string {
	name, _ := dataOf(source)
	if source.Origin != records.Trained {
		return "loaded " + name
	}
	var facts []string
	for _, data := range t.run.Data {
		if _, date, dated := strings.Cut(data.Credit, "dump of "); dated && data.Name == name {
			facts = append(facts, "dump of "+date)
		}
	}
	if source.Tokens > 0 {
		facts = append(facts, format.Tokens(source.Tokens))
	}
	if source.Tokens > 0 && t.Tokens > 0 {
		facts = append(facts, format.Figures(100*float64(source.Tokens)/float64(t.Tokens), 2)+"% of the paper's size")
	}
	if facts != nil {
		name += " (" + strings.Join(facts, ", ") + ")"
	}
	return "trained on " + name
}

// RankAgreement says how alike we and the paper order the rows in each column,
// and which rows move most. It is empty for a table with too few rows to order.
func (t Table) RankAgreement() string {
	const fewestRows, mostNamed = 4, 3
	var correlations []string
	moves := map[int][]float64{} // by row: our place less the paper's, in each column
	for j, column := range t.Columns {
		rows, ours, theirs := t.judged(j)
		correlation, err := stats.Spearman(ours, theirs)
		if len(rows) < fewestRows || err != nil {
			continue
		}
		correlations = append(correlations, column.Head+" "+format.Effect.Plain(correlation))
		ourRanks, theirRanks := stats.Ranks(ours), stats.Ranks(theirs)
		for i, row := range rows {
			moves[row] = append(moves[row], math.Abs(ourRanks[i]-theirRanks[i]))
		}
	}
	if correlations == nil {
		return ""
	}
	text := "Rank agreement with the paper's rows (Spearman; 1 is the same order, and 0 unrelated): " + strings.Join(correlations, ", ") + "."
	var moved []int
	for row := range t.Rows {
		if moves[row] != nil && stats.Mean(moves[row]) >= 1 {
			moved = append(moved, row)
		}
	}
	slices.SortStableFunc(moved, func(a, b int) int { return cmp.Compare(stats.Mean(moves[b]), stats.Mean(moves[a])) })
	var named []string
	for _, row := range moved[:min(len(moved), mostNamed)] {
		named = append(named, fmt.Sprintf("%s (%.1f)", strings.Join(t.Rows[row].Labels, " on "), stats.Mean(moves[row])))
	}
	if named == nil {
		return text
	}
	return text + " The rows that disagree most, by their mean change of place: " + strings.Join(named, ", ") + "."
}
