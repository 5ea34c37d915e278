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
	"sentbench/internal/rng"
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

const (
	// finalRate is the share of the initial rate that is left at the end.
	finalRate = 1e-4
	// plannedContexts bounds the context words of the batches that are planned side by side.
	plannedContexts = 1 << 20
)

// Train returns the input and output vectors of the corpus's frequent words.
func Train(ctx context.Context, c *corpus.Corpus, cfg Config) (*wordvec.Vectors, error) {
	words := c.Vocabulary(cfg.MinCount, cfg.MaxWords)
	if words < 2 {
		return nil, fmt.Errorf("the corpus has %d words that occur at least %d times; training needs 2", words, cfg.MinCount)
	}
	f := newFrequencies(c.Counts[:words], cfg.Sample)
	t := newTrainer(c, cfg, f, newShape(cfg, f), parallel.Jobs(ctx))
	if err := t.run(ctx); err != nil {
		return nil, err
	}
	v := wordvec.FromCorpus(c, words)
	v.Input, v.Output = (*wordvec.Matrix)(t.input), (*wordvec.Matrix)(t.output)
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
	cfg           Config
	corpus        *corpus.Corpus
	frequencies   frequencies
	shape         shape
	input, output *kernel.Matrix
	// In skip-gram, centres are the input vectors and contexts the output
	// vectors. In CBoW it is the other way round.
	centres, contexts *parameters

	workers []*worker
	batches []batch
}

func newTrainer(c *corpus.Corpus, cfg Config, f frequencies, s shape, jobs int) *trainer {
	words := len(f.keep)
	t := &trainer{
		cfg:         cfg,
		corpus:      c,
		frequencies: f,
		shape:       s,
		input:       kernel.NewMatrix(words, cfg.Dim),
		output:      kernel.NewMatrix(words, cfg.Dim),
	}
	groups := t.shape.batchGroups
	workers := min(jobs, groups)
	groupContexts := t.shape.groupRuns * t.shape.band

	centres, contexts := t.input, t.output
	if cfg.CBoW {
		centres, contexts = t.output, t.input
	}
	t.centres = newParameters(centres, t.shape.groupPositions(), groups, workers)
	t.contexts = newParameters(contexts, groupContexts, groups, workers)
	for number := range workers {
		t.workers = append(t.workers, newWorker(t, number))
	}
	t.batches = make([]batch, plannedContexts/(groups*groupContexts))
	return t
}

// randomise draws each value uniformly from ±0.5/dim.
func randomise(ctx context.Context, weights *kernel.Matrix, seed int) error {
	const rowsPerTask = 1024
	key, unit := rng.Key(seed, "word2vec start"), 1/float32(weights.Cols)/(1<<32)
	return parallel.Chunks(ctx, weights.Rows, rowsPerTask, func(lo, hi int) error {
		state := key + uint64(lo*weights.Cols)*rng.Golden
		for word := lo; word < hi; word++ {
			row := weights.Row(word)
			for i := range row {
				state += rng.Golden
				row[i] = float32(int32(rng.Mix(state))) * unit
			}
		}
		return nil
	})
}

// identity covers the settings and the corpus, whose word counts stand for its content.
func (t *trainer) identity() string {
	cfg, vocabulary := t.cfg, fnv.New64a()
	if cfg.Checkpoint == "" {
		return ""
	}
	cfg.Checkpoint = ""
	for i, word := range t.corpus.Words[:t.input.Rows] {
		fmt.Fprintln(vocabulary, word, t.corpus.Counts[i])
	}
	return fmt.Sprint(cfg, kernel.Path(), t.corpus.Len(), vocabulary.Sum64())
}

func (t *trainer) run(ctx context.Context) error {
	if err := randomise(ctx, t.input, t.cfg.Seed); err != nil {
		return err
	}
	saved := checkpoint.New(t.cfg.Checkpoint, t.identity(), t.input.Data, t.output.Data)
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

// trainBlock trains on the number-th of total blocks.
func (t *trainer) trainBlock(ctx context.Context, b *block, number, total int) error {
	batchRuns := t.shape.batchGroups * t.shape.groupRuns
	orders := slices.Collect(slices.Chunk(b.order, batchRuns))
	rates := make([]float32, len(orders))
	for i := range rates {
		done := (float64(number) + float64(i)/float64(len(orders))) / float64(total)
		rates[i] = float32(t.cfg.Rate * max(finalRate, 1-done))
	}
	for lo := 0; lo < len(orders) && ctx.Err() == nil; lo += len(t.batches) {
		hi := min(len(orders), lo+len(t.batches))
		t.trainBatches(ctx, b.tokens, orders[lo:hi], rates[lo:hi])
	}
	return ctx.Err()
}

// trainBatches takes a step for each list of runs. The first phase plans them all.
// Each batch then has a phase for its groups, and one for its shared gradients.
// How the phases are cut into tasks does not change their arithmetic.
func (t *trainer) trainBatches(ctx context.Context, tokens []token, orders [][]int32, rates []float32) {
	lengths := []int{len(orders)}
	for _, order := range orders {
		groups := len(order) / t.shape.groupRuns
		// Each worker gets one task, since a task's first group cannot be prefetched.
		tasks := min(groups, len(t.workers))
		lengths = append(lengths, tasks, tasks)
	}
	parallel.Phases(ctx, len(t.workers), lengths, func(worker, phase, task int) {
		w := t.workers[worker]
		if phase == 0 {
			t.batches[task].plan(tokens, orders[task], t.shape, &w.counter)
			return
		}
		number, tasks := (phase-1)/2, lengths[phase]
		b := &t.batches[number]
		if phase%2 == 1 {
			groups := b.centres.groups()
			w.trainGroups(b, task*groups/tasks, (task+1)*groups/tasks, rates[number])
			return
		}
		t.contexts.apply(partOf(b.contexts.shared, task, tasks), 0, rates[number])
		t.centres.apply(partOf(b.centres.shared, task, tasks), 0, rates[number])
	})
}
