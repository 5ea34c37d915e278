// Package synthetic makes up records for the tests of reports. Its numbers are
// planted, and say nothing about any method.
package synthetic

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"sentbench/harness/records"
	"sentbench/stats"
)

// Run is a manifest and records under construction.
type Run struct {
	Manifest records.Manifest
	Set      records.Set
	random   *rand.Rand
}

// New starts a run whose profile allows verdicts.
func New() *Run {
	return &Run{random: rand.New(rand.NewPCG(1, 2)), Manifest: records.Manifest{
		Version: "test", Command: []string{"sentbench", "run", "--set", "sources.dim=[2, 3]"},
		Profile: records.Profile{Name: "synthetic", Corpus: "made-up", Verdicts: true},
	}}
}

// describe lists a cell's study, source, method and task in the manifest. A
// source is trained, and its label starts with its model, unless it is "loaded".
func (r *Run) describe(cell records.Cell) {
	i := slices.IndexFunc(r.Manifest.Studies, func(s records.Study) bool { return s.Name == cell.Study })
	if i < 0 {
		i = len(r.Manifest.Studies)
		r.Manifest.Studies = append(r.Manifest.Studies, records.Study{Name: cell.Study})
	}
	study := &r.Manifest.Studies[i]
	if _, known := study.Source(cell.Source); !known {
		model, _, _ := strings.Cut(cell.Source, "(")
		source := records.Source{Label: cell.Source, Origin: records.Trained, Model: model, Corpus: "made-up", Tokens: 50_000_000}
		if model == "loaded" {
			source = records.Source{Label: cell.Source, Origin: records.Loaded}
		}
		study.Sources = append(study.Sources, source)
	}
	if !slices.Contains(study.Methods, cell.Method) {
		study.Methods = append(study.Methods, cell.Method)
	}
	if !slices.Contains(study.Tasks, cell.Task) {
		study.Tasks = append(study.Tasks, cell.Task)
	}
}

// Add records metrics of a cell.
func (r *Run) Add(cell records.Cell, metrics map[string]float64) {
	r.describe(cell)
	for metric, value := range metrics {
		r.Set.Add(cell, metric, value)
	}
}

// Classify records a classifier that is right on the first items only, so two
// cells differ on exactly the items between their accuracies.
func (r *Run) Classify(cell records.Cell, items int, accuracy, validation float64) {
	outcome := records.Items{Cell: cell, Gold: make([]float64, items), Predicted: make([]float64, items)}
	for i := range items {
		outcome.Gold[i], outcome.Predicted[i] = float64(i%2), float64((i+1)%2)
		if float64(i) < math.Round(accuracy*float64(items)) {
			outcome.Predicted[i] = outcome.Gold[i]
		}
	}
	r.Set.Items = append(r.Set.Items, outcome)
	r.Add(cell, map[string]float64{
		"accuracy": stats.Accuracy(outcome.Gold, outcome.Predicted), "macro_f1": stats.MacroF1(outcome.Gold, outcome.Predicted),
		"cv_accuracy": validation, "chosen_c": math.Pow(10, float64(cell.Seed%2)), "chosen_unit_length": 1, "coverage": 0.95, "empty_texts": 2,
	})
}

// Correlate records cosines that are the gold scores plus noise of the given size.
func (r *Run) Correlate(cell records.Cell, items int, noise float64) {
	outcome := records.Items{Cell: cell}
	for i := range items {
		gold := float64(i%6) / 5
		outcome.Gold = append(outcome.Gold, gold)
		outcome.Predicted = append(outcome.Predicted, gold+noise*(r.random.Float64()-0.5))
	}
	pearson, _ := stats.Pearson(outcome.Gold, outcome.Predicted)
	spearman, _ := stats.Spearman(outcome.Gold, outcome.Predicted)
	r.Set.Items = append(r.Set.Items, outcome)
	r.Add(cell, map[string]float64{"pearson": pearson, "spearman": spearman, "coverage": 0.98, "empty_texts": 0})
}

// Papers returns every built-in study, with about items test items in a task.
func Papers(items int) *Run {
	r := New()
	r.transfer(items)
	r.sts()
	r.matrices()
	r.theory()
	r.Manifest.Studies[0].Description, r.Manifest.Studies[0].Config = "Text classification", "name: transfer\n"
	r.Manifest.Studies[0].Ours = []records.Setting{{Key: "folds", Value: "5", Note: "stratified"}}
	r.Manifest.Models = []records.Model{{Name: "avg", Input: "1", Output: "ℝ^d", Hypothesis: "v", Loss: "root L2"}}
	r.Manifest.Data = []records.Dataset{{Name: "a", Credit: "Made up."}, {Name: "b", Credit: "Made up."}, {Name: "c", Terms: "none"}}
	return r
}

func (r *Run) transfer(items int) {
	for s, source := range []string{"skipgram", "cbow"} {
		for m, method := range []string{"avg", "idf-avg", "input-trans", "output-trans"} {
			settings := []string{"lambda=0", "lambda=0.01", "lambda=0.1", "lambda=1", "lambda=10"}
			if m >= 2 {
				settings[0] = "select=lambda"
			}
			for p, params := range settings {
				for t, task := range []string{"20news", "imdb", "subj"} {
					for seed := 1; seed <= 3; seed++ {
						accuracy := 0.71 + 0.1*float64(t) - 0.03*float64(s) - []float64{0, 0.025, 0.004, -0.002}[m] - 0.002*float64(p) + 0.003*r.random.Float64()
						r.Classify(records.Cell{Study: "transfer", Source: source, Method: method, Params: params, Task: task, Seed: seed}, items, accuracy, accuracy)
					}
				}
			}
		}
	}
}

func (r *Run) sts() {
	for s, source := range []string{"glove", "skipgram", "loaded"} {
		scores := map[string][]float64{}
		for m, method := range []string{"avg", "avg+pcr", "sif", "sif+pcr"} {
			cell := records.Cell{Study: "sts", Source: source, Method: method, Seed: 1}
			if m >= 2 {
				cell.Params = "a=0.001;frequencies=enwiki-vocab"
			}
			for t := range 19 {
				cell.Task = fmt.Sprintf("sts%d/part-%d", 12+t/5, t%5)
				score := 0.3 + 0.05*float64(s) + 0.03*float64(t*7%11) + []float64{0, 0.09, 0.1, 0.12}[m] + 0.06*r.random.Float64()
				scores[method] = append(scores[method], score)
				r.Add(cell, map[string]float64{"pearson": score, "spearman": score - 0.01, "coverage": 0.97, "empty_texts": 0, "frequency_coverage": 0.99})
			}
			for g, group := range []string{"sts12", "sts13", "sts14", "sts15", "all"} {
				part := scores[method]
				cell.Task = group
				if group != "all" {
					part = part[5*g : min(19, 5*g+5)]
				}
				mean := stats.Mean(part)
				r.Add(cell, map[string]float64{"pearson_mean": mean, "pearson_weighted": mean + 0.01, "pearson_pooled": mean - 0.02})
			}
		}
		for _, pair := range [][2]string{{"sif", "avg"}, {"sif+pcr", "avg+pcr"}} {
			test, _ := stats.Wilcoxon(scores[pair[0]], scores[pair[1]])
			r.Add(records.Cell{Study: "sts", Source: source, Method: pair[0] + ">" + pair[1], Task: "all", Seed: 1},
				map[string]float64{"wilcoxon_p": test.PGreater, "wilcoxon_w": test.WPlus, "wilcoxon_n": float64(test.N)})
		}
	}
}

// Words records a source's word-level scores in the study "matrices".
func (r *Run) Words(source string, similarity, analogy float64) {
	cell := records.Cell{Study: "matrices", Source: source, Method: "words", Task: "wordsim353", Seed: 1}
	r.Add(cell, map[string]float64{"spearman": similarity, "coverage": 0.9})
	cell.Task = "analogy"
	r.Add(cell, map[string]float64{"accuracy": analogy, "coverage": 0.6, "questions": 12000})
	cell.Task = "matrix"
	r.Add(cell, map[string]float64{"nonzero_cells": 6e6, "sigma_first": 500, "sigma_last": 80})
}

func (r *Run) matrices() {
	for _, window := range []float64{2, 5} {
		r.Words(fmt.Sprintf("pmi(window=%g)", window), 0.62+0.01*window, 0.3-0.004*window)
		for logZ := 9.0; logZ <= 17; logZ++ {
			fall := 0.003 * (logZ - 11 - window) * (logZ - 11 - window)
			r.Words(fmt.Sprintf("sif-m(log_z=%g;window=%g)", logZ, window), 0.57+0.01*window-fall, 0.22+0.005*window-fall)
		}
	}
}

func (r *Run) theory() {
	add := func(study, method, params string, metrics map[string]float64) {
		r.Add(records.Cell{Study: study, Source: "skipgram", Method: method, Params: params, Task: "texts", Seed: 1}, metrics)
	}
	for _, method := range []string{"input-trans", "output-trans"} {
		for i, lambda := range []string{"0.01", "0.1", "1", "10"} {
			risk := 0.36 + 0.04*float64(i)
			add("bound", method, "lambda="+lambda, map[string]float64{
				"bound": risk + 0.08, "empirical_risk": risk, "heldout_risk": risk + 0.015, "kl": 4 / float64(1+i*i),
				"share_below_chance": 0.9 - 0.3*float64(i), "share_holding": 0.99, "texts": 400,
			})
		}
	}
	for i, direction := range []string{"random", "sif"} {
		ratio := 1.1 + float64(i)
		add("arguments", "partition", "direction="+direction, map[string]float64{
			"z_mean": 1e5 * ratio, "z_spread": 0.05, "z_over_n": ratio, "share_z_at_least_n": 0.6 + 0.4*float64(i), "words": 1e5,
		})
	}
	for _, a := range []float64{1e-4, 1e-3} {
		add("arguments", "alpha", fmt.Sprint("a=", a), map[string]float64{"alpha_premise": 1 / (1 + a*1.1e5), "alpha_claimed": 1e8 / (1e8 + 1)})
	}
	for _, radius := range []float64{0, 0.25, 0.5, 0.75, 1} {
		add("arguments", "linearisation", fmt.Sprint("r=", radius), map[string]float64{"gap_per_token": 0.1 * radius * radius, "gain_per_token": radius})
	}
	add("arguments", "map", "", map[string]float64{"cosine_sif": 0.4, "cosine_centred_sif": 0.95})
}
