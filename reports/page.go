package reports

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"fmt"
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
	"table":     tableHTML,
	"panels":    panelImages,
	"credits":   credits,
	"byVerdict": byVerdict,
	"command":   func(words []string) string { return shell.Join(words...) },
	"class":     func(v claims.Verdict) string { return strings.ReplaceAll(string(v), " ", "-") },
}).Parse(pageSource))

func (d *document) writePage(w io.Writer) error { return page.Execute(w, d) }

// verdictMeanings explains each verdict to a reader who has read no paper, in the page's order.
var verdictMeanings = []tally{
	{claims.Reproduced, "our results bear the paper out."},
	{claims.NotReproduced, "our results go against the paper."},
	{claims.OtherCorpus, "this run cannot decide, since the paper's numbers come from other text than ours."},
	{claims.Inconclusive, "our evidence is too weak or too mixed to decide."},
	{claims.NotRun, "this run has no results for it."},
}

type tally struct {
	Verdict claims.Verdict
	Text    string
}

// Tally counts the claims that have each verdict, and says what it means.
func (d *document) Tally() (counts []tally) {
	var findings []claims.Finding
	for _, j := range d.Verdicts {
		findings = append(findings, j.Findings...)
	}
	for _, meaning := range verdictMeanings {
		if n := len(withVerdict(findings, meaning.Verdict)); n > 0 {
			counts = append(counts, tally{meaning.Verdict, fmt.Sprintf("%d of %d claims: %s", n, len(findings), meaning.Text)})
		}
	}
	return counts
}

func withVerdict(findings []claims.Finding, verdict claims.Verdict) []claims.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f claims.Finding) bool { return f.Verdict != verdict })
}

func byVerdict(findings []claims.Finding) (groups [][]claims.Finding) {
	for _, meaning := range verdictMeanings {
		if group := withVerdict(findings, meaning.Verdict); len(group) > 0 {
			groups = append(groups, group)
		}
	}
	return groups
}

// KeyFigure returns the first figure of the first paper that has one, or else the first of the report.
func (d *document) KeyFigure() *exhibit {
	figures := slices.DeleteFunc(d.exhibits(), func(e exhibit) bool { return e.Figure == nil })
	for _, paper := range d.papers {
		for _, entry := range paper.Figures {
			if i := slices.IndexFunc(figures, func(e exhibit) bool { return e.Name == fileName(entry.Name) }); i >= 0 {
				return &figures[i]
			}
		}
	}
	if len(figures) == 0 {
		return nil
	}
	return &figures[0]
}

type folding struct{ Open, Folded []exhibit }

// Fold divides a section's exhibits, less the key figure. A long report shows only the first of each section.
func (d *document) Fold(s section) (f folding) {
	key := d.KeyFigure()
	for _, e := range s.Exhibits {
		switch {
		case key != nil && e.Name == key.Name:
		case e.Detail || f.Open != nil && len(d.Run.Studies) > mostPrinted:
			f.Folded = append(f.Folded, e)
		default:
			f.Open = append(f.Open, e)
		}
	}
	return f
}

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
			Alt:  f.Panels[i].Title,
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
