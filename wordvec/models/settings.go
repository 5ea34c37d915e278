package models

import (
	"maps"
	"math"
	"slices"

	"sentbench/configs/settings"
)

// Settings are a model's checked settings. Two are == if they train the same vectors.
type Settings struct {
	Dim      int
	Window   int
	MinCount int
	MaxWords int             // 0 keeps all
	Own      settings.Values // the settings that not every model has
}

// commonKeys are the settings that every model has.
var commonKeys = []string{"dim", "window", "min_count", "max_words"}

// Values returns all the settings by key.
func (s Settings) Values() settings.Values {
	return s.Own.
		WithNumber("dim", float64(s.Dim)).
		WithNumber("window", float64(s.Window)).
		WithNumber("min_count", float64(s.MinCount)).
		WithNumber("max_words", float64(s.MaxWords))
}

// Resolve checks settings as far as it can without a corpus, and adds the
// defaults. Every error has a key, which [settings.KeyOf] returns.
func (m Model) Resolve(given map[string]string) (Settings, error) {
	for _, key := range slices.Sorted(maps.Keys(given)) {
		takesKey := func(m Model) bool { return slices.Contains(m.Settings.Keys(), key) }
		if !takesKey(m) && slices.ContainsFunc(All(), takesKey) {
			return Settings{}, settings.Errorf(key, "%s has no such setting", m.Name)
		}
	}
	v, err := m.Settings.Resolve(m.Name, given)
	if err != nil {
		return Settings{}, err
	}
	s := Settings{
		Dim: v.Int("dim"), Window: v.Int("window"), MinCount: v.Int("min_count"), MaxWords: v.Int("max_words"),
		Own: v.Without(commonKeys...),
	}
	if s.MaxWords == 1 {
		return s, settings.Errorf("max_words", "training needs at least 2 words")
	}
	if m.Factorises && s.MaxWords > 0 && s.Dim > s.MaxWords {
		return s, settings.Errorf("dim", "%s cannot have rank %d with a vocabulary of at most %d words", m.Name, s.Dim, s.MaxWords)
	}
	return s, nil
}

// These settings mean the same in every model that has them. A model adds its
// default with stated or ours. The limits are all far above real use.
var (
	dimSetting      = settings.Setting{Key: "dim", Kind: settings.Whole, Least: 1, Most: 4096}
	windowSetting   = settings.Setting{Key: "window", Kind: settings.Whole, Least: 1, Most: 1000}
	minCountSetting = settings.Setting{Key: "min_count", Kind: settings.Whole, Least: 1, Most: math.MaxInt32}
	maxWordsSetting = settings.Setting{Key: "max_words", Kind: settings.Whole, Most: math.MaxInt32}
	epochsSetting   = settings.Setting{Key: "epochs", Kind: settings.Whole, Least: 1, Most: 10_000}
	seedSetting     = settings.Setting{Key: "seed", Kind: settings.Whole, Most: math.MaxInt32}
	rateSetting     = settings.Setting{Key: "rate", Least: 1e-9, Most: 100}
)

// stated gives a setting the default that a paper states.
func stated(s settings.Setting, value string) settings.Setting {
	s.Default = value
	return s
}

// ours gives a setting a default that the papers leave open.
func ours(s settings.Setting, value string) settings.Setting {
	s.Default = value
	s.Ours = true
	return s
}
