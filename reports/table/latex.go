package table

import (
	"fmt"
	"io"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const (
	proseEms  = 40   // the width that a table's Prose columns share
	letterEms = 0.62 // a wide guess at a character's
	gapEms    = 0.6  // between two columns
	// These are how much 7 pt type fits a column of 3.03 in and a page of 6.3 in,
	// the narrowest of the usual two-column styles.
	columnEms = 31
	pageEms   = 64
	// floatLines is the most lines of cells that leave room on a page for a caption and notes.
	floatLines = 36
)

// shrinkToLine opens a box that is scaled down if it is wider than the line.
const shrinkToLine = "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n"

// LaTeX writes a float for pdflatex, which needs the packages array, booktabs
// and graphicx. In a two-column paper its text stays at 7 pt or more: a table
// that is too wide for a column spans both, and one that is too wide or too long
// for a page is continued in further floats.
func (t *Table) LaTeX(w io.Writer) error {
	var b strings.Builder
	b.WriteString("% Needs \\usepackage{array,booktabs,graphicx}.\n")
	caption := fmt.Sprintf("\\caption{%s}\n\\label{tab:%s}", escapeLaTeX(t.Title), t.Name)
	for _, columns := range t.divide(func(columns []int) bool { return t.Pick(columns).ems() <= pageEms }) {
		part := t.Pick(columns)
		floats := max(1, min(len(t.Rows), (part.lines()+floatLines-1)/floatLines))
		for i := range floats {
			part.latexFloat(&b, caption, i*len(t.Rows)/floats, (i+1)*len(t.Rows)/floats)
			caption = fmt.Sprintf("\\caption{%s (continued)}", escapeLaTeX(t.Title))
		}
	}
	_, err := io.WriteString(w, b.String())
	return err
}

// FigureLaTeX writes a float for figures/NAME.pdf, which spans both columns if it is wide.
func FigureLaTeX(w io.Writer, name, caption string, wide bool) error {
	_, err := fmt.Fprintf(w, "%% Needs \\usepackage{graphicx}.\n\\begin{%[1]s}\n\\centering\n%[2]s\\includegraphics{figures/%[3]s.pdf}}\n"+
		"\\caption{%[4]s}\n\\label{fig:%[3]s}\n\\end{%[1]s}\n", environment("figure", wide), shrinkToLine, name, escapeLaTeX(caption))
	return err
}

func environment(name string, wide bool) string {
	if wide {
		return name + "*"
	}
	return name
}

// latexFloat writes the rows from first up to end.
func (t *Table) latexFloat(b *strings.Builder, caption string, first, end int) {
	line := func(cells []string) { fmt.Fprintf(b, "%s \\\\\n", strings.Join(cells, " & ")) }
	float := environment("table", t.ems() > columnEms)
	fmt.Fprintf(b, "\\begin{%s}\n\\centering\\small\\setlength{\\tabcolsep}{%gem}\n%s\n\\smallskip\n", float, t.gap()/2, caption)
	fmt.Fprintf(b, "%s\\begin{tabular}{@{}%s@{}}\n\\toprule\n", shrinkToLine, t.latexColumns())
	if t.grouped() {
		var groups, rules []string
		for _, s := range t.spans() {
			if s.Group == "" {
				groups = append(groups, "")
				continue
			}
			groups = append(groups, fmt.Sprintf(`\multicolumn{%d}{c}{%s}`, s.Count, escapeLaTeX(s.Group)))
			rules = append(rules, fmt.Sprintf(`\cmidrule(lr){%d-%d}`, s.First+1, s.First+s.Count))
		}
		line(groups)
		b.WriteString(strings.Join(rules, " ") + "\n")
	}
	var heads []string
	for _, column := range t.Columns {
		heads = append(heads, escapeLaTeX(column.Head))
	}
	line(heads)
	for i := first; i < end; i++ {
		if i == first || t.startsBlock(i) {
			b.WriteString("\\midrule\n")
		}
		line(t.marked(i, escapeLaTeX, `\textbf{`, "}"))
	}
	b.WriteString("\\bottomrule\n\\end{tabular}}\n")
	if len(t.Notes) > 0 {
		fmt.Fprintf(b, "\\par\\smallskip\n\\parbox{\\linewidth}{\\footnotesize\\raggedright %s}\n", strings.Join(mapped(t.Notes, escapeLaTeX), "\n"))
	}
	fmt.Fprintf(b, "\\end{%s}\n", float)
}

func (t *Table) latexColumns() string {
	var spec strings.Builder
	for j, width := range t.columnWidths() {
		if t.Columns[j].Kind == Prose {
			fmt.Fprintf(&spec, `>{\raggedright\arraybackslash}p{%.1fem}`, width)
		} else {
			spec.WriteString([...]string{Key: "l", Number: "r"}[t.Columns[j].Kind])
		}
	}
	return spec.String()
}

// textEms estimates the width of text in Computer Modern, which is wider than Times.
func textEms(text string) (ems float64) {
	for _, r := range text {
		switch {
		case strings.ContainsRune(" .,:;-()[]fijlrtI", r):
			ems += 0.35
		case strings.ContainsRune("±−+=×<>%mw", r) || unicode.IsUpper(r):
			ems += 0.78
		default:
			ems += 0.52
		}
	}
	return ems
}

// columnWidths estimates each column's width in ems.
func (t *Table) columnWidths() []float64 {
	widths := t.proseShares()
	for j, column := range t.Columns {
		widths[j] = max(widths[j]*proseEms, textEms(column.Head))
		for _, row := range t.Rows {
			if column.Kind != Prose {
				widths[j] = max(widths[j], textEms(row[j]))
				continue
			}
			for word := range strings.FieldsSeq(row[j]) { // TeX cannot break a formula or a path
				widths[j] = max(widths[j], letterEms*float64(utf8.RuneCountInString(word)))
			}
		}
	}
	return widths
}

// ems estimates the table's width, with its columns as close as they may be.
func (t *Table) ems() float64 {
	widths, total := t.columnWidths(), -gapEms
	for _, s := range t.spans() {
		below := 0.0
		for _, width := range widths[s.First:][:s.Count] {
			below += width + gapEms
		}
		total += max(below, textEms(s.Group)+gapEms)
	}
	return total
}

// gap returns the space between columns, which is doubled where there is room.
func (t *Table) gap() float64 {
	roomy := t.ems() + gapEms*float64(len(t.Columns))
	if roomy > pageEms || t.ems() <= columnEms && roomy > columnEms {
		return gapEms
	}
	return 2 * gapEms
}

// lines estimates how many lines the rows take.
func (t *Table) lines() (total int) {
	widths := t.columnWidths()
	for _, row := range t.Rows {
		most := 1.0
		for j, cell := range row {
			most = max(most, math.Ceil(textEms(cell)/max(widths[j], 1)))
		}
		total += int(most)
	}
	return total
}

// latexSymbols spells characters that are markup, or missing from TeX's default
// fonts. Brackets and stars are braced because \\ would take them as options.
var latexSymbols = map[rune]string{
	'&': `\&`, '%': `\%`, '$': `\$`, '#': `\#`, '_': `\_`, '{': `\{`, '}': `\}`, '[': `{[}`, ']': `{]}`, '*': `{*}`,
	'\\': `$\backslash$`, '~': `\textasciitilde{}`, '^': `\textasciicircum{}`, '<': `$<$`, '>': `$>$`, '|': `$|$`,
	'"': `''`, '`': "{`}", '‘': "{`}", '’': `'`, '“': "{``}", '”': `''`, '–': `--`, '—': `---`, '…': `\dots{}`, '\u00a0': `~`,
	'±': `$\pm$`, '−': `$-$`, '×': `$\times$`, '·': `$\cdot$`, '≥': `$\geq$`, '≤': `$\leq$`, '≈': `$\approx$`,
	'‖': `$\|$`, '′': `$'$`, '²': `$^2$`, '³': `$^3$`, '½': `$\frac12$`, '∝': `$\propto$`, '∈': `$\in$`, '√': `$\surd$`, 'ℝ': `$\mathbf{R}$`,
	'α': `$\alpha$`, 'β': `$\beta$`, 'δ': `$\delta$`, 'η': `$\eta$`, 'λ': `$\lambda$`, 'μ': `$\mu$`, 'ρ': `$\rho$`, 'σ': `$\sigma$`,
	'Δ': `$\Delta$`, 'Σ': `$\Sigma$`,
	'ß': `\ss{}`, 'æ': `\ae{}`, 'Æ': `\AE{}`, 'ø': `\o{}`, 'Ø': `\O{}`, 'œ': `\oe{}`, 'ł': `\l{}`, 'Ł': `\L{}`,
}

var latexAccents = map[rune]string{
	'\u0300': "`", '\u0301': "'", '\u0302': "^", '\u0303': "~", '\u0304': "=", '\u0306': "u",
	'\u0307': ".", '\u0308': `"`, '\u030a': "r", '\u030b': "H", '\u030c': "v", '\u0327': "c",
}

// escapeLaTeX returns ASCII. A character that pdflatex cannot set appears as
// its code point, which keeps names distinct and the table compiling.
func escapeLaTeX(s string) string {
	var b strings.Builder
	for _, r := range norm.NFC.String(OneLine(s)) {
		if symbol, ok := latexSymbols[r]; ok {
			b.WriteString(symbol)
		} else if r < 0x80 {
			b.WriteRune(r)
		} else if parts := []rune(norm.NFD.String(string(r))); len(parts) == 2 && parts[0] < 0x80 && latexAccents[parts[1]] != "" {
			fmt.Fprintf(&b, `\%s{%c}`, latexAccents[parts[1]], parts[0])
		} else {
			fmt.Fprintf(&b, "{[U+%04X]}", r)
		}
	}
	return b.String()
}
