package datasets

import (
	"context"
	"fmt"

	"sentbench/datasets/beir"
)

func nfcorpus() []entry {
	const file = "nfcorpus/nfcorpus.zip"
	read := func(ctx context.Context, s Store, _ Options) (*Task, error) {
		_, found, err := s.files().Read(ctx, file)
		if err != nil {
			return nil, err
		}
		t, err := beir.Read(found, Columns{})
		if t == nil && err == nil {
			err = fmt.Errorf("%s is not in BEIR's layout", found)
		}
		return t, err
	}
	item := Item{
		Name: "nfcorpus", MTEB: "NFCorpus", Kind: beir.Kind, Summary: "323 queries on nutrition, and 3,633 medical abstracts",
		Credit: "Boteva et al. 2016; Thakur et al. 2021", Terms: "free for academic use", Texts: 323 + 3_633, Tokens: 900_000,
	}
	return []entry{{Item: item, files: []string{file}, task: read}}
}
