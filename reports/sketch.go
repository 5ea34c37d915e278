package reports

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"sentbench/configs/papers"
	"sentbench/configs/settings"
	"sentbench/harness/records"
	"sentbench/internal/inputerr"
	"sentbench/reports/results"
)

// sketch is a figure's entry with what it chooses from a chapter's results.
// The chapter's setups are the chosen ones, in their order.
type sketch struct {
	chapter
	entry   papers.Figure
	metric  records.Metric
	tasks   []taskGroup
	axis    axis
	absent  []string     // what the entry names and the run lacks
	printed papers.Table // whose values are drawn beside ours

	sourceNames, methodNames map[results.Setup]string
	hasIntervals, retrained  bool // what the bars cover
}

// taskGroup is one task, or several whose mean is shown.
type taskGroup struct {
	name  string
	tasks []string
}

func (c *chapter) sketch(entry papers.Figure, metric records.Metric, setups []results.Setup) (*sketch, error) {
	s := &sketch{chapter: chapter{Study: c.Study, evaluation: c.evaluation, doc: c.doc}, entry: entry, metric: metric}
	s.metric.Percent = entry.Percent
	s.setups = s.choose(setups, entry.Methods, s.PicksMethod)
	s.setups = s.choose(s.setups, entry.Sources, func(name string, setup results.Setup) bool { return s.PicksSource(name, setup.Source) })
	if entry.Sources == nil { // each source still keeps its setups together
		order := sourcesOf(setups)
		slices.SortStableFunc(s.setups, func(a, b results.Setup) int { return slices.Index(order, a.Source) - slices.Index(order, b.Source) })
	}
	s.chooseTasks()
	if s.setups == nil || s.tasks == nil {
		return nil, errNoResults
	}
	if entry.Kind == papers.Line {
		if err := s.chooseAxis(); err != nil {
			return nil, err
		}
	}
	s.nameSetups()
	return s, nil
}

// choose returns the setups that the names pick, in the names' order. No names pick all.
func (s *sketch) choose(setups []results.Setup, names []string, picks func(string, results.Setup) bool) []results.Setup {
	if len(names) == 0 {
		return slices.Clone(setups)
	}
	var chosen []results.Setup
	for _, name := range names {
		found := false
		for _, setup := range setups {
			if picks(name, setup) {
				found = true
				chosen = appendNew(chosen, setup)
			}
		}
		if !found {
			s.absent = append(s.absent, name)
		}
	}
	return chosen
}

// chooseTasks reads each name as a task, or as the group of those below it, such as sts12 or all.
func (s *sketch) chooseTasks() {
	recorded, leaves, names := s.Tasks(s.metric.Name), s.Leaves(s.metric.Name), s.entry.Tasks
	if len(names) == 0 && s.entry.Kind == papers.Box {
		names = leaves
	} else if len(names) == 0 {
		names = recorded
	}
	for _, name := range names {
		tasks := []string{name}
		if !slices.Contains(recorded, name) {
			outside := func(leaf string) bool { return name != records.AllTasks && !strings.HasPrefix(leaf, name+"/") }
			tasks = slices.DeleteFunc(slices.Clone(leaves), outside)
		}
		if len(tasks) == 0 {
			s.absent = append(s.absent, name)
		} else if !slices.ContainsFunc(s.tasks, func(g taskGroup) bool { return g.name == name }) {
			s.tasks = append(s.tasks, taskGroup{name, tasks})
		}
	}
}

// leaves lists every task that is shown, alone or in a group.
func (s *sketch) leaves() (tasks []string) {
	for _, group := range s.tasks {
		for _, task := range group.tasks {
			tasks = appendNew(tasks, task)
		}
	}
	return tasks
}

func (s *sketch) chooseAxis() error {
	axes := s.axesOf(s.setups)
	if slices.ContainsFunc(s.setups, func(setup results.Setup) bool { _, _, ok := s.split(tokensAxis, setup); return ok }) {
		axes = append(axes, tokensAxis)
	}
	var names []string
	for _, a := range axes {
		if a.name == s.entry.X {
			s.axis = a
			// The winner of a selection repeats a point that is already on its curve.
			s.setups = slices.DeleteFunc(s.setups, func(setup results.Setup) bool { return setup.Params.Matches("select", a.name) })
			return nil
		}
		names = append(names, a.name)
	}
	return inputerr.Unknown("swept setting", s.entry.X, names)
}

// nameSetups names each setup's source and method by what tells it from the others, less the axis.
func (s *sketch) nameSetups() {
	rests := make([]results.Setup, len(s.setups))
	for i, setup := range s.setups {
		_, rests[i], _ = s.split(s.axis, setup)
	}
	shared := sharedParams(rests)
	s.sourceNames = s.rename(func(i int) (string, settings.Values) {
		source, _ := s.Source(s.setups[i].Source)
		if source.Origin == records.Lexical {
			return "", settings.Values{}
		}
		if rests[i].Source != source.Label {
			return source.Name, s.swept(s.setups[i], true).Without(s.axis.keys()...)
		}
		return source.Name, s.swept(s.setups[i], true)
	}, func(key string, setup results.Setup) bool { return s.PicksSource(key, setup.Source) })
	s.methodNames = s.rename(func(i int) (string, settings.Values) {
		if rests[i].Method == records.WordsMethod {
			return "", settings.Values{}
		}
		return rests[i].Method, rests[i].Params.Without(shared[rests[i].Method].Keys()...)
	}, s.PicksMethod)
}

// rename gives each setup the entry's name for it, from the longest key that picks
// it. Settings that tell setups apart stay in the name unless the key gives them,
// and things that would get one name keep their own too.
func (s *sketch) rename(own func(i int) (string, settings.Values), picks func(string, results.Setup) bool) map[results.Setup]string {
	keys := slices.SortedFunc(maps.Keys(s.entry.Names), func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	names, owners := map[results.Setup]string{}, map[string][]string{}
	for i, setup := range s.setups {
		name, differing := own(i)
		label := settings.Label(name, differing)
		if k := slices.IndexFunc(keys, func(key string) bool { return key != "" && picks(key, setup) }); k >= 0 {
			name = s.entry.Names[keys[k]]
			differing = differing.Without(slices.Collect(maps.Keys(results.ParseSelector(keys[k]).Settings))...)
		}
		names[setup] = settings.Label(name, differing)
		owners[names[setup]] = appendNew(owners[names[setup]], label)
	}
	for i, setup := range s.setups {
		if len(owners[names[setup]]) > 1 {
			names[setup] += " [" + settings.Label(own(i)) + "]"
		}
	}
	return names
}

// shown returns the entry's name for a task, a metric or a setting, or else the usual one.
func (s *sketch) shown(key, usual string) string { return cmp.Or(s.entry.Names[key], usual) }

// distinct lists the different names of the setups, in order.
func (s *sketch) distinct(names map[results.Setup]string) (list []string) {
	for _, setup := range s.setups {
		if names[setup] != "" {
			list = appendNew(list, names[setup])
		}
	}
	return list
}
