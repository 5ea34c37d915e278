package study

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"sentbench/configs/settings"
	"sentbench/internal/inputerr"
)

// Profile changes the studies that are read under it. The zero Profile leaves
// them as written.
type Profile struct {
	Name        string
	Description string
	Verdicts    bool // whether its results may judge a paper's claims
	MaxSeeds    int

	use       Value // for each key, the values that stand in for others
	overrides []*override
}

// override gives a key a value wherever all of its scopes apply.
type override struct {
	path   Value // as written: "transfer.sources.dim"
	scopes []string
	key    string
	value  Value
	used   bool
}

// ReadProfile reads a profile. The file's name serves as it does for [Read].
func ReadProfile(r io.Reader, file string) (*Profile, error) {
	schema := settings.Schema{
		{Key: "name", Kind: settings.Text, Default: stem(file)},
		{Key: "description", Kind: settings.Text},
		{Key: "verdicts", Kind: settings.Bool, Default: "false"},
		{Key: "max_seeds", Kind: settings.Whole, Default: "0", Most: MaxSeeds},
	}
	root, err := readDocument(r, file, append(schema.Keys(), "use", "set"))
	if err != nil {
		return nil, err
	}
	head, err := Entry{Value: root}.Resolve(schema)
	if err != nil {
		return nil, err
	}
	p := &Profile{Name: head.Text("name"), Description: head.Text("description"), Verdicts: head.Bool("verdicts"), MaxSeeds: head.Int("max_seeds")}
	if use, ok := root.Get("use"); ok {
		p.use = use
		if use.shape != mapping || slices.ContainsFunc(use.fields, func(f field) bool { return f.value.shape != mapping }) {
			return nil, use.Errorf("use takes a mapping for each key, such as corpus: {wikipedia: my-corpus.txt}")
		}
	}
	set, ok := root.Get("set")
	if ok && set.shape != mapping {
		return nil, set.Errorf("set takes \"key: value\" lines")
	}
	for _, f := range set.fields {
		p.add(f.key, f.value)
	}
	return p, nil
}

// Set adds an override written KEY=VALUE, which wins over the earlier ones.
// VALUE is YAML. KEY may be narrowed by the names of a study, a section and an
// entry, each followed by a dot: transfer.cbow.dim=100.
func (p *Profile) Set(assignment string) error {
	from := &origin{file: "--set " + assignment, flag: true}
	path, text, ok := strings.Cut(assignment, "=")
	if !ok || path == "" || strings.TrimSpace(text) == "" {
		return inputerr.At(from.file, 0, "expected KEY=VALUE, such as dim=100 or lambda=[0.1,1]")
	}
	value, err := parse(strings.NewReader(text), from)
	if err != nil {
		return err
	}
	p.add(Value{Text: strings.TrimSpace(path), origin: from}, value)
	return nil
}

func (p *Profile) add(path, value Value) {
	parts := strings.Split(path.Text, ".")
	last := len(parts) - 1
	p.overrides = append(p.overrides, &override{path: path, scopes: parts[:last], key: parts[last], value: value})
}

// override applies to a mapping the overrides of those keys, in those scopes.
func (p *Profile) override(v Value, keys []string, scopes ...string) Value {
	outside := func(scope string) bool { return scope == "" || !slices.Contains(scopes, scope) }
	for _, o := range p.overrides {
		if slices.Contains(keys, o.key) && !slices.ContainsFunc(o.scopes, outside) {
			v = v.with(o.key, o.value)
			o.used = true
		}
	}
	return v
}

func (p *Profile) setByFlag(v Value, key string) bool {
	value, _ := v.Get(key)
	return value.origin != nil && value.origin.flag
}

// substitute returns what stands in for a key's value.
func (p *Profile) substitute(key string, v Value) []Value {
	standIns, _ := p.use.Get(key)
	if standIn, ok := standIns.Get(v.Text); ok {
		return standIn.each()
	}
	return []Value{v}
}

// CheckUsed finds mistyped overrides, once every study has been read in full.
// One given to [Profile.Set] must have changed something. A profile serves many
// studies, so its own need only be made of known keys and scopes.
func (p *Profile) CheckUsed(keys, scopes []string) error {
	keys = slices.Concat(keys, []string{"protocol", "seeds"}, Sections)
	scopes = slices.Concat(scopes, Sections)
	for _, f := range p.use.fields {
		if !slices.Contains(keys, f.key.Text) {
			return f.key.Errorf("%w", inputerr.Unknown("key", f.key.Text, keys))
		}
	}
	for _, o := range p.overrides {
		if err := o.check(keys, scopes); err != nil {
			return o.path.Errorf("%w", err)
		}
	}
	return nil
}

func (o *override) check(keys, scopes []string) error {
	if o.used {
		return nil
	}
	if !slices.Contains(keys, o.key) {
		return inputerr.Unknown("key", o.key, keys)
	}
	for _, scope := range o.scopes {
		if !slices.Contains(scopes, scope) {
			return inputerr.Unknown("scope", scope, scopes)
		}
	}
	if o.path.origin.flag {
		return fmt.Errorf("nothing in this run takes %s", o.path.Text)
	}
	return nil
}
