package experiments

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"sentbench/datasets"
	"sentbench/datasets/tokenise"
	"sentbench/experiments/kind"
	"sentbench/experiments/steps"
	"sentbench/experiments/steps/train"
	"sentbench/harness/records"
	"sentbench/harness/step"
	"sentbench/wordvec"
	"sentbench/wordvec/pretrained"
)

// readLoaded plans a source of word vectors, or of another tool's model.
func (p *planner) readLoaded(ctx context.Context, s *source) error {
	job, err := p.readExtras(ctx, s)
	if err != nil {
		return err
	}
	name, _ := s.entry.Get("vectors")
	var opened *pretrained.Source
	d, err := p.find(ctx, name, datasets.Vectors, func(path string) (files []string, err error) {
		if opened, err = pretrained.Open(ctx, path, job.Extras()); err != nil {
			return nil, err
		}
		return opened.Files, nil
	})
	if err != nil {
		return err
	}
	if !d.own {
		opened = &pretrained.Source{Info: wordvec.Info{Dim: d.Dim, Words: d.Words, Tokeniser: tokenise.Tokeniser{Kind: d.Tokeniser}}}
		if err := opened.Add(job.Extras()); err != nil {
			return err
		}
	}
	if err := s.chooseTokeniser(opened.Tokeniser); err != nil {
		return err
	}
	if opened.TokeniserFile != "" {
		if s.tokeniserFile, err = p.cache.File(ctx, opened.TokeniserFile); err != nil {
			return err
		}
	}
	s.identify(records.Loaded, "vectors", d.Name)
	s.Model = opened.Model
	s.Dim = opened.Dim
	s.hasOutput = opened.HasOutput
	s.hasCounts = opened.HasCounts
	s.pooling = opened.Pooling
	job.Data = d.input
	job.Tokeniser = s.tokeniser

	if !opened.IsModel() {
		s.Vectors = p.loadStep(s, opened, d, job, p.tasks)
		return nil
	}
	// A model's tokens are not words, so word-level tasks get vectors of their own.
	takesWords := func(t *task) bool { return t.scorer.WholeWords }
	ofTexts := slices.DeleteFunc(slices.Clone(p.tasks), takesWords)
	ofWords := slices.DeleteFunc(slices.Clone(p.tasks), func(t *task) bool { return !takesWords(t) })
	if len(ofTexts) > 0 {
		s.Vectors = p.loadStep(s, opened, d, job, ofTexts)
	}
	if len(ofWords) > 0 {
		job.WholeWords = true
		s.WholeWords = p.loadStep(s, opened, d, job, ofWords)
		s.Vectors = cmp.Or(s.Vectors, s.WholeWords)
	}
	return nil
}

// readExtras returns a job with what the source's entry names beside its vectors.
func (p *planner) readExtras(ctx context.Context, s *source) (job steps.LoadVectors, err error) {
	read := func(key string, as datasets.Kind) (step.File, error) {
		name, given := s.entry.Get(key)
		if !given {
			return step.File{}, nil
		}
		ref, err := p.resolve(name)
		if err != nil {
			return step.File{}, err
		}
		s.Settings = s.Settings.WithText(key, filepath.Base(ref.Path))
		d, err := p.ownData(ctx, ref.Path, as)
		return d.input.File, err
	}
	job.TrainedAs = s.entry.Text("trained_as")
	if job.TrainedAs != "" {
		s.Settings = s.Settings.WithText("trained_as", job.TrainedAs)
	}
	if job.OutputFile, err = read("output_vectors", datasets.Vectors); err != nil {
		return job, err
	}
	job.CountsFile, err = read("counts", datasets.FrequencyList)
	return job, err
}

// loadStep completes a job with the parts of the source that some tasks need.
func (p *planner) loadStep(s *source, opened *pretrained.Source, d data, job steps.LoadVectors, tasks []*task) *step.Step {
	for _, group := range p.groups {
		for _, m := range group.variants {
			needs := m.ForSource(s.hasCounts).Needs()
			job.Output = job.Output || needs.Output && !job.WholeWords
			job.Moments = job.Moments || needs.Moments && !job.WholeWords
		}
	}
	var tokens int64
	for _, t := range tasks {
		tokens += t.Tokens + int64(t.Texts)
		job.Tasks = append(job.Tasks, p.taskStepFor(t, s))
		job.Output = job.Output || t.scorer.NeedsOutput
		if t.scorer.LeadingWords != nil {
			job.Leading = max(job.Leading, t.scorer.LeadingWords(&t.Task))
		}
	}

	const bytesPerNumber = 8 // as text
	const spellings = 3      // of a word among fastText's tokens, which keep capitals and punctuation
	inFile := cmp.Or(opened.Words, int(d.unpackedBytes()/bytesPerNumber)/max(1, s.Dim))
	var words int
	switch {
	case job.Leading == kind.AllWords, opened.Subwords != nil && !job.WholeWords:
		job.Tasks, job.Leading = nil, 0
		words = inFile
	case opened.IsModel():
		words = min(inFile, job.Leading) + spellings*train.DistinctWords(tokens)
	default:
		words = min(inFile, job.Leading+train.DistinctWords(tokens))
	}
	s.Words = max(s.Words, words)
	return p.reads(&step.Step{
		Job: job, Kind: "load", Label: s.Label, Downloads: d.downloads,
		Memory: 3*s.Bytes(words) + 64*int64(inFile), Disk: s.Bytes(words), Seconds: 3e-8 * float64(inFile) * float64(s.Dim),
	})
}
