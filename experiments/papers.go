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
		for _, figure := range paper.Figures {
			if err := checkFigure(figure, run.Study(figure.Study)); err != nil {
				return figure.Errorf("figure %s: %w", figure.Name, err)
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

// addPossibleRows adds every metric of a kind on a cell's task, and those that could summarise it.
func addPossibleRows(set *records.Set, cell records.Cell, e *evaluation) {
	group := datasets.Group(cell.Task)
	scored, summarised := []string{cell.Task}, []string{}
	switch {
	case e.kind.Partial:
		scored = append(scored, records.PooledAnalogy, records.MatrixTask)
	case e.kind.Summarise != nil:
		summarised = []string{cmp.Or(group, cell.Task), records.AllTasks}
	}
	if slices.ContainsFunc(e.Pools, func(pool records.Task) bool { return pool.Name == group }) {
		scored = append(scored, group)
	}
	for _, metric := range e.Metrics {
		tasks := scored
		if metric.Role == records.Detail {
			tasks = slices.Concat(scored, summarised)
		}
		for _, cell.Task = range tasks {
			set.Add(cell, metric.Name, 0)
		}
	}
}

// checkFigure finds a metric that the figure's study lacks, and an x that it does not sweep.
func checkFigure(figure papers.Figure, study *results.Study) error {
	if study == nil {
		return nil
	}
	metrics := study.Metrics("")
	if figure.Metric != "" && !slices.Contains(metrics, figure.Metric) {
		return inputerr.Unknown("metric", figure.Metric, metrics)
	}
	axes := []string{papers.Tokens}
	for _, source := range study.Sources {
		axes = append(axes, source.Swept...)
	}
	for _, setup := range study.Setups(metrics...) {
		axes = append(axes, setup.Params.Keys()...)
	}
	if figure.X != "" && !slices.Contains(axes, figure.X) {
		return inputerr.Unknown("swept setting", figure.X, distinct(axes))
	}
	return nil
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
	tasks, groups := study.Tasks(metrics...), []string{records.AllTasks}
	for _, task := range tasks {
		groups = append(groups, datasets.Group(task))
	}
	if err := known("task", use.Task, tasks, slices.Concat(groups, datasets.TaskNames())); err != nil {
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
	if use.Setting != "" && sourceKeys != nil && !slices.Contains(sourceKeys, use.Setting) {
		return inputerr.Unknown("setting", use.Setting, distinct(sourceKeys))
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
// not, and a printed value or a tolerance that is not on the metric's scale.
func checkMeasure(use papers.Use, study *results.Study) error {
	if use.Task == "" || use.Metric == "" {
		return nil
	}
	members := slices.DeleteFunc(study.Tasks(use.Metric), func(task string) bool {
		return use.Task != records.AllTasks && datasets.Group(task) != use.Task
	})
	metric := study.Metric(use.Task, use.Metric)
	isFraction := metric.Percent || metric.Statistic != ""
	switch recorded := study.Metrics(use.Task); {
	case use.Printed > 1 && isFraction:
		return fmt.Errorf("printed values are fractions, however they are shown: write %.6g for %g", use.Printed/100, use.Printed)
	case use.Tolerance >= 1 && isFraction:
		return fmt.Errorf("a tolerance or margin is a fraction, however scores are shown: write %.6g for %g", use.Tolerance/100, use.Tolerance)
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
