package reports

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"
	"slices"
	"strings"

	"sentbench/harness/records"
	"sentbench/internal/shell"
	"sentbench/reports/claims"
	"sentbench/reports/figure"
	"sentbench/reports/table"
)

//go:embed page.html
var pageSource string

var page = template.Must(template.New("page").Funcs(template.FuncMap{
	"table":   tableHTML,
	"panels":  panelImages,
	"credits": credits,
	"command": func(words []string) string { return shell.Join(words...) },
	"class":   func(v claims.Verdict) string { return strings.ReplaceAll(string(v), " ", "-") },
}).Parse(pageSource))

func (d *document) writePage(w io.Writer) error { return page.Execute(w, d) }

func tableHTML(t *table.Table) (template.HTML, error) {
	var b strings.Builder
	err := t.HTML(&b)
	return template.HTML(b.String()), err // the table has escaped its text
}

type panelImage struct {
	Data template.URL
	Alt  string
}

// panelImages draws each panel apart, so that they stack on a phone instead of shrinking.
func panelImages(f *figure.Figure) ([]panelImage, error) {
	var images []panelImage
	for i, part := range f.Split() {
		var svg bytes.Buffer
		if err := part.Encode(&svg, "svg"); err != nil {
			return nil, err
		}
		images = append(images, panelImage{
			Data: template.URL("data:image/svg+xml;base64," + base64.RawStdEncoding.EncodeToString(svg.Bytes())),
			Alt:  f.Panels[i].Title + ": " + f.Panels[i].YLabel,
		})
	}
	return images, nil
}

// credits joins the data sets that share their credit and terms, as subtasks do.
func credits(data []records.Dataset) []records.Dataset {
	var joined []records.Dataset
	for _, d := range data {
		if i := slices.IndexFunc(joined, func(j records.Dataset) bool { return j.Credit == d.Credit && j.Terms == d.Terms }); i >= 0 {
			joined[i].Name += ", " + d.Name
		} else {
			joined = append(joined, d)
		}
	}
	return joined
}
