package experiments

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"sentbench/datasets"
	"sentbench/experiments/steps"
	"sentbench/harness/records"
	"sentbench/harness/step"
)

// readPrecomputed plans, for each task, the step that holds its texts' rows.
func (p *planner) readPrecomputed(ctx context.Context, s *source) error {
	name, _ := s.entry.Get("precomputed")
	ref, err := p.resolve(name)
	if err != nil {
		return err
	}
	s.identify(records.Precomputed, "precomputed", filepath.Base(ref.Path))
	for _, t := range p.tasks {
		if !t.scorer.TakesMethods {
			return fmt.Errorf("precomputed vectors are of sentences, and %s needs word vectors here", t.Name)
		}
	}
	if s.entry.Has("texts") {
		return p.matchRows(ctx, s, ref.Path)
	}
	for _, t := range p.tasks {
		if t.job.Options.MaxTexts > 0 {
			return fmt.Errorf("precomputed vectors cover a whole task, but max_texts cuts %s down; name their texts with --texts or the key texts", t.Name)
		}
		path, err := rowsFileOf(ref.Path, t.Name, len(p.tasks))
		if err != nil {
			return err
		}
		d, err := p.ownData(ctx, path, datasets.Vectors)
		if err != nil {
			return err
		}
		file := d.input.File
		s.Dim = max(s.Dim, int(file.Bytes/4)/t.Texts)
		p.addRows(s, t, steps.LoadRows{File: file, Task: p.taskStep(t, s.tokeniser)}, file.Bytes)
	}
	return nil
}

// matchRows plans to find every task's rows in one file, by the texts that they are of.
func (p *planner) matchRows(ctx context.Context, s *source, path string) error {
	if isFolder(path) {
		return fmt.Errorf("%s is a folder, but with texts the rows are one file", path)
	}
	name, _ := s.entry.Get("texts")
	ref, err := p.resolve(name)
	if err != nil {
		return err
	}
	texts, err := p.cache.File(ctx, ref.Path)
	if err != nil {
		return err
	}
	d, err := p.ownData(ctx, path, datasets.Vectors)
	if err != nil {
		return err
	}
	p.list(datasets.Item{Name: filepath.Base(ref.Path), Digest: texts.Digest}, "texts")
	file := d.input.File
	index := p.reads(&step.Step{
		Job: steps.IndexRows{File: file, Texts: texts}, Kind: "load", Label: s.Label,
		Memory: 2*file.Bytes + 3*texts.Bytes, Disk: file.Bytes + texts.Bytes, Seconds: 5e-9 * float64(file.Bytes),
	})
	allTexts := 0
	for _, t := range p.tasks {
		allTexts += t.Texts
	}
	const widestUsual = 4096 // The file may hold the rows of many other tasks too.
	s.Dim = max(1, min(int(file.Bytes/4)/allTexts, widestUsual))
	for _, t := range p.tasks {
		job := steps.MatchRows{Index: index, Task: p.taskStep(t, s.tokeniser), TaskName: t.Name, TextsPath: ref.Path, Tables: t.tables}
		p.addRows(s, t, job, s.Bytes(t.Texts)+texts.Bytes)
	}
	return nil
}

func (p *planner) addRows(s *source, t *task, job step.Job, bytes int64) {
	s.Inputs[&t.Task] = steps.Input{Rows: p.reads(&step.Step{
		Job: job, Kind: "load", Label: s.Label + " for " + t.Name, Memory: 2 * bytes, Disk: bytes, Seconds: 5e-9 * float64(bytes),
	})}
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// rowsFileOf finds a task's vectors: path itself, or in that folder the task's
// name with .npy after it or in place of its extension.
func rowsFileOf(path, task string, tasks int) (string, error) {
	if !isFolder(path) {
		if tasks > 1 {
			return "", fmt.Errorf("there are %d tasks, so name the texts that the rows of %s are of with --texts or the key texts, "+
				"or give a folder with TASK.npy for each", tasks, path)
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
