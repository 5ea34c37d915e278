package sentvec

// Seconds roughly estimates the CPU time that fitting and encoding take.
func (m *Method) Seconds(texts int, tokens int64, dim int) float64 {
	const valuesPerSecond, distinctShare, gatherCost = 6e10, 0.6, 4
	if m.Lexical() {
		return 2e-8 * float64(tokens)
	}
	words := distinctShare * float64(tokens) / float64(max(1, texts))
	rows := gatherCost * words
	if m.encoder.Work != nil {
		rows = m.encoder.Work(m.values, words)
	}
	rows += float64(len(m.after) * dim)
	return float64(texts) * rows * float64(dim) / valuesPerSecond
}
