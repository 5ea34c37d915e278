package words

import (
	"math"

	"sentbench/datasets"
	"sentbench/experiments/kind"
	"sentbench/harness/records"
	"sentbench/harness/step"
	"sentbench/stats"
	"sentbench/wordvec/wordscore"
)

func init() {
	kind.Register(kind.Kind{
		Name: "words", Shapes: []datasets.Kind{datasets.WordPairs, datasets.Analogies}, InEval: true, WholeWords: true, Partial: true,
		Metrics: []records.Metric{
			{Name: "spearman", Title: "Spearman", Role: records.Main, Better: records.Higher, Percent: true, Statistic: stats.MetricSpearman},
			{Name: "accuracy", Role: records.Main, Better: records.Higher, Percent: true, Statistic: stats.MetricAccuracy},
			kind.Coverage(),
			{Name: "questions", Role: records.Coverage, Better: records.Higher, Tolerance: records.Tolerance{Exact: true}},
			// Only a cell within rounding of zero can come or go.
			{Name: "nonzero_cells", Title: "non-zero cells", Tolerance: records.Tolerance{Relative: 0.01}},
			{Name: "sigma_first", Title: "first σ", Tolerance: records.Tolerance{Relative: 1}},
			{Name: "sigma_last", Title: "last σ", Tolerance: records.Tolerance{Relative: 1}},
		},
		LeadingWords: func(t *kind.Task) int {
			if t.Kind == datasets.Analogies {
				return wordscore.AnalogyWords
			}
			return 0
		},
		Plan: plan, Summarise: summarise,
	})
}

// model is a source under one of its seeds.
type model struct {
	*kind.Source
	seed int
}

// modelsOf lists the distinct vectors of a study. Only training is random here, so other seeds have no cells.
func modelsOf(s *kind.Study) []model {
	var models []model
	for _, source := range s.Sources {
		for _, seed := range source.TrainingSeeds() {
			models = append(models, model{source, seed})
		}
	}
	return models
}

func cell(source model, task string) records.Cell {
	return records.Cell{Source: source.Label, Method: records.WordsMethod, Task: task, Seed: source.seed}
}

// secondsPerWord is the cost of indexing a vocabulary.
const secondsPerWord = 2e-7

func plan(s *kind.Study) ([]kind.Scoring, error) {
	var scorings []kind.Scoring
	for _, t := range s.Tasks {
		if t.Kind == datasets.Analogies {
			scorings = append(scorings, planAnalogies(modelsOf(s), t))
			continue
		}
		for _, source := range modelsOf(s) {
			scorings = append(scorings, kind.Scoring{
				Step: &step.Step{
					Job: pairsJob{source.WordVectorsFor(source.seed), source.Inputs[t].Task}, Kind: "words", Label: t.Name + " by " + source.Label,
					Memory: source.Memory(int64(t.Texts)), Seconds: secondsPerWord * float64(source.Words),
				},
				Cells: []records.Cell{cell(source, t.Name)},
			})
		}
	}
	return scorings, nil
}

func planAnalogies(sources []model, t *kind.Task) kind.Scoring {
	j := analogiesJob{Task: sources[0].Inputs[t].Task}
	s := &step.Step{Kind: "words", Label: t.Name}
	var cells []records.Cell
	for _, source := range sources {
		j.Vectors = append(j.Vectors, source.WordVectorsFor(source.seed))
		j.Names = append(j.Names, source.Label)
		cells = append(cells, cell(source, t.Name))
		rows := min(source.Words, wordscore.AnalogyWords)
		s.Memory = max(s.Memory, source.Memory(int64(t.Texts))+3*source.Bytes(rows))
		s.Seconds += secondsPerWord*float64(source.Words) + float64(t.Texts)*float64(rows)*(1e-9+5e-12*float64(source.Dim))
	}
	s.Job = j
	return kind.Scoring{Step: s, Cells: cells}
}

func summarise(s *kind.Study, set *records.Set) error {
	poolAnalogies(s, set)
	for _, source := range modelsOf(s) {
		if spectrum := source.Facts.Spectrum; spectrum != nil {
			matrix := cell(source, records.MatrixTask)
			set.Add(matrix, "nonzero_cells", float64(spectrum.NonZero))
			set.Add(matrix, "sigma_first", spectrum.Values[0])
			set.Add(matrix, "sigma_last", spectrum.Values[len(spectrum.Values)-1])
		}
	}
	return nil
}

// poolAnalogies scores each source's analogy tasks as one, if there are several.
func poolAnalogies(s *kind.Study, set *records.Set) {
	pool := records.Task{Name: records.PooledAnalogy}
	for _, t := range s.Tasks {
		if t.Kind == datasets.Analogies {
			pool.Pools = append(pool.Pools, t.Name)
		}
	}
	if len(pool.Pools) < 2 {
		return
	}
	s.Pools = append(s.Pools, pool)
	values := map[records.Key]float64{}
	for _, r := range set.Records {
		values[r.Key()] = r.Value
	}
	for _, source := range modelsOf(s) {
		var asked, scored, correct float64
		for _, task := range pool.Pools {
			value := func(metric string) float64 { return values[records.Key{Cell: cell(source, task), Metric: metric}] }
			scored += value("questions")
			asked += math.Round(value("questions") / value("coverage"))
			correct += math.Round(value("questions") * value("accuracy"))
		}
		pooled := cell(source, pool.Name)
		set.Add(pooled, "accuracy", correct/scored)
		set.Add(pooled, "coverage", scored/asked)
		set.Add(pooled, "questions", scored)
	}
}
