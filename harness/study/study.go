package study

import (
	"io"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"sentbench/configs/settings"
)

// Version is the newest format of studies and profiles, and the default.
const Version = 1

// MaxSeeds is the most seeds that a study may list.
const MaxSeeds = 1000

// Sections are the keys of a study that hold its entries and settings.
var Sections = []string{"sources", "methods", "tasks", "tests", "settings"}

// Study is a study under a profile.
type Study struct {
	Name        string // the file's name, unless it gives one
	Description string
	Experiment  string
	Protocol    string // another benchmark's rules, or ""
	Seeds       []int

	BuiltIn bool // set by whoever found its file

	root    Value
	read    Value // the sections as they were handed out
	profile *Profile
}

// Read reads a study under a profile. The file's name is for messages, and
// relative paths in the study start from its folder.
func Read(r io.Reader, file string, profile *Profile) (*Study, error) {
	s := &Study{Name: stem(file), Seeds: []int{1}, profile: profile}
	root, err := readDocument(r, file, slices.Concat([]string{"name", "description", "experiment", "protocol", "seeds"}, Sections))
	if err != nil {
		return nil, err
	}
	return s, s.adopt(root)
}

// New makes a study in code, from the entries of each section.
func New(name, experiment string, seeds []int, sections map[string][]Entry, profile *Profile) (*Study, error) {
	s := &Study{Name: name, Experiment: experiment, Seeds: seeds, profile: profile}
	root := Value{shape: mapping}
	for _, section := range Sections {
		entries := Value{shape: list}
		for _, e := range sections[section] {
			entries.items = append(entries.items, e.Value)
		}
		if len(entries.items) > 0 {
			root = root.with(section, entries)
		}
	}
	return s, s.adopt(root)
}

func (s *Study) adopt(root Value) error {
	head, err := Entry{Value: root}.Resolve(settings.Schema{
		{Key: "name", Kind: settings.Text, Default: s.Name},
		{Key: "description", Kind: settings.Text},
		{Key: "experiment", Kind: settings.Text, Default: s.Experiment},
	})
	if err != nil {
		return err
	}
	s.Name = head.Text("name")
	if s.Name == "" {
		return root.Errorf("the study needs a name")
	}
	s.Description = head.Text("description")
	s.Experiment = head.Text("experiment")
	s.root = s.profile.override(root, []string{"protocol", "seeds", "sources", "methods", "tasks", "tests"}, s.Name)
	protocol, err := Entry{Value: s.root}.Resolve(settings.Schema{{Key: "protocol", Kind: settings.Text}})
	if err != nil {
		return err
	}
	s.Protocol = protocol.Text("protocol")
	if err := s.readSeeds(); err != nil {
		return err
	}
	if len(s.Seeds) > MaxSeeds {
		return s.Locate(settings.Errorf("seeds", "more than the limit of %d", MaxSeeds))
	}
	for i, seed := range s.Seeds {
		if slices.Contains(s.Seeds[:i], seed) {
			return s.Locate(settings.Errorf("seeds", "%d is listed twice", seed))
		}
	}
	if most := s.profile.MaxSeeds; most > 0 && len(s.Seeds) > most && !s.profile.setByFlag(s.root, "seeds") {
		s.Seeds = s.Seeds[:most]
	}
	return nil
}

func (s *Study) readSeeds() error {
	written, ok := s.root.Get("seeds")
	if !ok {
		return nil
	}
	s.Seeds = nil
	for _, item := range written.each() {
		entry := Entry{Value: s.root.with("seeds", item)}
		seed, err := entry.Resolve(settings.Schema{{Key: "seeds", Kind: settings.Whole, Least: math.MinInt64}})
		if err != nil {
			return err
		}
		s.Seeds = append(s.Seeds, seed.Int("seeds"))
	}
	if s.Seeds == nil {
		return written.Errorf("seeds: the list is empty")
	}
	return nil
}

// Locate places an error in the study, as [Entry.Locate] does.
func (s *Study) Locate(err error) error { return Entry{Value: s.root}.Locate(err) }

// Settings returns the study's settings, which may have only these keys. In
// them a list is a value, and not a sweep.
func (s *Study) Settings(keys []string) (Entry, error) {
	written, ok := s.root.Get("settings")
	if !ok {
		written = Value{shape: mapping, origin: s.root.origin, line: s.root.line}
	}
	if err := written.only(keys); err != nil {
		return Entry{}, err
	}
	e := Entry{Value: s.profile.override(written, keys, s.Name, "settings")}
	for _, f := range e.fields {
		if standIns := s.profile.substitute(f.key.Text, f.value); len(standIns) == 1 {
			e.Value = e.with(f.key.Text, standIns[0])
		}
	}
	if len(e.fields) > 0 {
		s.read = s.read.with("settings", e.Value)
	}
	return e, nil
}

// Resolved returns the study as YAML, with the profile applied to the sections
// that have been read, and their sweeps written out.
func (s *Study) Resolved() (string, error) {
	seeds := Value{shape: list}
	for _, seed := range s.Seeds {
		seeds.items = append(seeds.items, Value{Text: strconv.Itoa(seed)})
	}
	root := Value{shape: mapping}.with("name", Value{Text: s.Name})
	root = root.with("experiment", Value{Text: s.Experiment})
	root = root.with("seeds", seeds)
	if s.Protocol != "" {
		root = root.with("protocol", Value{Text: s.Protocol})
	}
	for _, section := range Sections {
		if v, ok := s.read.Get(section); ok {
			root = root.with(section, v)
		}
	}
	text, err := yaml.Marshal(root.node())
	return string(text), err
}

// Has reports whether the study has a section.
func (s *Study) Has(section string) bool {
	v, ok := s.root.Get(section)
	return ok && len(v.each()) > 0
}

// readDocument reads a mapping that has a known version and only the given keys.
func readDocument(r io.Reader, file string, keys []string) (Value, error) {
	root, err := parse(r, &origin{file: file, dir: filepath.Dir(file)})
	if err != nil {
		return root, err
	}
	format, err := Entry{Value: root}.Resolve(settings.Schema{{Key: "version", Kind: settings.Whole, Default: strconv.Itoa(Version)}})
	if err != nil {
		return root, err
	}
	if version := format.Int("version"); version > Version {
		v, _ := root.Get("version")
		return root, v.Errorf("format version %d needs a newer sentbench; this one reads version %d", version, Version)
	}
	return root, root.only(append(keys, "version"))
}

func stem(file string) string { return strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)) }
