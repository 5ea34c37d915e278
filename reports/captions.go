package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sentbench/configs/papers"
	"sentbench/harness/records"
	"sentbench/reports/figure"
	"sentbench/reports/internal/format"
	"sentbench/reports/results"
)

// subject says in a phrase what the figure shows.
func (s *sketch) subject() string {
	subject := s.metricName()
	if _, renamed := s.entry.Names[s.metric.Name]; !renamed {
		subject = strings.ToUpper(subject[:1]) + subject[1:]
	}
	if methods := s.distinct(s.methodNames); len(methods) == 1 && methods[0] != "" {
		subject += " of " + methods[0]
	}
	if tasks := s.leaves(); len(tasks) == 1 {
		subject += " on " + s.shown(s.tasks[0].name, tasks[0])
	} else {
		subject += fmt.Sprintf(" on %d tasks", len(tasks))
	}
	if s.entry.Kind == papers.Line {
		subject += ", against " + s.shown(s.axis.name, s.axis.symbol())
	}
	return subject
}

// caption returns the sentences that say how to read the panels, and where their scores come from.
func (s *sketch) caption(panels []figure.Panel) []string {
	var caption []string
	switch {
	case s.entry.Kind == papers.Box:
		caption = []string{"Each point is a task, in the same order in every box. Whiskers reach 1.5 IQR.", s.listedPValues()}
	case s.hasIntervals:
		caption = []string{"Bars are 95% intervals over " + s.intervalsCover() + "; bars that overlap do not show a tie."}
	default:
		caption = []string{seedBars(panels)}
	}
	if slices.ContainsFunc(panels, func(p figure.Panel) bool { return len(p.Curves) > 1 && p.HasBars() }) {
		caption = append(caption, "Curves are shifted a little sideways, to keep their bars apart.")
	}
	if slices.ContainsFunc(panels, func(p figure.Panel) bool { return p.Levels != nil }) {
		caption = append(caption, "A level line is a result that does not have this setting.")
	}
	hasPrinted := func(c figure.Curve) bool { return c.Printed != nil }
	if slices.ContainsFunc(panels, func(p figure.Panel) bool { return slices.ContainsFunc(p.Curves, hasPrinted) }) {
		caption = append(caption, "Hollow markers are the paper's values, at its own "+format.Tokens(s.printed.Tokens)+
			". Lines only join our measurements: nothing is fitted or extrapolated.")
	}
	var measures []measure
	for _, task := range s.leaves() {
		measures = append(measures, measure{task, s.metric})
	}
	caption = slices.Concat(caption, sameItemNotes(measures, s.scores(s.leaves())), []string{s.provenance(s.setups, s.sourceNames)})
	if s.absent != nil {
		caption = append(caption, "Not run: "+strings.Join(s.absent, ", ")+".")
	}
	return caption
}

func (s *sketch) intervalsCover() string {
	if s.retrained {
		return "the test items, and over training where each seed retrains"
	}
	return "the test items, and not over training"
}

// seedBars explains the bars of overSeeds, if the panels have any.
func seedBars(panels []figure.Panel) string {
	if !slices.ContainsFunc(panels, figure.Panel.HasBars) {
		return ""
	}
	return "Bars are one standard deviation over seeds, each way."
}

// listedPValues gives the study's own tests between the boxes, if they are over the same tasks.
func (s *sketch) listedPValues() string {
	if s.metric.Role != records.Main || len(s.leaves()) != len(s.Leaves(s.metric.Name)) {
		return ""
	}
	var pairs []string
	found := map[string][]string{}
	for _, test := range s.Setups("wilcoxon_p") {
		first, second, _ := strings.Cut(test.Method, ">")
		a, b := s.methodNames[s.sideOf(test, first)], s.methodNames[s.sideOf(test, second)]
		if p, ok := s.Mean(test, records.AllTasks, "wilcoxon_p"); ok && a != "" && b != "" {
			pairs = appendNew(pairs, a+" > "+b)
			found[a+" > "+b] = append(found[a+" > "+b], format.P(p)+" with "+s.sourceNames[s.sideOf(test, first)])
		}
	}
	if pairs == nil {
		return ""
	}
	for i, pair := range pairs {
		pairs[i] = pair + ", " + strings.Join(found[pair], ", ")
	}
	return "One-sided p from Wilcoxon's test, with no correction: " + strings.Join(pairs, "; ") + "."
}

// provenance says where the vectors of some setups come from. A source that names lacks goes by its own name.
func (c *chapter) provenance(setups []results.Setup, names map[results.Setup]string) string {
	var origins []string
	sources, tokens := map[string][]string{}, map[string][]int64{}
	for _, setup := range setups {
		source, _ := c.Source(setup.Source)
		origin := map[records.Origin]string{records.Loaded: "loaded vectors, not trained here", records.Precomputed: "precomputed sentence vectors"}[source.Origin]
		if origin == "" && source.Corpus != "" {
			origin = "trained on " + source.Corpus
		}
		if origin == "" {
			continue
		}
		origins = appendNew(origins, origin)
		name := results.ParseSelector(cmp.Or(names[setup], source.Label)).Name
		sources[origin] = appendNew(sources[origin], name)
		if source.Origin == records.Trained && source.Tokens > 0 {
			tokens[origin] = append(tokens[origin], source.Tokens)
		}
	}
	for i, origin := range origins {
		origins[i] = strings.Join(sources[origin], ", ") + ": " + origin
		if sizes := tokens[origin]; sizes != nil {
			origins[i] += " (" + format.Range(format.Tokens(slices.Min(sizes)), format.Tokens(slices.Max(sizes))) + ")"
		}
	}
	if origins == nil {
		return ""
	}
	return strings.Join(origins, ". ") + "."
}
