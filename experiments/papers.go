package experiments

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"sentbench/configs/papers"
	"sentbench/datasets"
	"sentbench/experiments/kind"
	"sentbench/harness/records"
	"sentbench/internal/inputerr"
	"sentbench/reports/results"
	"sentbench/sentvec"
	"sentbench/wordvec/models"
)

// AddPapers reads papers, each a file or a built-in name, and puts them in the
// manifest in place of any that it had. It refuses a paper that names something
// unknown, or that could mean several of the results.
func AddPapers(manifest *records.Manifest, set records.Set, names ...string) error {
	if len(names) == 0 {
		return nil
	}
	manifest.Papers = nil
	for _, name := range names {
		text, err := papers.Open(name)
		if err != nil {
			return err
		}
		if file := (records.PaperFile{Name: name, Text: text}); !slices.Contains(manifest.Papers, file) {
			manifest.Papers = append(manifest.Papers, file)
		}
	}
	return checkPapers(manifest, set)
}

func checkPapers(manifest *records.Manifest, set records.Set) error {
	if manifest.Papers == nil {
		return nil
	}
	run := results.New(manifest, set)
	for _, file := range manifest.Papers {
		paper, err := papers.Parse(file.Name, file.Text)
		if err != nil {
			return err
		}
		for _, use := range paper.Uses() {
			if err := checkUse(use, run, paper.Optional); err != nil {
				return use.Errorf("%w", err)
			}
		}
	}
	return nil
}

// outline describes the results that the plan may give, without their values.
func (p *Plan) outline() (*records.Manifest, records.Set) {
	manifest := &records.Manifest{Profile: records.Profile{Name: p.profile.Name}}
	var set records.Set
	for _, planner := range p.planners {
		manifest.Studies = append(manifest.Studies, planner.describe())
		if p.options.Papers == nil { // only they need the rows
			continue
		}
		for _, e := range planner.evaluations {
			for _, scoring := range e.scorings {
				for _, cell := range scoring.Cells {
					cell.Study = planner.study.Name
					addPossibleRows(&set, cell, e)
				}
			}
		}
	}
	return manifest, set
}

// addPossibleRows adds every metric of a kind, on a cell's task and on each that could summarise it.
func addPossibleRows(set *records.Set, cell records.Cell, e *evaluation) {
	tasks := []string{cell.Task, cmp.Or(datasets.Group(cell.Task), cell.Task), records.AllTasks}
	if e.kind.Partial {
		tasks = append(tasks, records.PooledAnalogy, records.MatrixTask)
	}
	for _, cell.Task = range tasks {
		for _, metric := range e.Metrics {
			set.Add(cell, metric.Name, 0)
		}
	}
}

// checkUse checks what one part of a paper asks of a run. The run may lack what is built in, or is listed in optional.
func checkUse(use papers.Use, run *results.Run, optional []string) error {
	known := func(what, name string, inRun, builtIn []string) error {
		if name == "" || slices.Contains(slices.Concat(inRun, builtIn, optional), name) {
			return nil
		}
		return fmt.Errorf("in this run, %w; if the run leaves it out on purpose, list it under the paper's key optional", inputerr.Unknown(what, name, inRun))
	}
	study := run.Study(use.Study)
	if study == nil {
		var studies []string
		for _, s := range run.Studies {
			studies = append(studies, s.Name)
		}
		return known("study", use.Study, studies, Studies())
	}
	if use.Renamed != "" {
		return checkRenamed(use.Renamed, study, run, optional)
	}
	metrics := study.Metrics("")
	declared := slices.ContainsFunc(kind.All(), func(k *kind.Kind) bool {
		return slices.ContainsFunc(k.Metrics, func(m records.Metric) bool { return m.Name == use.Metric })
	})
	if use.Metric != "" && !declared && !slices.Contains(metrics, use.Metric) {
		return inputerr.Unknown("metric", use.Metric, metrics)
	}
	if err := known("task", use.Task, study.Tasks(metrics...), datasets.TaskNames()); err != nil {
		return err
	}
	if err := checkMeasure(use, study); err != nil {
		return err
	}

	var sources, sourceKeys, methods, methodKeys []string
	source, method := results.ParseSelector(use.Source), results.MethodSelector(use.Pattern)
	for _, s := range study.Sources {
		sources = append(sources, s.Name)
		if study.PicksSource(source.Name, s.Label) || study.PicksSource(use.Source, s.Label) {
			sourceKeys = append(sourceKeys, s.Settings.Keys()...)
			optional = append(slices.Clip(optional), source.Name)
		}
	}
	for _, setup := range study.Setups(metrics...) {
		methods = append(methods, setup.Method)
		if study.PicksMethod(method.Name, setup) {
			methodKeys = slices.Concat(methodKeys, study.Resolved(setup).Keys(), []string{"select"})
		}
	}
	if _, err := sentvec.Parse(method.Name, nil); err == nil {
		optional = append(slices.Clip(optional), method.Name)
	}
	for _, err := range []error{
		known("source", source.Name, distinct(sources), slices.Concat(models.Names(), datasets.Names(datasets.Vectors))),
		known("method", method.Name, distinct(methods), nil),
		checkKeys(source, sourceKeys), checkKeys(method, methodKeys),
	} {
		if err != nil {
			return err
		}
	}
	if !use.One {
		return nil
	}
	_, err := study.Find(use.Pattern, use.Metric, use.Task)
	return err
}

// checkRenamed refuses a key of a figure's names that could not rename anything.
func checkRenamed(key string, study *results.Study, run *results.Run, optional []string) error {
	for _, use := range []papers.Use{{Pattern: papers.Pattern{Source: key}}, {Pattern: papers.Pattern{Method: key}}, {Task: key}, {Metric: key}} {
		use.Study = study.Name
		if checkUse(use, run, optional) == nil {
			return nil
		}
	}
	names := slices.Concat(study.Methods, study.Study.Tasks)
	for _, source := range study.Sources {
		names = append(names, source.Name)
	}
	return inputerr.Unknown("key of names", key, distinct(names))
}

// checkMeasure finds a metric that the run could have taken on a task and did
// not, and a printed value that is not on the metric's scale.
func checkMeasure(use papers.Use, study *results.Study) error {
	if use.Task == "" || use.Metric == "" {
		return nil
	}
	members := slices.DeleteFunc(study.Tasks(use.Metric), func(task string) bool { return datasets.Group(task) != use.Task })
	metric := study.Metric(use.Task, use.Metric)
	switch recorded := study.Metrics(use.Task); {
	case use.Printed > 1 && (metric.Percent || metric.Statistic != ""):
		return fmt.Errorf("printed values are fractions, however they are shown: write %.6g for %g", use.Printed/100, use.Printed)
	case slices.Contains(recorded, use.Metric):
		return nil
	case recorded != nil:
		return fmt.Errorf("on %s, %w", use.Task, inputerr.Unknown("metric", use.Metric, recorded))
	case len(members) > 0:
		return fmt.Errorf("%s is a group; %w", use.Task, inputerr.Unknown("task", use.Task, members))
	}
	return nil
}

// checkKeys finds a setting that is not among keys, which is nil if the run lacks what the selector names.
func checkKeys(selector results.Selector, keys []string) error {
	for _, key := range slices.Sorted(maps.Keys(selector.Settings)) {
		if keys != nil && !slices.Contains(keys, key) {
			return fmt.Errorf("of %s, %w", selector.Name, inputerr.Unknown("setting", key, distinct(keys)))
		}
	}
	return nil
}

func distinct(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }
