package settings

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Values holds checked settings. Two Values are == exactly if they have the same
// keys and values, so they can be map keys. In JSON they are an object with
// sorted keys. Asking for a key that is absent, or of another kind, is a bug, and panics.
type Values struct {
	// Canonical has "key=literal\n" for each key, in order. A literal is a
	// number, true or false, a quoted text, or a list of these in square
	// brackets. The field is exported so that the keys of cached steps include it.
	Canonical string
}

func valuesOf(literals map[string]string) Values {
	var lines strings.Builder
	for _, key := range slices.Sorted(maps.Keys(literals)) {
		lines.WriteString(key + "=" + literals[key] + "\n")
	}
	return Values{lines.String()}
}

// each visits the keys in order, with their literals.
func (v Values) each(yield func(key, literal string) bool) {
	for line := range strings.Lines(v.Canonical) {
		key, literal, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
		if !yield(key, literal) {
			return
		}
	}
}

func (v Values) literal(key string) string {
	for held, literal := range v.each {
		if held == key {
			return literal
		}
	}
	panic("settings: undeclared setting " + key)
}

// Keys lists the keys in order.
func (v Values) Keys() []string {
	var keys []string
	for key := range v.each {
		keys = append(keys, key)
	}
	return keys
}

// Has reports whether v holds a key.
func (v Values) Has(key string) bool { return slices.Contains(v.Keys(), key) }

// Text returns a setting of any kind in its canonical spelling.
func (v Values) Text(key string) string {
	return strings.Join(v.Strings(key), ",")
}

// Strings returns the items of a list, or else the one value, in their canonical spelling.
func (v Values) Strings(key string) []string {
	items := []string{v.literal(key)}
	if list, isList := strings.CutPrefix(items[0], "["); isList {
		items = strings.Split(strings.TrimSuffix(list, "]"), ",")
	}
	for i, item := range items {
		if text, err := strconv.Unquote(item); err == nil {
			items[i] = text
		}
	}
	return items
}

// Float returns a Real or Whole setting.
func (v Values) Float(key string) float64 { return mustParse(key, v.literal(key)) }

// Int returns a Whole setting.
func (v Values) Int(key string) int { return int(v.Float(key)) }

// Bool returns a Bool setting.
func (v Values) Bool(key string) bool { return v.literal(key) == "true" }

// Floats returns a Reals setting.
func (v Values) Floats(key string) []float64 {
	var numbers []float64
	for _, item := range v.Strings(key) {
		numbers = append(numbers, mustParse(key, item))
	}
	return numbers
}

// Bools returns a Bools setting.
func (v Values) Bools(key string) []bool {
	var truths []bool
	for _, item := range v.Strings(key) {
		truths = append(truths, item == "true")
	}
	return truths
}

func mustParse(key, literal string) float64 {
	number, ok := ParseNumber(literal)
	if !ok {
		panic("settings: " + key + " is not a number")
	}
	return number
}

// Matches reports whether v holds the key with the value that text spells.
// Numbers are compared as numbers, so 13 matches "13.0".
func (v Values) Matches(key, text string) bool {
	if !v.Has(key) {
		return false
	}
	number, isNumber := ParseNumber(text)
	return v.Text(key) == text || isNumber && v.literal(key) == FormatNumber(number)
}

// Texts returns every setting in its canonical spelling, as Resolve takes them.
func (v Values) Texts() map[string]string {
	texts := map[string]string{}
	for key := range v.each {
		texts[key] = v.Text(key)
	}
	return texts
}

// Filter returns the settings whose keys keep accepts.
func (v Values) Filter(keep func(key string) bool) Values {
	literals := maps.Collect(v.each)
	maps.DeleteFunc(literals, func(key, _ string) bool { return !keep(key) })
	return valuesOf(literals)
}

// Without returns the settings other than some keys.
func (v Values) Without(keys ...string) Values {
	return v.Filter(func(key string) bool { return !slices.Contains(keys, key) })
}

// Merge returns the settings of both. Where they share a key, other's value is taken.
func (v Values) Merge(other Values) Values {
	literals := maps.Collect(v.each)
	maps.Insert(literals, other.each)
	return valuesOf(literals)
}

// WithText returns v with a key set to a text, which is not checked.
func (v Values) WithText(key, text string) Values {
	return v.Merge(valuesOf(map[string]string{key: strconv.Quote(text)}))
}

// WithNumber returns v with a key set to a finite number, which is not checked.
func (v Values) WithNumber(key string, number float64) Values {
	return v.Merge(valuesOf(map[string]string{key: FormatNumber(number)}))
}

// String spells the settings in order of key, as in "a=0.001;frequencies=source".
func (v Values) String() string {
	var pairs []string
	for key := range v.each {
		pairs = append(pairs, key+"="+v.Text(key))
	}
	return strings.Join(pairs, ";")
}

// MarshalJSON writes an object whose values have their own types.
func (v Values) MarshalJSON() ([]byte, error) {
	object := map[string]any{}
	for key, literal := range v.each {
		object[key] = json.RawMessage(literal)
		if strings.HasPrefix(literal, `"`) {
			object[key] = v.Text(key)
		}
	}
	return json.Marshal(object)
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (v *Values) UnmarshalJSON(data []byte) error {
	var object map[string]json.RawMessage
	if err := json.Unmarshal(data, &object); err != nil {
		return err
	}
	literals := map[string]string{}
	for key, raw := range object {
		var text string
		if json.Unmarshal(raw, &text) == nil {
			literals[key] = strconv.Quote(text)
		} else if number, ok := ParseNumber(string(raw)); ok {
			literals[key] = FormatNumber(number)
		} else {
			var compact bytes.Buffer
			_ = json.Compact(&compact, raw) // it was parsed above
			literals[key] = compact.String()
		}
	}
	*v = valuesOf(literals)
	return nil
}
