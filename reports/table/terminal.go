package table

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/olekukonko/tablewriter/tw"
	"golang.org/x/term"
)

const (
	defaultWidth   = 80
	maxWidth       = 120 // longer lines of prose are hard to read
	narrowestProse = 12
	wideGap        = "  "
	headingIndent  = "  "
)

// widthOf returns the width of the terminal that w is, or else $COLUMNS, or else defaultWidth.
func widthOf(w io.Writer) int {
	columns, _ := strconv.Atoi(os.Getenv("COLUMNS")) // 0 if it is not a number
	if f, ok := w.(*os.File); ok {
		if width, _, err := term.GetSize(int(f.Fd())); err == nil {
			columns = width
		}
	}
	if columns <= 0 {
		return defaultWidth
	}
	return min(columns, maxWidth)
}

// Paragraph writes text in lines that fit the terminal, and breaks no word.
func Paragraph(w io.Writer, text string) error {
	_, err := fmt.Fprintln(w, wrap(OneLine(text), widthOf(w)))
	return err
}

// Terminal writes aligned text within the terminal's width. Prose is wrapped.
// If that is not enough, the first column of a Nested table becomes headings.
// A table that is still too wide is cut into parts, each with the columns that name the rows.
func (t *Table) Terminal(w io.Writer) error {
	width := widthOf(w)
	parts := t.parts(width)
	var headings []string
	if len(parts) > 1 && t.Nested && t.keyColumns() > 1 {
		narrow, names := t.withoutFirstKey()
		if fewer := narrow.parts(width); len(fewer) < len(parts) {
			parts, headings = fewer, names
		}
	}
	var b strings.Builder
	if t.Title != "" {
		fmt.Fprintln(&b, wrap(OneLine(t.Title), width))
	}
	for i, part := range parts {
		if i > 0 {
			b.WriteByte('\n')
		}
		if err := renderPart(&b, part, headings); err != nil {
			return err
		}
	}
	for _, note := range t.Notes {
		fmt.Fprintln(&b, wrap(OneLine(note), width))
	}
	for line := range strings.Lines(b.String()) {
		if _, err := fmt.Fprintln(w, strings.TrimRight(line, " \n")); err != nil {
			return err
		}
	}
	return nil
}

// withoutFirstKey returns the table without its first column. It has a blank
// row wherever that column changes, and a heading for each of those rows.
func (t *Table) withoutFirstKey() (narrow *Table, headings []string) {
	narrow = &Table{Columns: t.Columns[1:]}
	for i, row := range t.Rows {
		if i == 0 || row[0] != t.Rows[i-1][0] {
			narrow.Add(make([]string, len(narrow.Columns))...)
			headings = append(headings, OneLine(row[0]))
		}
		narrow.Add(append([]string{headingIndent + cmp.Or(strings.TrimSpace(OneLine(row[1])), "–")}, row[2:]...)...)
	}
	return narrow, headings
}

// terminalColumn is a column as it will be printed.
type terminalColumn struct {
	group     string
	alignment tw.Align
	cells     []string // the heading, then each row
	gap       string   // narrower inside a group
}

func (c terminalColumn) width() int {
	widest := 0
	for _, cell := range c.cells {
		for line := range strings.SplitSeq(cell, "\n") {
			widest = max(widest, twwidth.Width(line))
		}
	}
	return len(c.gap) + widest
}

func (t *Table) terminalGrid(width int) []terminalColumn {
	grid := make([]terminalColumn, len(t.Columns))
	for j, column := range t.Columns {
		grid[j] = terminalColumn{group: OneLine(column.Group), cells: []string{OneLine(column.Head)}, gap: wideGap}
		if j > 0 && column.Group != "" && column.Group == t.Columns[j-1].Group {
			grid[j].gap = " "
		}
		if column.Kind == Number {
			grid[j].alignment = tw.AlignRight
		}
		for _, row := range t.Rows {
			grid[j].cells = append(grid[j].cells, strings.ReplaceAll(OneLine(row[j]), " ± ", "±"))
		}
	}
	t.wrapProse(grid, width)
	return grid
}

// wrapProse narrows the Prose columns until the table fits.
func (t *Table) wrapProse(grid []terminalColumn, width int) {
	shares := t.proseShares()
	room, total := width+len(wideGap), 0
	for j, column := range grid {
		total += column.width()
		if shares[j] == 0 {
			room -= column.width()
		}
	}
	for j, column := range grid {
		limit := max(narrowestProse, int(shares[j]*float64(room))-len(column.gap))
		for i := 1; total > width && shares[j] > 0 && i < len(column.cells); i++ {
			column.cells[i] = wrap(column.cells[i], limit)
		}
	}
}

// parts cuts the grid into parts of that width.
func (t *Table) parts(width int) (parts [][]terminalColumn) {
	grid := t.terminalGrid(width)
	fits := func(columns []int) bool {
		_, used := placeGroups(pick(grid, columns))
		return used <= width
	}
	for _, columns := range t.divide(fits) {
		parts = append(parts, pick(grid, columns))
	}
	return parts
}

// placeGroups sets the gaps of a part, so that each group is as wide as its
// name. It returns the line of names, and the part's width.
func placeGroups(part []terminalColumn) (names string, width int) {
	for first := 0; first < len(part); {
		end, lead := first+1, wideGap
		for end < len(part) && part[end].group != "" && part[end].group == part[first].group {
			end++
		}
		if first == 0 {
			lead = ""
		}
		part[first].gap = lead
		used := 0
		for _, column := range part[first:end] {
			used += column.width()
		}
		name := lead + part[first].group
		spare := used - twwidth.Width(name)
		part[first].gap += strings.Repeat(" ", max(0, -spare))
		names += name + strings.Repeat(" ", max(0, spare))
		width += used + max(0, -spare)
		first = end
	}
	return names, width
}

// renderPart writes a part, with the headings in its blank rows.
func renderPart(w io.Writer, part []terminalColumn, headings []string) error {
	names, _ := placeGroups(part)
	style := tw.CellConfig{
		Formatting: tw.CellFormatting{AutoFormat: tw.Off, AutoWrap: tw.WrapNone},
		Padding:    tw.CellPadding{Global: tw.PaddingNone},
	}
	rows := make([][]string, len(part[0].cells))
	for _, column := range part {
		style.Alignment.PerColumn = append(style.Alignment.PerColumn, cmp.Or(column.alignment, tw.AlignLeft))
		// The gap goes in the cell: tablewriter leaves a column's own padding out of its width.
		for i, cell := range column.cells {
			rows[i] = append(rows[i], column.gap+strings.ReplaceAll(cell, "\n", "\n"+column.gap))
		}
	}
	var body strings.Builder
	writer := tablewriter.NewTable(&body,
		tablewriter.WithHeaderConfig(style), tablewriter.WithRowConfig(style),
		tablewriter.WithTrimLine(tw.Off), tablewriter.WithTrimSpace(tw.Off),
		tablewriter.WithRendition(tw.Rendition{
			Borders:  tw.Border{Left: tw.Off, Right: tw.Off, Top: tw.On, Bottom: tw.On},
			Settings: tw.Settings{Separators: tw.Separators{BetweenColumns: tw.Off}},
		}))
	writer.Header(rows[0])
	if err := writer.Bulk(rows[1:]); err != nil {
		return err
	}
	if err := writer.Render(); err != nil {
		return err
	}
	const firstRow = 3 // after the top rule, the heads and their rule
	lines := strings.Split(body.String(), "\n")
	for i := firstRow; i < len(lines) && len(headings) > 0; i++ {
		if strings.TrimSpace(lines[i]) == "" {
			lines[i], headings = headings[0], headings[1:]
		}
	}
	if strings.TrimSpace(names) != "" {
		lines = slices.Insert(lines, 1, names) // under the top rule
	}
	_, err := io.WriteString(w, strings.Join(lines, "\n"))
	return err
}

func wrap(s string, limit int) string {
	var b strings.Builder
	used := 0
	for word := range strings.FieldsSeq(s) {
		width := twwidth.Width(word)
		switch {
		case used == 0:
		case used+1+width > limit:
			b.WriteByte('\n')
			used = 0
		default:
			b.WriteByte(' ')
			used++
		}
		b.WriteString(word)
		used += width
	}
	return b.String()
}
