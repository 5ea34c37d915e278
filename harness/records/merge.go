package records

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// Run is a stored run, with a name that tells it from others.
type Run struct {
	Name     string
	Manifest *Manifest
	Set      Set
}

// Merge makes one run of several, for a report. Studies of one name become one
// study, and a result that several runs share counts once. If the runs disagree
// on a source or its scores, each source of that study gets its run's name as a prefix.
// The caller fills in the command.
func Merge(runs []Run) (*Manifest, Set, error) {
	merged := &Manifest{Profile: Profile{Generated: runs[0].Manifest.Profile.Generated, Verdicts: true}}
	var set Set
	disputed := disputedStudies(runs)
	taken := map[Cell]string{} // by the run of that name
	for _, run := range runs {
		if err := merged.include(run, disputed); err != nil {
			return nil, Set{}, fmt.Errorf("%s cannot share a report with the runs before it: %w", run.Name, err)
		}
		take := func(cell *Cell) bool {
			if disputed[cell.Study] {
				cell.Source = run.Name + "/" + cell.Source
			}
			taken[*cell] = cmp.Or(taken[*cell], run.Name)
			return taken[*cell] == run.Name
		}
		for _, record := range run.Set.Records {
			if take(&record.Cell) {
				set.Records = append(set.Records, record)
			}
		}
		for _, items := range run.Set.Items {
			if take(&items.Cell) {
				set.Items = append(set.Items, items)
			}
		}
	}
	return merged, set, nil
}

// disputedStudies finds the studies in which one label stands for different
// vectors in two runs, or one cell has different scores or seeds.
func disputedStudies(runs []Run) map[string]bool {
	type described struct {
		source  Source
		digests []string
	}
	disputed, sources, scores := map[string]bool{}, map[Cell]described{}, map[Cell][]Record{}
	for _, run := range runs {
		for _, study := range run.Manifest.Studies {
			for _, source := range study.Sources {
				cell, own := Cell{Study: study.Name, Source: source.Label}, described{source: source}
				for _, data := range run.Manifest.Data {
					if data.Kind != "task" && (data.Name == source.Name || data.Name == source.Corpus) {
						own.digests = append(own.digests, data.Digest)
					}
				}
				if earlier, seen := sources[cell]; seen && !reflect.DeepEqual(earlier, own) {
					disputed[study.Name] = true
				}
				sources[cell] = own
			}
		}
		own := map[Cell][]Record{}
		for _, record := range sorted(run.Set.Records) {
			anySeed := record.Cell
			anySeed.Seed = 0
			own[anySeed] = append(own[anySeed], record)
		}
		for cell, rows := range own {
			if scores[cell] != nil && !slices.Equal(scores[cell], rows) {
				disputed[cell.Study] = true
			}
			scores[cell] = rows
		}
	}
	return disputed
}

func (m *Manifest) include(run Run, disputed map[string]bool) error {
	other := run.Manifest
	if other.Profile.Generated != m.Profile.Generated {
		return errors.New("only some of them are on generated data")
	}
	for _, data := range other.Data {
		if slices.ContainsFunc(m.Data, func(d Dataset) bool {
			return d.Kind == "task" && data.Kind == "task" && d.Name == data.Name && d.Digest != data.Digest
		}) {
			return fmt.Errorf("its task %s has other content", data.Name)
		}
	}
	m.Profile.Name = joined(m.Profile.Name, other.Profile.Name, " + ")
	m.Profile.Corpus = joined(m.Profile.Corpus, other.Profile.Corpus, " + ")
	m.Profile.Verdicts = m.Profile.Verdicts && (other.Profile.Verdicts || other.Profile.Name == "")
	m.Version = joined(m.Version, other.Version, " + ")
	m.Data = union(m.Data, other.Data, func(d Dataset) Dataset { return d })
	m.Models = union(m.Models, other.Models, func(model Model) string { return model.Name })
	m.Papers = union(m.Papers, other.Papers, func(file PaperFile) string { return file.Text })
	for _, study := range other.Studies {
		study.Own = study.Own || other.Profile.Name == ""
		study.Sources = slices.Clone(study.Sources)
		for i := 0; disputed[study.Name] && i < len(study.Sources); i++ {
			study.Sources[i].Label = run.Name + "/" + study.Sources[i].Label
			study.Sources[i].Name = run.Name + "/" + study.Sources[i].Name
		}
		i := slices.IndexFunc(m.Studies, func(s Study) bool { return s.Name == study.Name })
		if i < 0 {
			m.Studies = append(m.Studies, study)
		} else if err := m.Studies[i].include(study); err != nil {
			return fmt.Errorf("its study %s %w", study.Name, err)
		}
	}
	return nil
}

func (s *Study) include(other Study) error {
	if s.Protocol != other.Protocol {
		return errors.New("follows another protocol")
	}
	for _, name := range other.Methods {
		if slices.Contains(s.Methods, name) && s.Named[name] != other.Named[name] {
			return fmt.Errorf("gives the name %s to another method", name)
		}
	}
	same := func(name string) string { return name }
	s.Own = s.Own || other.Own
	s.Config = joined(s.Config, other.Config, "---\n")
	s.Sources = union(s.Sources, other.Sources, func(source Source) string { return source.Label })
	s.Methods = union(s.Methods, other.Methods, same)
	s.Tasks = union(s.Tasks, other.Tasks, same)
	s.Ours = union(s.Ours, other.Ours, func(setting Setting) Setting { return setting })
	s.Named = overlay(s.Named, other.Named)
	s.Defaults = overlay(s.Defaults, other.Defaults)
	s.Evaluations = union(s.Evaluations, other.Evaluations, func(e Evaluation) string { return e.Kind })
	for _, theirs := range other.Evaluations {
		ours := &s.Evaluations[slices.IndexFunc(s.Evaluations, func(e Evaluation) bool { return e.Kind == theirs.Kind })]
		ours.Tasks = union(ours.Tasks, theirs.Tasks, func(task Task) string { return task.Name })
		ours.Metrics = union(ours.Metrics, theirs.Metrics, func(metric Metric) string { return metric.Name })
	}
	return nil
}

// union returns a new list of a, and then those of b whose key is not yet there.
func union[T any, K comparable](a, b []T, key func(T) K) []T {
	all := slices.Clone(a)
	for _, item := range b {
		if !slices.ContainsFunc(all, func(other T) bool { return key(other) == key(item) }) {
			all = append(all, item)
		}
	}
	return all
}

func overlay[V any](a, b map[string]V) map[string]V {
	all := map[string]V{}
	maps.Copy(all, a)
	maps.Copy(all, b)
	return all
}

// joined adds an item to a list in text, unless it is empty or already there.
func joined(list, item, separator string) string {
	if list == "" || item == "" || slices.Contains(strings.Split(list, separator), item) {
		return cmp.Or(list, item)
	}
	return list + separator + item
}
