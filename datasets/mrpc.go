package datasets

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/text/encoding"
)

// LabelledPairs is the kind of a task whose pairs are each in one of two classes.
const LabelledPairs Kind = "labelled pairs"

func mrpc() []entry {
	const pairs, tokensPerText = 4_076 + 1_725, 19
	files := []string{"mrpc/msr_paraphrase_train.txt", "mrpc/msr_paraphrase_test.txt"}
	read := func(ctx context.Context, s Store, _ Options) (*Task, error) {
		t := &Task{Classes: []string{"0", "1"}}
		for i, part := range []Part{Train, Test} {
			err := s.eachLine(ctx, files[i], encoding.Nop, func(number int, line string) error {
				if number == 0 || line == "" {
					return nil
				}
				fields, err := cutFields(line, "\t", 5)
				if err != nil {
					return err
				}
				label := slices.Index(t.Classes, fields[0])
				if label < 0 {
					return fmt.Errorf("the label %.40q is neither 0 nor 1", fields[0])
				}
				t.Labels = append(t.Labels, label)
				t.Texts = append(t.Texts, fields[3], fields[4])
				t.Split = append(t.Split, part, part)
				return nil
			})
			if err != nil {
				return nil, err
			}
		}
		return t, nil
	}
	item := Item{
		Name: "mrpc", Kind: LabelledPairs, Summary: "news sentences that are paraphrases or not",
		Credit: "Dolan and Brockett 2005", Terms: "those of Microsoft Research", Texts: 2 * pairs, Classes: 2, Tokens: 2 * pairs * tokensPerText,
	}
	return []entry{{Item: item, files: files, task: read}}
}
