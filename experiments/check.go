package experiments

import (
	"context"

	"sentbench/datasets/corpus"
	"sentbench/harness"
)

// checkJob runs before any training. Its inputs are all the steps that read
// data, so damaged data shows first; it adds that each corpus suits its models.
type checkJob struct {
	Models []trainJob

	blame []func(error) error // places each model's error in its study
}

func (j checkJob) run(_ context.Context, w *harness.Work) error {
	type vocabulary struct {
		dir                string
		minCount, maxWords int
	}
	sizes := map[vocabulary]int{}
	for i, m := range j.Models {
		v := vocabulary{w.Input(m.corpus), m.Settings.MinCount, m.Settings.MaxWords}
		if _, known := sizes[v]; !known {
			c, err := corpus.OpenFrequent(v.dir, v.minCount, v.maxWords)
			if err != nil {
				return j.blame[i](err)
			}
			if err := c.Close(); err != nil {
				return err
			}
			sizes[v] = len(c.Words)
		}
		if err := m.model.Check(m.Settings, sizes[v]); err != nil {
			return j.blame[i](err)
		}
	}
	return nil
}

// factsJob copies a source's facts, so that a cached run need not open its vectors.
type factsJob struct{ source *harness.Step }

func (j factsJob) run(_ context.Context, w *harness.Work) error {
	facts, err := readJSON[sourceFacts](w.Input(j.source), factsFile)
	if err != nil {
		return err
	}
	return writeJSON(w.Dir, factsFile, facts)
}
