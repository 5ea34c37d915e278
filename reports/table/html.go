package table

import (
	"html/template"
	"io"
)

var htmlTable = template.Must(template.New("table").Funcs(template.FuncMap{
	"text":  OneLine,
	"class": func(c Column) string { return [...]string{Key: "key", Number: "number", Prose: "prose"}[c.Kind] },
}).Parse(`<figure class="table" id="{{.Name}}">
<figcaption>{{text .Title}}</figcaption>
<div class="scroll" tabindex="0"><table>
<thead>
{{- if .Spans}}
<tr>{{range .Spans}}{{if .Group}}<th class="group" scope="colgroup" colspan="{{.Count}}">{{text .Group}}</th>{{else}}<td></td>{{end}}{{end}}</tr>
{{- end}}
<tr>{{range .Columns}}<th class="{{class .}}" scope="col">{{text .Head}}</th>{{end}}</tr>
</thead>
<tbody>
{{- range $i, $row := .Rows}}
<tr{{if call $.StartsBlock $i}} class="rule"{{end}}>{{range $j, $cell := $row}}<td class="{{class (index $.Columns $j)}}{{if call $.IsBold $i $j}} bold{{end}}">{{text $cell}}</td>{{end}}</tr>
{{- end}}
</tbody>
</table></div>
{{- range .Notes}}
<p class="note">{{text .}}</p>
{{- end}}
</figure>
`))

// HTML writes a figure element for a page that supplies the styles.
func (t *Table) HTML(w io.Writer) error {
	view := struct {
		*Table
		Spans       []span
		StartsBlock func(int) bool
		IsBold      func(int, int) bool
	}{Table: t, StartsBlock: t.startsBlock, IsBold: t.isBold}
	if t.grouped() {
		view.Spans = t.spans()
	}
	return htmlTable.Execute(w, view)
}
