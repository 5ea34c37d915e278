// Package claims judges the papers' claims from a run's records, by the rules
// in configs/papers.
package claims

import (
	"context"
	"fmt"
	"slices"

	"sentbench/configs/papers"
	"sentbench/reports/results"
)

// Verdict is the outcome of a rule.
type Verdict string

// The verdicts. Inconclusive covers evidence that is weak, mixed or partly missing.
const (
	Reproduced    Verdict = "reproduced"
	NotReproduced Verdict = "not reproduced"
	Inconclusive  Verdict = "inconclusive"
	NotRun        Verdict = "not run"
)

// Finding is a claim with its verdict.
type Finding struct {
	papers.Claim
	Verdict  Verdict
	Rule     string   // in words
	Evidence []string // sentences
}

// Judge applies each of a paper's rules. It returns nothing for a run whose
// profile is not fit to judge a paper.
func Judge(ctx context.Context, paper papers.Paper, run *results.Run) ([]Finding, error) {
	if !run.Profile.Verdicts || run.Profile.Generated {
		return nil, nil
	}
	var findings []Finding
	for _, claim := range paper.Claims {
		c := &trial{paper: paper, study: run.Study(claim.Study)}
		if c.study == nil {
			c.study = &results.Study{}
		}
		finding := Finding{Claim: claim}
		var err error
		switch {
		case claim.Close != nil:
			finding.Rule = c.close(*claim.Close)
		case claim.Matches != nil:
			finding.Rule, err = c.matches(ctx, *claim.Matches)
		case claim.MoreAccurate != nil:
			finding.Rule, err = c.moreAccurate(ctx, *claim.MoreAccurate)
		case claim.Leads != nil:
			finding.Rule, err = c.leads(ctx, *claim.Leads)
		case claim.AboveSweep != nil:
			finding.Rule = c.aboveSweep(*claim.AboveSweep)
		case claim.Peak != nil:
			finding.Rule = c.peak(*claim.Peak)
		case claim.AtLeast != nil:
			finding.Rule = c.atLeast(*claim.AtLeast)
		default:
			panic("claims: no rule for " + claim.Text)
		}
		if err != nil {
			return nil, fmt.Errorf("claim %q: %w", claim.Text, err)
		}
		finding.Verdict, finding.Evidence = c.conclude()
		findings = append(findings, finding)
	}
	return findings, nil
}

// trial gathers the parts of one claim. Each rule is a method that adds its
// parts and its evidence, and returns itself in words.
type trial struct {
	paper    papers.Paper
	study    *results.Study
	parts    []Verdict
	evidence []string
	// untested is set by a rule whose parts have no measure of uncertainty, so
	// that one failing among others that hold may be noise.
	untested bool
}

func (c *trial) add(part Verdict) { c.parts = append(c.parts, part) }

func (c *trial) say(format string, args ...any) {
	c.evidence = append(c.evidence, fmt.Sprintf(format, args...))
}

func (c *trial) count(part Verdict) int {
	return len(slices.DeleteFunc(slices.Clone(c.parts), func(v Verdict) bool { return v != part }))
}

func (c *trial) conclude() (Verdict, []string) {
	missing, held := c.count(NotRun), c.count(Reproduced)
	if missing == len(c.parts) {
		return NotRun, []string{"This run has no records for it."}
	}
	if missing > 0 {
		c.say("No records for %d of its %d parts.", missing, len(c.parts))
	}
	verdict := Inconclusive
	switch {
	case held == len(c.parts):
		verdict = Reproduced
	case c.count(NotReproduced) > 0 && (!c.untested || held == 0):
		verdict = NotReproduced
	}
	return verdict, c.evidence
}

func decide(holds, fails bool) Verdict {
	switch {
	case holds:
		return Reproduced
	case fails:
		return NotReproduced
	}
	return Inconclusive
}
