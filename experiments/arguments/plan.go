package arguments

import (
	"fmt"

	"sentbench/configs/settings"
	"sentbench/datasets"
	"sentbench/experiments/kind"
	"sentbench/harness/records"
	"sentbench/sentvec"
	"sentbench/sentvec/critique"
)

var (
	relative = records.Tolerance{Relative: 1}
	noisy    = records.Tolerance{Relative: 5}
)

func init() {
	kind.Register(kind.Kind{
		Name: "arguments", Shapes: []datasets.Kind{datasets.Pairs, datasets.Labelled},
		Settings: append(settings.Schema{
			{Key: "frequencies", Kind: settings.Text, Default: sentvec.AutoFrequencies, Help: "where p(w) comes from"},
			{Key: "encoding", Kind: settings.Text, Help: "of a file of frequencies"},
		}, critique.Schema...),
		Metrics: []records.Metric{
			{Name: "z_mean", Tolerance: relative},
			{Name: "z_spread", Tolerance: noisy},
			{Name: "z_over_n", Tolerance: relative},
			{Name: "share_z_at_least_n", Tolerance: records.Tolerance{Base: 5}},
			{Name: "words", Tolerance: records.Tolerance{Exact: true}},
			{Name: "alpha_premise", Tolerance: relative},
			{Name: "alpha_claimed"},
			{Name: "gap_per_token", Tolerance: noisy},
			{Name: "gain_per_token"},
			{Name: "cosine_sif"},
			{Name: "cosine_centred_sif"},
		},
		LeadingWords: func(*kind.Task) int { return kind.AllWords }, // Z is a sum over the vocabulary
		Plan:         plan,
	})
}

func plan(s *kind.Study) ([]kind.Scoring, error) {
	protocol, err := critique.NewSettings(s.Settings)
	if err != nil {
		return nil, err
	}
	sif, err := sentvec.Parse("sif", sentvec.Settings{"frequencies": s.Settings.Text("frequencies")})
	if err != nil {
		return nil, err
	}
	var scorings []kind.Scoring
	for _, source := range s.Sources {
		m, err := s.NewMethod(source, sif)
		if err != nil {
			return nil, err
		}
		for _, t := range s.Tasks {
			for _, seed := range source.Seeds {
				j := job{m.Encoding(seed), source.Inputs[t], protocol, seed}
				step := m.Step("arguments", j, t)
				step.Label = fmt.Sprintf("%s by %s, seed %d", t.Name, source.Label, seed)
				step.Memory += source.Bytes(source.Words)
				step.Seconds += j.seconds(source)
				scorings = append(scorings, kind.Scoring{Step: step, Cells: j.cells(source, t)})
			}
		}
	}
	return scorings, nil
}

// cells names the job's scores, in the order in which it writes them.
func (j job) cells(source *kind.Source, t *kind.Task) []records.Cell {
	var cells []records.Cell
	add := func(method, params string) {
		cells = append(cells, records.Cell{Source: source.Label, Method: method, Params: params, Task: t.Name, Seed: j.SampleSeed})
	}
	add("partition", "direction=random")
	add("partition", "direction=sif")
	for _, a := range j.Protocol.AlphaAt {
		add("alpha", "a="+records.FormatFloat(a))
	}
	for _, radius := range j.Protocol.Radii {
		add("linearisation", "r="+records.FormatFloat(radius))
	}
	add("map", "")
	return cells
}

// seconds estimates the passes over a source's vocabulary.
func (j job) seconds(source *kind.Source) float64 {
	const perProduct, perExponential, mapSteps = 3e-11, 7e-9, 8
	p := j.Protocol
	products := 2*p.Directions + p.GapSentences + 2*mapSteps*p.MAPSentences
	exponentials := 2*p.Directions + p.GapSentences*len(p.Radii) + mapSteps*p.MAPSentences
	return float64(source.Words) * (perProduct*float64(products)*float64(source.Dim) + perExponential*float64(exponentials))
}
