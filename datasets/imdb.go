package datasets

import (
	"context"
	"regexp"
	"strings"
)

const imdbFile = "imdb/aclImdb_v1.tar.gz"

func imdb() []entry {
	return []entry{{
		Item: Item{
			Name: "imdb", Kind: Labelled, Summary: "film reviews, positive or negative", Credit: "Maas et al. 2011",
			MTEB: "ImdbClassification", Texts: 50_000, Classes: 2, Tokens: 12_000_000,
		},
		files: []string{imdbFile},
		task: func(ctx context.Context, s Store, _ Options) (*Task, error) {
			reviews := regexp.MustCompile(`^aclImdb/(train|test)/(neg|pos)/\d+_\d+\.txt$`)
			return s.classTarball(ctx, imdbFile, reviews, func(body []byte) string {
				return strings.ReplaceAll(string(body), "<br />", " ")
			})
		},
	}}
}
