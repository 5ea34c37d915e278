package harness

import (
	"context"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize/english"

	"sentbench/harness/records"
	"sentbench/internal/display"
	"sentbench/internal/parallel"
)

// Options say how to run a plan. None of them changes a result.
type Options struct {
	Shard Shard
	// Memory is the most that the steps running together may need, by their
	// estimates; a step that needs more runs alone. Zero picks a budget from
	// the cores and the machine.
	Memory int64
	// Progress gets bars if it is a terminal, and plain lines otherwise. It may be nil.
	Progress io.Writer
}

// Outcome is what a run did. The inputs of a cached step play no part in it.
type Outcome struct {
	Computed, Cached int
	Seconds          float64
	Steps            []records.Timing // inputs first
}

func (o *Outcome) add(timing records.Timing) {
	o.Steps = append(o.Steps, timing)
	if timing.Cached {
		o.Cached++
	} else {
		o.Computed++
	}
}

// Merge adds a later run's outcome. A step that both runs met counts once.
func (o *Outcome) Merge(later *Outcome) {
	o.Seconds += later.Seconds
	earlier := o.Steps
	for _, timing := range later.Steps {
		same := func(t records.Timing) bool { return t.Kind == timing.Kind && t.Seconds == timing.Seconds }
		if !timing.Cached || !slices.ContainsFunc(earlier, same) {
			o.add(timing)
		}
	}
}

func (o *Outcome) String() string {
	return fmt.Sprintf("computed %s, %d cached, in %s", english.Plural(o.Computed, "step", ""), o.Cached, display.Duration(o.Seconds))
}

// Run computes whatever the goals need that the cache lacks, on the context's
// budget of cores, of which the caller holds one. The first error stops the
// other steps; those that had finished stay cached.
func (p *Plan) Run(ctx context.Context, cache *Cache, o Options) (*Outcome, error) {
	started := time.Now()
	if err := cache.create(); err != nil {
		return nil, err
	}
	s, err := p.survey(ctx, cache, o.Shard)
	if err != nil {
		return nil, err
	}
	if err := p.checkFits(cache, s.toDo); err != nil {
		return nil, err
	}
	p.cache = cache
	timings := map[*node]records.Timing{}
	for _, n := range p.nodes {
		if e := s.cached[n]; e != nil {
			cache.touch(n.key)
			timings[n] = records.Timing{Kind: n.Kind, Label: n.Label, Seconds: e.Seconds, Cached: true}
		} else if fault := s.damaged[n]; fault != nil && o.Progress != nil {
			fmt.Fprintf(o.Progress, "the cached %v is damaged (%v); computing it again\n", n, fault)
		}
	}
	if len(s.toDo) > 0 {
		defer tightenGC(p.estimate(s.toDo).Memory)()
		if err := newScheduler(ctx, p, s.toDo, o).run(ctx, timings); err != nil {
			return nil, err
		}
	}

	outcome := &Outcome{Seconds: time.Since(started).Seconds()}
	for _, n := range p.nodes {
		if timing, ok := timings[n]; ok {
			outcome.add(timing)
		}
	}
	return outcome, nil
}

// DryRun lists what Run would find cached and what it would compute, with the
// estimated cost. It returns the error with which Run would refuse to start.
func (p *Plan) DryRun(ctx context.Context, cache *Cache, o Options, w io.Writer) error {
	s, err := p.survey(ctx, cache, o.Shard)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "state\tCPU time\tmemory\tdisk\tstep")
	var memory int64
	for _, n := range p.nodes {
		if s.cached[n] != nil {
			fmt.Fprintf(table, "cached\t\t\t\t%v\n", n)
		} else if s.toDo[n] {
			fmt.Fprintf(table, "to do\t%s\t%s\t%s\t%v\n", display.Duration(n.Seconds), display.Size(n.Memory), display.Size(n.Disk), n)
			memory += n.Memory
		}
	}
	fmt.Fprintf(table, "%s to do, %d cached", english.Plural(len(s.toDo), "step", ""), len(s.cached))
	if e, jobs := p.estimate(s.toDo), parallel.Jobs(ctx); e.Steps > 0 {
		memory = max(e.Memory, min(memory, int64(jobs)*e.Memory, o.budget(jobs)))
		fmt.Fprintf(table, "; roughly %s on %s, %s of memory and %s of disk",
			display.Duration(e.Seconds/float64(jobs)), english.Plural(jobs, "core", ""), display.Size(memory), display.Size(e.Disk))
		if bytes := downloads(s.toDo); bytes > 0 {
			fmt.Fprintf(table, ", and %s more to download", display.Size(bytes))
		}
	}
	fmt.Fprintln(table)
	if err := table.Flush(); err != nil {
		return err
	}
	return p.checkFits(cache, s.toDo)
}
