package models

import (
	"sentbench/configs/settings"
	"sentbench/wordvec/internal/factor"
)

func init() {
	register(factorisation("sif-m",
		settings.Schema{
			{Key: "a", Default: "0.001", Least: 1e-9, Most: 1000, Ours: true},
			{Key: "log_z", Default: "13", Most: 100},
		},
		func(v settings.Values) factor.Association { return factor.M(v.Float("a"), v.Float("log_z")) }))
}
