package experiments

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sentbench/datasets"
	"sentbench/datasets/corpus"
	"sentbench/datasets/tokenise"
	"sentbench/harness"
	"sentbench/harness/records"
	"sentbench/harness/study"
	"sentbench/internal/inputerr"
	"sentbench/internal/kernel"
	"sentbench/internal/parallel"
	"sentbench/wordvec"
	"sentbench/wordvec/models"
)

// source is word vectors, or precomputed sentence vectors. Until it has been
// made, its Words are an estimate.
type source struct {
	records.Source
	entry study.Entry

	tokeniser            tokenise.Tokeniser
	hasOutput, hasCounts bool

	step  *harness.Step           // makes the word vectors
	rows  map[*task]*harness.Step // instead, if precomputed
	facts *harness.Step
	made  sourceFacts // read from that step after the run
}

// bytes estimates the size of so many of the source's vectors.
func (s *source) bytes(rows int) int64 { return 4 * int64(rows) * int64(kernel.StrideFor(s.Dim)) }

// memory estimates what a step takes by looking up the words of so many tokens.
func (s *source) memory(tokens int64) int64 {
	const indexBytes = 64
	return 2*s.bytes(min(s.Words, distinctWords(tokens))) + indexBytes*int64(s.Words)
}

func distinctWords(tokens int64) int { return models.GuessWords(models.Settings{}, tokens) }

var (
	trainedKeys     = []string{"name", "model", "corpus", "max_tokens", "tokeniser", "case"}
	loadedKeys      = []string{"name", "vectors", "tokeniser", "case"}
	precomputedKeys = []string{"name", "precomputed"}
)

func sourceKeys(e study.Entry) ([]string, error) {
	if name, ok := e.Get("model"); ok {
		model, err := models.Lookup(name.Text)
		if err != nil {
			return nil, name.Errorf("%w", err)
		}
		return slices.Concat(trainedKeys, model.Settings.Keys()), nil
	}
	if _, ok := e.Get("vectors"); ok {
		return loadedKeys, nil
	}
	if _, ok := e.Get("precomputed"); ok {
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
		if err == nil && labels[s.Label] {
			err = fmt.Errorf("two different sources are called %q; give each its own name", s.Label)
		}
		if err != nil {
			return e.Locate(err)
		}
		labels[s.Label], p.sources = true, append(p.sources, s)
	}
	return nil
}

func (p *planner) readSource(ctx context.Context, e study.Entry) (*source, error) {
	s := &source{entry: e}
	read := p.readPrecomputed
	if _, ok := e.Get("model"); ok {
		read = p.readTrained
	} else if _, ok := e.Get("vectors"); ok {
		read = p.readLoaded
	}
	if err := read(ctx, s); err != nil {
		return nil, err
	}
	if p.experiment.needsOutput && !s.hasOutput {
		return nil, fmt.Errorf("the %s experiment needs output vectors, and %s has none", p.experiment.name, s.Label)
	}
	made := cmp.Or(s.step, s.rows[p.tasks[0]])
	s.facts = withJob(harness.Step{
		Kind: "facts", Label: s.Label, Code: []string{"experiments/check.go"}, Inputs: []*harness.Step{made},
	}, factsJob{made})
	return s, nil
}

// chooseTokeniser applies the entry's settings to the source's usual tokeniser.
func (s *source) chooseTokeniser(usual tokenise.Tokeniser) (err error) {
	s.tokeniser, err = tokenise.New(cmp.Or(s.entry.Text("tokeniser"), usual.Kind), cmp.Or(s.entry.Text("case"), usual.Case))
	s.Tokeniser = s.tokeniser.Kind
	return err
}

func (p *planner) readTrained(ctx context.Context, s *source) error {
	model, err := models.Lookup(s.entry.Text("model"))
	if err != nil {
		return err
	}
	given := map[string]string{}
	for _, key := range model.Settings.Keys() {
		if v, ok := s.entry.Get(key); ok {
			given[key] = v.Text
		}
	}
	settings, err := model.Resolve(given)
	if err != nil {
		return err
	}
	text, tokens, err := p.readCorpus(ctx, s)
	if err != nil {
		return err
	}
	s.Label, s.Origin, s.Model = labelOf(s.entry, model.Name, "model"), records.Trained, model.Name
	s.Dim, s.Words, s.hasOutput, s.hasCounts = settings.Dim, models.GuessWords(settings, tokens), model.HasOutput, true

	j := trainJob{Model: model.Name, Settings: settings, model: model, corpus: text}
	cost := model.Estimate(settings, models.Size{Tokens: tokens})
	s.step = withJob(harness.Step{
		Kind: "train", Label: s.Label + " on " + s.Corpus, Code: []string{"experiments/train.go", model.File}, Inputs: []*harness.Step{text},
		Memory: cost.Memory + 64*int64(distinctWords(tokens)), Disk: cost.Disk + 2*s.bytes(s.Words), Seconds: cost.Seconds,
	}, j)
	p.check.Models, p.check.blame = append(p.check.Models, j), append(p.check.blame, s.entry.Locate)

	d := model.Description()
	p.describeModel(records.Model{Name: model.Name, Input: d.Input, Output: d.Output, Hypothesis: d.Hypothesis, Loss: d.Loss})
	for _, f := range model.Documented() {
		if f.Ours {
			p.addOurs(model.Name+"."+f.Key, settings.Values().Text(f.Key), f.Help)
		}
	}
	return nil
}

// derivedCorpus is made from tasks, so its content follows the code that reads those.
const derivedCorpus = "task-texts"

// tokenisingMemory allows for the words that are counted before they spill, and for each core's blocks.
func tokenisingMemory(tokens int64, jobs int) int64 {
	return 32<<20 + min(200*int64(distinctWords(tokens)), 350<<20) + min(10*tokens, int64(min(jobs, 16))*32<<20)
}

// readCorpus returns the step that tokenises a source's corpus, and about how many tokens it gives.
func (p *planner) readCorpus(ctx context.Context, s *source) (*harness.Step, int64, error) {
	name, ok := s.entry.Get("corpus")
	if !ok {
		return nil, 0, errors.New("a model needs a corpus: a file, a folder or a built-in name")
	}
	d, err := p.find(ctx, name, datasets.Corpus, corpus.Files)
	if err != nil {
		return nil, 0, err
	}
	var limit struct {
		MaxTokens int64 `yaml:"max_tokens"`
	}
	if err := s.entry.Decode(&limit); err != nil {
		return nil, 0, err
	}
	if limit.MaxTokens < 0 {
		return nil, 0, inputerr.Setting("max_tokens", "cannot be negative")
	}
	if err := s.chooseTokeniser(tokenise.Tokeniser{Kind: d.Tokeniser}); err != nil {
		return nil, 0, err
	}
	options := corpus.Options{Tokeniser: s.tokeniser, MaxTokens: min(cmp.Or(limit.MaxTokens, d.MaxTokens), cmp.Or(d.MaxTokens, math.MaxInt64))}
	tokens := min(cmp.Or(d.Tokens, d.unpackedBytes()/bytesPerToken), cmp.Or(options.MaxTokens, math.MaxInt64))
	code := []string{"experiments/corpus.go"}
	if d.path == "" && d.Name == derivedCorpus {
		code = append(code, "datasets/corpora.go")
	}
	s.Corpus = d.Name
	return p.reads(harness.Step{
		Kind: "corpus", Label: d.Name, Code: code,
		Memory: tokenisingMemory(tokens, parallel.Jobs(ctx)), Disk: 4 * tokens, Downloads: d.downloads,
		Seconds: 1e-7 * max(1, d.Slowness) * float64(tokens),
	}, corpusJob{Digest: d.Digest, Options: options, locate: d.locator(p.corpusPath)}), tokens, nil
}

// unpackedBytes guesses how much text a user's file holds.
func (d datum) unpackedBytes() int64 {
	if slices.Contains([]string{".gz", ".zst", ".bz2", ".xz", ".zip"}, strings.ToLower(filepath.Ext(d.path))) {
		return 3 * d.bytes
	}
	return d.bytes
}

func (p *planner) readLoaded(ctx context.Context, s *source) error {
	name, _ := s.entry.Get("vectors")
	var info wordvec.Info
	d, err := p.find(ctx, name, datasets.Vectors, func(path string) (files []string, err error) {
		info, err = wordvec.Describe(ctx, path)
		return info.Files, err
	})
	if err != nil {
		return err
	}
	if d.path == "" {
		info = wordvec.Info{Dim: d.Dim, Words: d.Words, Tokeniser: tokenise.Tokeniser{Kind: d.Tokeniser}}
	}
	if err := s.chooseTokeniser(info.Tokeniser); err != nil {
		return err
	}
	const bytesPerNumber = 8 // as text
	words := cmp.Or(info.Words, int(d.unpackedBytes()/bytesPerNumber)/max(1, info.Dim))
	s.Label, s.Origin, s.Model = labelOf(s.entry, d.Name, "vectors"), records.Loaded, info.Model
	s.Dim, s.Words, s.hasOutput, s.hasCounts = info.Dim, words, info.HasOutput, info.HasCounts

	j := loadJob{
		Digest: d.Digest, Tokeniser: s.tokeniser, KeepAll: p.experiment.wholeVocabulary, Output: p.experiment.needsOutput,
		locate: d.locator(p.store.Vectors),
	}
	for _, sw := range p.sweeps {
		for _, m := range sw.methods {
			needs := m.ForSource(s.hasCounts).Needs()
			j.Output, j.Moments = j.Output || needs.Output, j.Moments || needs.Moments
		}
	}
	if !j.KeepAll {
		var tokens int64
		for _, t := range p.tasks {
			j.tasks, tokens = append(j.tasks, p.taskStep(t, s)), tokens+t.Tokens
		}
		s.Words = min(words, wordvec.AnalogyWords+distinctWords(tokens))
	}
	s.step = p.reads(harness.Step{
		Kind: "load", Label: s.Label, Code: []string{"experiments/load.go"}, Inputs: j.tasks, Downloads: d.downloads,
		Memory: 3*s.bytes(s.Words) + 64*int64(words), Disk: s.bytes(s.Words), Seconds: 3e-8 * float64(words) * float64(s.Dim),
	}, j)
	return nil
}

func (p *planner) readPrecomputed(ctx context.Context, s *source) error {
	name, _ := s.entry.Get("precomputed")
	path, err := existing(name, "file", nil)
	if err != nil {
		return err
	}
	s.Label, s.Origin, s.rows = labelOf(s.entry, filepath.Base(path), "precomputed"), records.Precomputed, map[*task]*harness.Step{}
	for _, t := range p.tasks {
		switch {
		case !p.experiment.encodes || !t.hasSentences():
			return fmt.Errorf("precomputed vectors are of sentences, and %s needs word vectors here", t.Name)
		case t.job.Options.MaxTexts > 0:
			return fmt.Errorf("precomputed vectors cover a whole task, but max_texts cuts %s down", t.Name)
		}
		file, err := rowsFileOf(path, t.Name, len(p.tasks))
		if err != nil {
			return err
		}
		d, err := p.own(ctx, file, datasets.Vectors, []string{file})
		if err != nil {
			return err
		}
		s.Dim = max(s.Dim, int(d.bytes/4)/t.Texts)
		j := rowsJob{Digest: d.Digest, path: file, task: p.taskStep(t, s)}
		s.rows[t] = p.reads(harness.Step{
			Kind: "load", Label: s.Label + " for " + t.Name, Code: []string{"experiments/load.go"}, Inputs: []*harness.Step{j.task},
			Memory: 2 * d.bytes, Disk: d.bytes, Seconds: 5e-9 * float64(d.bytes),
		}, j)
	}
	return nil
}

// rowsFileOf finds a task's vectors: path itself, or in that folder the task's
// name with .npy after it or in place of its extension.
func rowsFileOf(path, task string, tasks int) (string, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		if tasks > 1 {
			return "", fmt.Errorf("%s holds one task's vectors, but there are %d tasks; give a folder with TASK.npy for each", path, tasks)
		}
		return path, nil
	}
	stem := filepath.Join(path, filepath.FromSlash(task))
	for _, file := range []string{stem + ".npy", strings.TrimSuffix(stem, filepath.Ext(stem)) + ".npy"} {
		if _, err := os.Stat(file); err == nil {
			return file, nil
		}
	}
	return "", fmt.Errorf("no vectors for %s: expected %s.npy", task, stem)
}
