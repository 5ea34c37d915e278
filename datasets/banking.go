package datasets

import (
	"bytes"
	"context"
	"encoding/csv"

	"sentbench/datasets/task"
	"sentbench/internal/inputerr"
)

func banking77() entry {
	files := []partFile{{"banking77/train.csv", Train}, {"banking77/test.csv", Test}}
	read := func(ctx context.Context, s Store, _ Options) (*Task, error) {
		var all task.Builder
		for _, f := range files {
			data, found, err := s.files().Read(ctx, f.name)
			if err != nil {
				return nil, err
			}
			reader := csv.NewReader(bytes.NewReader(data))
			reader.FieldsPerRecord = 2
			rows, err := reader.ReadAll()
			if err != nil {
				return nil, inputerr.At(found, 0, "%w", err)
			}
			for _, row := range rows[min(1, len(rows)):] { // below the header
				all.Add(row[0], row[1], f.part)
			}
		}
		return all.Task(), nil
	}
	return entry{
		Item: Item{
			Name: "banking77", Kind: Labelled, Summary: "questions to a bank, by 77 intents", Credit: "Casanueva et al. 2020", Terms: "CC BY 4.0",
			MTEB: "Banking77Classification", Texts: 13_083, Classes: 77, Tokens: 155_000,
		},
		files: []string{files[0].name, files[1].name},
		task:  read,
	}
}
