package experiments

import (
	"fmt"
	"maps"
	"slices"

	"github.com/dustin/go-humanize/english"

	"sentbench/experiments/steps"
	"sentbench/experiments/steps/train"
	"sentbench/harness"
	"sentbench/harness/records"
)

// collect reads the finished steps into records and a manifest.
func (p *Plan) collect(r *Results) error {
	inv := p.inventory
	r.Manifest = &records.Manifest{Data: inv.listed, Models: inv.models, Profile: records.Profile{
		Name: p.profile.Name, Description: p.profile.Description, Generated: inv.generated, Verdicts: p.profile.Verdicts && !inv.generated,
	}}
	if corpora := inv.corpora(); len(corpora) > 0 {
		r.Manifest.Profile.Corpus = corpora[0]
	}
	for _, planner := range p.planners {
		described, err := planner.collect(p.Steps, &r.Set)
		if err != nil {
			return fmt.Errorf("%s: %w", planner.study.Name, err)
		}
		r.Manifest.Studies = append(r.Manifest.Studies, described)
	}
	slices.SortFunc(r.Records, func(a, b records.Record) int { return a.Key().Compare(b.Key()) })
	slices.SortFunc(r.Items, func(a, b records.Items) int { return a.Compare(b.Cell) })
	r.Manifest.Papers = p.planned.Papers
	return checkPapers(r.Manifest, r.Set)
}

// describe says what is known of a study before it runs.
func (p *planner) describe() records.Study {
	s := p.study
	described := records.Study{
		Name: s.Name, Experiment: s.Experiment, Description: s.Description, Protocol: s.Protocol, Own: !s.BuiltIn,
		Methods: p.methodNames(), Ours: p.ours,
	}
	described.Named, described.Defaults = p.describeMethods()
	for _, source := range p.sources {
		described.Sources = append(described.Sources, source.Source.Source)
	}
	if p.lexical != nil {
		described.Sources = append(described.Sources, p.lexical.Source)
	}
	return described
}

// collect adds a study's records to all, and describes them.
func (p *planner) collect(finished *harness.Plan, all *records.Set) (described records.Study, err error) {
	s := p.study
	described = p.describe()
	if described.Config, err = s.Resolved(); err != nil {
		return described, err
	}
	for i, source := range p.sources {
		if source.Facts, err = train.ReadFacts(finished.Dir(source.factsStep)); err != nil {
			return described, err
		}
		d := &described.Sources[i]
		d.Tokens = source.Facts.Tokens
		d.Words = source.Facts.Words
		d.Dim = source.Facts.Dim
		d.Repeats = source.Facts.Repeats
		if d.Repeats > 0 {
			p.note(fmt.Sprintf("%s: the file repeats %s; each word keeps its first row", d.Label, english.Plural(d.Repeats, "word", "")))
		}
	}
	byName := map[string]*task{}
	for _, t := range p.tasks {
		described.Tasks = append(described.Tasks, t.Name)
		byName[t.Name] = t
	}
	for _, e := range p.evaluations {
		set, scoringNotes, err := e.collect(finished)
		if err != nil {
			return described, err
		}
		for i := range set.Records {
			set.Records[i].Study = s.Name
		}
		for i := range set.Items {
			set.Items[i].Study = s.Name
		}
		all.Append(set)

		var tasks []records.Task
		for _, t := range e.Tasks {
			read := byName[t.Name]
			tasks = append(tasks, records.Task{Name: t.Name, MTEB: t.MTEB, Notes: slices.Concat(read.notes, scoringNotes[t.Name]), Origin: read.origin})
		}
		described.Evaluations = append(described.Evaluations, records.Evaluation{
			Kind: e.kind.Name, Tasks: append(tasks, e.Pools...), Metrics: e.Metrics, Partial: e.kind.Partial,
		})
	}
	return described, nil
}

// collect returns a kind's records, and for each task the notes of its first score that has any.
func (e *evaluation) collect(finished *harness.Plan) (set records.Set, notes map[string][]string, err error) {
	notes = map[string][]string{}
	for _, scoring := range e.scorings {
		scores, err := steps.ReadScores(finished.Dir(scoring.Step))
		if err != nil {
			return set, nil, err
		}
		if len(scores) != len(scoring.Cells) {
			return set, nil, fmt.Errorf("%v wrote %d scores, but %d cells were planned", scoring.Step, len(scores), len(scoring.Cells))
		}
		for i, cell := range scoring.Cells {
			score := scores[i]
			for _, metric := range slices.Sorted(maps.Keys(score.Values)) {
				set.Add(cell, metric, score.Values[metric])
			}
			if score.Items != nil {
				score.Items.Cell = cell
				set.Items = append(set.Items, *score.Items)
			}
			if notes[cell.Task] == nil {
				notes[cell.Task] = score.Notes
			}
		}
	}
	if e.kind.Summarise != nil {
		err = e.kind.Summarise(&e.Study, &set)
	}
	return set, notes, err
}
