package sentvec

import "sentbench/configs/settings"

// Settings holds a method's settings by key, as a user wrote them: {"lambda": "0.1"}.
type Settings map[string]string

type (
	// Setting declares one key that an encoder takes.
	Setting = settings.Setting
	// Values holds a checked value for each setting that an encoder declares.
	Values = settings.Values
)

// The usual kinds of setting.
const (
	Real  = settings.Real
	Whole = settings.Whole
	Text  = settings.Text
)

const lambdaKey = "lambda"

var (
	lambdaSetting = Setting{Key: lambdaKey, Help: "weight λ of the prior", Default: "0", Most: 1e6, Shown: true}
	sigma2Setting = Setting{Key: "sigma2", Help: "variance σ² of the prior", Default: "1", Least: 1e-6, Most: 1e6}
)
