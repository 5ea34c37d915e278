package experiments

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"sentbench/configs/settings"
	"sentbench/datasets"
	"sentbench/experiments/steps/train"
	"sentbench/harness"
	"sentbench/harness/records"
	"sentbench/harness/step"
	"sentbench/harness/study"
	"sentbench/internal/display"
	"sentbench/wordvec/models"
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
	// Papers are paper files, or built-in names, whose tables, figures and verdicts the report adds.
	Papers []string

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
	findGoals goalFinder
	planned   *records.Manifest // as much of it as is known before the work

	noBaselines bool // one of them failed, so they are left out
}

// goalFinder fills in a plan, and returns the steps whose files are wanted.
type goalFinder func(p *Plan, ctx context.Context) ([]*step.Step, error)

// NewPlan reads and checks studies. It neither trains nor downloads.
func NewPlan(ctx context.Context, o Options) (*Plan, error) {
	if len(o.Studies) == 0 && o.Eval == nil {
		o.Studies = DefaultStudies()
	}
	p := &Plan{options: o, findGoals: (*Plan).planStudies}
	if err := p.layOut(ctx); err != nil {
		return nil, err
	}
	planned, set := p.outline()
	p.planned = planned
	if err := AddPapers(planned, set, o.Papers...); err != nil {
		return nil, err
	}
	return p, nil
}

// layOut plans afresh.
func (p *Plan) layOut(ctx context.Context) error {
	p.inventory = &inventory{store: p.options.Store, cache: p.options.Cache, builtIn: map[string]datasets.Item{}}
	p.planners = nil
	goals, err := p.findGoals(p, ctx)
	p.Steps = harness.NewPlan(goals...)
	return err
}

func (p *Plan) planStudies(ctx context.Context) ([]*step.Step, error) {
	name, reason, err := chooseProfile(p.options)
	if err != nil {
		return nil, err
	}
	p.reason = reason
	if p.profile, err = readProfile(name, p.options.Set); err != nil {
		return nil, err
	}
	studies, err := readStudies(p.options, p.profile)
	if err != nil {
		return nil, err
	}
	var goals []*step.Step
	for i, s := range studies {
		isEval := p.options.Eval != nil && i == len(studies)-1
		planner, err := planStudy(ctx, p.inventory, s, isEval && len(p.options.Eval.Methods) == 0, !p.noBaselines)
		if err != nil {
			return nil, err
		}
		p.planners = append(p.planners, planner)
		for _, e := range planner.evaluations {
			for _, scoring := range e.scorings {
				goals = append(goals, scoring.Step)
			}
		}
		for _, source := range planner.sources {
			goals = append(goals, source.factsStep)
		}
	}
	return goals, p.profile.CheckUsed(knownNames(p.planners))
}

// Profile returns the name of the profile, or "" if the studies run as written.
func (p *Plan) Profile() string { return p.profile.Name }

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
	if corpora := p.inventory.corpora(); len(corpora) > 0 {
		line += "; training on " + strings.Join(corpora, ", ")
	}
	if p.inventory.generated {
		line += "; generated data, no evidence about the papers"
	}
	return line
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
	results, err := p.compute(ctx)
	if cause := err; p.isOfBaseline(cause) && ctx.Err() == nil {
		// A baseline that nobody asked for must not cost the scores that were asked for.
		p.noBaselines = true
		if err := p.layOut(ctx); err != nil {
			return nil, err
		}
		p.inventory.note(fmt.Sprintf("no baseline is shown: %v", cause))
		results, err = p.compute(ctx)
	}
	if err != nil || p.options.Engine.Shard.Partial() {
		return results, err
	}
	return results, p.collect(results)
}

// compute runs the steps. Whatever can fail before training comes first.
func (p *Plan) compute(ctx context.Context) (*Results, error) {
	o := p.options
	if err := p.available(); err != nil {
		return nil, err
	}
	results := &Results{plan: p}
	if len(p.inventory.trained) > 0 {
		if err := p.DryRun(ctx, io.Discard); err != nil { // the run would not fit
			return nil, err
		}
		if err := p.fetchUnpinned(ctx); err != nil {
			return nil, err
		}
		if err := p.survey(ctx, results); err != nil {
			return nil, err
		}
	}
	outcome, err := p.Steps.Run(ctx, o.Cache, o.Engine)
	if err != nil {
		return nil, err
	}
	results.Outcome.Merge(outcome)
	return results, nil
}

// fetchUnpinned gets the corpora that change upstream. Such a corpus has a
// digest, and its steps their keys, only once it has arrived.
func (p *Plan) fetchUnpinned(ctx context.Context) error {
	if p.inventory.unpinned == nil {
		return nil
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(p.inventory.unpinned))) {
		err := display.Watch(ctx, p.options.Engine.Progress, "get "+name, func(ctx context.Context) error {
			_, err := p.options.Store.Corpus(ctx, name)
			return err
		})
		if err != nil {
			return err
		}
	}
	return p.layOut(ctx)
}

// survey reads all the data, and checks that each corpus suits its models.
func (p *Plan) survey(ctx context.Context, results *Results) error {
	inv := p.inventory
	job := train.Survey{Data: inv.reading}
	for _, s := range inv.trained {
		job.Models = append(job.Models, s.training)
	}
	dir, err := results.runAside(ctx, &step.Step{Job: job, Kind: "check", Label: "the data"})
	if err != nil {
		return err
	}
	sizes, err := train.ReadSizes(dir)
	if err != nil {
		return err
	}
	for i, s := range inv.trained {
		model, err := models.Lookup(s.Model)
		if err != nil {
			return err
		}
		if err := model.Check(s.training.Settings, sizes[i].Words); err != nil {
			if settings.KeyOf(err) == "" {
				err = fmt.Errorf("%s: %w", s.Corpus, err)
			}
			return s.entry.Locate(err)
		}
		for _, note := range sizes[i].Notes {
			inv.note(s.Corpus + ": " + note)
		}
		if sizes[i].Tokens < smallCorpus && s.Settings.Matches("sample", "0.0001") {
			inv.note(fmt.Sprintf("the defaults suit millions of tokens, and may learn little from the %d of %s; try sample 0, more epochs and a smaller dim",
				sizes[i].Tokens, s.Corpus))
		}
	}
	return nil
}

// smallCorpus is the number of tokens below which the default sub-sampling leaves too little to learn from.
const smallCorpus = 100_000
