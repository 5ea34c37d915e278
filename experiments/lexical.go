package experiments

import (
	"errors"
	"slices"

	"sentbench/configs/settings"
	"sentbench/experiments/kind"
	"sentbench/experiments/steps"
	"sentbench/harness"
	"sentbench/harness/records"
	"sentbench/sentvec"
)

// noVectors is the source column of the lexical methods, which a study scores
// once however many sources it has.
const noVectors = "none"

// lexicalMethods prepares the study's lexical methods for a kind's tasks. If
// the study asks for baselines and one of the tasks is a user's, it adds the kind's.
func (p *planner) lexicalMethods(e *evaluation) ([]*kind.Method, error) {
	var methods []*kind.Method
	for _, group := range p.lexicalGroups {
		if m := group.variants[0]; m.SearchOnly() && !e.kind.Searches {
			return nil, group.entry.Errorf("%s ranks documents for a query, so it scores only retrieval tasks, and %s holds %s; use tfidf",
				m, e.Tasks[0].Name, e.Tasks[0].Kind)
		}
		methods = append(methods, &kind.Method{Name: group.name, Variants: group.variants})
	}
	if p.wantsBaselines && methods == nil && e.kind.Baseline != "" && slices.ContainsFunc(e.Tasks, func(t *kind.Task) bool { return t.Own }) {
		m, err := sentvec.Parse(e.kind.Baseline, nil)
		if err != nil {
			return nil, err
		}
		methods = append(methods, &kind.Method{Name: m.Name(), Variants: []*sentvec.Method{m}})
		p.baselines = append(p.baselines, m.Name())
	}
	if methods == nil {
		return nil, nil
	}
	if i := slices.IndexFunc(p.sources, func(s *source) bool { return s.Label == noVectors }); i >= 0 {
		return nil, p.sources[i].entry.Locate(settings.Errorf("name", "%q is the source of %s; give this one another name", noVectors, methods[0].Name))
	}

	if p.lexical == nil {
		p.lexical = &kind.Source{
			Source: records.Source{Label: noVectors, Name: noVectors, Origin: records.Lexical, Tokeniser: sentvec.LexicalTokeniser().Kind},
			Seeds:  p.study.Seeds, Inputs: map[*kind.Task]steps.Input{},
		}
	}
	for _, t := range p.tasks {
		if t.scorer == e.kind {
			p.lexical.Inputs[&t.Task] = steps.Input{Task: p.taskStep(t, sentvec.LexicalTokeniser())}
		}
	}
	for _, m := range methods {
		m.Source = p.lexical
	}
	return methods, nil
}

// isOfBaseline reports whether err is the failure of a baseline that was added unasked.
func (p *Plan) isOfBaseline(err error) bool {
	failure, ok := errors.AsType[*harness.StepError](err)
	if !ok {
		return false
	}
	for _, planner := range p.planners {
		for _, e := range planner.evaluations {
			for _, scoring := range e.scorings {
				if scoring.Step == failure.Step && planner.baselines != nil && scoring.Cells[0].Source == noVectors {
					return true
				}
			}
		}
	}
	return false
}
