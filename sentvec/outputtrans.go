package sentvec

func init() {
	Register(Definition[noisePlan]{
		Info: Info{
			Name:        "output-trans",
			Summary:     "a descent that scores with output vectors, pulled to the mean input vector",
			Description: Description{Input: "x_w", Output: "binary", Hypothesis: "sign(v·h'_w)", Loss: "zero-one"},
			Settings:    transferSettings,
			Seeded:      true,
			Needs:       needsOutput,
			Check:       checkTransfer,
			Work:        descentWork,
			sweeps:      true,
		},
		Fit:   variant(scoreWithOutputs).fitNoise,
		Build: variant(scoreWithOutputs).buildDescent,
	})
}
