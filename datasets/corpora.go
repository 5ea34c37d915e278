package datasets

import (
	"context"

	"sentbench/datasets/task"
)

func corpora() []entry {
	wiki := func(name, summary string, tokens int64, words int, files ...string) entry {
		return entry{files: files, Item: Item{
			Name: name, Kind: Corpus, Summary: summary, Credit: "Wikipedia contributors", Terms: "CC BY-SA 3.0",
			Tokeniser: "text8", Tokens: tokens, Words: words, Slowness: 1,
		}}
	}
	const sample = "wiki-50m/wiki-50m.txt.zst"
	prefix := wiki("wiki-17m", "the start of wiki-50m: text8's size, but not text8", 17_000_000, 280_000, sample)
	prefix.MaxTokens = prefix.Tokens
	// The tokens are the transfer paper's count for the dump of 2018-08-01; a newer one has more.
	dump := wiki("wikipedia", "the latest dump of English Wikipedia", 4_500_000_000, 12_000_000,
		"wikipedia/enwiki-latest-pages-articles-multistream.xml.bz2")
	dump.bytesPerToken = 6
	dump.Slowness = 25
	return []entry{
		{
			Item: Item{
				Name: "task-texts", Kind: Corpus, Summary: "the training texts of 20news and imdb",
				Credit: "Lang 1995; Maas et al. 2011", Tokeniser: "text8", Tokens: 10_000_000, Words: 140_000,
			},
			files: []string{newsgroupsFile, imdbFile},
			texts: taskTexts,
		},
		wiki("wiki-50m", "59,096 shuffled articles of English Wikipedia, 2014-15; not text8", 50_000_819, 500_000, sample),
		prefix,
		wiki("text8", "the first 100 MB of enwik9's cleaned text", 17_000_000, 250_000, "text8/text8.zip", "text8/text8.gz"),
		wiki("enwik9", "the first 1 GB of English Wikipedia's XML, 2006", 124_000_000, 830_000, "enwik9/enwik9.zip"),
		dump,
	}
}

// taskTexts are shuffled, so that a prefix is a fair sample and training does
// not end on one class. They hold no test text and no label.
func taskTexts(ctx context.Context, s Store) ([]string, error) {
	var texts []string
	for _, name := range []string{"20news", "imdb"} {
		t, err := s.Task(ctx, name, Options{})
		if err != nil {
			return nil, err
		}
		for _, i := range t.Indices(Train) {
			texts = append(texts, t.Texts[i])
		}
	}
	return task.Shuffled(texts, "task-texts"), nil
}
