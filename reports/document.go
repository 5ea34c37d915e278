package reports

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"sentbench/configs/papers"
	"sentbench/harness/records"
	"sentbench/reports/figure"
	"sentbench/reports/results"
	"sentbench/reports/table"
	"sentbench/stats"
)

const generatedNotice = "Generated data: no evidence about any paper."

// document is a whole report, before it takes a format.
type document struct {
	Run      *results.Run
	Heading  string // names the profile and the corpus
	Verdicts []judgement
	Withheld string   // why a run of the papers' studies has no verdicts
	Leaders  []string // a sentence on each ranking
	Undrawn  []string // a sentence on each figure of a user's paper that the run has no results for
	Sections []section
	Coverage []exhibit
	Settings []exhibit

	papers []papers.Paper // those that apply to the run
	ctx    context.Context
	err    error // the first that a statistic met while the document was composed
	brief  bool  // only what a terminal shows
	names  distinctNames

	intervals map[intervalKey]stats.Interval // that several exhibits show
}

type section struct {
	Title, Description string
	Exhibits           []exhibit
}

// exhibit is a table or a figure.
type exhibit struct {
	Name, Title string
	Table       *table.Table
	Figure      *figure.Figure
	Caption     string // of a figure: the sentences that follow its title
	Detail      bool   // folded away on the page, and not printed
}

// chapter gathers the exhibits of one evaluation in a study.
type chapter struct {
	*results.Study
	evaluation records.Evaluation
	doc        *document
	exhibits   []exhibit

	setups []results.Setup          // those with a main metric
	labels map[results.Setup]string // of their methods

	// What a paper prints of this study, if anything, and the setups in its table.
	printed   paperTables
	paperRows []results.Setup
}

// ownChapters holds the kinds that the general chapter does not suit.
var ownChapters = map[string]func(*chapter){
	"similarity": (*chapter).similarity,
	"words":      (*chapter).words,
	"bound":      (*chapter).bound,
	"arguments":  (*chapter).arguments,
}

func compose(ctx context.Context, manifest *records.Manifest, set records.Set, brief bool) (*document, error) {
	doc := &document{Run: results.New(manifest, set), Heading: heading(manifest), ctx: ctx, brief: brief, names: distinctNames{}}
	doc.intervals = map[intervalKey]stats.Interval{}
	var err error
	if doc.papers, err = papersOf(manifest); err != nil {
		return nil, err
	}
	if err := doc.judge(); err != nil {
		return nil, err
	}
	figures, err := doc.paperFigures()
	if err != nil {
		return nil, err
	}
	studies := doc.Run.Studies
	if brief && len(studies) > mostPrinted {
		studies = studies[:1]
	}
	for _, study := range studies {
		exhibits := figures[study.Name]
		for _, evaluation := range study.Evaluations {
			exhibits = append(exhibits, doc.chapter(study, evaluation)...)
		}
		if doc.err != nil {
			return nil, fmt.Errorf("study %s: %w", study.Name, doc.err)
		}
		// What answers the study's question comes before what supports it.
		slices.SortStableFunc(exhibits, func(a, b exhibit) int { return a.rank() - b.rank() })
		doc.Sections = append(doc.Sections, section{study.Name, study.Description, exhibits})
		doc.Coverage = append(doc.Coverage, doc.coverage(study)...)
		doc.Settings = append(doc.Settings, doc.ownSettings(study)...)
	}
	doc.models()
	return doc, nil
}

func (d *document) chapter(study *results.Study, evaluation records.Evaluation) []exhibit {
	c := &chapter{Study: study.Only(evaluation), evaluation: evaluation, doc: d}
	mains := evaluation.With(records.Main)
	c.setups = c.Setups(namesOf(mains)...)
	c.labels = shortLabels(c.setups)
	if len(mains) > 0 && c.setups == nil {
		return nil
	}
	c.findPaper()
	if own := ownChapters[evaluation.Kind]; own != nil {
		own(c)
	} else {
		c.general()
	}
	for _, metric := range mains {
		if c.paperRows == nil {
			c.rankings(metric)
		}
		c.differences(metric)
	}
	return c.exhibits
}

func (e exhibit) rank() int {
	if e.Detail {
		return 1
	}
	return 0
}

// exhibits lists every table and figure.
func (d *document) exhibits() []exhibit {
	var all []exhibit
	for _, s := range d.Sections {
		all = append(all, s.Exhibits...)
	}
	all = slices.Concat(all, d.Coverage, d.Settings)
	for _, j := range d.Verdicts {
		all = append(all, j.exhibits...)
	}
	return all
}

func heading(m *records.Manifest) string {
	if m.Profile.Name == "" {
		var names []string
		for _, study := range m.Studies {
			names = append(names, study.Name)
		}
		return strings.TrimSpace("Results of " + strings.Join(names, ", ") + ". " + notice(m))
	}
	text := "Profile " + m.Profile.Name
	if m.Profile.Corpus != "" {
		text += ", corpus " + m.Profile.Corpus
	}
	return strings.TrimSpace(text + ". " + notice(m))
}

// notice is the sentence that every output of a run must carry, if any.
func notice(m *records.Manifest) string {
	if m.Profile.Generated {
		return generatedNotice
	}
	return ""
}

var notInNames = regexp.MustCompile(`[^a-z0-9]+`)

// fileName makes a file name and anchor that is safe everywhere.
func fileName(wanted string) string {
	const longest = 100
	stem := strings.Trim(notInNames.ReplaceAllString(strings.ToLower(wanted), "-"), "-")
	return stem[:min(len(stem), longest)]
}

// claimName returns a fileName that is not yet taken.
func (d *document) claimName(wanted string) string { return d.names.take(fileName(wanted)) }

// exhibit finishes a table. It returns none if the table is empty or not wanted.
func (d *document) exhibit(t *table.Table, detail bool) []exhibit {
	if len(t.Rows) == 0 || detail && d.brief {
		return nil
	}
	t.Name = d.claimName(t.Name)
	if !d.brief { // a terminal has the notice in its heading
		t.Notes = append(t.Notes, notice(d.Run.Manifest))
	}
	t.Notes = slices.DeleteFunc(t.Notes, func(note string) bool { return note == "" })
	return []exhibit{{Name: t.Name, Title: t.Title, Table: t, Detail: detail}}
}

func (c *chapter) addTable(t *table.Table, detail bool) {
	c.exhibits = append(c.exhibits, c.doc.exhibit(t, detail)...)
}

// studyTable starts a table of a study with the given Key columns.
func studyTable(study, name, title string, keys ...string) *table.Table {
	return &table.Table{Name: study + "-" + name, Title: title + " (" + study + ")", Columns: columns(table.Key, "", keys...), Nested: true}
}

func (c *chapter) newTable(name, title string, keys ...string) *table.Table {
	return studyTable(c.Name, name, title, keys...)
}

func columns(kind table.Kind, group string, heads ...string) []table.Column {
	out := make([]table.Column, len(heads))
	for i, head := range heads {
		out[i] = table.Column{Head: head, Group: group, Kind: kind}
	}
	return out
}

func addNumbers(t *table.Table, group string, heads ...string) {
	t.Columns = append(t.Columns, columns(table.Number, group, heads...)...)
}

// addSetups adds a row for each setup, to a table that starts with the chapter's keys.
func (c *chapter) addSetups(t *table.Table, setups []results.Setup, cells func(results.Setup) []string) {
	for i, setup := range setups {
		if i > 0 && setup.Source != setups[i-1].Source && len(c.keys()) > 1 {
			t.Rule()
		}
		t.Add(append(c.keyCells(setup), cells(setup)...)...)
	}
}
