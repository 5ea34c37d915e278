// Package papers reads paper files: the tables and figures of a paper, the
// numbers that it prints, and its claims, each with the rule that judges it.
// The built-in papers are such files. Package reports/claims applies the rules.
package papers

import (
	"cmp"
	"slices"
	"strings"

	"sentbench/configs/yamlfile"
)

// Paper is one paper file.
type Paper struct {
	Version  int
	Name     string
	Citation string
	Summary  string // for a reader who has not read the paper
	Note     string // stands beside the verdicts
	// Optional lists the names, other than built-in ones, that a run may leave out.
	Optional []string
	Tables   []Table
	Figures  []Figure
	Claims   []Claim

	Given bool `yaml:"-"` // the user asked for it
}

// Place is where a part of a paper is written.
type Place = yamlfile.Place

// Table is a printed table, and where its counterparts are in a study's records.
type Table struct {
	Place
	Name, Title, Note string
	Study             string

	Corpus string // what the paper trained on or loaded, in words
	Tokens int64
	// Data lists the corpora and vector files that count as the paper's own, as patterns of path.Match.
	Data []string

	Percent *bool  // scores are shown × 100; nil leaves that to each metric
	Digits  *int   // after the point
	Bold    string // BoldBest, or ""

	Heads   []string // of the rows' labels
	Columns []Column
	Rows    []Row
}

// BoldBest sets the best of our scores in each column in bold.
const BoldBest = "best"

// HasPrinted says whether the table has any of the paper's values.
func (t Table) HasPrinted() bool {
	return slices.ContainsFunc(t.Rows, func(row Row) bool { return cmp.Or(row.Printed...) != nil })
}

// Column is a metric on a task.
type Column struct {
	Place
	Head, Task, Metric string
	StandIn            string `yaml:"stand_in"` // the generated task in its place
}

// Pattern picks results by their source, their method and its settings. An empty field picks all.
type Pattern struct{ Source, Method, Params string }

// String spells the pattern as METHOD(PARAMS)@SOURCE.
func (p Pattern) String() string {
	if p.Params != "" {
		p.Method += "(" + p.Params + ")"
	}
	return cmp.Or(strings.Trim(p.Method+"@"+p.Source, "@"), "any result")
}

// Row is a setup with the paper's values.
type Row struct {
	Place
	Pattern
	Labels  []string
	Printed []*float64 // as fractions, for each column; nil where the paper has none
	Rule    bool       // a line above it
	Aside   bool       // shown, but not judged
}

// The kinds of agreement: with a paper's numbers, or with its comparisons.
const (
	Absolute  = "absolute"
	OfPattern = "pattern"
)

// Claim is a statement with exactly one rule.
type Claim struct {
	Place
	Text      string
	Agreement string
	Study     string

	Close        *Close
	Matches      *Matches
	MoreAccurate *MoreAccurate `yaml:"more_accurate"`
	Leads        *Leads
	AboveSweep   *AboveSweep `yaml:"above_sweep"`
	Peak         *Peak
	AtLeast      *AtLeast `yaml:"at_least"`
}

// TableName names the table that the claim's rule reads, if it reads one.
func (c Claim) TableName() string {
	switch {
	case c.Close != nil:
		return c.Close.Table
	case c.Matches != nil:
		return c.Matches.Table
	case c.AboveSweep != nil:
		return c.AboveSweep.Table
	case c.Peak != nil:
		return c.Peak.Table
	}
	return ""
}

// The metrics of the rules that name none.
const (
	MoreAccurateMetric = "accuracy"
	LeadsMetric        = "pearson"
)

// Close wants each printed value of a table within Tolerance.
type Close struct {
	Table     string
	Tolerance float64
}

// Matches wants, on each task of a table, the best row with a method in A to be
// no more than Margin below the best with a method in B.
type Matches struct {
	Table  string
	A, B   []string
	Margin float64
}

// MoreAccurate wants A above B on Task, for each pattern in Within that completes them.
type MoreAccurate struct {
	Task   string
	Level  float64
	A, B   Pattern
	Within []Pattern
}

// Pair is the two sides of a test.
type Pair struct{ A, B Pattern }

// Pairs completes A and B with each pattern of Within, or leaves them as they are if there is none.
func (r MoreAccurate) Pairs() []Pair {
	if len(r.Within) == 0 {
		return []Pair{{A: r.A, B: r.B}}
	}
	var pairs []Pair
	for _, rest := range r.Within {
		complete := func(side Pattern) Pattern {
			return Pattern{cmp.Or(side.Source, rest.Source), cmp.Or(side.Method, rest.Method), cmp.Or(side.Params, rest.Params)}
		}
		pairs = append(pairs, Pair{complete(r.A), complete(r.B)})
	}
	return pairs
}

// Leads wants method A above B across similarity tasks, for each source. With
// LessA and LessB, it wants that lead to be greater than theirs.
type Leads struct {
	Sources []string
	A, B    string
	LessA   string `yaml:"less_a"`
	LessB   string `yaml:"less_b"`
	Level   float64
	// LevelIsClaimed makes a p-value above Level a failure, not an open question.
	LevelIsClaimed bool `yaml:"level_is_claimed"`
}

// AboveSweep wants source A above the best of the sources B, in each column of a table.
type AboveSweep struct {
	Table string
	Pairs []struct{ A, B string }
}

// Peak wants the mean of a table's columns to be highest within Tolerance of
// Setting = At, in each sweep of sources.
type Peak struct {
	Table         string
	Sweeps        []string
	Setting       string
	At, Tolerance float64
}

// AtLeast wants every value of Metric, which Name describes, to reach Least.
// Beside is the metric that holds the paper's own formula.
type AtLeast struct {
	Metric, Beside, Name string
	Least                *float64
}

// Table returns the paper's table of that name, or an empty one.
func (p Paper) Table(name string) Table {
	for _, table := range p.Tables {
		if table.Name == name {
			return table
		}
	}
	return Table{}
}
