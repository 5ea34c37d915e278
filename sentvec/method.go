package sentvec

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"sentbench/configs/settings"
	"sentbench/internal/inputerr"
)

// Method is an encoder, the post-processing steps that follow it, and checked
// settings. It holds no fitted state, and never changes.
type Method struct {
	encoder *entry
	after   []*postProcessor
	values  Values
}

// Parse reads a method such as "sif+pcr" or "sif+pcr(a=0.01)". more holds any
// further settings. Every error has a key, which [settings.KeyOf] returns; an
// error in the name has the key "method".
func Parse(label string, more Settings) (*Method, error) {
	name, given, err := settings.ParseLabel(label)
	if err != nil {
		return nil, settings.Errorf("method", "%w", err)
	}
	m, err := lookup(name)
	if err != nil {
		return nil, settings.Errorf("method", "%w", err)
	}
	for _, key := range slices.Sorted(maps.Keys(more)) {
		if _, repeated := given[key]; repeated {
			return nil, settings.Errorf(key, "it is also given in %s", label)
		}
		given[key] = more[key]
	}
	if m.values, err = m.Settings().Resolve(name, given); err != nil {
		return nil, err
	}
	if err := m.Check(true, 0); err != nil {
		return nil, err
	}
	return m, nil
}

// lookup returns the method with a name, but without its settings.
func lookup(name string) (*Method, error) {
	parts := strings.Split(name, "+")
	m := &Method{encoder: encoders[parts[0]]}
	if parts[0] == Precomputed || parts[0] == "" && len(parts) > 1 {
		m.encoder = precomputed
	}
	if m.encoder == nil {
		return nil, inputerr.Unknown("method", parts[0], slices.Sorted(maps.Keys(encoders)))
	}
	for _, part := range parts[1:] {
		step := postProcessors[part]
		if step == nil {
			return nil, inputerr.Unknown("post-processing step", part, slices.Sorted(maps.Keys(postProcessors)))
		}
		if m.Lexical() {
			return nil, fmt.Errorf("+%s needs dense vectors, and those of %s are sparse", part, parts[0])
		}
		if slices.Contains(m.after, step) {
			return nil, fmt.Errorf("+%s is given twice", part)
		}
		m.after = append(m.after, step)
	}
	return m, nil
}

// Parts describes the encoder, and then each step that follows it.
func (m *Method) Parts() []Info {
	parts := []Info{m.encoder.Info}
	for _, step := range m.after {
		parts = append(parts, step.Info)
	}
	return parts
}

func collect[T, U any](list []T, field func(T) U) []U {
	fields := make([]U, len(list))
	for i, item := range list {
		fields[i] = field(item)
	}
	return fields
}

// Name returns the name without any settings, such as "sif+pcr".
func (m *Method) Name() string {
	return strings.Join(collect(m.Parts(), func(i Info) string { return i.Name }), "+")
}

// String returns the name with the Shown settings. Parse reads it back.
func (m *Method) String() string { return settings.Label(m.Name(), m.Shown()) }

// Files lists the source files that define the method.
func (m *Method) Files() []string { return collect(m.Parts(), func(i Info) string { return i.File }) }

// Settings declares every setting that the method takes. If a step has a key
// that the encoder has too, the step's is named like "pcr_components".
func (m *Method) Settings() settings.Schema {
	schema := slices.Clone(m.encoder.Settings)
	for _, step := range m.after {
		for _, s := range step.Settings {
			s.Key = m.keyOf(step, s.Key)
			schema = append(schema, s)
		}
	}
	return schema
}

// keyOf returns the method's key for a setting of one of its steps.
func (m *Method) keyOf(step *postProcessor, key string) string {
	if _, taken := m.encoder.Settings.Find(key); taken {
		return step.Name + "_" + key
	}
	return key
}

// valuesOf returns a step's settings under its own keys. Steps take only numbers.
func (m *Method) valuesOf(step *postProcessor) Values {
	var own Values
	for _, s := range step.Settings {
		own = own.WithNumber(s.Key, m.values.Float(m.keyOf(step, s.Key)))
	}
	return own
}

// Keys lists the keys of Settings.
func (m *Method) Keys() []string { return m.Settings().Keys() }

// Values returns every setting. Two methods with the same Name and Values compute the same.
func (m *Method) Values() Values { return m.values }

// Shown returns the settings that name the method in results: those declared
// as Shown, and any other that is not at its default.
func (m *Method) Shown() Values {
	schema := m.Settings()
	return m.values.Filter(func(key string) bool {
		s, _ := schema.Find(key)
		return s.Shown || !s.IsDefault(m.values)
	})
}

// Params spells the Shown settings, as in "a=0.001;frequencies=source".
func (m *Method) Params() string { return m.Shown().String() }

// Family is equal for methods that Embed encodes in one pass: those that differ
// only in post-processing, or in a λ that is swept at once.
func (m *Method) Family() string {
	own := m.values.Filter(func(key string) bool { return slices.Contains(m.encoder.Settings.Keys(), key) })
	if m.encoder.sweeps {
		own = own.Without(lambdaKey)
	}
	return settings.Label(m.encoder.Name, own)
}

// Lambda returns λ, or 0 for a method that has none.
func (m *Method) Lambda() float64 {
	if !m.values.Has(lambdaKey) {
		return 0
	}
	return m.values.Float(lambdaKey)
}

// Seeded reports whether the vectors depend on Source.Seed.
func (m *Method) Seeded() bool { return m.encoder.Seeded }

// Needs says what the method asks of its source. Call ForSource first.
func (m *Method) Needs() Needs {
	if m.encoder.Needs == nil {
		return Needs{}
	}
	return m.encoder.Needs(m.values)
}

// ForSource settles frequencies=auto, for vectors that do or do not know their
// corpus's counts, so that Params and Needs name the list that is really used.
func (m *Method) ForSource(hasCounts bool) *Method {
	if !m.values.Matches(frequenciesKey, AutoFrequencies) {
		return m
	}
	list := StandardFrequencies
	if hasCounts {
		list = SourceFrequencies
	}
	return &Method{m.encoder, m.after, m.values.WithText(frequenciesKey, list)}
}

// Check reports why the method cannot run on a source, before that is trained
// or loaded. dim is 0 if it is not known yet.
func (m *Method) Check(hasOutput bool, dim int) error {
	if m.Needs().Output && !hasOutput {
		return settings.Errorf("method", "%s needs output vectors, and these vectors have none; "+
			"skip-gram and CBoW vectors trained by sentbench keep them, and --output-vectors adds another tool's", m)
	}
	if m.encoder.Check == nil {
		return nil
	}
	return m.encoder.Check(m.values, dim)
}

// CheckTexts reports that so many texts are too few to fit on, where that is
// known before any source is trained or loaded.
func (m *Method) CheckTexts(texts int) error {
	if m.encoder.CheckTexts != nil {
		if err := m.encoder.CheckTexts(m.values, texts); err != nil {
			return err
		}
	}
	for _, step := range m.after {
		if step.CheckTexts != nil {
			if err := step.CheckTexts(m.valuesOf(step), texts); err != nil {
				return err
			}
		}
	}
	return nil
}
