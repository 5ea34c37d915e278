// Package settings declares, checks and spells the settings of models, encoders
// and experiments.
//
// Whatever takes settings declares a [Schema]. [Schema.Resolve] checks the text
// that a user gave and fills in the defaults. The resulting [Values] are equal
// whenever they mean the same, however their numbers were written.
package settings

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"sentbench/internal/inputerr"
)

// Kind is the type of a setting's value.
type Kind int

// The kinds of setting.
const (
	Real Kind = iota
	Whole
	Text
	Bool
	// These hold one or more values, separated by commas.
	Reals
	Texts
	Bools
)

// itemKinds gives the kind of the items in each kind of list.
var itemKinds = map[Kind]Kind{Reals: Real, Texts: Text, Bools: Bool}

// IsList reports whether the kind holds several values.
func (k Kind) IsList() bool { return k >= Reals }

// Setting declares one key.
type Setting struct {
	Key     string
	Help    string
	Kind    Kind
	Default string // as a user would write it; a Text may be empty only if its default is
	// Least and Most bound a number, and are both included. If Most is 0,
	// there is no upper bound.
	Least, Most float64
	Choices     []string // the values that a Text may have; nil allows any
	Ours        bool     // the paper leaves it open, so reports list it as our choice
	Shown       bool     // it is part of a result's name even at its default

	// Retired marks a key that is no longer taken, and tells the user what to do instead.
	Retired string
}

// Schema is the settings that one model, encoder or experiment takes.
type Schema []Setting

// Active returns the settings that are not retired.
func (schema Schema) Active() Schema {
	return slices.DeleteFunc(slices.Clone(schema), func(s Setting) bool { return s.Retired != "" })
}

// Keys lists every key that Resolve knows, which includes the retired ones.
func (schema Schema) Keys() []string {
	keys := make([]string, len(schema))
	for i, s := range schema {
		keys[i] = s.Key
	}
	return keys
}

// Find returns the setting with a key.
func (schema Schema) Find(key string) (Setting, bool) {
	i := slices.Index(schema.Keys(), key)
	if i < 0 {
		return Setting{}, false
	}
	return schema[i], true
}

// Resolve checks the given settings, and adds the defaults of the others. owner
// names the model or method in errors. Every error has a key, which [KeyOf] returns.
func (schema Schema) Resolve(owner string, given map[string]string) (Values, error) {
	for _, key := range slices.Sorted(maps.Keys(given)) {
		s, declared := schema.Find(key)
		if !declared {
			return Values{}, Errorf(key, "%w", inputerr.Unknown(owner+" setting", key, schema.Active().Keys()))
		}
		if s.Retired != "" {
			return Values{}, Errorf(key, "this setting no longer exists; %s", s.Retired)
		}
	}
	literals := map[string]string{}
	for _, s := range schema.Active() {
		text, isGiven := given[s.Key]
		if !isGiven {
			text = s.Default
		}
		literal, err := s.literal(strings.TrimSpace(text))
		if err != nil {
			return Values{}, err
		}
		literals[s.Key] = literal
	}
	return valuesOf(literals), nil
}

// ResolveStored is Resolve for settings that an earlier release stored. It
// ignores retired keys.
func (schema Schema) ResolveStored(owner string, stored map[string]string) (Values, error) {
	given := maps.Clone(stored)
	for _, s := range schema {
		if s.Retired != "" {
			delete(given, s.Key)
		}
	}
	return schema.Resolve(owner, given)
}

// IsDefault reports whether the setting has its default value in v.
func (s Setting) IsDefault(v Values) bool {
	standard, _ := s.literal(s.Default) // an invalid default equals no value
	return v.literal(s.Key) == standard
}

// literal checks a value, and returns it in the form that Values holds.
func (s Setting) literal(text string) (string, error) {
	switch s.Kind {
	case Text:
		if text == "" && s.Default != "" {
			return "", Errorf(s.Key, "must not be empty")
		}
		if text != "" && s.Choices != nil && !slices.Contains(s.Choices, text) {
			return "", Errorf(s.Key, "%w", inputerr.Unknown("value", text, s.Choices))
		}
		return strconv.Quote(text), nil
	case Bool:
		i := slices.Index([]string{"false", "true", "no", "yes", "off", "on"}, strings.ToLower(text))
		if i < 0 {
			return "", Errorf(s.Key, "must be true or false, not %.40q", text)
		}
		return strconv.FormatBool(i%2 == 1), nil
	case Reals, Texts, Bools:
		s.Kind = itemKinds[s.Kind]
		var literals []string
		for item := range strings.SplitSeq(text, ",") {
			literal, err := s.literal(strings.TrimSpace(item))
			if err != nil {
				return "", err
			}
			literals = append(literals, literal)
		}
		return "[" + strings.Join(literals, ",") + "]", nil
	default:
		return s.number(text)
	}
}

func (s Setting) number(text string) (string, error) {
	number, ok := ParseNumber(text)
	switch {
	case s.Kind == Whole && (!ok || number != math.Trunc(number)):
		return "", Errorf(s.Key, "must be a whole number, not %.40q", text)
	case !ok:
		return "", Errorf(s.Key, "must be a number, not %.40q", text)
	case s.Most == 0 && number < s.Least:
		return "", Errorf(s.Key, "must be at least %s, not %s", FormatNumber(s.Least), text)
	case s.Most != 0 && (number < s.Least || number > s.Most):
		return "", Errorf(s.Key, "must be between %s and %s, not %s", FormatNumber(s.Least), FormatNumber(s.Most), text)
	case s.Kind == Whole && math.Abs(number) >= 1<<53:
		return "", Errorf(s.Key, "must be a whole number below 2^53, not %.40q", text)
	}
	return FormatNumber(number), nil
}

// ParseNumber reads a finite number in any usual form: 100000, 100_000, 1e5 or 100000.0.
func ParseNumber(text string) (number float64, ok bool) {
	number, err := strconv.ParseFloat(strings.ReplaceAll(strings.TrimSpace(text), "_", ""), 64)
	return number, err == nil && !math.IsNaN(number) && !math.IsInf(number, 0)
}

// FormatNumber gives a number's canonical spelling: the shortest decimal that
// reads back as the same number, with no exponent.
func FormatNumber(number float64) string {
	if number == 0 {
		return "0" // also for −0
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}

// Error is a bad value of one setting. A study reports it at that setting's
// line, and a command by its flag.
type Error struct {
	Key string
	Err error
}

func (e *Error) Error() string { return e.Key + ": " + e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// Errorf formats a cause, as fmt.Errorf does, as an [Error].
func Errorf(key, format string, args ...any) error {
	return &Error{Key: key, Err: fmt.Errorf(format, args...)}
}

// KeyOf returns the setting that an error is about, or "".
func KeyOf(err error) string {
	if setting, ok := errors.AsType[*Error](err); ok {
		return setting.Key
	}
	return ""
}
