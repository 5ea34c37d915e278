package models

func init() {
	register(negativeSampling(Model{
		Name: "skipgram", Label: "Skip-gram", Stated: []string{"rate"},
		Description: Description{Input: "w_t, w_c", Output: "binary", Hypothesis: "s(h_wt·h'_wc)", Loss: "negative log"},
	}, word2vecVariant{rate: 0.025, nanoseconds: 730}))
}
