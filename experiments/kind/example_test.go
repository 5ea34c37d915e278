package kind_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"sentbench/datasets"
	"sentbench/datasets/table"
	"sentbench/datasets/task"
	"sentbench/experiments"
	"sentbench/experiments/kind"
	"sentbench/experiments/steps"
	"sentbench/harness"
	"sentbench/harness/records"
	"sentbench/harness/step"
	"sentbench/sentvec"
	"sentbench/stats"
	"sentbench/wordvec"
)

// In a package of its own, everything down to the type job would be in plan.go.

const triplets datasets.Kind = "triplets"

func init() {
	kind.Register(kind.Kind{
		Name: "triplets", Shapes: []datasets.Kind{triplets}, InEval: true, TakesMethods: true,
		Metrics: append([]records.Metric{
			{Name: "accuracy", Role: records.Main, Better: records.Higher, Statistic: stats.MetricAccuracy},
		}, kind.TextCoverage()...),
		Shape: shape, Plan: plan,
	})
}

// shape is a table with the columns anchor, positive and negative. Triplet i is texts 3i to 3i+2.
var shape = &task.Shape{
	Holds: "triplets",
	Columns: func(h table.Header, _ task.Columns) []table.Column {
		if !h.Has("anchor") {
			return nil
		}
		return []table.Column{{Role: "anchor"}, {Role: "positive"}, {Role: "negative"}}
	},
	Build: func(files []*task.File, _ task.Columns) (*task.Task, error) {
		t := &task.Task{Kind: triplets}
		for _, row := range files[0].Rows {
			t.Texts = append(t.Texts, row.Cells[:3]...)
		}
		return t, nil
	},
}

func plan(s *kind.Study) ([]kind.Scoring, error) {
	return s.Each("triplets", func(e steps.Encoding, in steps.Input, _ *kind.Task) step.Job { return job{e, in} }), nil
}

// job asks of each triplet whether the anchor is nearer to the positive text than to the negative one.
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
	var scores []steps.Score
	err = texts.Embed(ctx, nil, func(_ int, e sentvec.Embedding) error {
		items := &records.Items{}
		for i := 0; i < e.Vectors.Rows; i += 3 {
			anchor, right := e.Vectors.Row(i), 0.0
			if wordvec.Cosine(anchor, e.Vectors.Row(i+1)) > wordvec.Cosine(anchor, e.Vectors.Row(i+2)) {
				right = 1
			}
			items.Gold = append(items.Gold, 1)
			items.Predicted = append(items.Predicted, right)
		}
		values := texts.Coverage(e.FrequencyCoverage)
		values["accuracy"] = stats.Accuracy(items.Gold, items.Predicted)
		scores = append(scores, steps.Score{Values: values, Items: items})
		return nil
	})
	if err != nil {
		return err
	}
	return steps.WriteScores(w, scores...)
}

// A whole kind of evaluation, with a shape of task of its own. Nothing else in the program knows of it.
func ExampleRegister() {
	dir, err := os.MkdirTemp("", "cache")
	if err != nil {
		log.Print(err)
		return
	}
	defer os.RemoveAll(dir)
	cache, err := harness.OpenCache(dir)
	if err != nil {
		log.Print(err)
		return
	}
	defer cache.Close()

	results, err := experiments.Run(context.Background(), experiments.Options{Cache: cache, Eval: &experiments.Eval{
		Vectors: []string{"testdata/vectors.txt"},
		Tasks:   []string{"testdata/triplets.csv", "testdata/pairs.csv"},
	}})
	if err != nil {
		log.Print(err)
		return
	}
	for _, r := range results.Records {
		if r.Metric == "accuracy" || r.Metric == "spearman" {
			fmt.Printf("%s %s %.2f\n", r.Task, r.Metric, r.Value)
		}
	}
	// Output:
	// pairs.csv spearman 1.00
	// triplets.csv accuracy 0.75
}
