// Package table renders one table of plain text for a terminal, and as
// Markdown, booktabs LaTeX and HTML. Each renderer does its own escaping, so
// no title, cell or note is ever read as markup.
package table

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

// Kind says what a column holds, and so how it is laid out.
type Kind int

const (
	// Key names the row, and is never wrapped.
	Key Kind = iota
	// Number is aligned on the right.
	Number
	// Prose is wrapped.
	Prose
)

// Column is a heading. Neighbours with the same Group share an upper heading.
type Column struct {
	Head  string
	Group string
	Kind  Kind
}

// Table is a grid of text. Every row has one cell for each column.
type Table struct {
	Name    string // an identifier in lower case with hyphens, for file names and labels
	Title   string
	Columns []Column
	Rows    [][]string
	Notes   []string // sentences below the table
	// Nested says that the first column groups the rows, so a narrow terminal may print it as headings.
	Nested bool

	rules []int    // the rows that start a block
	bold  [][2]int // the row and column of each cell that stands out
}

// Add appends a row.
func (t *Table) Add(cells ...string) {
	if len(cells) != len(t.Columns) {
		panic("table: a row must have one cell for each column")
	}
	t.Rows = append(t.Rows, cells)
}

// Rule starts a new block at the next row. LaTeX and HTML draw a line there.
func (t *Table) Rule() {
	if len(t.Rows) > 0 {
		t.rules = append(t.rules, len(t.Rows))
	}
}

func (t *Table) startsBlock(row int) bool { return slices.Contains(t.rules, row) }

// Bold makes a cell stand out in Markdown, LaTeX and HTML.
func (t *Table) Bold(row, column int) { t.bold = append(t.bold, [2]int{row, column}) }

func (t *Table) isBold(row, column int) bool { return slices.Contains(t.bold, [2]int{row, column}) }

// marked returns a row's escaped cells, with the bold ones between before and after.
func (t *Table) marked(row int, escape func(string) string, before, after string) []string {
	cells := mapped(t.Rows[row], escape)
	for j := range cells {
		if t.isBold(row, j) {
			cells[j] = before + cells[j] + after
		}
	}
	return cells
}

// Pick returns a copy of the table with only those columns.
func (t *Table) Pick(columns []int) *Table {
	picked := &Table{Name: t.Name, Title: t.Title, Columns: pick(t.Columns, columns), Notes: slices.Clone(t.Notes), rules: t.rules}
	for i, row := range t.Rows {
		picked.Add(pick(row, columns)...)
		for j, column := range columns {
			if t.isBold(i, column) {
				picked.Bold(i, j)
			}
		}
	}
	return picked
}

func pick[T any](all []T, places []int) []T {
	picked := make([]T, len(places))
	for i, place := range places {
		picked[i] = all[place]
	}
	return picked
}

// keyColumns counts the columns that name the rows: those before the first number or group.
func (t *Table) keyColumns() int {
	if i := slices.IndexFunc(t.Columns, func(c Column) bool { return c.Kind == Number || c.Group != "" }); i >= 0 {
		return i
	}
	return len(t.Columns)
}

// divide deals the columns into parts that fit, each with the columns that name
// the rows. It cuts between groups, or inside one that no part could hold.
func (t *Table) divide(fits func(columns []int) bool) [][]int {
	all := make([]int, len(t.Columns))
	for j := range all {
		all[j] = j
	}
	keys := all[:t.keyColumns()]
	parts := [][]int{keys}
	for _, s := range t.spans()[len(keys):] {
		group, atOnce := all[s.First:][:s.Count], s.Count
		if !fits(slices.Concat(keys, group)) {
			atOnce = 1
		}
		for piece := range slices.Chunk(group, atOnce) {
			if last := parts[len(parts)-1]; len(last) > len(keys) && !fits(slices.Concat(last, piece)) {
				parts = append(parts, keys)
			}
			parts[len(parts)-1] = slices.Concat(parts[len(parts)-1], piece)
		}
	}
	return parts
}

// span is a run of columns under one upper heading, or one column without.
type span struct {
	Group        string
	First, Count int
}

func (t *Table) spans() []span {
	var spans []span
	for i, column := range t.Columns {
		if i > 0 && column.Group != "" && column.Group == t.Columns[i-1].Group {
			spans[len(spans)-1].Count++
		} else {
			spans = append(spans, span{column.Group, i, 1})
		}
	}
	return spans
}

// proseShares divides the room for prose between the columns, with more for
// those that hold more. Other columns get 0.
func (t *Table) proseShares() []float64 {
	shares, total := make([]float64, len(t.Columns)), 0.0
	for j, column := range t.Columns {
		if column.Kind == Prose {
			longest := 1 + len(column.Head)
			for _, row := range t.Rows {
				longest = max(longest, len(row[j]))
			}
			shares[j] = math.Sqrt(float64(longest))
			total += shares[j]
		}
	}
	for j := range shares {
		shares[j] /= max(total, 1)
	}
	return shares
}

func (t *Table) grouped() bool {
	return slices.ContainsFunc(t.Columns, func(c Column) bool { return c.Group != "" })
}

// OneLine turns line breaks and other control characters into spaces, and
// invalid UTF-8 into U+FFFD, so that a name cannot steer a terminal or end a row.
func OneLine(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control, unicode.Noncharacter_Code_Point) {
			return ' '
		}
		return r
	}, s)
}

func mapped(cells []string, escape func(string) string) []string {
	out := make([]string, len(cells))
	for i, cell := range cells {
		out[i] = escape(cell)
	}
	return out
}
