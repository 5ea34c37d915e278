package papers

import (
	"cmp"
	"maps"
	"slices"
)

// Use is what one part of a paper asks of a run. Any field but Study may be empty.
type Use struct {
	Place
	Pattern
	Study, Task, Metric string
	Renamed             string  // a source, a method, a task or a metric
	One                 bool    // the pattern must not match several results
	Printed             float64 // the paper's value for it
	Tolerance           float64 // by how much a rule lets its score differ
	Setting             string  // one that the source must have
}

// Uses lists every name that the paper gives, with the place where it does.
func (p Paper) Uses() []Use {
	var uses []Use
	for _, t := range p.Tables {
		uses = append(uses, Use{Place: t.Place, Study: t.Study})
		for j, column := range t.Columns {
			use := Use{Place: column.Place, Study: t.Study, Task: column.Task, Metric: column.Metric}
			uses = append(uses, use)
			for _, row := range t.Rows {
				use.Place, use.Pattern, use.One = row.Place, row.Pattern, true
				use.Printed = *cmp.Or(row.Printed[j], new(0.0))
				uses = append(uses, use)
			}
		}
	}
	for _, f := range p.Figures {
		use := Use{Place: f.Place, Study: f.Study, Metric: f.Metric}
		uses = append(uses, use.naming(f.Sources, f.Methods)...)
		for _, key := range slices.Sorted(maps.Keys(f.Names)) {
			if key != f.X && !slices.Contains(f.Tasks, key) {
				uses = append(uses, Use{Place: f.Place, Study: f.Study, Renamed: key})
			}
		}
		for _, task := range f.Tasks {
			uses = append(uses, Use{Place: f.Place, Study: f.Study, Task: task})
		}
	}
	for _, c := range p.Claims {
		uses = append(uses, c.uses()...)
		for _, column := range p.Table(c.TableName()).Columns {
			uses = append(uses, Use{Place: c.Place, Study: c.Study, Task: column.Task, Metric: column.Metric, Tolerance: c.tolerance()})
		}
	}
	return uses
}

// naming returns the use itself, and a copy for each source and each method.
func (u Use) naming(sources, methods []string) []Use {
	uses := []Use{u}
	for _, u.Source = range sources {
		uses = append(uses, u)
	}
	u.Source = ""
	for _, u.Method = range methods {
		uses = append(uses, u)
	}
	return uses
}

// tolerance returns by how much the rule lets a score differ, or 0.
func (c Claim) tolerance() float64 {
	switch {
	case c.Close != nil:
		return c.Close.Tolerance
	case c.Matches != nil:
		return c.Matches.Margin
	}
	return 0
}

func (c Claim) uses() []Use {
	use := Use{Place: c.Place, Study: c.Study}
	var uses []Use
	one := func(pattern Pattern, task, metric string) {
		uses = append(uses, Use{Place: c.Place, Pattern: pattern, Study: c.Study, Task: task, Metric: metric, One: true})
	}
	switch {
	case c.Matches != nil:
		uses = append(use.naming(nil, c.Matches.A), use.naming(nil, c.Matches.B)...)
	case c.MoreAccurate != nil:
		for _, pair := range c.MoreAccurate.Pairs() {
			one(pair.A, c.MoreAccurate.Task, MoreAccurateMetric)
			one(pair.B, c.MoreAccurate.Task, MoreAccurateMetric)
		}
	case c.Leads != nil:
		rule := c.Leads
		for _, source := range rule.Sources {
			for _, method := range []string{rule.A, rule.B, rule.LessA, rule.LessB} {
				if method != "" {
					one(Pattern{Source: source, Method: method}, "", LeadsMetric)
				}
			}
		}
	case c.AboveSweep != nil:
		for _, pair := range c.AboveSweep.Pairs {
			uses = append(uses, use.naming([]string{pair.A, pair.B}, nil)...)
		}
	case c.Peak != nil:
		use.Setting = c.Peak.Setting
		for _, use.Source = range c.Peak.Sweeps {
			uses = append(uses, use)
		}
	case c.AtLeast != nil:
		for _, use.Metric = range []string{c.AtLeast.Metric, c.AtLeast.Beside} {
			uses = append(uses, use)
		}
	}
	return uses
}
