package sentvec

func init() {
	Register(Definition[learntWords]{
		Info: Info{
			Name:        "word-input-trans",
			Summary:     "the mean of word vectors that are tuned on the loss of input-trans",
			Description: Description{Input: "x_w", Output: "binary", Hypothesis: "sign(h_w·v), v a mean of word vectors", Loss: "zero-one"},
			Settings:    wordTransferSettings,
			Seeded:      true,
			Needs:       needsOutput,
			Check:       checkTransfer,
			Work:        learningWork,
		},
		Fit:   variant(scoreWithInputs).fitOffsets,
		Build: variant(scoreWithInputs).buildTunedMean,
	})
}
