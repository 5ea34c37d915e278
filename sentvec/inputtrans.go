package sentvec

func init() {
	Register(Definition[noisePlan]{
		Info: Info{
			Name:        "input-trans",
			Summary:     "a descent that scores with input vectors, pulled to the mean output vector",
			Description: Description{Input: "x_w", Output: "binary", Hypothesis: "sign(h_w·v)", Loss: "zero-one"},
			Settings:    transferSettings,
			Seeded:      true,
			Needs:       needsOutput,
			Check:       checkTransfer,
			Work:        descentWork,
			sweeps:      true,
		},
		Fit:   variant(scoreWithInputs).fitNoise,
		Build: variant(scoreWithInputs).buildDescent,
	})
}
