package table_test

import (
	"os"

	"sentbench/reports/table"
)

func scores() *table.Table {
	t := &table.Table{Name: "scores", Title: "Scores", Notes: []string{"Mean ± sd."}, Columns: []table.Column{
		{Head: "method"},
		{Group: "reviews", Head: "accuracy", Kind: table.Number},
		{Group: "reviews", Head: "macro-F1", Kind: table.Number},
	}}
	t.Add("avg", "0.81 ± 0.01", "0.80")
	t.Rule()
	t.Add("sif+pcr", "0.84 ± 0.02", "0.83")
	return t
}

func ExampleTable_Terminal() {
	_ = scores().Terminal(os.Stdout)
	// Output:
	// Scores
	// ───────────────────────────
	//          reviews
	// method    accuracy macro-F1
	// ───────────────────────────
	// avg      0.81±0.01     0.80
	// sif+pcr  0.84±0.02     0.83
	// ───────────────────────────
	// Mean ± sd.
}

func ExampleTable_Markdown() {
	_ = scores().Markdown(os.Stdout)
	// Output:
	// **Scores**
	//
	// | method | reviews: accuracy | reviews: macro-F1 |
	// | :-- | --: | --: |
	// | avg | 0.81 ± 0.01 | 0.80 |
	// | sif+pcr | 0.84 ± 0.02 | 0.83 |
	//
	// Mean ± sd.
}

// A long name in the first column becomes a heading, so that the table stays in one piece.
func ExampleTable_Terminal_longNames() {
	t := &table.Table{Nested: true, Columns: []table.Column{{Head: "source"}, {Head: "method"}, {Head: "score", Kind: table.Number}, {Head: "vs. leader"}}}
	t.Add("wiki-news-300d-1M-subword-finetuned-on-tickets.vec", "avg", "0.81", "cannot be told apart")
	t.Add("wiki-news-300d-1M-subword-finetuned-on-tickets.vec", "sif", "0.84", "leader")
	t.Add("none", "tfidf", "0.70", "worse")
	_ = t.Terminal(os.Stdout)
	// Output:
	// ────────────────────────────────────
	// method   score  vs. leader
	// ────────────────────────────────────
	// wiki-news-300d-1M-subword-finetuned-on-tickets.vec
	//   avg     0.81  cannot be told apart
	//   sif     0.84  leader
	// none
	//   tfidf   0.70  worse
	// ────────────────────────────────────
}
