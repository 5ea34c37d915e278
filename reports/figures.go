package reports

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sentbench/configs/papers"
	"sentbench/harness/records"
	"sentbench/internal/inputerr"
	"sentbench/reports/figure"
	"sentbench/reports/results"
)

// A default figure shows this much at most, and says so. The tables hold everything.
const (
	mostPanels = 12
	mostCurves = 10
	mostBoxes  = 48 // and no more than fit a page
)

// addFigure adds a default figure of the chapter, with the sentences of its caption.
func (c *chapter) addFigure(name, title string, panels []figure.Panel, caption ...string) {
	if c.doc.brief || len(panels) == 0 {
		return
	}
	f := &figure.Figure{Panels: panels[:min(len(panels), mostPanels)]}
	cut := len(panels) > mostPanels
	for boxes := mostBoxes; boxes == mostBoxes || boxes > 0 && !f.FitsPage(); boxes -= 4 {
		for i := range f.Panels {
			p := &f.Panels[i]
			cut = cut || len(p.Curves) > mostCurves || len(p.Levels) > mostCurves || len(p.Boxes) > boxes
			p.Curves = p.Curves[:min(len(p.Curves), mostCurves)]
			p.Levels = p.Levels[:min(len(p.Levels), mostCurves)]
			p.Boxes = p.Boxes[:min(len(p.Boxes), boxes)]
		}
	}
	if cut {
		f.Note = "Only the first settings fit here; the tables have them all."
	}
	e := c.doc.figureExhibit(c.Name+"-"+name, title+" ("+c.Name+")", f, caption)
	e.Detail = c.paperRows != nil || c.hasPaperFigure()
	c.exhibits = append(c.exhibits, e)
}

func (d *document) figureExhibit(name, title string, f *figure.Figure, caption []string) exhibit {
	f.Note = sentences(notice(d.Run.Manifest), f.Note)
	if !strings.ContainsAny(title[len(title)-1:], ".?!") {
		title += "."
	}
	return exhibit{Name: d.claimName(name), Title: title, Figure: f, Caption: sentences(caption...)}
}

// sentences joins those that are not empty.
func sentences(all ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(all), func(s string) bool { return s == "" }), " ")
}

// defaultFigure adds the figure that an entry in a paper file would give for those setups.
func (c *chapter) defaultFigure(name string, metric records.Metric, setups []results.Setup, entry papers.Figure) {
	if c.doc.brief {
		return
	}
	entry.Percent = metric.Percent
	s, err := c.sketch(entry, metric, setups)
	if err == nil {
		panels := s.panels()
		c.addFigure(name, s.subject(), panels, s.caption(panels)...)
	}
}

func (c *chapter) hasPaperFigure() bool {
	return slices.ContainsFunc(c.doc.papers, func(paper papers.Paper) bool {
		return slices.ContainsFunc(paper.Figures, func(f papers.Figure) bool { return f.Study == c.Name })
	})
}

// errNoResults says that the run has nothing for a figure.
var errNoResults = errors.New("the run has no results for it")

// paperFigures draws the papers' figures, by study. A fault is an error only in a paper that the user gave.
func (d *document) paperFigures() (map[string][]exhibit, error) {
	exhibits := map[string][]exhibit{}
	for _, paper := range d.papers {
		for _, entry := range paper.Figures {
			switch e, err := d.paperFigure(paper, entry); {
			case err == nil && !d.brief:
				exhibits[entry.Study] = append(exhibits[entry.Study], e)
			case err == nil || !paper.Given:
			case errors.Is(err, errNoResults):
				d.Undrawn = append(d.Undrawn, fmt.Sprintf("Figure %s is not drawn: %v.", entry.Name, err))
			default:
				return nil, entry.Errorf("figure %s: %w", entry.Name, err)
			}
		}
	}
	return exhibits, nil
}

func (d *document) paperFigure(paper papers.Paper, entry papers.Figure) (exhibit, error) {
	study := d.Run.Study(entry.Study)
	if study == nil {
		return exhibit{}, errNoResults
	}
	s, err := d.sketch(entry, study)
	if err != nil || d.brief {
		return exhibit{}, err
	}
	f := &figure.Figure{
		Title: entry.Title, PrintedLabel: "as printed by " + paper.Name,
		Width: float64(entry.Width), Height: float64(entry.Height), FontSize: entry.FontSize, Range: entry.Y,
	}
	if !d.onStandIns() {
		s.printed = paper.Table(entry.Table)
	}
	f.Panels = s.panels()
	if f.Panels == nil {
		return exhibit{}, errNoResults
	}
	if entry.Title != "" && len(f.Panels) == 1 {
		f.Panels[0].Title = ""
	}
	caption := s.caption(f.Panels)
	switch outside, all := f.Outside(); {
	case outside == all:
		return exhibit{}, fmt.Errorf("every score is outside y: %v; scores are fractions, or × 100 with percent: true", entry.Y)
	case outside > 0:
		caption = append(caption, fmt.Sprintf("Values outside the range shown: %d of %d.", outside, all))
	}
	if entry.Caption != "" {
		caption = slices.Insert(caption, 0, s.subject()+".")
	}
	e := d.figureExhibit(entry.Name, cmp.Or(entry.Caption, s.subject()), f, caption)
	return e, f.Check()
}

// sketch finds the first of a study's evaluations that has results for an entry.
func (d *document) sketch(entry papers.Figure, study *results.Study) (*sketch, error) {
	var recorded []string
	err := errNoResults
	for _, evaluation := range study.Evaluations {
		c := &chapter{Study: study.Only(evaluation), evaluation: evaluation, doc: d}
		for _, metric := range evaluation.Metrics {
			setups := c.Setups(metric.Name)
			if setups == nil {
				continue
			}
			recorded = appendNew(recorded, metric.Name)
			if metric.Name == entry.Metric || entry.Metric == "" && metric.Role == records.Main {
				s, failure := c.sketch(entry, metric, setups)
				if failure == nil {
					return s, nil
				}
				if !errors.Is(failure, errNoResults) {
					err = failure
				}
			}
		}
	}
	if entry.Metric != "" && !slices.Contains(recorded, entry.Metric) {
		err = inputerr.Unknown("metric", entry.Metric, recorded)
	}
	return nil, err
}
