package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"

	"sentbench/harness/step"
	"sentbench/internal/parallel"
)

// Plan is some goals and all the steps that they need, each distinct one once.
type Plan struct {
	nodes  []*node // inputs before the steps that use them
	goals  []*node
	byStep map[*step.Step]*node
	byKey  map[string]*node
	err    error
	cache  *Cache // of the last Run
}

type node struct {
	*step.Step
	key        string
	inputs     []*node
	dependents []*node
	files      []step.File
}

// NewPlan keys the goals and their inputs, which must not change afterwards.
func NewPlan(goals ...*step.Step) *Plan {
	p := &Plan{byStep: map[*step.Step]*node{}, byKey: map[string]*node{}}
	for _, goal := range goals {
		p.goals = append(p.goals, p.add(goal))
	}
	return p
}

func (p *Plan) add(s *step.Step) *node {
	if n, seen := p.byStep[s]; seen {
		if n == nil {
			panic(fmt.Sprintf("harness: %v depends on itself", s))
		}
		return n
	}
	p.byStep[s] = nil
	n := &node{Step: s}
	err := p.setKey(n)
	p.err = cmp.Or(p.err, err)
	if twin := p.byKey[n.key]; twin != nil {
		n = twin
	} else {
		p.byKey[n.key] = n
		p.nodes = append(p.nodes, n)
		for _, input := range n.inputs {
			input.dependents = append(input.dependents, n)
		}
	}
	p.byStep[s] = n
	return n
}

// Key returns the key of a step in the plan.
func (p *Plan) Key(s *step.Step) string {
	n := p.byStep[s]
	if n == nil {
		panic(fmt.Sprintf("harness: %v is not in the plan", s))
	}
	return n.key
}

// Dir returns the read-only folder of a goal, after a successful Run of the
// whole plan. The folders of other steps need not exist.
func (p *Plan) Dir(goal *step.Step) string { return p.cache.filesDir(p.Key(goal)) }

// survey is what a cache holds of the steps that some goals need. The inputs
// of a cached step are not needed, and are not looked at.
type survey struct {
	cached  map[*node]*entry
	toDo    map[*node]bool
	damaged map[*node]error
}

func (p *Plan) survey(ctx context.Context, cache *Cache, shard Shard) (*survey, error) {
	if p.err != nil {
		return nil, p.err
	}
	s := &survey{cached: map[*node]*entry{}, toDo: map[*node]bool{}, damaged: map[*node]error{}}
	seen := map[*node]bool{}
	for wanted := p.goalsOf(shard); len(wanted) > 0; {
		var level []*node
		for _, n := range wanted {
			if !seen[n] {
				seen[n] = true
				level = append(level, n)
			}
		}
		entries, faults := make([]*entry, len(level)), make([]error, len(level))
		err := parallel.For(ctx, len(level), func(i int) error {
			entries[i], faults[i] = cache.verify(ctx, level[i].key)
			return nil
		})
		if err != nil {
			return nil, err
		}
		wanted = nil
		for i, n := range level {
			if faults[i] == nil {
				s.cached[n] = entries[i]
				continue
			}
			s.toDo[n] = true
			wanted = append(wanted, n.inputs...)
			if !errors.Is(faults[i], fs.ErrNotExist) {
				s.damaged[n] = faults[i]
			}
		}
	}
	return s, nil
}

// Estimate is the expected cost of some steps.
type Estimate struct {
	Steps   int
	Seconds float64 // CPU time of them all
	Memory  int64   // of the largest
	Disk    int64   // of them all
}

func (p *Plan) estimate(chosen map[*node]bool) Estimate {
	var e Estimate
	for _, n := range p.nodes {
		if chosen[n] {
			e.Steps++
			e.Seconds += n.Seconds
			e.Memory = max(e.Memory, n.Memory)
			e.Disk += n.Disk
		}
	}
	return e
}

// downloads returns the bytes that some steps have yet to fetch.
func downloads(chosen map[*node]bool) (total int64) {
	files := map[string]int64{}
	for n := range chosen {
		maps.Copy(files, n.Downloads)
	}
	for _, bytes := range files {
		total += bytes
	}
	return total
}
