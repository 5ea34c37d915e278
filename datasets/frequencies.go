package datasets

import (
	"context"

	"sentbench/datasets/table"
)

// Frequencies gives each lower-cased word's share of a corpus. The shares sum to 1.
type Frequencies map[string]float64

func frequencyLists() []entry {
	const name = "enwiki-vocab/enwiki_vocab_min200.txt"
	return []entry{{
		Item: Item{
			Name: "enwiki-vocab", Kind: FrequencyList, Summary: "SIF's word counts from English Wikipedia",
			Credit: "Arora et al. 2017", Words: 188_033,
		},
		files: []string{name},
		frequencies: func(ctx context.Context, s Store) (Frequencies, error) {
			data, found, err := s.files().Read(ctx, name)
			if err != nil {
				return nil, err
			}
			return table.ParseFrequencies(found, string(data))
		},
	}}
}
