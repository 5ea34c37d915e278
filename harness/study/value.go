package study

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sentbench/configs/settings"
	"sentbench/internal/inputerr"
)

// origin is where values were written.
type origin struct {
	file string // or the flag that held them
	dir  string // what relative paths start from
	flag bool   // there are no lines to name
}

func (o *origin) at(line int, err error) error {
	switch {
	case o == nil:
		return err
	case o.flag:
		line = 0
	}
	return &inputerr.Error{File: o.file, Line: line, Err: err}
}

type shape int

const (
	scalar shape = iota
	list
	mapping
)

// Value is a piece of YAML and the place where it was written.
type Value struct {
	Text string // of a scalar

	shape  shape
	items  []Value
	fields []field
	origin *origin
	line   int
}

type field struct{ key, value Value }

// Errorf formats a cause, as fmt.Errorf does, and places it at the value.
func (v Value) Errorf(format string, args ...any) error {
	return v.origin.at(v.line, fmt.Errorf(format, args...))
}

// Path reads the value as a path: relative to the file that holds it, with ~
// for the home folder.
func (v Value) Path() string {
	path := filepath.FromSlash(v.Text)
	if rest, ok := strings.CutPrefix(v.Text, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if v.origin == nil || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(v.origin.dir, path)
}

// each returns a list's items; anything else is a list of one.
func (v Value) each() []Value {
	if v.shape == list {
		return v.items
	}
	return []Value{v}
}

// Get returns the value of a key, if v is a mapping that has it.
func (v Value) Get(key string) (Value, bool) {
	for _, f := range v.fields {
		if f.key.Text == key {
			return f.value, true
		}
	}
	return Value{}, false
}

// with returns a copy of a mapping in which key has the value.
func (v Value) with(key string, value Value) Value {
	v.fields = slices.Clone(v.fields)
	for i, f := range v.fields {
		if f.key.Text == key {
			v.fields[i].value = value
			return v
		}
	}
	v.fields = append(v.fields, field{Value{Text: key, origin: value.origin, line: value.line}, value})
	return v
}

// only checks that v is a mapping with no keys but the valid ones.
func (v Value) only(valid []string) error {
	if v.shape != mapping {
		return v.Errorf("expected \"key: value\" lines, with keys among %s", strings.Join(valid, ", "))
	}
	for _, f := range v.fields {
		if !slices.Contains(valid, f.key.Text) {
			return f.key.Errorf("%w", inputerr.Unknown("key", f.key.Text, valid))
		}
	}
	return nil
}

// spell returns the value as a schema reads it: a list has commas between its items.
func (v Value) spell(s settings.Setting) (string, error) {
	items := []Value{v}
	if s.Kind.IsList() {
		items = v.each()
	}
	if len(items) == 0 {
		return "", v.Errorf("%s: the list is empty", s.Key)
	}
	texts := make([]string, len(items))
	for i, item := range items {
		// Written without brackets, "1,5" may be a decimal comma as well as a list.
		if item.shape != scalar || s.Kind.IsList() && strings.Contains(item.Text, ",") {
			return "", item.Errorf("%s takes one value here; write a list, where one is taken, as [a, b]", s.Key)
		}
		texts[i] = item.Text
	}
	return strings.Join(texts, ","), nil
}
