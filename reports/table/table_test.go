package table_test

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"sentbench/reports/table"
)

func render(write func(io.Writer) error) string {
	var b strings.Builder
	if err := write(&b); err != nil {
		panic(err)
	}
	return b.String()
}

// filled has text in every place that holds any.
func filled(text string) *table.Table {
	t := &table.Table{Name: "t", Title: "T" + text, Notes: []string{"N" + text}, Columns: []table.Column{{Head: text}, {Head: text, Group: "G" + text, Kind: table.Prose}}}
	t.Add(text, text)
	return t
}

var (
	escapedInMarkdown = regexp.MustCompile(`\\.|&\w+;`)
	escapedInLaTeX    = regexp.MustCompile(`\\[&%#$]|\$[^$]+\$`)
)

// checkStructure compares the marks that give each format its shape with those around a plain word.
func checkStructure(fail func(string, ...any), text string) {
	got, plain := filled(text), filled("x")
	same := func(format, marks, a, b string) {
		for _, mark := range marks {
			if strings.Count(a, string(mark)) != strings.Count(b, string(mark)) {
				fail("%q adds a %q to %s:\n%s", text, mark, format, a)
			}
		}
	}
	same("HTML", "<>\"\n", render(got.HTML), render(plain.HTML))
	same("Markdown", "|*_[]<>`&\n", escapedInMarkdown.ReplaceAllString(render(got.Markdown), ""), render(plain.Markdown))
	latex := render(got.LaTeX)
	same("LaTeX", "&%#$\n", escapedInLaTeX.ReplaceAllString(latex, ""), render(plain.LaTeX))
	if strings.ContainsFunc(latex, func(r rune) bool { return r > unicode.MaxASCII }) {
		fail("%q leaves LaTeX that is not ASCII", text)
	}
	if out := render(got.Terminal); !utf8.ValidString(out) || strings.ContainsFunc(out, func(r rune) bool { return unicode.IsControl(r) && r != '\n' }) {
		fail("%q reaches the terminal with a control character", text)
	}
}

func TestTextNeverChangesStructure(t *testing.T) {
	checkStructure(t.Errorf, "\xff\x1b[31m")
	characters := rapid.OneOf(rapid.RuneFrom([]rune("<>&|*_[]`\\$%#{}~^\"\n\r\tλ±é ")), rapid.Rune())
	rapid.Check(t, func(t *rapid.T) { checkStructure(t.Fatalf, rapid.StringOf(characters).Draw(t, "text")) })
}

func TestLaTeXSpelling(t *testing.T) {
	for text, want := range map[string]string{
		"λ=1 ± 0.5": `$\lambda$=1 $\pm$ 0.5`,
		`\input{x}`: `$\backslash$input\{x\}`,
		"[1] café":  `{[}1{]} caf\'{e}`,
		"語":         `{[U+8A9E]}`,
	} {
		if got := render(filled(text).LaTeX); !strings.Contains(got, "\n"+want+" & ") {
			t.Errorf("%q: want %s in\n%s", text, want, got)
		}
	}
}

func TestLongAndWideTableLosesNoCell(t *testing.T) {
	t.Setenv("COLUMNS", "")
	for _, perGroup := range []int{2, 18} {
		checkLongAndWide(t, perGroup)
	}
}

func TestBoldSurvivesPicking(t *testing.T) {
	full := &table.Table{Columns: []table.Column{{Head: "name"}, {Head: "a", Kind: table.Number}, {Head: "b", Kind: table.Number}}}
	full.Add("x", "1", "2")
	full.Bold(0, 2)
	picked := full.Pick([]int{0, 2})
	for want, got := range map[string]string{"| x | **2** |": render(picked.Markdown), `x & \textbf{2} \\`: render(picked.LaTeX), `bold">2<`: render(picked.HTML)} {
		if !strings.Contains(got, want) {
			t.Errorf("want %s in\n%s", want, got)
		}
	}
}

func checkLongAndWide(t *testing.T, perGroup int) {
	const rows, scores = 40, 18
	big := &table.Table{Name: "big", Columns: []table.Column{{Head: "name"}}}
	for g := range scores {
		big.Columns = append(big.Columns, table.Column{Group: fmt.Sprint("group", g/perGroup), Head: "score", Kind: table.Number})
	}
	for i := range rows {
		cells := []string{fmt.Sprintf("row%02d", i)}
		for j := range scores {
			cells = append(cells, fmt.Sprintf("c%02d.%02d", i, j))
		}
		big.Add(cells...)
	}
	terminal, latex := render(big.Terminal), render(big.LaTeX)
	for _, row := range big.Rows {
		for _, cell := range row[1:] {
			if strings.Count(terminal, cell) != 1 || strings.Count(latex, cell) != 1 {
				t.Fatalf("%s does not appear exactly once", cell)
			}
		}
	}
	if parts, floats := strings.Count(terminal, "row00"), strings.Count(latex, `\begin{table`); parts != 2 || floats != 4 {
		t.Errorf("%d terminal parts and %d floats, want 2 and 4", parts, floats)
	}
	for line := range strings.Lines(terminal + render(filled(strings.Repeat("w", 20)).Terminal)) {
		if utf8.RuneCountInString(line) > 81 {
			t.Errorf("too wide: %s", line)
		}
	}
}
