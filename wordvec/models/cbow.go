package models

func init() {
	register(negativeSampling("cbow", ours(rateSetting, "0.05")))
}
