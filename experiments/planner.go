package experiments

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"sentbench/configs/settings"
	"sentbench/experiments/kind"
	"sentbench/harness/records"
	"sentbench/harness/study"
	"sentbench/internal/inputerr"
	"sentbench/sentvec"
)

// MaxCells limits the combinations of source, method, task and seed in a study.
const MaxCells = 100_000

// evalExperiment is a study's default experiment. It gives each task to the kind that takes its shape.
const evalExperiment = "eval"

// planner resolves one study.
type planner struct {
	*inventory
	study *study.Study

	evaluations []*evaluation
	tasks       []*task
	groups      []*methodGroup
	sources     []*source
	ours        []records.Setting

	precomputedGroups []*methodGroup // the methods on precomputed vectors, which groups leaves out

	lexicalGroups  []*methodGroup // the methods that need no source, which groups leaves out
	lexical        *kind.Source   // what stands for their source, once one is planned
	defaultMethods bool           // they are eval's default, and not the user's choice
	wantsBaselines bool
	baselines      []string // the lexical methods that were added unasked
}

// evaluation is the part of a study that falls to one kind.
type evaluation struct {
	kind *kind.Kind
	kind.Study
	scorings []kind.Scoring
}

func planStudy(ctx context.Context, inv *inventory, s *study.Study, defaultMethods, allowsBaselines bool) (*planner, error) {
	p := &planner{inventory: inv, study: s, defaultMethods: defaultMethods, wantsBaselines: defaultMethods && allowsBaselines}
	if protocols := []string{records.MTEB, records.SentEval}; s.Protocol != "" && !slices.Contains(protocols, s.Protocol) {
		return nil, s.Locate(settings.Errorf("protocol", "%w", inputerr.Unknown("protocol", s.Protocol, protocols)))
	}
	if err := p.chooseKinds(); err != nil {
		return nil, s.Locate(err)
	}
	if err := p.readTasks(ctx); err != nil {
		return nil, err
	}
	if err := p.readMethods(); err != nil {
		return nil, err
	}
	if !s.Has("sources") && (p.groups != nil || p.lexicalGroups == nil) {
		return nil, s.Locate(settings.Errorf("sources", "the study lists none, and only tfidf and bm25 need none"))
	}
	if err := p.readSources(ctx); err != nil {
		return nil, err
	}
	variants := 0
	for _, group := range slices.Concat(p.groups, p.precomputedGroups) {
		variants += len(group.variants)
	}
	if cells := len(p.sources) * max(1, variants) * len(p.tasks) * len(s.Seeds); cells > MaxCells {
		return nil, s.Locate(settings.Errorf("sources", "with the methods, tasks and seeds they make %d cells, and the limit is %d", cells, MaxCells))
	}
	tests, err := p.readTests()
	if err != nil {
		return nil, err
	}
	written, err := p.readSettings()
	if err != nil {
		return nil, err
	}
	p.evaluations = slices.DeleteFunc(p.evaluations, func(e *evaluation) bool { return e.Tasks == nil })
	if err := p.checkUsed(tests); err != nil {
		return nil, err
	}
	for _, e := range p.evaluations {
		e.Tests = tests
		if err := p.plan(ctx, e, written); err != nil {
			return nil, err
		}
	}
	return p, nil
}

// chooseKinds finds the kinds that the study's experiment stands for, and checks its sections against them.
func (p *planner) chooseKinds() error {
	s := p.study
	s.Experiment = cmp.Or(s.Experiment, evalExperiment)
	names := []string{evalExperiment}
	takes := map[string]bool{"sources": true, "tasks": true}
	for _, k := range kind.All() {
		names = append(names, k.Name)
		if k.Name == s.Experiment || k.InEval && s.Experiment == evalExperiment {
			p.evaluations = append(p.evaluations, &evaluation{kind: k})
			takes["methods"] = takes["methods"] || k.TakesMethods
			takes["tests"] = takes["tests"] || k.TakesTests
			takes["settings"] = takes["settings"] || k.Settings != nil
		}
	}
	if p.evaluations == nil {
		return settings.Errorf("experiment", "%w", inputerr.Unknown("experiment", s.Experiment, names))
	}
	for _, section := range study.Sections {
		switch {
		case s.Has(section) && !takes[section]:
			return settings.Errorf(section, "the %s experiment takes none", s.Experiment)
		case !s.Has(section) && section == "tasks":
			return settings.Errorf(section, "the study lists none")
		}
	}
	return nil
}

// readSettings gives each kind its settings. The entry returned places an error in them.
func (p *planner) readSettings() (study.Entry, error) {
	// A kind without tasks takes no override, but what the study writes for it is checked.
	takers := slices.DeleteFunc(slices.Clone(p.evaluations), func(e *evaluation) bool { return e.Tasks == nil && !p.study.Has("settings") })
	var keys []string
	for _, e := range takers {
		keys = append(keys, e.kind.Settings.Keys()...)
	}
	written, err := p.study.Settings(keys)
	if err != nil {
		return written, err
	}
	for _, e := range takers {
		if e.Settings, err = written.Resolve(e.kind.Settings); err != nil {
			return written, err
		}
	}
	return written, nil
}

// checkUsed finds the parts of a study that none of its tasks can use.
func (p *planner) checkUsed(tests []kind.Test) error {
	selects := slices.ContainsFunc(p.evaluations, func(e *evaluation) bool { return e.kind.TakesSelect })
	for _, group := range slices.Concat(p.groups, p.precomputedGroups) {
		if group.selected != "" && !selects {
			return group.entry.Locate(settings.Errorf("select", "these tasks have no training set to choose on"))
		}
	}
	if tests != nil && !slices.ContainsFunc(p.evaluations, func(e *evaluation) bool { return e.kind.TakesTests }) {
		p.note(p.study.Name + `: its tests are left out, as none of its tasks takes them; use "sentbench compare"`)
	}
	return nil
}

// plan completes what a kind sees of the study, and asks it for its steps.
func (p *planner) plan(ctx context.Context, e *evaluation, written study.Entry) (err error) {
	if p.sources == nil && !e.kind.TakesMethods {
		return p.study.Locate(settings.Errorf("tasks", "%s needs word vectors, and there are none", e.Tasks[0].Name))
	}
	e.Protocol = p.study.Protocol
	e.Metrics = slices.Clone(e.kind.Metrics)
	sources := map[*kind.Source]*source{}
	for _, s := range p.sources {
		e.Sources = append(e.Sources, &s.Source)
		sources[&s.Source] = s
	}
	e.NewMethod = func(s *kind.Source, m *sentvec.Method) (*kind.Method, error) {
		return p.methodOn(ctx, sources[s], &methodGroup{name: m.Name(), variants: []*sentvec.Method{m}, entry: written})
	}
	if e.kind.TakesMethods {
		if e.Methods, err = p.methodsFor(ctx, e.Tasks); err != nil {
			return err
		}
		lexical, err := p.lexicalMethods(e)
		if err != nil {
			return err
		}
		e.Methods = append(e.Methods, lexical...)
	}
	if e.scorings, err = e.kind.Plan(&e.Study); err != nil {
		return written.Locate(err)
	}
	for _, s := range e.kind.Settings.Active() {
		if value := e.Settings.Text(s.Key); value != "" && !slices.Contains(e.Unused, s.Key) {
			p.addOurs(s.Key, strings.ReplaceAll(value, ",", ", "), s.Help)
		}
	}
	for _, note := range e.Notes {
		p.note(p.study.Name + ": " + note)
	}
	return nil
}

// addOurs notes a setting that the papers leave open. A key gathers its values.
func (p *planner) addOurs(key, value, help string) {
	i := slices.IndexFunc(p.ours, func(s records.Setting) bool { return s.Key == key })
	switch {
	case i < 0:
		p.ours = append(p.ours, records.Setting{Key: key, Value: value, Note: help})
	case !slices.Contains(strings.Split(p.ours[i].Value, ", "), value):
		p.ours[i].Value += ", " + value
	}
}

// nameOf returns an entry's name or else the fallback, and the swept keys that
// its label must show. The fallback already tells apart the values of the key head.
func nameOf(e study.Entry, fallback, head string) (name string, swept []string) {
	name = e.Text("name")
	for _, key := range e.Swept {
		if key != "name" && (name != "" || key != head) {
			swept = append(swept, key)
		}
	}
	return cmp.Or(name, fallback), swept
}

// labelOf joins a name and the swept settings, as the entry writes them.
func labelOf(e study.Entry, name string, swept []string) string {
	params := records.Params{}
	for _, key := range swept {
		params[key] = e.Text(key)
	}
	return records.Labelled(name, params.String())
}
