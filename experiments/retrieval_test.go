package experiments

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"sentbench/harness/records"
)

func TestPairsAndRetrievalMatchOtherTools(t *testing.T) {
	o := withMirror(t, Eval{Vectors: []string{gloveSubset}, Tasks: []string{"mrpc", "nfcorpus"}})
	checked := 0
	for _, row := range expectedRows(t, "tasks-glove-6b-50d.csv") {
		if row[0] == "mrpc" || row[0] == "nfcorpus" {
			o.Eval = &Eval{Tasks: row[:1], Methods: row[1:2]}
			if row[1] == "avg" {
				o.Eval.Vectors = []string{gloveSubset}
			}
			expectNear(t, runOrFail(t, o), records.Cell{Task: row[0], Method: row[1]}, row[2], row[3], 1e-5)
			checked++
		}
	}
	if checked != 12 {
		t.Errorf("%d expected rows", checked)
	}
}

// With four words, most of the 150 documents tie, also at the tenth and the hundredth place.
func TestShufflingACorpusChangesNoScore(t *testing.T) {
	words := []string{"cat", "dog", "car", "bus"}
	for seed := range uint64(5) {
		random := rand.New(rand.NewPCG(seed, 0))
		record := func(id string) string {
			return fmt.Sprintf(`{"_id": %q, "text": "%s %s"}`, id, words[random.IntN(4)], words[random.IntN(4)])
		}
		var documents, queries []string
		judgements := "query-id\tcorpus-id\tscore\n"
		for i := range 150 {
			documents = append(documents, record(fmt.Sprint("d", i)))
			judgements += fmt.Sprintf("q%d\td%d\t%d\n", i%10, i, 1+random.IntN(2))
		}
		for i := range 10 {
			queries = append(queries, record(fmt.Sprint("q", i)))
		}
		score := func() []records.Record {
			random.Shuffle(len(documents), func(i, j int) { documents[i], documents[j] = documents[j], documents[i] })
			return runOrFail(t, withStudy(t, offline(t), map[string]string{
				"corpus.jsonl": strings.Join(documents, "\n"), "queries.jsonl": strings.Join(queries, "\n"), "qrels.tsv": judgements,
				"v.txt":  "cat 1 0.1 0\ndog 0.9 0.3 0.1\ncar 0 1 0.2\nbus 0.1 0.8 0.7\n",
				"s.yaml": "sources: [{vectors: v.txt}]\nmethods: [avg, idf-avg+pcr, tfidf, bm25]\ntasks: [{task: ./, name: mine}]\n",
			})).Records
		}
		first, second := score(), score()
		if len(first) < 4*3 || !slices.Equal(first, second) {
			t.Fatalf("seed %d:\n%v\n%v", seed, first, second)
		}
	}
}
