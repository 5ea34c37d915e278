package word2vec

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"

	"sentbench/datasets/corpus"
	"sentbench/internal/checkpoint"
	"sentbench/internal/inputerr"
	"sentbench/internal/kernel"
	"sentbench/internal/parallel"
	"sentbench/internal/progress"
	"sentbench/wordvec"
)

// Config holds the settings of a training run. All but Checkpoint affect the vectors.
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
	// Sharing is how many positions share a sample of noise words; 0 means
	// DefaultSharing. Fewer is slower, and nearer to word2vec's own vectors.
	Sharing int
	// Lanes is how many slabs the columns are cut into, and so how many cores
	// one model can use. 0 chooses by Dim.
	Lanes int
	// Checkpoint names a file to save progress in and resume from, or is empty.
	Checkpoint string
}

const (
	// DefaultSharing is the fastest: a batch then just fits a second-level cache.
	DefaultSharing = 16
	// MaxSharing limits Config.Sharing.
	MaxSharing = 64
)

// Validate reports the first setting that is out of range.
func (cfg Config) Validate() error {
	return cmp.Or(
		inputerr.Range("dim", cfg.Dim, 1, 1<<16),
		inputerr.Range("window", cfg.Window, 1, 1000),
		inputerr.Range("negative", cfg.Negative, 1, 1000),
		inputerr.Range("sample", cfg.Sample, 0, 1),
		inputerr.Range("rate", cfg.Rate, 1e-9, 1e3),
		inputerr.Range("epochs", cfg.Epochs, 1, 1_000_000),
		inputerr.Range("sharing", cfg.Sharing, 0, MaxSharing),
		inputerr.Range("lanes", cfg.Lanes, 0, 64),
	)
}

const (
	// blocksPerRound blocks are planned side by side, then trained in order.
	blocksPerRound = 8
	// finalRate is the share of the initial rate that is left at the end.
	finalRate = 1e-4
)

// Train returns the input and output vectors of the corpus's frequent words.
func Train(ctx context.Context, c *corpus.Corpus, cfg Config) (*wordvec.Vectors, error) {
	if err := cfg.Validate(); err != nil {
		return nil, err
	}
	words := c.Vocabulary(cfg.MinCount, cfg.MaxWords)
	if words < 2 {
		return nil, fmt.Errorf("the corpus has %d words that occur at least %d times; training needs 2", words, cfg.MinCount)
	}
	t := newTrainer(c, words, cfg)
	if err := t.run(ctx); err != nil {
		return nil, err
	}
	v := wordvec.FromCorpus(c, words)
	v.Input, v.Output, v.Model, v.Rate = (*wordvec.Matrix)(t.layout.join(t.input)), (*wordvec.Matrix)(t.layout.join(t.output)), "skipgram", cfg.Rate
	if cfg.CBoW {
		v.Model = "cbow"
	}
	if !v.Input.Finite() || !v.Output.Finite() {
		return nil, errDiverged
	}
	if !slices.ContainsFunc(v.Output.Data, func(x float32) bool { return x != 0 }) {
		return nil, errors.New("nothing was learned: no line of the corpus kept two words; it needs longer lines, or a larger sample threshold")
	}
	return v, nil
}

var errDiverged = errors.New("training diverged; lower the rate")

type trainer struct {
	cfg           Config
	corpus        *corpus.Corpus
	layout        layout
	sampler       *sampler
	input, output *kernel.Matrix
	lanes         []*lane
}

func newTrainer(c *corpus.Corpus, words int, cfg Config) *trainer {
	t := &trainer{cfg: cfg, corpus: c, layout: newLayout(words, cfg.Dim, cfg.Lanes)}
	t.sampler = newSampler(c.Counts[:words], t.layout, cfg)
	t.input, t.output = t.layout.newWeights(), t.layout.newWeights()
	t.layout.randomise(t.input, cfg.Seed)
	t.lanes = newLanes(t)
	return t
}

// identity covers the settings and the corpus, whose word counts stand for its content.
func (t *trainer) identity() string {
	cfg, vocabulary := t.cfg, fnv.New64a()
	if cfg.Checkpoint == "" {
		return ""
	}
	cfg.Checkpoint = ""
	for i, word := range t.corpus.Words[:t.layout.words] {
		fmt.Fprintln(vocabulary, word, t.corpus.Counts[i])
	}
	return fmt.Sprint(cfg, kernel.Path(), t.corpus.Len(), vocabulary.Sum64())
}

func (t *trainer) run(ctx context.Context) error {
	saved := checkpoint.New(t.cfg.Checkpoint, t.identity(), t.input.Data, t.output.Data)
	next, err := saved.Restore()
	if err != nil {
		return err
	}
	total := t.cfg.Epochs * t.blocksPerEpoch()
	blocks := make([]block, blocksPerRound)
	for next < total {
		round := blocks[:min(blocksPerRound, total-next)]
		if err := parallel.For(ctx, len(round), func(i int) error { return t.plan(&round[i], next+i) }); err != nil {
			return err
		}
		for i := range round {
			if err := t.train(ctx, &round[i]); err != nil {
				return err
			}
		}
		next += len(round)
		if err := saved.Offer(next); err != nil {
			return err
		}
		progress.Report(ctx, int64(next), int64(total))
	}
	return nil
}

func (t *trainer) blocksPerEpoch() int { return int((t.corpus.Len() + blockIDs - 1) / blockIDs) }

// plan reads the run's number-th block and draws all that is random about it.
func (t *trainer) plan(b *block, number int) error {
	length, perEpoch := t.corpus.Len(), t.blocksPerEpoch()
	from := int64(number%perEpoch) * blockIDs
	to := min(length, from+blockIDs)
	b.ids = slices.Grow(b.ids[:0], blockIDs)[:to-from]
	if err := t.corpus.Read(b.ids, from); err != nil {
		return err
	}
	rateAt := func(position int64) float32 {
		epochs := float64(number/perEpoch) + float64(position)/float64(length)
		return float32(t.cfg.Rate * max(finalRate, 1-epochs/float64(t.cfg.Epochs)))
	}
	b.firstRate, b.lastRate = rateAt(from), rateAt(to)
	t.sampler.draw(b, number)
	return nil
}

// train scores each batch of a block and then applies the batch before it, so
// that a lane has work to do while the other lanes' scores are on their way.
func (t *trainer) train(ctx context.Context, b *block) error {
	const lag = 3 // steps from scoring a batch to applying it
	parallel.Lockstep(ctx, len(t.lanes), 2*b.batches+2, lag, func(lane, step int) {
		switch batch := step / 2; {
		case step%2 == 0 && batch < b.batches:
			t.lanes[lane].score(b, batch)
		case step%2 == 1 && batch > 0:
			t.lanes[lane].apply(b, batch-1)
		}
	})
	if t.layout.exploded(t.input) {
		return errDiverged
	}
	return ctx.Err()
}
