package experiments

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"sentbench/datasets"
	"sentbench/harness"
	"sentbench/harness/records"
	"sentbench/harness/study"
)

// Options say what to run, and where.
type Options struct {
	// Studies are built-in names and YAML files. With none and no Eval, they are [DefaultStudies].
	Studies []string
	Eval    *Eval
	// Profile is a built-in name or a YAML file. Without one, built-in studies
	// take "sample" where its corpus is at hand and else "standard", and others
	// run as written.
	Profile string
	Set     []string // overrides, each KEY=VALUE; see [study.Profile.Set]

	Cache  *harness.Cache // required; keep it open until the results are written
	Store  datasets.Store
	Engine harness.Options
}

// Run checks and runs studies.
func Run(ctx context.Context, o Options) (*Results, error) {
	plan, err := NewPlan(ctx, o)
	if err != nil {
		return nil, err
	}
	return plan.Run(ctx)
}

// Plan is studies that have been checked whole, and the steps that they need.
type Plan struct {
	Steps *harness.Plan

	options   Options
	profile   *study.Profile
	reason    string // for the profile, if none was asked for
	inventory *inventory
	planners  []*planner
}

// NewPlan reads and checks studies. It neither trains nor downloads.
func NewPlan(ctx context.Context, o Options) (*Plan, error) {
	if len(o.Studies) == 0 && o.Eval == nil {
		o.Studies = DefaultStudies()
	}
	p := &Plan{options: o, inventory: &inventory{store: o.Store, cache: o.Cache, builtIn: map[string]datasets.Item{}}}
	name, reason, err := chooseProfile(o)
	if err != nil {
		return nil, err
	}
	if p.profile, err = readProfile(name, o.Set); err != nil {
		return nil, err
	}
	studies, err := readStudies(o, p.profile)
	if err != nil {
		return nil, err
	}
	var goals []*harness.Step
	for _, s := range studies {
		planner, err := planStudy(ctx, p.inventory, s)
		if err != nil {
			return nil, err
		}
		p.planners = append(p.planners, planner)
		for _, score := range planner.scores {
			goals = append(goals, score.step)
		}
		for _, source := range planner.sources {
			goals = append(goals, source.facts)
		}
	}
	if err := p.profile.CheckUsed(vocabulary(p.planners)); err != nil {
		return nil, err
	}
	p.Steps, p.reason = harness.NewPlan(goals...), reason
	return p, nil
}

// Profile returns the name of the profile, or "" if the studies run as written.
func (p *Plan) Profile() string { return p.profile.Name }

// Studies returns the names of the studies.
func (p *Plan) Studies() []string {
	var names []string
	for _, planner := range p.planners {
		names = append(names, planner.study.Name)
	}
	return names
}

// Notes lists what a user should know. Running the plan may add to them.
func (p *Plan) Notes() []string { return p.inventory.notes }

// String names the profile and the corpora, on one line.
func (p *Plan) String() string {
	line := "no profile: studies run as written"
	if p.profile.Name != "" {
		line = "profile " + p.profile.Name
	}
	if p.reason != "" {
		line += " (" + p.reason + ")"
	}
	if corpora := p.corpora(); len(corpora) > 0 {
		line += "; training on " + strings.Join(corpora, ", ")
	}
	if p.inventory.generated {
		line += "; generated data, which says nothing about the papers"
	}
	return line
}

func (p *Plan) corpora() []string {
	var names []string
	for _, d := range p.inventory.data {
		if d.Kind == string(datasets.Corpus) {
			names = append(names, d.Name)
		}
	}
	return names
}

// available checks that every built-in item is at hand or can be downloaded.
func (p *Plan) available() error {
	for _, name := range slices.Sorted(maps.Keys(p.inventory.builtIn)) {
		if err := p.options.Store.Available(name); err != nil {
			return err
		}
	}
	return nil
}

// DryRun lists the steps, what is cached and what the rest would cost. It
// returns the error with which Run would refuse to start.
func (p *Plan) DryRun(ctx context.Context, w io.Writer) error {
	tooLarge := p.Steps.DryRun(ctx, p.options.Cache, p.options.Engine, w)
	return cmp.Or(p.available(), tooLarge)
}

// Run computes what the cache lacks. The results of a partial shard hold only their Outcome.
func (p *Plan) Run(ctx context.Context) (*Results, error) {
	results, err := p.run(ctx)
	if !errors.Is(err, errRefetched) {
		return results, err
	}
	// A corpus that changes upstream has a digest, and its steps their keys, only once it has arrived.
	pinned, err := NewPlan(ctx, p.options)
	if err != nil {
		return nil, err
	}
	*p = *pinned
	return p.run(ctx)
}

func (p *Plan) run(ctx context.Context) (*Results, error) {
	o := p.options
	if err := p.available(); err != nil {
		return nil, err
	}
	results := &Results{options: o}
	if len(p.inventory.check.Models) > 0 {
		// Learn whether the run fits before reading a corpus, and read all data before training.
		if err := p.Steps.DryRun(ctx, o.Cache, o.Engine, io.Discard); err != nil {
			return nil, err
		}
		check := withJob(harness.Step{
			Kind: "check", Label: "the data", Code: []string{"experiments/check.go"}, Inputs: p.inventory.reading,
		}, p.inventory.check)
		if _, err := results.runAside(ctx, check); err != nil {
			return nil, err
		}
	}
	outcome, err := p.Steps.Run(ctx, o.Cache, o.Engine)
	if err != nil {
		return nil, err
	}
	if results.add(outcome); o.Engine.Shard.Partial() {
		return results, nil
	}
	return results, p.collect(results)
}

func (p *Plan) collect(r *Results) error {
	inv := p.inventory
	r.Manifest = &records.Manifest{Data: inv.data, Models: inv.models, Profile: records.Profile{
		Name: p.profile.Name, Description: p.profile.Description, Generated: inv.generated, Verdicts: p.profile.Verdicts && !inv.generated,
	}}
	if corpora := p.corpora(); len(corpora) > 0 {
		r.Manifest.Profile.Corpus = corpora[0]
	}
	for _, planner := range p.planners {
		described, set, err := planner.collect(p.Steps)
		if err != nil {
			return fmt.Errorf("%s: %w", planner.study.Name, err)
		}
		r.Manifest.Studies = append(r.Manifest.Studies, described)
		r.Append(set)
		for _, score := range planner.scores {
			r.keys = append(r.keys, p.Steps.Key(score.step))
		}
	}
	slices.SortFunc(r.Records, func(a, b records.Record) int { return a.Key().Compare(b.Key()) })
	slices.SortFunc(r.Items, func(a, b records.Items) int { return a.Compare(b.Cell) })
	return nil
}

// collect reads a study's finished steps.
func (p *planner) collect(steps *harness.Plan) (described records.Study, set records.Set, err error) {
	s := p.study
	described = records.Study{Name: s.Name, Experiment: s.Experiment, Description: s.Description, Methods: p.methodNames(), Ours: p.ours}
	if described.Config, err = s.Resolved(); err != nil {
		return described, set, err
	}
	for _, t := range p.tasks {
		described.Tasks = append(described.Tasks, t.Name)
	}
	for _, source := range p.sources {
		if source.made, err = readJSON[sourceFacts](steps.Dir(source.facts), factsFile); err != nil {
			return described, set, err
		}
		d, made := source.Source, source.made
		d.Tokens, d.Words, d.Dim, d.Repeats = made.Tokens, made.Words, made.Dim, made.Repeats
		described.Sources = append(described.Sources, d)
		if d.Repeats > 0 {
			p.notes = append(p.notes, fmt.Sprintf("%s: the file repeats %s; each word keeps its first row", d.Label, english.Plural(d.Repeats, "word", "")))
		}
	}
	for _, score := range p.scores {
		scored, err := readScores(steps.Dir(score.step), score.cells)
		if err != nil {
			return described, set, err
		}
		set.Append(scored)
	}
	for _, summarise := range p.summaries {
		if err := summarise(&set); err != nil {
			return described, set, err
		}
	}
	return described, set, nil
}
