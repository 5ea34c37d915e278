package models

import (
	"context"

	"sentbench/configs/settings"
	"sentbench/datasets/corpus"
	"sentbench/wordvec/internal/factor"
)

func init() {
	register(factorisation("pmi",
		settings.Schema{{Key: "shift", Default: "5", Least: 1e-9, Most: 1e12, Ours: true}},
		func(v settings.Values) factor.Association { return factor.PMI(v.Float("shift")) }))
	register(factorisation("sif-m",
		settings.Schema{
			{Key: "a", Default: "0.001", Least: 1e-9, Most: 1000, Ours: true},
			{Key: "log_z", Default: "13", Most: 100},
		},
		func(v settings.Values) factor.Association { return factor.M(v.Float("a"), v.Float("log_z")) }))
}

// factorisation returns a model that factorises a matrix of associations. own
// declares the settings that association reads.
func factorisation(name string, own settings.Schema, association func(settings.Values) factor.Association) Model {
	shared := settings.Schema{
		stated(dimSetting, "200"),
		ours(windowSetting, "2"),
		ours(minCountSetting, "5"),
		stated(maxWordsSetting, "35000"),
	}
	train := func(ctx context.Context, c *corpus.Corpus, s Settings, workDir string) (*Result, error) {
		r, err := factor.Train(ctx, c, factor.Config{
			Association: association(s.Own), Dim: s.Dim, Window: s.Window, MinCount: s.MinCount, MaxWords: s.MaxWords, WorkDir: workDir,
		})
		if err != nil {
			return nil, err
		}
		return &Result{Vectors: r.Vectors, Spectrum: &Spectrum{NonZero: r.NonZero, Values: r.Values}}, nil
	}
	return Model{Name: name, Settings: append(shared, own...), Factorises: true, train: train}
}
