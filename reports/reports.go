// Package reports turns a run's records into tables, figures, verdicts and one
// HTML page. It never trains or scores, and writes nothing that varies from one
// drawing to the next, such as a time.
//
// Each evaluation in the manifest gets a chapter. A few kinds have chapters of
// their own, and any other gets the general one, which needs only the
// descriptions of its metrics. A paper's table or figure is added where
// its paper file names the study.
package reports

import (
	"bytes"
	"context"
	"fmt"
	"io"

	"sentbench/harness/records"
	"sentbench/internal/parallel"
	"sentbench/reports/figure"
	"sentbench/reports/table"
)

// file is one output, by its slash-separated path below the run's folder.
type file struct {
	path   string
	render func(io.Writer) error
}

// Write draws tables/, figures/, index.html and, for the papers' studies,
// verdicts.md in dir, and mteb/ for the studies that follow its protocol.
// It removes the files that an earlier report drew and this
// one does not. If it would replace a file that no report wrote, it changes nothing.
func Write(ctx context.Context, dir string, manifest *records.Manifest, set records.Set) error {
	doc, err := compose(ctx, manifest, set, false)
	if err != nil {
		return err
	}
	files := doc.files()
	drawn := make([]bytes.Buffer, len(files))
	err = parallel.For(ctx, len(files), func(i int) error {
		if err := files[i].render(&drawn[i]); err != nil {
			return fmt.Errorf("drawing %s: %w", files[i].path, err)
		}
		return nil
	})
	if err != nil {
		return err
	}
	contents := map[string][]byte{}
	for i, f := range files {
		contents[f.path] = drawn[i].Bytes()
	}
	return replaceReport(dir, contents, ctx.Err)
}

func (d *document) files() []file {
	files := []file{{"index.html", d.writePage}}
	if d.Verdicts != nil || d.Withheld != "" {
		files = append(files, file{"verdicts.md", d.writeVerdicts})
	}
	for _, exhibit := range d.exhibits() {
		if t := exhibit.Table; t != nil {
			files = append(files, file{"tables/" + t.Name + ".md", t.Markdown}, file{"tables/" + t.Name + ".tex", t.LaTeX})
			continue
		}
		files = append(files, file{"figures/" + exhibit.Name + ".tex", func(w io.Writer) error {
			return table.FigureLaTeX(w, exhibit.Name, sentences(exhibit.Title, exhibit.Caption, notice(d.Run.Manifest)), exhibit.Figure.Wide())
		}})
		for _, format := range figure.Formats {
			files = append(files, file{"figures/" + exhibit.Name + "." + format, func(w io.Writer) error { return exhibit.Figure.Encode(w, format) }})
		}
	}
	return append(files, d.mtebFiles()...)
}
