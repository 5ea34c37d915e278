package models

func init() {
	register(negativeSampling(Model{
		Name: "cbow", Label: "CBoW",
		Description: Description{Input: "context C, w_t", Output: "binary", Hypothesis: "s(mean(h_wc)·h'_wt)", Loss: "negative log"},
	}, word2vecVariant{cbow: true, rate: 0.05, nanoseconds: 650}))
}
