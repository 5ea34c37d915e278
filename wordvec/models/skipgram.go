package models

func init() {
	register(negativeSampling("skipgram", stated(rateSetting, "0.025")))
}
