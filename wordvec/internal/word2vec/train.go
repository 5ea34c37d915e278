package word2vec

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"

	"sentbench/datasets/corpus"
	"sentbench/internal/checkpoint"
	"sentbench/internal/kernel"
	"sentbench/internal/parallel"
	"sentbench/internal/progress"
	"sentbench/wordvec"
)

// Config holds the settings of a training run, which the caller has checked.
// All but Checkpoint affect the vectors.
type Config struct {
	CBoW     bool
	Dim      int
	Window   int     // the largest radius of a context
	Negative int     // noise words for each target word
	MinCount int     // rarer words are left out
	MaxWords int     // 0 means no limit
	Sample   float64 // the sub-sampling threshold t; 0 keeps every token
	Rate     float64 // the initial learning rate
	Epochs   int
	Seed     int
	// Checkpoint names a file to save progress in and resume from, or is empty.
	Checkpoint string
}

// plannedRows bounds the occurrences in the batches that are planned side by side.
const plannedRows = 1 << 21

// Train returns the input and output vectors of the corpus's frequent words.
func Train(ctx context.Context, c *corpus.Corpus, cfg Config) (*wordvec.Vectors, error) {
	words := c.Vocabulary(cfg.MinCount, cfg.MaxWords)
	if words < 2 {
		return nil, fmt.Errorf("the corpus has %d words that occur at least %d times; training needs 2", words, cfg.MinCount)
	}
	reach, err := findReach(c, cfg.Window)
	if err != nil {
		return nil, err
	}
	f := newFrequencies(c.Counts[:words], cfg.Sample)
	t := newTrainer(c, cfg, f, newShape(cfg, f, reach), parallel.Jobs(ctx))
	if err := t.run(ctx); err != nil {
		return nil, err
	}
	v := wordvec.FromCorpus(c, words)
	input, output := t.weights.join()
	v.Input, v.Output = (*wordvec.Matrix)(input), (*wordvec.Matrix)(output)
	v.Model, v.Rate = "skipgram", cfg.Rate
	if cfg.CBoW {
		v.Model = "cbow"
	}
	if !slices.ContainsFunc(v.Output.Data, func(x float32) bool { return x != 0 }) {
		return nil, errors.New("nothing was learned: no line of the corpus kept two words; it needs longer lines, or a larger sample threshold")
	}
	return v, nil
}

type trainer struct {
	cfg         Config
	corpus      *corpus.Corpus
	frequencies frequencies
	shape       shape
	weights     *weights
	lanes       [laneCount]*lane
	// In skip-gram, centre words use their input vectors and context words their
	// output vectors. In CBoW it is the other way round.
	centreSide side

	workers []*worker
	batches []batch
}

func newTrainer(c *corpus.Corpus, cfg Config, f frequencies, s shape, jobs int) *trainer {
	t := &trainer{cfg: cfg, corpus: c, frequencies: f, shape: s}
	if cfg.CBoW {
		t.centreSide = outputSide
	}
	workers := min(jobs, max(laneCount, s.batchGroups))
	t.weights = newWeights(len(f.keep), cfg.Dim, workers)
	for number := range t.lanes {
		t.lanes[number] = newLane(t.weights, number, s.batchRows()+workers*s.groupRows())
	}
	for number := range workers {
		t.workers = append(t.workers, newWorker(t, number))
	}
	t.batches = make([]batch, plannedRows/s.batchRows())
	return t
}

// identity covers the settings and the corpus, whose word counts stand for its content.
func (t *trainer) identity() string {
	cfg, vocabulary := t.cfg, fnv.New64a()
	if cfg.Checkpoint == "" {
		return ""
	}
	cfg.Checkpoint = ""
	for i, word := range t.corpus.Words[:t.weights.words] {
		fmt.Fprintln(vocabulary, word, t.corpus.Counts[i])
	}
	return fmt.Sprint(cfg, kernel.Path(), t.corpus.Len(), vocabulary.Sum64())
}

func (t *trainer) run(ctx context.Context) error {
	if err := t.weights.randomise(ctx, inputSide, t.cfg.Seed); err != nil {
		return err
	}
	saved := checkpoint.New(t.cfg.Checkpoint, t.identity(), t.weights.values(0), t.weights.values(1))
	next, err := saved.Restore()
	if err != nil {
		return err
	}
	total := t.cfg.Epochs * t.blocksPerEpoch()
	b := new(block)
	for ; next < total; next++ {
		if err := t.sampleBlock(ctx, b, next); err != nil {
			return err
		}
		if err := t.trainBlock(ctx, b, next, total); err != nil {
			return err
		}
		if err := saved.Offer(next + 1); err != nil {
			return err
		}
		progress.Report(ctx, int64(next+1), int64(total))
	}
	return nil
}
