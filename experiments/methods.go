package experiments

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"sentbench/configs/settings"
	"sentbench/datasets"
	"sentbench/experiments/kind"
	"sentbench/experiments/steps"
	"sentbench/harness/records"
	"sentbench/harness/step"
	"sentbench/harness/study"
	"sentbench/internal/inputerr"
	"sentbench/sentvec"
)

// methodGroup is the variants of a method that one step scores. They are those
// that are encoded in one pass, or those among which a setting is selected.
type methodGroup struct {
	name     string // as results show it
	variants []*sentvec.Method
	selected string // the key that cross-validation chooses, or ""
	entry    study.Entry
}

// methodEntryKeys are the keys of an entry that are not settings of its method.
var methodEntryKeys = []string{"method", "name", "select", "encoding"}

func methodKeys(e study.Entry) ([]string, error) {
	name, ok := e.Get("method")
	if !ok {
		return nil, e.Lacks("method")
	}
	m, err := sentvec.Parse(name.Text, nil)
	if err != nil {
		return nil, err
	}
	keys := append(m.Keys(), "method", "name")
	if selectable(m) != nil {
		keys = append(keys, "select")
	}
	if m.Values().Has("frequencies") {
		keys = append(keys, "encoding") // of a file of frequencies
	}
	return keys, nil
}

// selectable lists the settings that cross-validation can choose, which are the numbers.
func selectable(m *sentvec.Method) []string {
	var keys []string
	for _, s := range m.Settings().Active() {
		if s.Kind == settings.Real || s.Kind == settings.Whole {
			keys = append(keys, s.Key)
		}
	}
	return keys
}

func (p *planner) readMethods() error {
	entries, err := p.study.Entries(study.Section{Name: "methods", Head: "method", Keys: methodKeys})
	if err != nil {
		return err
	}
	groups := map[string]*methodGroup{}
	methods := map[string]string{} // by the name that results show
	for _, e := range entries {
		given := e.Settings()
		for _, key := range methodEntryKeys {
			delete(given, key)
		}
		m, err := sentvec.Parse(e.Text("method"), given)
		if err != nil {
			return e.Locate(err)
		}
		selected := e.Text("select")
		name := cmp.Or(e.Text("name"), m.Name())
		if method := cmp.Or(methods[name], m.Name()); method != m.Name() {
			return e.Errorf("%s and %s are both called %q; give each its own name", method, m.Name(), name)
		}
		methods[name] = m.Name()
		id := name + " " + m.Family()
		if selected != "" {
			if !slices.Contains(selectable(m), selected) {
				return e.Locate(settings.Errorf("select", "%w", inputerr.Unknown("setting to choose", selected, selectable(m))))
			}
			id = settings.Label(name, m.Values().Without(selected))
		}
		if groups[id] == nil {
			groups[id] = &methodGroup{name: name, selected: selected, entry: e}
			switch {
			case m.Lexical():
				p.lexicalGroups = append(p.lexicalGroups, groups[id])
			case m.IsPrecomputed():
				p.precomputedGroups = append(p.precomputedGroups, groups[id])
			default:
				p.groups = append(p.groups, groups[id])
			}
		}
		groups[id].add(m)
	}
	return nil
}

// add keeps the variants distinct and in order, so that the order in which a study lists them is no part of a key.
func (g *methodGroup) add(m *sentvec.Method) {
	at, listed := slices.BinarySearchFunc(g.variants, m, func(a, b *sentvec.Method) int {
		if g.selected != "" {
			return cmp.Compare(a.Values().Float(g.selected), b.Values().Float(g.selected))
		}
		return cmp.Compare(a.String(), b.String())
	})
	if !listed {
		g.variants = slices.Insert(g.variants, at, m)
	}
}

// methodsFor checks each method against each source and some tasks.
func (p *planner) methodsFor(ctx context.Context, tasks []*kind.Task) ([]*kind.Method, error) {
	if p.precomputedGroups != nil && !slices.ContainsFunc(p.sources, func(s *source) bool { return s.Origin == records.Precomputed }) {
		group := p.precomputedGroups[0]
		return nil, group.entry.Errorf("%s is for precomputed vectors, and there are none; for word vectors name an encoder, as in avg+pcr", group.name)
	}
	var methods []*kind.Method
	for _, s := range p.sources {
		groups := p.groupsFor(s)
		if s.Origin == records.Precomputed {
			groups = p.precomputedGroups
		}
		switch {
		case groups != nil:
		case s.Origin == records.Precomputed:
			methods = append(methods, &kind.Method{Name: sentvec.Precomputed, Source: &s.Source})
		case p.lexicalGroups != nil || p.precomputedGroups != nil:
			return nil, p.study.Locate(settings.Errorf("methods", "none of them uses the vectors %s; add one that does, such as avg", s.Label))
		default:
			return nil, p.study.Locate(settings.Errorf("methods", "the study lists none, and %s needs one, such as avg", s.Label))
		}
		planned := map[string]bool{}
		for _, group := range groups {
			m, err := p.methodOn(ctx, s, group)
			if err != nil {
				return nil, err
			}
			for _, variant := range m.Variants {
				// frequencies=auto may turn out to be a value that is listed too.
				id := group.name + " " + variant.String()
				if planned[id] {
					return nil, group.entry.Errorf("on %s, %s is listed twice; an entry with select gives each value's own rows too", s.Label, variant)
				}
				planned[id] = true
				for _, t := range tasks {
					if err := variant.CheckTexts(t.Texts); err != nil {
						return nil, group.entry.Locate(fmt.Errorf("on %s: %w", t.Name, err))
					}
				}
				p.describeMethod(variant)
			}
			methods = append(methods, m)
		}
	}
	return methods, nil
}

// groupsFor returns the methods that a source is scored with. Where the user
// chose none, a model has its native one. A listed native method is for the
// models alone, so that they can stand in one table with word vectors.
func (p *planner) groupsFor(s *source) []*methodGroup {
	isNative := func(g *methodGroup) bool { return g.variants[0].IsNative() }
	hasNative := func(other *source) bool { return other.pooling != nil }
	// --set may have turned eval's default into a choice.
	unchosen := p.groups == nil || p.defaultMethods && len(p.groups[0].variants) == 1 && p.groups[0].variants[0].Lambda() == 0
	if hasNative(s) && unchosen {
		native, _ := sentvec.Parse(sentvec.Native, nil) // it is registered
		return []*methodGroup{{name: sentvec.Native, variants: []*sentvec.Method{native}, entry: s.entry}}
	}
	others := slices.DeleteFunc(slices.Clone(p.groups), isNative)
	if !hasNative(s) && len(others) > 0 && slices.ContainsFunc(p.sources, hasNative) {
		return others
	}
	return p.groups
}

// methodOn settles a group's settings for a source, and finds the list of frequencies that it needs.
func (p *planner) methodOn(ctx context.Context, s *source, group *methodGroup) (*kind.Method, error) {
	m := &kind.Method{Name: group.name, Source: &s.Source, Select: group.selected}
	for _, variant := range group.variants {
		variant = variant.ForSource(s.hasCounts)
		err := variant.Check(s.hasOutput, s.Dim)
		if err == nil && !s.hasCounts && variant.Values().Matches("frequencies", sentvec.SourceFrequencies) {
			err = settings.Errorf("frequencies", "these vectors come without word counts; name a list or a file")
		}
		if variant.IsNative() && s.pooling == nil {
			err = settings.Errorf("method", "%w", sentvec.ErrNoNative)
		}
		if err != nil {
			return nil, group.entry.Locate(fmt.Errorf("on %s: %w", s.Label, err))
		}
		m.Variants = append(m.Variants, variant)
	}
	var err error
	if list := m.Variants[0].Needs().Frequencies; list != "" {
		m.Frequencies, err = p.readFrequencies(ctx, list, group.entry)
	}
	return m, group.entry.Locate(err)
}

// readFrequencies returns the step that reads a built-in list or a user's.
func (p *planner) readFrequencies(ctx context.Context, list string, e study.Entry) (*step.Step, error) {
	written, _ := e.Get("frequencies")
	if written.Text != list { // it is a default, or stands in the method's name
		written = e.Beside(list)
	}
	d, err := p.find(ctx, written, datasets.FrequencyList, nil)
	if err != nil {
		return nil, err
	}
	job := steps.LoadFrequencies{Data: d.input}
	if d.own {
		job.Encoding = e.Text("encoding")
	}
	bytes := max(d.input.File.Bytes, 16*int64(d.Words))
	return p.reads(&step.Step{
		Job: job, Kind: "frequencies", Label: d.Name, Downloads: d.downloads,
		Memory: 15 * bytes, Disk: bytes, Seconds: 5e-8 * float64(bytes),
	}), nil
}

// describeMethod adds a method to the manifest's table of models, and its open settings to the study's.
func (p *planner) describeMethod(m *sentvec.Method) {
	for _, s := range m.Settings().Active() {
		if s.Ours {
			p.addOurs(m.Name()+"."+s.Key, m.Values().Text(s.Key), s.Help)
		}
	}
	encoder := m.Parts()[0]
	p.describeModel(records.Model{
		Name: encoder.Name, Input: encoder.Input, Output: encoder.Output, Hypothesis: encoder.Hypothesis, Loss: encoder.Loss,
	})
}

// methodNames lists the study's methods in its order, each once.
func (p *planner) methodNames() []string {
	var names []string
	for _, group := range slices.Concat(p.groups, p.precomputedGroups, p.lexicalGroups) {
		if !slices.Contains(names, group.name) {
			names = append(names, group.name)
		}
	}
	return append(names, slices.Compact(slices.Sorted(slices.Values(p.baselines)))...)
}

// describeMethods gives the method behind each name of the study's own choosing, and the defaults of every name.
func (p *planner) describeMethods() (named map[string]string, defaults map[string]settings.Values) {
	named, defaults = map[string]string{}, map[string]settings.Values{}
	for _, group := range slices.Concat(p.groups, p.precomputedGroups, p.lexicalGroups) {
		method := group.variants[0].Name()
		if method != group.name {
			named[group.name] = method
		}
		if plain, err := sentvec.Parse(method, nil); err == nil {
			defaults[group.name] = plain.Values()
		}
	}
	return named, defaults
}

// readTests reads tests that are written "a>b".
func (p *planner) readTests() ([]kind.Test, error) {
	keys := func(study.Entry) ([]string, error) { return []string{"test"}, nil }
	entries, err := p.study.Entries(study.Section{Name: "tests", Head: "test", Keys: keys})
	if err != nil {
		return nil, err
	}
	var tests []kind.Test
	for _, e := range entries {
		a, b, ok := strings.Cut(e.Text("test"), ">")
		test := kind.Test{A: strings.TrimSpace(a), B: strings.TrimSpace(b)}
		if !ok || test.A == test.B {
			return nil, e.Errorf("a test is two methods with > between them, such as sif>avg, not %q", e.Text("test"))
		}
		for _, name := range []string{test.A, test.B} {
			if !slices.Contains(p.methodNames(), name) {
				return nil, e.Errorf("among this study's methods, %w", inputerr.Unknown("method", name, p.methodNames()))
			}
		}
		if !slices.Contains(tests, test) {
			tests = append(tests, test)
		}
	}
	return tests, nil
}
