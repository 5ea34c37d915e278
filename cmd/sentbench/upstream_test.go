package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dsnet/compress/bzip2"

	"sentbench/datasets"
	"sentbench/datasets/demo"
	"sentbench/internal/rng"
)

const dumpPath = "wikipedia/enwiki-latest-pages-articles-multistream.xml.bz2"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// smallUpstream is every file that the standard and paper profiles download,
// each in its makers' layout, but holding the demo language.
func smallUpstream() map[string][]byte {
	articles := demo.Corpus()
	articles = articles[:len(articles)/3]
	text := strings.Join(articles, " ")
	counts := map[string]int{}
	for word := range strings.FieldsSeq(text) {
		counts[word]++
	}
	words, r := slices.Compact(slices.Sorted(strings.FieldsSeq(text))), rng.New(1, "glove")
	vectors := func(dim int) []byte {
		return lines("", words, func(word string) string {
			for range dim {
				word += fmt.Sprintf(" %.3f", r.NormFloat64())
			}
			return word
		})
	}
	xml := wikiXML(articles)
	enwik9 := strings.Join(xml, "")
	files := map[string][]byte{
		dumpPath:                               multistream(xml),
		"text8/text8.zip":                      zipped("text8", []byte(text)),
		"enwik9/enwik9.zip":                    zipped("enwik9", []byte(enwik9[:strings.LastIndex(enwik9, "</text>")-9])),
		"glove/glove.840B.300d.zip":            zipped("glove.840B.300d.txt", vectors(3)),
		"glove/glove.6B.zip":                   zipped("glove.6B.50d.txt", vectors(3)),
		"enwiki-vocab/enwiki_vocab_min200.txt": lines("", words, func(word string) string { return fmt.Sprint(word, " ", counts[word]) }),
	}
	addLabelledTexts(files)
	addScoredItems(files)
	return files
}

func addLabelledTexts(files map[string][]byte) {
	files["20news/20news-bydate.tar.gz"] = tarball("20news-bydate-%s/%s/%d", demo.TopicTexts())
	reviews := demo.SentimentTexts()
	for i := range reviews {
		reviews[i].Class = []string{"neg", "pos"}[i%2]
	}
	files["imdb/aclImdb_v1.tar.gz"] = tarball("aclImdb/%s/%s/%d_5.txt", reviews)
	for i, text := range demo.StyleTexts() {
		path := []string{"subj/plot.tok.gt9.5000", "subj/quote.tok.gt9.5000"}[i%2]
		files[path] = fmt.Appendln(files[path], text.Words)
	}
}

func addScoredItems(files map[string][]byte) {
	pairs := func(header, format string, items []demo.Pair) []byte {
		return lines(header, items, func(p demo.Pair) string { return fmt.Sprintf(format, p.First, p.Second, p.Score) })
	}
	for i, task := range must(datasets.Expand([]string{"sts"})) {
		subtasks, inputAndGold := demo.Subtasks(), must(datasets.Store{}.Find(task)).Files
		items := subtasks[i%len(subtasks)].Pairs()[2*i:]
		files[inputAndGold[0]], files[inputAndGold[1]] = pairs("", "%[1]s\t%[2]s", items), pairs("", "%[3]g", items)
	}
	files["sick/SICK_test_annotated.txt"] = pairs("pair_ID\tsentence_A\tsentence_B\trelatedness_score\tentailment_judgment\n",
		"1\t%s\t%s\t%g\tNEUTRAL", demo.Subtasks()[0].Pairs())
	files["wordsim353/combined.tab"] = pairs("Word 1\tWord 2\tHuman (mean)\n", "%s\t%s\t%g", demo.WordPairs())
	files["men/MEN_dataset_natural_form_full"] = pairs("", "%s %s %g", demo.WordPairs()[100:])
	files["simlex999/SimLex-999.txt"] = pairs("word1\tword2\tPOS\tSimLex999\n", "%s\t%s\tN\t%g", demo.WordPairs()[200:])
	question := func(words [4]string) string { return strings.Join(words[:], " ") }
	files["analogy-google/questions-words.txt"] = lines(": names\n", demo.Analogies()[:300], question)
	files["analogy-msr/msr.txt"] = lines("", demo.Analogies()[300:], question)
}

func lines[T any](header string, items []T, line func(T) string) []byte {
	text := []byte(header)
	for _, item := range items {
		text = fmt.Appendln(text, line(item))
	}
	return text
}

// wikiXML cuts a dump as Wikipedia's streams are: the head, 100 pages at a time, and the end.
func wikiXML(articles []string) []string {
	parts := []string{"<mediawiki xml:lang=\"en\">\n  <siteinfo>\n    <sitename>Demo</sitename>\n  </siteinfo>\n"}
	for some := range slices.Chunk(articles, 100) {
		parts = append(parts, string(lines("", some, func(article string) string {
			return fmt.Sprintf("  <page>\n    <title>A</title>\n    <revision>\n      <text bytes=\"%d\" xml:space=\"preserve\">"+
				"{{stub}}%s&lt;ref&gt;b&lt;/ref&gt;</text>\n    </revision>\n  </page>", len(article), article)
		})))
	}
	return append(parts, "</mediawiki>\n")
}

func multistream(parts []string) []byte {
	var packed bytes.Buffer
	for _, part := range parts {
		stream := must(bzip2.NewWriter(&packed, nil))
		must(io.WriteString(stream, part))
		must(0, stream.Close())
	}
	return packed.Bytes()
}

func zipped(member string, content []byte) []byte {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	must(must(archive.Create(member)).Write(content))
	must(0, archive.Close())
	return packed.Bytes()
}

// tarball names each text by a format that takes its part, its class and a number.
func tarball(format string, texts []demo.Text) []byte {
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipper)
	for i, text := range texts {
		part := "train"
		if text.Test {
			part = "test"
		}
		must(0, archive.WriteHeader(&tar.Header{Name: fmt.Sprintf(format, part, text.Class, i), Size: int64(len(text.Words))}))
		must(io.WriteString(archive, text.Words))
	}
	must(0, archive.Close())
	must(0, zipper.Close())
	return packed.Bytes()
}
