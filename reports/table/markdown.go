package table

import (
	"fmt"
	"io"
	"strings"
)

var markdownEscaper = strings.NewReplacer(
	"&", "&amp;", "<", "&lt;", ">", "&gt;",
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`,
	"|", `\|`, "~", `\~`, "$", `\$`, "#", `\#`,
)

// EscapeMarkdown makes s read as text within a line of Markdown.
func EscapeMarkdown(s string) string { return markdownEscaper.Replace(OneLine(s)) }

// Markdown writes a GitHub-flavoured table. It has one heading row, so a
// group's name goes before each of its headings.
func (t *Table) Markdown(w io.Writer) error {
	var b strings.Builder
	if t.Title != "" {
		fmt.Fprintf(&b, "**%s**\n\n", EscapeMarkdown(strings.TrimSpace(t.Title)))
	}
	line := func(cells []string) { fmt.Fprintf(&b, "| %s |\n", strings.Join(cells, " | ")) }
	var heads, alignments []string
	for _, column := range t.Columns {
		head, alignment := column.Head, ":--"
		if column.Group != "" {
			head = column.Group + ": " + head
		}
		if column.Kind == Number {
			alignment = "--:"
		}
		heads = append(heads, EscapeMarkdown(head))
		alignments = append(alignments, alignment)
	}
	line(heads)
	line(alignments)
	for i := range t.Rows {
		line(t.marked(i, EscapeMarkdown, "**", "**"))
	}
	for _, note := range t.Notes {
		fmt.Fprintf(&b, "\n%s\n", EscapeMarkdown(note))
	}
	_, err := io.WriteString(w, b.String())
	return err
}
