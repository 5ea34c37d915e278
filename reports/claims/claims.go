// Package claims judges the papers' claims from a run's records, by the rules
// in configs/papers.
package claims

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"sentbench/configs/papers"
	"sentbench/reports/results"
)

// Verdict is the outcome of a rule.
type Verdict string

// The verdicts. Inconclusive covers evidence that is weak, mixed or partly missing.
// OtherCorpus is that of an absolute claim on other data than the paper's, however close the scores are.
const (
	Reproduced    Verdict = "reproduced"
	NotReproduced Verdict = "not reproduced"
	Inconclusive  Verdict = "inconclusive"
	OtherCorpus   Verdict = "other corpus"
	NotRun        Verdict = "not run"
)

// Finding is a claim with its verdict.
type Finding struct {
	papers.Claim
	Verdict  Verdict
	Rule     string   // in words
	Evidence []string // sentences
}

// Judge applies each of a paper's rules. It returns nothing for a run on
// generated data, or whose profile is not fit to judge a paper.
func Judge(ctx context.Context, paper papers.Paper, run *results.Run) ([]Finding, error) {
	if profile := run.Profile; profile.Generated || profile.Name != "" && !profile.Verdicts {
		return nil, nil
	}
	var findings []Finding
	for _, claim := range paper.Claims {
		c := &trial{table: Fill(paper.Table(claim.TableName()), run), study: cmp.Or(run.Study(claim.Study), &results.Study{})}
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
		if claim.Agreement == papers.Absolute && c.table.onOtherData() {
			finding.Verdict = OtherCorpus
			finding.Evidence = append(finding.Evidence, "Scores from other data can neither confirm nor refute the paper's.")
		}
		findings = append(findings, finding)
	}
	return findings, nil
}

// trial gathers the parts of one claim. Each rule is a method that adds its
// parts and its evidence, and returns itself in words.
type trial struct {
	table    Table // the one that the rule reads, if any
	study    *results.Study
	parts    []Verdict
	evidence []string
	// untested is set by a rule whose parts have no measure of uncertainty, so
	// that one failing among others that hold may be noise.
	untested bool
}

func (c *trial) add(part Verdict) { c.parts = append(c.parts, part) }

func (c *trial) say(format string, args ...any) {
	if sentence := fmt.Sprintf(format, args...); sentence != "" && !slices.Contains(c.evidence, sentence) {
		c.evidence = append(c.evidence, sentence)
	}
}

// find returns the one setup that fits a pattern. If several do, it says so and returns none.
func (c *trial) find(pattern papers.Pattern, metric, task string) results.Setup {
	setup, err := c.study.Find(pattern, metric, task)
	if err != nil {
		c.say("%v.", err)
	}
	return setup
}

func (c *trial) count(part Verdict) int {
	return len(slices.DeleteFunc(slices.Clone(c.parts), func(v Verdict) bool { return v != part }))
}

func (c *trial) conclude() (Verdict, []string) {
	missing, held := c.count(NotRun), c.count(Reproduced)
	if missing == len(c.parts) {
		if c.evidence == nil {
			c.say("This run has no records for it.")
		}
		return NotRun, c.evidence
	}
	if missing > 0 {
		c.say("No records for %d of its %d parts.", missing, len(c.parts))
	}
	failed := c.count(NotReproduced) > 0 && (!c.untested || held == 0)
	return decide(held == len(c.parts), failed), c.evidence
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
