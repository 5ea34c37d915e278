package models

import (
	"sentbench/configs/settings"
	"sentbench/wordvec/internal/factor"
)

func init() {
	register(factorisation("pmi",
		settings.Schema{{Key: "shift", Default: "5", Least: 1e-9, Most: 1e12, Ours: true}},
		func(v settings.Values) factor.Association { return factor.PMI(v.Float("shift")) }))
}
