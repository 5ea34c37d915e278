package datasets

import (
	"context"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"

	"sentbench/datasets/task"
)

// subjTestEvery makes SUBJ's test set of every fifth line of each file, from
// the first. The data comes with no split, and the transfer paper's was random.
const subjTestEvery = 5

func sentenceTasks() []entry {
	polar := func(stem string) []classFile { return []classFile{{stem + ".neg", "neg"}, {stem + ".pos", "pos"}} }
	return []entry{
		classFiles(Item{
			Name: "subj", Summary: "plot sentences against review sentences", Credit: "Pang and Lee 2004", Terms: "CC BY 4.0",
			OurSplit: true, Texts: 10_000, Tokens: 220_000,
		}, subjTestEvery, []classFile{{"subj/plot.tok.gt9.5000", "objective"}, {"subj/quote.tok.gt9.5000", "subjective"}}),
		classFiles(Item{
			Name: "mr", Summary: "film review sentences, positive or negative", Credit: "Pang and Lee 2005",
			Texts: 10_662, Tokens: 210_000,
		}, 0, polar("mr/rt-polarity")),
		classFiles(Item{
			Name: "cr", Summary: "product review sentences, positive or negative", Credit: "Hu and Liu 2004",
			Texts: 3_775, Tokens: 70_000,
		}, 0, polar("cr/custrev")),
		classFiles(Item{
			Name: "mpqa", Summary: "opinion phrases, positive or negative", Credit: "Wiebe et al. 2005",
			Texts: 10_606, Tokens: 33_000,
		}, 0, polar("mpqa/mpqa")),
		partFiles(Item{
			Name: "trec", Summary: "questions by coarse type", Credit: "Li and Roth 2002",
			Texts: 5_952, Classes: 6, Tokens: 54_000,
		}, charmap.ISO8859_1, trecLine, []partFile{{"trec/train_5500.label", Train}, {"trec/TREC_10.label", Test}}),
		partFiles(Item{
			Name: "sst2", Summary: "Stanford Sentiment Treebank, two classes", Credit: "Socher et al. 2013",
			Texts: 70_042, Classes: 2, Tokens: 650_000,
		}, encoding.Nop, sstLine, []partFile{{"sst2/sentiment-train", Train}, {"sst2/sentiment-dev", Dev}, {"sst2/sentiment-test", Test}}),
		banking77(),
	}
}

type classFile struct{ name, class string }

// classFiles is an entry with a file for each class and a text on each line.
// Blank lines stay, as they do in the published counts.
func classFiles(item Item, testEvery int, files []classFile) entry {
	item.Kind = Labelled
	item.Classes = len(files)
	item.Unsplit = testEvery == 0
	e := entry{Item: item}
	for _, f := range files {
		e.files = append(e.files, f.name)
	}
	e.task = func(ctx context.Context, s Store, _ Options) (*Task, error) {
		var all, test task.Builder
		for _, f := range files {
			err := s.eachLine(ctx, f.name, charmap.Windows1252, func(i int, line string) error {
				if testEvery > 0 && i%testEvery == 0 {
					test.Add(line, f.class, Test)
				} else {
					all.Add(line, f.class, Train)
				}
				return nil
			})
			if err != nil {
				return nil, err
			}
		}
		all.Append(test)
		return all.Task(), nil
	}
	return e
}

type partFile struct {
	name string
	part Part
}

// partFiles is an entry with a file for each part of the split, and a labelled text on each line.
func partFiles(item Item, characters encoding.Encoding, parse func(line string) (text, class string, err error), files []partFile) entry {
	item.Kind = Labelled
	e := entry{Item: item}
	for _, f := range files {
		e.files = append(e.files, f.name)
	}
	e.task = func(ctx context.Context, s Store, _ Options) (*Task, error) {
		var all task.Builder
		for _, f := range files {
			err := s.eachLine(ctx, f.name, characters, func(_ int, line string) error {
				text, class, err := parse(line)
				all.Add(text, class, f.part)
				return err
			})
			if err != nil {
				return nil, err
			}
		}
		return all.Task(), nil
	}
	return e
}

// trecLine reads "COARSE:fine question".
func trecLine(line string) (text, class string, err error) {
	fields, err := cutFields(line, " ", 2)
	if err != nil {
		return "", "", err
	}
	class, _, _ = strings.Cut(fields[0], ":")
	return strings.Join(fields[1:], " "), class, nil
}

func sstLine(line string) (text, class string, err error) {
	fields, err := cutFields(line, "\t", 2)
	if err != nil {
		return "", "", err
	}
	return fields[0], fields[1], nil
}
