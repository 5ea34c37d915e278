package experiments

import (
	"cmp"
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"sentbench/configs/settings"
	"sentbench/datasets"
	"sentbench/datasets/table"
	"sentbench/harness/study"
	"sentbench/sentvec"
	"sentbench/wordvec"
)

// Eval is a study, named "eval", of vectors that already exist. Settings of its
// methods, tasks and classifier come from [Options.Set].
type Eval struct {
	Vectors     []string // files of word vectors, fastText and Model2Vec models, or built-in names
	Precomputed []string // sentence vectors: a file, or a folder of TASK.npy
	Texts       []string // what the precomputed rows are of: one file for all, or one for each; by default a single task's texts in order
	Tasks       []string // built-in tasks and suites, files and folders
	Methods     []string // such as "sif+pcr" or "sif(a=0.01)"; by default avg or native, and on a user's task a baseline
	Seeds       []int    // by default 1

	Extras          wordvec.Extras   // of the one item of Vectors
	Tokeniser, Case string           // by default the vectors' own
	Columns         datasets.Columns // of the tasks that are files; its Encoding serves lists of frequencies too
}

func (e *Eval) study(profile *study.Profile) (*study.Study, error) {
	if len(e.Vectors)+len(e.Precomputed)+len(e.Methods) == 0 {
		return nil, errors.New("nothing to score: give --vectors, --precomputed, or a method that needs neither, as in --methods tfidf")
	}
	if err := table.CheckEncoding(e.Columns.Encoding); err != nil {
		return nil, err
	}
	if e.Extras != (wordvec.Extras{}) && len(e.Vectors) != 1 {
		return nil, errors.New("output vectors and counts go with one file of word vectors; for several, write a study")
	}
	sections := map[string][]study.Entry{}
	add := func(section string, values map[string]string) {
		maps.DeleteFunc(values, func(_, value string) bool { return value == "" })
		sections[section] = append(sections[section], study.NewEntry(values))
	}
	for _, name := range e.Vectors {
		add("sources", map[string]string{
			"vectors": name, "name": e.nameOf(name), "tokeniser": e.Tokeniser, "case": e.Case,
			"output_vectors": e.Extras.Output, "counts": e.Extras.Counts, "trained_as": e.Extras.Model,
		})
	}
	if len(e.Texts) > 0 && (len(e.Precomputed) == 0 || len(e.Texts) != 1 && len(e.Texts) != len(e.Precomputed)) {
		return nil, errors.New("--texts names the texts of --precomputed rows; give it once for them all, or once for each")
	}
	for i, name := range e.Precomputed {
		values := map[string]string{"precomputed": name, "name": e.nameOf(name)}
		if len(e.Texts) > 0 {
			values["texts"] = e.Texts[min(i, len(e.Texts)-1)]
		}
		add("sources", values)
	}
	files := 0
	for _, name := range e.Tasks {
		if datasets.IsBuiltIn(name) {
			add("tasks", map[string]string{"task": name})
			continue
		}
		files++
		values := map[string]string{"task": name, "name": distinctName(name, e.Tasks)}
		for key, field := range columnsByKey(&e.Columns) {
			values[key] = *field
		}
		add("tasks", values)
	}
	if files == 0 && e.Columns != (datasets.Columns{Encoding: e.Columns.Encoding}) {
		return nil, errors.New("columns are named, but no task is a file")
	}
	for _, label := range e.Methods {
		name, values, err := settings.ParseLabel(label)
		if err != nil {
			return nil, err
		}
		values["method"] = name
		m, err := sentvec.Parse(name, nil) // the study reports any error
		if err == nil && !m.Lexical() && !m.IsPrecomputed() && len(e.Vectors) == 0 {
			return nil, settings.Errorf("methods", "%s needs word vectors; give --vectors", name)
		}
		if err == nil && m.Values().Has("frequencies") {
			values["encoding"] = cmp.Or(values["encoding"], e.Columns.Encoding)
		}
		add("methods", values)
	}
	if len(e.Methods) == 0 && len(e.Vectors) > 0 {
		add("methods", map[string]string{"method": "avg"})
	}
	seeds := e.Seeds
	if len(seeds) == 0 {
		seeds = []int{1}
	}
	return study.New(evalExperiment, evalExperiment, seeds, sections, profile)
}

func (e *Eval) nameOf(source string) string {
	return distinctName(source, slices.Concat(e.Vectors, e.Precomputed))
}

// distinctName returns the whole path if another has its base name, which is
// the usual name; otherwise "".
func distinctName(path string, all []string) string {
	if slices.ContainsFunc(all, func(other string) bool { return other != path && filepath.Base(other) == filepath.Base(path) }) {
		return filepath.ToSlash(path)
	}
	return ""
}
