package cli

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/unicode/norm"

	"sentbench/datasets/tokenise"
	"sentbench/harness/records"
	"sentbench/internal/inputerr"
	"sentbench/reports/table"
	"sentbench/sentvec"
	"sentbench/wordvec"
	"sentbench/wordvec/nearest"
)

// nearestRun is a nearest command. With --in, it encodes texts as embed does.
type nearestRun struct {
	embedRun
	top     int
	format  string
	queries []string

	answers []nearestAnswer
	unknown []error // one for each query that has no vector
}

type nearestAnswer struct {
	query string
	nearest.Neighbours
	texts []string // the words or lines that the neighbours' rows number
}

func newNearestCommand() *cobra.Command {
	const mostNeighbours = 100_000
	var r nearestRun
	formats := []string{"table", "csv"}
	cmd := &cobra.Command{
		Use:   "nearest --vectors FILE [--in FILE] QUERY...",
		Short: "Show the words nearest to a word, or the texts nearest to a text",
		Long: "Show the words nearest to each word, by cosine. With --in, show the texts of that file\n" +
			"that are nearest to each sentence, as embed would encode them.",
		Example: `  sentbench nearest --vectors glove.txt frog paris
  sentbench nearest --vectors potion-base-8M --in texts.txt --top 3 "my card has not arrived"`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, queries []string) error {
			if !slices.Contains(formats, r.format) {
				return inputerr.Unknown("format", r.format, formats)
			}
			if err := inputerr.Range("--top", r.top, 1, mostNeighbours); err != nil {
				return err
			}
			r.queries = queries
			find := r.findTexts
			if r.in == "" {
				find = r.findWords
				for _, flag := range []string{"method", "set", "fit", "seed", "state", "text-column"} {
					if cmd.Flags().Changed(flag) {
						return fmt.Errorf("--%s is for sentences, and needs --in", flag)
					}
				}
			}
			if err := r.watch(cmd, find); err != nil {
				return err
			}
			return errors.Join(append(r.unknown, r.print(cmd.OutOrStdout()))...)
		},
	}
	r.bindFlags(cmd)
	flags := cmd.Flags()
	flags.StringVar(&r.in, "in", "", "search the texts of this `FILE`: one on each line, or a table; - is stdin")
	flags.IntVar(&r.top, "top", 10, "show `K` neighbours of each query")
	flags.StringVar(&r.format, "format", "table", "`FORMAT` of standard output: table or csv")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp)))
	return cmd
}

// findWords searches the whole vocabulary, less the query itself.
func (r *nearestRun) findWords(ctx context.Context) error {
	if err := r.openVectors(ctx); err != nil {
		return err
	}
	if r.tokeniser.Kind == tokenise.Spaces && r.tokeniser.Case == tokenise.Auto {
		r.tokeniser.Case = tokenise.Keep // fastText has a vector for each spelling
	}
	words := make([]string, len(r.queries))
	for i, query := range r.queries {
		words[i] = norm.NFC.String(query)
	}
	v, err := r.source.LoadWords(ctx, r.tokeniser, wordvec.LoadOptions{Keep: words, KeepFirst: wordvec.MaxRows, SkipOutput: true})
	if err != nil {
		return err
	}
	for i, query := range r.queries {
		row, known := v.Lookup(words[i])
		if !known || nearest.IsZero(v.Input.Row(int(row))) {
			r.unknown = append(r.unknown, r.unknownWord(query))
			continue
		}
		found := nearest.Neighbours{Query: v.Input.Row(int(row)), Top: r.top + 1}
		if err := found.Add(ctx, v.Input.Slice(0, v.Size()), 0); err != nil {
			return err
		}
		found.Found = slices.DeleteFunc(found.Found, func(n nearest.Neighbour) bool { return n.Row == int(row) })
		found.Found = found.Found[:min(r.top, len(found.Found))]
		r.answers = append(r.answers, nearestAnswer{query, found, v.Words})
	}
	return nil
}

func (r *nearestRun) unknownWord(query string) error {
	if len(strings.Fields(query)) > 1 {
		return fmt.Errorf("%s has no vector for the word %q; to search with a sentence, name a file of texts with --in", r.vectors, query)
	}
	return fmt.Errorf("%s has no vector for the word %q", r.vectors, query)
}

// findTexts fits the method on the texts alone, so that no query bears on another's answer.
func (r *nearestRun) findTexts(ctx context.Context) error {
	if err := r.prepare(ctx); err != nil {
		return err
	}
	var lines, queryLines strings.Builder
	texts, err := r.spool(ctx, r.in, &lines)
	if err != nil {
		return err
	}
	defer texts.Close()
	for _, query := range r.queries {
		fmt.Fprintln(&queryLines, strings.NewReplacer("\r", " ", "\n", " ").Replace(query))
	}
	queries, err := sentvec.NewSubwordSpool(ctx, strings.NewReader(queryLines.String()), "the queries", r.tokeniser, r.source.Subwords)
	if err != nil {
		return err
	}
	defer queries.Close()
	encoder, err := r.newEncoder(ctx, texts, queries.Words())
	if err != nil {
		return err
	}

	allLines := strings.Split(lines.String(), "\n")
	_, err = encoder.each(ctx, queries.Bags(ctx, encoder.vectors), func(rows *wordvec.Matrix, first int) error {
		for i, query := range r.queries[first:][:rows.Rows] {
			if nearest.IsZero(rows.Row(i)) {
				r.unknown = append(r.unknown, fmt.Errorf("%s has no vector for any word of %q", r.vectors, query))
			} else {
				r.answers = append(r.answers, nearestAnswer{query, nearest.Neighbours{Query: rows.Row(i), Top: r.top}, allLines})
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	census, err := encoder.each(ctx, encoder.texts, func(rows *wordvec.Matrix, first int) (err error) {
		for i := 0; i < len(r.answers) && err == nil; i++ {
			err = r.answers[i].Add(ctx, rows, first)
		}
		return err
	})
	if err != nil {
		return err
	}
	r.summarise(encoder.Fitted, encoder.vectors, census)
	return r.checkCoverage(census)
}

// each visits the vectors of each batch of texts, with the number of its first text.
func (e textEncoder) each(ctx context.Context, texts sentvec.Batches, visit func(rows *wordvec.Matrix, first int) error) (census sentvec.Census, err error) {
	err = texts.Each(func(batch *sentvec.Bags) error {
		rows, err := e.Encode(ctx, batch)
		if err != nil {
			return err
		}
		census.Add(batch)
		return visit(rows, census.Texts-rows.Rows)
	})
	return census, err
}

// print writes a table for each query, or all as one CSV. A text's number counts from 1.
func (r *nearestRun) print(w io.Writer) error {
	columns := []table.Column{{Head: "rank", Kind: table.Number}, {Head: "cosine", Kind: table.Number}, {Head: "word", Kind: table.Prose}}
	if r.in != "" {
		columns = append(columns[:2], table.Column{Head: "line", Kind: table.Number}, table.Column{Head: "text", Kind: table.Prose})
	}
	header := []string{"query"}
	for _, column := range columns {
		header = append(header, column.Head)
	}
	rows := [][]string{header}
	for i, answer := range r.answers {
		t := table.Table{Title: "Nearest to " + answer.query, Columns: columns}
		for rank, n := range answer.Found {
			cells := []string{strconv.Itoa(rank + 1), fmt.Sprintf("%.6f", n.Cosine)}
			if r.in != "" {
				cells = append(cells, strconv.Itoa(n.Row+1))
			}
			text := strings.TrimSuffix(answer.texts[n.Row], "\r")
			rows = append(rows, slices.Concat([]string{records.Protect(answer.query)}, cells, []string{records.Protect(text)}))
			cells[1] = fmt.Sprintf("%.3f", n.Cosine)
			t.Add(append(cells, text)...)
		}
		if r.format == "csv" {
			continue
		}
		if i > 0 {
			fmt.Fprintln(w)
		}
		if err := t.Terminal(w); err != nil {
			return err
		}
	}
	if r.format == "csv" {
		return csv.NewWriter(w).WriteAll(rows)
	}
	return nil
}
