// Package retrieval scores sentence vectors by how near the top they rank the
// documents that answer each query. Every document is ranked, exactly.
package retrieval

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"sentbench/datasets"
	"sentbench/experiments/steps"
	"sentbench/harness/records"
	"sentbench/harness/step"
	"sentbench/sentvec"
	"sentbench/stats"
)

// The metrics, and how far down a ranking they look.
const (
	ndcg   = "ndcg_at_10"
	mrr    = "mrr_at_10"
	recall = "recall_at_100"

	firstPage = 10
	depth     = 100
)

// job scores one task under each variant of a method, which is fitted on the documents.
type job struct {
	steps.Encoding
	Input steps.Input
}

func (j job) Run(ctx context.Context, w *step.Work) error {
	texts, err := j.OpenTexts(ctx, w, j.Input)
	if err != nil {
		return err
	}
	defer texts.Encoder.Close()
	documents := texts.Task.Indices(datasets.Train)
	grades := make([]map[int]float64, len(texts.Task.Split)-len(documents)) // by query, then document
	for _, link := range texts.Task.Links {
		query := link.From - len(documents)
		if grades[query] == nil {
			grades[query] = map[int]float64{}
		}
		grades[query][link.To] = link.Grade
	}

	var scores []steps.Score
	err = texts.Embed(ctx, documents, func(_ int, e sentvec.Embedding) error {
		items := newItems(len(grades))
		found := func(query int, ranking []hit) { scoreQuery(items, query, ranking, grades[query]) }
		if err := search(ctx, e, len(documents), found); err != nil {
			return err
		}
		values := texts.Coverage(e.FrequencyCoverage)
		for metric, ofQueries := range items.Scores {
			values[metric] = stats.Mean(ofQueries)
		}
		scores = append(scores, steps.Score{Values: values, Items: items})
		return nil
	})
	if err != nil {
		return err
	}
	return steps.WriteScores(w, scores...)
}

// newItems makes room for each query's scores. Its gold value is the number of
// its most relevant document, and its prediction that of the first one found.
func newItems(queries int) *records.Items {
	column := func() []float64 { return make([]float64, queries) }
	return &records.Items{Gold: column(), Predicted: column(), Scores: map[string][]float64{ndcg: column(), mrr: column(), recall: column()}}
}

// scoreQuery uses linear gains and log₂ discounts, as trec_eval does.
func scoreQuery(items *records.Items, query int, ranking []hit, grades map[int]float64) {
	discount := func(place int) float64 { return math.Log2(float64(place + 2)) }
	ideal := slices.SortedFunc(maps.Keys(grades), func(a, b int) int { return cmp.Or(cmp.Compare(grades[b], grades[a]), a-b) })
	var gain, idealGain, reciprocalRank, recalled float64
	for place, document := range ideal[:min(firstPage, len(ideal))] {
		idealGain += grades[document] / discount(place)
	}
	for place, h := range ranking {
		grade, relevant := grades[h.document]
		if !relevant {
			continue
		}
		recalled++
		if place < firstPage {
			gain += grade / discount(place)
			reciprocalRank = max(reciprocalRank, 1/float64(place+1))
		}
	}
	items.Gold[query] = float64(ideal[0])
	items.Predicted[query] = float64(ranking[0].document)
	items.Scores[ndcg][query] = gain / idealGain
	items.Scores[mrr][query] = reciprocalRank
	items.Scores[recall][query] = recalled / float64(len(grades))
}
