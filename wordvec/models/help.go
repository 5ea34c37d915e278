package models

import (
	"cmp"

	"sentbench/configs/settings"
)

// Description is a model's row in the transfer paper's Table 1.
type Description struct{ Input, Output, Hypothesis, Loss string }

var descriptions = map[string]Description{
	"skipgram": {Input: "w_t, w_c", Output: "binary", Hypothesis: "s(h_wt·h'_wc)", Loss: "negative log"},
	"cbow":     {Input: "context C, w_t", Output: "binary", Hypothesis: "s(mean(h_wc)·h'_wt)", Loss: "negative log"},
	"glove":    {Input: "w, c", Output: "ln n(w,c)", Hypothesis: "h_w·h'_c + b_w + b'_c", Loss: "weighted squared"},
	"pmi":      {Input: "w, c", Output: "max(0, PMI(w,c) − ln k)", Hypothesis: "h_w·h'_c", Loss: "squared"},
	"sif-m":    {Input: "w, c", Output: "max(0, M(w,c))", Hypothesis: "h_w·h'_c", Loss: "squared"},
}

// Description returns the model's row in Table 1.
func (m Model) Description() Description { return descriptions[m.Name] }

var settingHelp = map[string]string{
	"dim":       "length of a vector",
	"window":    "context words on each side",
	"negative":  "noise words for each true one",
	"min_count": "drop words that occur less often",
	"max_words": "keep only so many of the most frequent words, or all if 0",
	"epochs":    "passes over the data",
	"seed":      "source of all randomness",
	"sample":    "threshold for thinning frequent words, or none if 0",
	"rate":      "initial learning rate",
	"x_max":     "count at which a cell has full weight",
	"shift":     "k in PMI − log k",
	"a":         "SIF's smoothing constant",
	"log_z":     "logarithm of SIF's partition function",
}

// Documented returns the settings that the model takes, with their help.
func (m Model) Documented() settings.Schema {
	schema := m.Settings.Active()
	for i, s := range schema {
		schema[i].Help = cmp.Or(s.Help, settingHelp[s.Key])
	}
	return schema
}

// AllSettings lists each key of any model once, with its help. Retired keys are included.
func AllSettings() settings.Schema {
	var all settings.Schema
	for _, m := range All() {
		for _, s := range append(m.Documented(), m.Settings...) {
			if _, listed := all.Find(s.Key); !listed {
				all = append(all, s)
			}
		}
	}
	return all
}
