package harness

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// MostShards limits the N of a shard I/N.
const MostShards = 10_000

// Stage is a layer of a plan, for schedulers that run one after the other.
type Stage string

const (
	// Train is the steps that others build on.
	Train Stage = "train"
	// Score is the goals.
	Score Stage = "score"
)

// Shard is one process's share of a plan. The zero value is all of it.
type Shard struct {
	Index, Count int   // Index is from 1
	Stage        Stage // "" for Score
}

// ParseShard reads "I/N".
func ParseShard(text string) (Shard, error) {
	before, after, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(before)
	count, countErr := strconv.Atoi(after)
	if indexErr != nil || countErr != nil || index < 1 || index > count || count > MostShards {
		return Shard{}, fmt.Errorf("want I/N with 1 <= I <= N <= %d, such as 2/3", MostShards)
	}
	return Shard{Index: index, Count: count}, nil
}

// Partial says whether running the shard may leave goals undone, so that there
// are no results to collect yet.
func (s Shard) Partial() bool { return s.Count > 0 || s.Stage != "" }

// goalsOf deals the stage's steps out, longest first, each to the shard with
// the least work. The cache plays no part, so that shards that start at
// different times agree.
func (p *Plan) goalsOf(s Shard) []*node {
	stage := p.goals
	if s.Stage == Train {
		stage = slices.DeleteFunc(slices.Clone(p.nodes), func(n *node) bool { return len(n.dependents) == 0 })
	}
	if s.Count <= 1 {
		return stage
	}
	stage = slices.Compact(slices.SortedFunc(slices.Values(stage), func(a, b *node) int {
		return cmp.Or(cmp.Compare(b.Seconds, a.Seconds), cmp.Compare(a.key, b.key))
	}))
	var share []*node
	loads := make([]float64, s.Count)
	for _, n := range stage {
		lightest := slices.Index(loads, slices.Min(loads))
		loads[lightest] += n.weight()
		if lightest == s.Index-1 {
			share = append(share, n)
		}
	}
	return share
}

// weight is the estimated time, with a little for a step that gives none.
func (n *node) weight() float64 { return max(n.Seconds, 0.001) }

// Estimate returns the cost of a shard's own steps. Its Memory allows for
// their inputs too, which the shard computes if nobody else has.
func (p *Plan) Estimate(s Shard) Estimate {
	own := map[*node]bool{}
	for _, n := range p.goalsOf(s) {
		own[n] = true
	}
	e := p.estimate(own)
	for _, n := range slices.Backward(p.nodes) {
		if own[n] {
			e.Memory = max(e.Memory, n.Memory)
			for _, input := range n.inputs {
				own[input] = true
			}
		}
	}
	return e
}
