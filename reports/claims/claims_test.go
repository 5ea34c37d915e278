package claims_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"sentbench/configs/papers"
	"sentbench/harness/records"
	"sentbench/reports/claims"
	"sentbench/reports/internal/synthetic"
	"sentbench/reports/results"
)

// table2 plants the accuracy and the cross-validated one of each cell; NaN leaves it out.
func table2(scores func(row papers.Row, task string, printed float64) (test, validation float64)) *synthetic.Run {
	run, table := synthetic.New(), papers.All()[0].Table("table2")
	for _, row := range table.Rows {
		for i, column := range table.Columns {
			if test, validation := scores(row, column.Task, *row.Printed[i]); !math.IsNaN(test) {
				run.Classify(records.Cell{Study: "transfer", Source: row.Source, Method: row.Method, Params: row.Params, Task: column.Task, Seed: 1}, 1000, test, validation)
			}
		}
	}
	return run
}

// shifted gives every cell 0.8, plus shift where the method or the source has part in its name.
func shifted(part string, shift float64) *synthetic.Run {
	return table2(func(row papers.Row, _ string, _ float64) (float64, float64) {
		if strings.Contains(row.Method+row.Source, part) {
			return 0.8 + shift, 0.8
		}
		return 0.8, 0.8
	})
}

// asPrinted is the paper's table, with a shift in the two cells of one row's method on SUBJ.
func asPrinted(shift float64) *synthetic.Run {
	return table2(func(row papers.Row, task string, printed float64) (float64, float64) {
		if row.Method == "input-trans" && task == "subj" {
			printed += shift
		}
		return printed, printed
	})
}

// sts plants SIF's lead on each of n tasks, without and with PCR.
func sts(n int, lead, leadWithPCR func(task float64) float64, sources ...string) *synthetic.Run {
	run := synthetic.New()
	for _, source := range sources {
		for task := range n {
			x := float64(task)
			for method, score := range map[string]float64{"avg": 0.5, "sif": 0.5 + lead(x), "avg+pcr": 0.6, "sif+pcr": 0.6 + leadWithPCR(x)} {
				run.Add(records.Cell{Study: "sts", Source: source, Method: method, Task: fmt.Sprint(task), Seed: 1}, map[string]float64{"pearson": score})
			}
		}
	}
	return run
}

func steady(lead float64) func(float64) float64 {
	return func(task float64) float64 { return lead * (1 + task/100) }
}

func wavering(task float64) float64 { return 0.01 * math.Cos(math.Pi*task) * (1 + task/100) }

// matrices plants PMI's score, and M's peak of 0.5, for windows 2 and 5.
func matrices(pmi, peak [2]float64, logZs ...float64) *synthetic.Run {
	run := synthetic.New()
	for i, window := range []int{2, 5} {
		run.Words(fmt.Sprintf("pmi(window=%d)", window), pmi[i], pmi[i])
		for _, logZ := range logZs {
			score := 0.5 - 0.01*math.Abs(logZ-peak[i])
			run.Words(fmt.Sprintf("sif-m(log_z=%g;window=%d)", logZ, window), score, score)
		}
	}
	return run
}

func alphas(values ...float64) *synthetic.Run {
	run := synthetic.New()
	for i, alpha := range values {
		run.Add(records.Cell{Study: "arguments", Source: "skipgram", Method: "alpha", Params: fmt.Sprint("a=", i), Seed: 1},
			map[string]float64{"alpha_premise": alpha, "alpha_claimed": 0.9999})
	}
	return run
}

func judge(t *testing.T, run *synthetic.Run, paper papers.Paper) []claims.Finding {
	t.Helper()
	findings, err := claims.Judge(t.Context(), paper, results.New(&run.Manifest, run.Set))
	if err != nil {
		t.Fatal(err)
	}
	return findings
}

func TestEachRuleCanGoEachWay(t *testing.T) {
	const yes, no, open, absent = claims.Reproduced, claims.NotReproduced, claims.Inconclusive, claims.NotRun
	// Output-trans. is the best on the test set, but cross-validation prefers the much worse Input-trans.
	luckyOnTest := table2(func(row papers.Row, _ string, _ float64) (float64, float64) {
		return 0.8 + map[string]float64{"input-trans": -0.05, "output-trans": 0.05}[row.Method], 0.8 + map[string]float64{"input-trans": 0.01}[row.Method]
	})
	onlyWindow2 := synthetic.New()
	onlyWindow2.Words("pmi(window=2)", 0.66, 0.29)
	onlyWindow2.Words("sif-m(log_z=13;window=2)", 0.60, 0.28)
	sweep := []float64{9, 11, 12, 13, 14, 15, 17}
	type pair = [2]float64

	for i, c := range []struct {
		claim string
		run   *synthetic.Run
		want  claims.Verdict
	}{
		{"Table 2's", asPrinted(0.01), yes},
		{"Table 2's", asPrinted(0.011), no},
		{"Table 2's", asPrinted(-0.011), no},
		{"Table 2's", asPrinted(math.NaN()), open},
		{"The manuscript's", asPrinted(0), absent},
		{"The best trans.", shifted("trans", -0.002), yes},
		{"The best trans.", shifted("trans", -0.01), open},
		{"The best trans.", shifted("trans", -0.04), no},
		{"The best trans.", luckyOnTest, no},
		{"IDF", shifted("idf", -0.03), yes},
		{"IDF", shifted("idf", -0.001), open},
		{"IDF", shifted("idf", 0.03), no},
		{"Skip-gram", shifted("cbow", -0.03), yes},
		{"Skip-gram", shifted("cbow", -0.004), open}, // p ≈ 0.036 before Holm's correction
		{"Skip-gram", shifted("cbow", 0.03), no},
		{"Table 1's scores for", onlyWindow2, yes},
		{"Table 1's scores for", matrices(pair{0.6, 0.6}, pair{13, 13}, 13), no},
		{"SIF beats", sts(19, steady(0.1), wavering, "glove", "skipgram"), yes},
		{"SIF beats", sts(19, steady(0.1), wavering, "loaded", "skipgram"), open},
		{"SIF beats", sts(19, wavering, wavering, "glove", "skipgram"), open},
		{"SIF beats", sts(19, steady(-0.1), wavering, "glove", "skipgram"), no},
		{"SIF beats", sts(4, steady(0.1), wavering, "glove", "skipgram"), open},
		{"SIF+PCR beats Avg+PCR at p < 0.02 with GloVe", sts(5, wavering, steady(0.02), "glove"), open},
		{"SIF's lead", sts(19, steady(0.1), steady(0.02), "glove", "skipgram"), yes},
		{"SIF's lead", sts(19, steady(0.02), steady(0.1), "glove", "skipgram"), no},
		{"SIF+PCR beats Avg+PCR at p < 0.02 with GloVe", sts(19, wavering, steady(0.02), "glove"), yes},
		{"SIF+PCR beats Avg+PCR at p < 0.02 with GloVe", sts(19, steady(0.1), wavering, "glove"), no},
		{"SIF+PCR beats Avg+PCR at p < 0.02 with SGNS", sts(19, wavering, steady(0.02), "glove"), absent},
		{"Word vectors from PMI", matrices(pair{0.6, 0.6}, pair{13, 13}, sweep...), yes},
		{"Word vectors from PMI", matrices(pair{0.6, 0.49}, pair{13, 13}, sweep...), open},
		{"Word vectors from PMI", matrices(pair{0.49, 0.49}, pair{9, 9}, sweep...), no},
		{"M's free constant", matrices(pair{}, pair{12, 14}, sweep...), yes},
		{"M's free constant", matrices(pair{}, pair{13, 15}, sweep...), open},
		{"M's free constant", matrices(pair{}, pair{11, 17}, sweep...), no},
		{"M's free constant", matrices(pair{}, pair{17, 17}, 12, 13, 14), open},
		{"M's free constant", matrices(pair{}, pair{13, 13}, 13), absent},
		{"SIF's model leaves", alphas(0.995, 0.999), yes},
		{"SIF's model leaves", alphas(0.995, 0.1), open},
		{"SIF's model leaves", alphas(0.01, 0.1), no},
	} {
		found := 0
		for _, paper := range papers.All() {
			paper.Claims = slices.DeleteFunc(slices.Clone(paper.Claims), func(claim papers.Claim) bool { return !strings.HasPrefix(claim.Text, c.claim) })
			paper.Tables = slices.Clone(paper.Tables)
			for i := range paper.Tables {
				paper.Tables[i].Data = nil // any corpus counts
			}
			for _, finding := range judge(t, c.run, paper) {
				if found++; finding.Verdict != c.want || finding.Evidence == nil {
					t.Errorf("case %d, %s: %s, want %s; %q", i, finding.Text, finding.Verdict, c.want, finding.Evidence)
				}
			}
		}
		if found != 1 {
			t.Errorf("case %d: %d claims start with %q", i, found, c.claim)
		}
	}
}

func TestEmptyRunHasEveryClaimNotRun(t *testing.T) {
	for _, paper := range papers.All() {
		findings := judge(t, synthetic.New(), paper)
		if len(findings) != len(paper.Claims) || slices.ContainsFunc(findings, func(f claims.Finding) bool { return f.Verdict != claims.NotRun }) {
			t.Errorf("%s: %+v", paper.Name, findings)
		}
	}
}

func TestUnfitProfilesGetNoVerdict(t *testing.T) {
	for _, profile := range []records.Profile{{Name: "ci"}, {Name: "demo", Generated: true, Verdicts: true}, {Generated: true}} {
		run := asPrinted(0)
		run.Manifest.Profile = profile
		if findings := judge(t, run, papers.All()[0]); findings != nil {
			t.Errorf("%+v has verdicts", profile)
		}
	}
}

func TestOnlyTheTablesOwnDataDecidesAnAbsoluteClaim(t *testing.T) {
	for _, c := range []struct {
		corpus, settings string
		shift            float64
		want             claims.Verdict
		evidence         string
	}{
		{"wikipedia", "share=1;max_tokens=0", 0, claims.Reproduced, "trained on wikipedia (dump of 2026-11-01, 50.0 million tokens, 1.1% of the paper's size)"},
		{"wikipedia", "", 0.02, claims.NotReproduced, "34 of 36 cells"},
		{"enwiki-20180801-pages-articles.xml.bz2", "", 0, claims.Reproduced, "enwiki-20180801"},
		{"enwiki-20180801-pages-articles1.xml-p10p30302.bz2", "", 0, claims.OtherCorpus, "36 of 36 cells"},
		{"wikipedia", "share=0.25", 0, claims.OtherCorpus, "36 of 36 cells"},
		{"wikipedia", "max_tokens=5e7", 0, claims.OtherCorpus, "36 of 36 cells"},
		{"wiki-50m", "", 0.02, claims.OtherCorpus, "34 of 36 cells"},
	} {
		run := asPrinted(c.shift)
		run.Manifest.Data = []records.Dataset{{Name: "wikipedia", Credit: "Wikipedia contributors, dump of 2026-11-01"}}
		for i := range run.Manifest.Studies[0].Sources {
			source := &run.Manifest.Studies[0].Sources[i]
			source.Name, source.Corpus, source.Settings = source.Label, c.corpus, records.ParseParams(c.settings).Values()
		}
		findings := judge(t, run, papers.All()[0])
		if got := findings[0]; got.Verdict != c.want || !strings.Contains(strings.Join(got.Evidence, " "), c.evidence) {
			t.Errorf("%s %s: %s; %q", c.corpus, c.settings, got.Verdict, got.Evidence)
		}
		if slices.ContainsFunc(findings[1:], func(f claims.Finding) bool { return f.Verdict == claims.OtherCorpus }) {
			t.Errorf("%s: a pattern, or a table that was not run, is on another corpus", c.corpus)
		}
	}
}

func TestRankAgreementNamesTheRowThatMoves(t *testing.T) {
	run := table2(func(row papers.Row, task string, printed float64) (float64, float64) {
		if row.Method == "input-trans" && row.Source == "cbow" && task != "subj" {
			printed += 0.1 // from last to first
		}
		return printed - 0.05, 0
	})
	got := claims.Fill(papers.All()[0].Table("table2"), results.New(&run.Manifest, run.Set)).RankAgreement()
	// The correlations are SciPy's.
	if !strings.Contains(got, "20news 0.53, IMDb 0.53, SUBJ 1.00.") || !strings.HasSuffix(got, ": Input-trans. on CBoW (7.3).") {
		t.Error(got)
	}
}

func TestPartOfAYearIsNotThePapersYear(t *testing.T) {
	year := []string{"answers-forums", "answers-students", "belief", "headlines", "images"}
	for tasks, want := range map[int]bool{2: false, 5: true} {
		run := synthetic.New()
		cell := records.Cell{Study: "arora", Source: "loaded", Method: "sif+pcr"}
		for _, task := range year[:tasks] {
			cell.Task = "sts15/" + task
			run.Add(cell, map[string]float64{"pearson": 0.717})
		}
		cell.Task = "sts15"
		run.Add(cell, map[string]float64{"pearson_mean": 0.717})
		table := claims.Fill(papers.All()[2].Table("arora-table1-sts"), results.New(&run.Manifest, run.Set))
		if filled := table.Ran() != nil; filled != want {
			t.Errorf("with %d of the year's tasks, the row is filled: %v", tasks, filled)
		}
	}
}
