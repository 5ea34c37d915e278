package sentvec

func init() {
	Register(Definition[learntWords]{
		Info: Info{
			Name:        "word-output-trans",
			Summary:     "the mean of word vectors that are tuned on the loss of output-trans",
			Description: Description{Input: "x_w", Output: "binary", Hypothesis: "sign(v·h'_w), v a mean of word vectors", Loss: "zero-one"},
			Settings:    wordTransferSettings,
			Seeded:      true,
			Needs:       needsOutput,
			Check:       checkTransfer,
			Work:        learningWork,
		},
		Fit:   variant(scoreWithOutputs).fitOffsets,
		Build: variant(scoreWithOutputs).buildTunedMean,
	})
}
