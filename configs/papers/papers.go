// Package papers holds, as data, the numbers that the two papers print and the
// claims that they make, each with the rule that judges it. Package
// reports/claims applies the rules.
package papers

import (
	"bytes"
	"embed"
	"fmt"
	"slices"
	"sync"

	"gopkg.in/yaml.v3"
)

//go:embed critique.yaml transfer.yaml
var files embed.FS

// Paper is one file of this folder.
type Paper struct {
	Name     string
	Citation string
	Tables   []Table
	Figures  []Figure
	Claims   []Claim
}

// Table is a printed table, and where its counterparts are in a study's records.
type Table struct {
	Name, Title, Note string
	Study             string
	Corpus            string // what the paper trained on
	Tokens            int64
	Percent           bool     // the paper prints scores × 100
	Heads             []string // of the rows' labels
	Columns           []Column
	Rows              []Row
}

// HasTask says whether a column shows that task.
func (t Table) HasTask(task string) bool {
	return slices.ContainsFunc(t.Columns, func(c Column) bool { return c.Task == task })
}

// Column is a metric on a task.
type Column struct {
	Head, Task, Metric string
	StandIn            string `yaml:"stand_in"` // the generated task in its place
}

// Pattern picks setups, as results.Study.Matching does.
type Pattern struct{ Source, Method, Params string }

// Row is a setup with the paper's values.
type Row struct {
	Labels  []string
	Pattern `yaml:",inline"`
	Printed []float64 // as fractions, for each column; empty if the paper has none
	Rule    bool      // a line above it
	Aside   bool      // shown, but not judged
}

// Claim is a statement with exactly one rule.
type Claim struct {
	Text      string
	Agreement string // "absolute" or "pattern"
	Study     string

	Close        *Close
	Matches      *Matches
	MoreAccurate *MoreAccurate `yaml:"more_accurate"`
	Leads        *Leads
	AboveSweep   *AboveSweep `yaml:"above_sweep"`
	Peak         *Peak
	AtLeast      *AtLeast `yaml:"at_least"`
}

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
	Least                float64
}

// All returns the papers. Callers must not change them.
var All = sync.OnceValue(func() []Paper { return []Paper{read("transfer.yaml"), read("critique.yaml")} })

// read panics on a fault, since the files are part of the program.
func read(name string) Paper {
	var paper Paper
	text, err := files.ReadFile(name)
	if err == nil {
		decoder := yaml.NewDecoder(bytes.NewReader(text))
		decoder.KnownFields(true)
		err = decoder.Decode(&paper)
	}
	if err != nil {
		panic(fmt.Sprintf("configs/papers/%s: %v", name, err))
	}
	return paper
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
