package study

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"sentbench/configs/settings"
	"sentbench/internal/inputerr"
)

// MaxSweep limits the entries of one section, with its sweeps written out.
const MaxSweep = 10_000

// Entry is one point of a sweep, such as one source or one method.
type Entry struct {
	Value // the mapping

	// Swept lists the keys that were given as lists, sorted.
	Swept []string
}

// NewEntry makes an entry in code.
func NewEntry(values map[string]string) Entry {
	entry := Value{shape: mapping}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		entry = entry.with(key, Value{Text: values[key]})
	}
	return Entry{Value: entry}
}

// Has reports whether the entry has a key.
func (e Entry) Has(key string) bool {
	_, ok := e.Get(key)
	return ok
}

// Beside returns a value as if it were written where the entry is, so that a path in it starts from there.
func (e Entry) Beside(text string) Value { return Value{Text: text, origin: e.origin, line: e.line} }

// Text returns the value of a key, or "".
func (e Entry) Text(key string) string {
	v, _ := e.Get(key)
	return v.Text
}

// Settings returns the keys and values as they were written.
func (e Entry) Settings() map[string]string {
	written := make(map[string]string, len(e.fields))
	for _, f := range e.fields {
		written[f.key.Text] = f.value.Text
	}
	return written
}

// Resolve checks the entry's values for the keys of a schema, and adds the
// defaults of the others. An error is placed at its setting.
func (e Entry) Resolve(schema settings.Schema) (settings.Values, error) {
	given := map[string]string{}
	for _, s := range schema {
		if v, ok := e.Get(s.Key); ok {
			text, err := v.spell(s)
			if err != nil {
				return settings.Values{}, err
			}
			given[s.Key] = text
		}
	}
	values, err := schema.Resolve("", given)
	return values, e.Locate(err)
}

// Locate places an error at the entry or, if it is about one setting, at
// that setting. An error that has a place keeps it, and nil stays nil.
func (e Entry) Locate(err error) error {
	if _, placed := errors.AsType[*inputerr.Error](err); placed || err == nil {
		return err
	}
	if v, written := e.Get(settings.KeyOf(err)); written {
		return v.Errorf("%w", err)
	}
	return e.Errorf("%w", err)
}

// Section says how to read a list of entries.
type Section struct {
	Name string // such as "methods"

	// Head is the key that decides which other keys an entry takes, such as
	// "method". An entry that is a bare name stands for {Head: name}.
	Head string

	// Keys lists the keys that an entry takes. Only its head has one value yet.
	Keys func(Entry) ([]string, error)
}

// Entries returns a section with the profile applied and its sweeps written
// out, in the order written, with the first list varying slowest. Repeats are dropped.
func (s *Study) Entries(section Section) ([]Entry, error) {
	written, ok := s.root.Get(section.Name)
	if !ok {
		return nil, nil
	}
	var entries []Entry
	seen, count := map[string]bool{}, 0
	for _, item := range written.each() {
		heads, err := s.byHead(section, item)
		if err != nil {
			return nil, err
		}
		for _, head := range heads {
			points, err := s.sweep(section, head, MaxSweep-count)
			if err != nil {
				return nil, err
			}
			count += len(points)
			for _, point := range points {
				if id := point.identity(); !seen[id] {
					seen[id] = true
					entries = append(entries, point)
				}
			}
		}
	}
	read := Value{shape: list}
	for _, e := range entries {
		read.items = append(read.items, e.Value)
	}
	s.read = s.read.with(section.Name, read)
	return entries, nil
}

// byHead splits a written entry into one for each value of its head.
func (s *Study) byHead(section Section, item Value) ([]Entry, error) {
	switch item.shape {
	case list:
		return nil, item.Errorf("an entry of %s is a name or a mapping, not a list", section.Name)
	case scalar:
		item = Value{shape: mapping, origin: item.origin, line: item.line}.with(section.Head, item)
	}
	if _, ok := item.Get(section.Head); !ok {
		return []Entry{{Value: item}}, nil
	}
	item = s.profile.override(item, []string{section.Head}, s.Name, section.Name, Entry{Value: item}.Text("name"))
	return s.vary([]Entry{{Value: item}}, section.Head, MaxSweep)
}

// sweep applies the profile to an entry, and returns at most room points.
func (s *Study) sweep(section Section, e Entry, room int) ([]Entry, error) {
	keys, err := section.Keys(e)
	if err != nil {
		return nil, e.Locate(err)
	}
	if err := e.only(keys); err != nil {
		return nil, err
	}
	keys = slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return key == section.Head })
	e.Value = s.profile.override(e.Value, keys, s.Name, section.Name, e.Text("name"), e.Text(section.Head))
	points := []Entry{e}
	for _, f := range e.fields {
		if f.key.Text == section.Head {
			continue
		}
		if points, err = s.vary(points, f.key.Text, room); err != nil {
			return nil, err
		}
	}
	if len(points) > room {
		return nil, sweepTooLarge(e.Value)
	}
	return points, nil
}

// vary replaces each entry by one for each value of key, which they all share.
func (s *Study) vary(entries []Entry, key string, room int) ([]Entry, error) {
	written, _ := entries[0].Get(key)
	var values []Value
	for _, v := range written.each() {
		values = append(values, s.profile.substitute(key, v)...)
	}
	if len(values) == 0 {
		return nil, written.Errorf("%s: the list is empty", key)
	}
	if len(entries)*len(values) > room {
		return nil, sweepTooLarge(written)
	}
	var varied []Entry
	for _, e := range entries {
		if written.shape == list || len(values) > 1 {
			e.Swept = append(slices.Clone(e.Swept), key)
			slices.Sort(e.Swept)
		}
		for _, v := range values {
			if v.shape != scalar {
				return nil, v.Errorf("%s takes a value or a list of values", key)
			}
			varied = append(varied, Entry{e.with(key, v), e.Swept})
		}
	}
	return varied, nil
}

func sweepTooLarge(at Value) error {
	return at.Errorf("the sweep has more than %d entries, which is the limit", MaxSweep)
}

func (e Entry) identity() string {
	parts := make([]string, len(e.fields))
	for i, f := range e.fields {
		parts[i] = fmt.Sprintf("%q%q", f.key.Text, f.value.Text)
	}
	slices.Sort(parts)
	return strings.Join(parts, "")
}

// Lacks says that an entry has none of the keys of which it needs one, and
// points to the key that was probably meant for it.
func (e Entry) Lacks(keys ...string) error {
	for _, f := range e.fields {
		for _, key := range keys {
			if levenshtein.ComputeDistance(strings.ToLower(f.key.Text), key) <= 2 && len(f.key.Text) > 3 {
				return f.key.Errorf("%w", inputerr.Unknown("key", f.key.Text, keys))
			}
		}
	}
	return e.Errorf("this entry needs the key %s", strings.Join(keys, " or "))
}
