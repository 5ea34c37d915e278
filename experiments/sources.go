package experiments

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"sentbench/configs/settings"
	"sentbench/datasets"
	"sentbench/datasets/corpus"
	"sentbench/datasets/table"
	"sentbench/datasets/tokenise"
	"sentbench/experiments/kind"
	"sentbench/experiments/steps"
	"sentbench/experiments/steps/train"
	"sentbench/harness/records"
	"sentbench/harness/step"
	"sentbench/harness/study"
	"sentbench/internal/parallel"
	"sentbench/wordvec"
	"sentbench/wordvec/models"
	"sentbench/wordvec/pretrained"
)

// source is one source of a study.
type source struct {
	kind.Source
	entry study.Entry

	tokeniser            tokenise.Tokeniser
	tokeniserFile        step.File        // of a model that has its own
	pooling              *wordvec.Pooling // nil unless it has a native method
	hasOutput, hasCounts bool
	training             train.Model // if it is trained
	factsStep            *step.Step
}

var corpusSchema = settings.Schema{
	{Key: "corpus", Kind: settings.Text},
	{Key: "max_tokens", Kind: settings.Whole, Default: "0"},
	{Key: "share", Default: "1", Least: 1e-9, Most: 1},
	{Key: "encoding", Kind: settings.Text},
	{Key: "text_column", Kind: settings.Text},
	{Key: "sheet", Kind: settings.Text},
}

var (
	trainedKeys     = append([]string{"name", "model", "tokeniser", "case"}, corpusSchema.Keys()...)
	loadedKeys      = []string{"name", "vectors", "tokeniser", "case", "output_vectors", "counts", "trained_as"}
	precomputedKeys = []string{"name", "precomputed", "texts"}
)

func sourceKeys(e study.Entry) ([]string, error) {
	switch {
	case e.Has("model"):
		name, _ := e.Get("model")
		model, err := models.Lookup(name.Text)
		if err != nil {
			return nil, name.Errorf("%w", err)
		}
		return slices.Concat(trainedKeys, model.Settings.Keys()), nil
	case e.Has("vectors"):
		return loadedKeys, nil
	case e.Has("precomputed"):
		return precomputedKeys, nil
	}
	return nil, e.Lacks("model", "vectors", "precomputed")
}

func (p *planner) readSources(ctx context.Context) error {
	entries, err := p.study.Entries(study.Section{Name: "sources", Head: "model", Keys: sourceKeys})
	if err != nil {
		return err
	}
	labels := map[string]bool{}
	for _, e := range entries {
		s, err := p.readSource(ctx, e)
		if err != nil {
			return e.Locate(err)
		}
		if labels[s.Label] {
			return e.Errorf("two different sources are called %q; give each its own name", s.Label)
		}
		labels[s.Label] = true
		p.sources = append(p.sources, s)
	}
	return nil
}

func (p *planner) readSource(ctx context.Context, e study.Entry) (*source, error) {
	s := &source{entry: e, Source: kind.Source{Seeds: p.study.Seeds, Inputs: map[*kind.Task]steps.Input{}}}
	var err error
	switch {
	case e.Has("model"):
		err = p.readTrained(ctx, s)
	case e.Has("vectors"):
		err = p.readLoaded(ctx, s)
	default:
		err = p.readPrecomputed(ctx, s)
	}
	if err != nil {
		return nil, err
	}
	made := s.Vectors
	for _, t := range p.tasks {
		if t.scorer.NeedsOutput && !s.hasOutput {
			return nil, fmt.Errorf("the %s experiment needs output vectors, and %s has none", t.scorer.Name, s.Label)
		}
		input := s.Inputs[&t.Task]
		input.Task = p.taskStepFor(t, s)
		s.Inputs[&t.Task] = input
		made = cmp.Or(made, input.Rows)
	}
	s.factsStep = &step.Step{Job: steps.CopyFacts{Source: made}, Kind: "facts", Label: s.Label}
	return s, nil
}

// identify names a source. Unless its entry has a name, that is the value of the key head.
func (s *source) identify(origin records.Origin, head, value string) {
	s.Origin = origin
	s.Name, s.Swept = nameOf(s.entry, value, head)
	s.Label = labelOf(s.entry, s.Name, s.Swept)
	s.Settings = s.Settings.WithText(head, value)
}

// chooseTokeniser applies the entry's settings to the source's usual tokeniser.
func (s *source) chooseTokeniser(usual tokenise.Tokeniser) (err error) {
	s.tokeniser, err = pretrained.ChooseTokeniser(usual, s.entry.Text("tokeniser"), s.entry.Text("case"))
	s.Tokeniser = s.tokeniser.Kind
	s.Settings = s.Settings.WithText("tokeniser", s.tokeniser.Kind).WithText("case", s.tokeniser.Case)
	return err
}

func (p *planner) readTrained(ctx context.Context, s *source) error {
	model, err := models.Lookup(s.entry.Text("model"))
	if err != nil {
		return err
	}
	given := s.entry.Settings()
	for _, key := range trainedKeys {
		delete(given, key)
	}
	replicates, err := replicatesOf(model, given, s.Seeds)
	if err != nil {
		return err
	}
	resolved := replicates[0]
	s.Settings = resolved.Values()
	tokenised, tokens, err := p.readCorpus(ctx, s)
	if err != nil {
		return err
	}
	s.identify(records.Trained, "model", model.Name)
	s.Model = model.Name
	s.Dim = resolved.Dim
	s.Words = models.GuessWords(resolved, tokens)
	s.hasOutput = model.HasOutput
	s.hasCounts = true
	s.training = train.Model{Name: model.Name, Settings: resolved, Corpus: tokenised}
	s.planTraining(replicates, tokens)
	p.trained = append(p.trained, s)

	d := model.Description()
	p.describeModel(records.Model{Name: model.Name, Input: d.Input, Output: d.Output, Hypothesis: d.Hypothesis, Loss: d.Loss})
	for _, setting := range model.Documented() {
		if setting.Ours {
			for _, replicate := range replicates {
				p.addOurs(model.Name+"."+setting.Key, replicate.Values().Text(setting.Key), setting.Help)
			}
		}
	}
	return nil
}

// replicatesOf returns a model's settings for each of a study's seeds. It returns
// one set if the source gives its own seed, or the model draws nothing at random.
func replicatesOf(model models.Model, given map[string]string, seeds []int) ([]models.Settings, error) {
	resolved, err := model.Resolve(given)
	if _, own := given["seed"]; own || err != nil || len(seeds) == 0 || !resolved.Own.Has("seed") {
		return []models.Settings{resolved}, err
	}
	replicates := make([]models.Settings, len(seeds))
	for i, seed := range seeds {
		given["seed"] = strconv.Itoa(seed)
		if replicates[i], err = model.Resolve(given); err != nil {
			return nil, fmt.Errorf("the study's seeds also seed the training: %w", err)
		}
	}
	return replicates, nil
}

// planTraining makes a step for each replicate. The first is the one in s.training.
func (s *source) planTraining(replicates []models.Settings, tokens int64) {
	label := s.Label + " on " + s.Corpus
	s.Vectors = s.training.Step(label, tokens)
	if len(replicates) == 1 {
		return
	}
	s.Replicates = len(replicates)
	s.Settings = s.Settings.Without("seed")
	s.Retrained = map[int]*step.Step{}
	for i := 1; i < len(replicates); i++ {
		job := s.training
		job.Settings = replicates[i]
		s.Retrained[s.Seeds[i]] = job.Step(fmt.Sprintf("%s, seed %d", label, s.Seeds[i]), tokens)
	}
}

// readCorpus returns the step that tokenises a source's corpus, and about how many tokens it gives.
func (p *planner) readCorpus(ctx context.Context, s *source) (*step.Step, int64, error) {
	name, ok := s.entry.Get("corpus")
	if !ok {
		return nil, 0, errors.New("a model needs a corpus: a file, a folder or a built-in name")
	}
	values, err := s.entry.Resolve(corpusSchema)
	if err != nil {
		return nil, 0, err
	}
	if err := table.CheckEncoding(values.Text("encoding")); err != nil {
		return nil, 0, err
	}
	d, err := p.find(ctx, name, datasets.Corpus, corpus.Files)
	if err != nil {
		return nil, 0, err
	}
	if err := s.chooseTokeniser(tokenise.Tokeniser{Kind: d.Tokeniser}); err != nil {
		return nil, 0, err
	}
	options := corpus.Options{Tokeniser: s.tokeniser, MaxTokens: lesserLimit(int64(values.Int("max_tokens")), d.MaxTokens)}
	if d.own { // built-in data is always read as its makers wrote it
		options.Encoding = values.Text("encoding")
		options.TextColumn = values.Text("text_column")
		options.Sheet = values.Text("sheet")
	}
	s.Corpus = d.Name
	s.Settings = s.Settings.Merge(values).WithText("corpus", d.Name)

	tokens := min(cmp.Or(d.Tokens, d.unpackedBytes()/bytesPerToken), cmp.Or(options.MaxTokens, math.MaxInt64))
	job := train.Corpus{Data: d.input, Options: options}
	tokenised := job.Step(d.Name, tokens, d.Slowness, parallel.Jobs(ctx))
	tokenised.Downloads = d.downloads
	if share := values.Float("share"); share < 1 {
		job.Share, job.Whole = share, tokenised
		tokens = int64(share * float64(tokens))
		tokenised = job.Step(fmt.Sprintf("%g of %s", share, d.Name), tokens, d.Slowness, parallel.Jobs(ctx))
	}
	return p.reads(tokenised), tokens, nil
}

// lesserLimit returns the lesser of two limits, where 0 means none.
func lesserLimit(a, b int64) int64 { return min(cmp.Or(a, b), cmp.Or(b, a)) }
