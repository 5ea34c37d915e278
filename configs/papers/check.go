package papers

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"sentbench/configs/settings"
	"sentbench/internal/inputerr"
)

// Version is the newest format of paper files, and the default.
const Version = 1

var plainName = regexp.MustCompile(`[A-Za-z0-9]`)

// complete fills in the defaults, and checks what the parts of a paper say of each other.
func (p *Paper) complete(file string) error {
	switch {
	case p.Version > Version:
		return inputerr.At(file, 0, "format version %d needs a newer sentbench; this one reads version %d", p.Version, Version)
	case len(p.Tables)+len(p.Figures)+len(p.Claims) == 0:
		return inputerr.At(file, 0, "has no tables, figures or claims")
	}
	var tables []string
	for i := range p.Tables {
		t := &p.Tables[i]
		if slices.Contains(tables, t.Name) {
			return t.Errorf("two tables are called %q", t.Name)
		}
		tables = append(tables, t.Name)
		if err := t.complete(); err != nil {
			return err
		}
	}
	for i, f := range p.Figures {
		switch {
		case slices.ContainsFunc(p.Figures[:i], func(other Figure) bool { return other.Name == f.Name }):
			return f.Errorf("two figures are called %q", f.Name)
		case !plainName.MatchString(f.Name):
			return f.Errorf("the name %q makes no file name; it needs a letter from a to z, or a digit", f.Name)
		case f.Table != "" && !slices.Contains(tables, f.Table):
			return f.Errorf("%w", inputerr.Unknown("table", f.Table, tables))
		case f.Table != "" && p.Table(f.Table).Tokens <= 0:
			return f.Errorf("the table %q needs tokens, the size of the paper's corpus", f.Table)
		}
	}
	for i := range p.Claims {
		c := &p.Claims[i]
		table := p.Table(c.TableName())
		if c.TableName() != "" && table.Name == "" {
			return c.Errorf("%w", inputerr.Unknown("table", c.TableName(), tables))
		}
		c.Study = cmp.Or(c.Study, table.Study)
		switch {
		case c.Study == "":
			return c.Errorf("the claim needs a study")
		case table.Name != "" && c.Study != table.Study:
			return c.Errorf("the claim is about the study %q, but its table is of %q", c.Study, table.Study)
		case c.Close != nil && !table.HasPrinted():
			return c.Errorf("the table %q has no printed values to be close to", table.Name)
		case c.Close != nil:
			c.Agreement = cmp.Or(c.Agreement, Absolute)
		}
		c.Agreement = cmp.Or(c.Agreement, OfPattern)
	}
	return nil
}

func (t *Table) complete() error {
	t.Title = cmp.Or(t.Title, t.Name)
	if t.Heads == nil {
		t.Heads = []string{"method"}
	}
	for i := range t.Columns {
		t.Columns[i].Head = cmp.Or(t.Columns[i].Head, t.Columns[i].Task)
	}
	for i := range t.Rows {
		row := &t.Rows[i]
		if row.Labels == nil {
			row.Labels = []string{row.String()}
		}
		switch {
		case len(row.Labels) != len(t.Heads):
			return row.Errorf("labels needs an entry for each of the table's heads (%s), and has %d", strings.Join(t.Heads, ", "), len(row.Labels))
		case row.Printed == nil:
			row.Printed = make([]*float64, len(t.Columns))
		case len(row.Printed) != len(t.Columns):
			return row.Errorf("printed needs a value for each of the table's columns (%d), and has %d; write ~ where the paper prints none",
				len(t.Columns), len(row.Printed))
		}
	}
	return nil
}

// Check finds the faults of a table's own keys.
func (t Table) Check() error {
	for _, name := range t.Data {
		if _, err := path.Match(name, ""); err != nil {
			return fmt.Errorf("data: %q: %w", name, err)
		}
	}
	switch {
	case !plainName.MatchString(t.Name) || t.Study == "" || len(t.Columns) == 0 || len(t.Rows) == 0:
		return errors.New("a table needs a name for its files, a study, columns and rows")
	case t.Bold != "" && t.Bold != BoldBest:
		return inputerr.Unknown("value of bold", t.Bold, []string{BoldBest})
	case t.Digits != nil:
		return inputerr.Range("digits", *t.Digits, 0, 10)
	}
	return nil
}

// Check finds a column that lacks a key.
func (c Column) Check() error {
	if c.Task == "" || c.Metric == "" {
		return errors.New("a column needs a task and a metric")
	}
	return nil
}

// Check finds settings that cannot be read.
func (p Pattern) Check() error {
	if _, _, err := settings.ParseLabel("(" + p.Params + ")"); err != nil {
		return fmt.Errorf("params: %w", err)
	}
	return nil
}

// Check finds a claim without exactly one rule, or whose rule lacks a key.
func (c Claim) Check() error {
	type rule struct {
		complete bool
		needs    string
	}
	isLevel := func(level float64) bool { return level > 0 && level < 1 }
	var rules []rule
	if r := c.Close; r != nil {
		rules = append(rules, rule{r.Table != "" && r.Tolerance > 0, "close needs a table, and a tolerance above 0"})
	}
	if r := c.Matches; r != nil {
		rules = append(rules, rule{r.Table != "" && len(r.A) > 0 && len(r.B) > 0 && r.Margin > 0, "matches needs a table, a, b, and a margin above 0"})
	}
	if r := c.MoreAccurate; r != nil {
		rules = append(rules, rule{r.Task != "" && r.A != r.B && isLevel(r.Level), "more_accurate needs a task, an a and a b that differ, and a level such as 0.05"})
	}
	if r := c.Leads; r != nil {
		rules = append(rules, rule{
			len(r.Sources) > 0 && r.A != "" && r.B != "" && (r.LessA == "") == (r.LessB == "") && isLevel(r.Level),
			"leads needs sources, a, b, a level such as 0.05, and both or neither of less_a and less_b",
		})
	}
	if r := c.AboveSweep; r != nil {
		rules = append(rules, rule{r.Table != "" && len(r.Pairs) > 0, "above_sweep needs a table and pairs"})
	}
	if r := c.Peak; r != nil {
		rules = append(rules, rule{r.Table != "" && len(r.Sweeps) > 0 && r.Setting != "" && r.Tolerance >= 0, "peak needs a table, sweeps and a setting"})
	}
	if r := c.AtLeast; r != nil {
		rules = append(rules, rule{r.Metric != "" && r.Least != nil, "at_least needs a metric and least"})
	}
	switch agreements := []string{Absolute, OfPattern}; {
	case c.Text == "" || len(rules) != 1:
		return errors.New("a claim needs a text and one rule: close, matches, more_accurate, leads, above_sweep, peak or at_least")
	case !rules[0].complete:
		return errors.New(rules[0].needs)
	case c.Agreement != "" && !slices.Contains(agreements, c.Agreement):
		return inputerr.Unknown("agreement", c.Agreement, agreements)
	}
	return nil
}
