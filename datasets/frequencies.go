package datasets

import (
	"context"
	"errors"
	"math"
	"strings"

	"golang.org/x/text/unicode/norm"

	"sentbench/datasets/tokenise"
	"sentbench/internal/inputerr"
	"sentbench/internal/spreadsheet"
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
			return parseFrequencies(found, string(data))
		},
	}}
}

// ReadFrequencies reads a user's words and counts: a table with the columns
// word and count, or lines that hold the two in either order. Counts may be
// fractions. Those of words that differ only in letter case are added.
func ReadFrequencies(path string) (Frequencies, error) {
	text, err := readText(path, MaxTaskBytes)
	if err != nil {
		return nil, err
	}
	return parseFrequencies(path, text)
}

func parseFrequencies(path, text string) (Frequencies, error) {
	rows, err := bareCounts(path, text)
	if err != nil {
		var tableErr error
		rows, tableErr = readTable(path, text, func(h header) ([]int, error) {
			if !h.has("word") || !h.has("count") {
				return nil, errNotCounts
			}
			return h.find(wish{role: "word"}, wish{role: "count"})
		})
		if errors.As(tableErr, new(noHeaderError)) {
			return nil, err
		} else if tableErr != nil {
			return nil, tableErr
		}
	}
	counts, err := readNumbers(path, rows, 1, "count")
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, inputerr.At(path, 0, "the file lists no words")
	}
	total := 0.0
	for i, count := range counts {
		if count < 0 {
			return nil, inputerr.At(path, rows[i].line, "the count %v is negative", count)
		}
		if rows[i].cells[0] == "" {
			return nil, inputerr.At(path, rows[i].line, "the word is missing")
		}
		if i == len(rows)-1 && strings.EqualFold(rows[i].cells[0], "total") && math.Abs(count-total) <= 1e-6*total {
			rows = rows[:i] // a spreadsheet's sum, and no word
			break
		}
		total += count
	}
	if total == 0 || math.IsInf(total, 0) {
		return nil, inputerr.At(path, 0, "the counts add up to %v", total)
	}
	shares := make(Frequencies, len(rows))
	for i, r := range rows {
		shares[tokenise.Lower(norm.NFC.String(r.cells[0]))] += counts[i] / total
	}
	return shares, nil
}

var errNotCounts = errors.New("expected a word and its count, or a header that names the columns word and count")

// bareCounts reads lines of two fields, in the first layout that fits them all.
// If none does, it blames the line that the best layout reached.
func bareCounts(path, text string) ([]row, error) {
	furthest := 0
	for _, separator := range []string{"\t", ";", ",", " "} {
		for _, countFirst := range []bool{false, true} {
			rows, misfit := countsAs(text, separator, countFirst)
			if misfit == 0 {
				return rows, nil
			}
			furthest = max(furthest, misfit)
		}
	}
	return nil, inputerr.At(path, furthest, "%w", errNotCounts)
}

// countsAs returns rows of word and count, or the number of a line that does not fit.
func countsAs(text, separator string, countFirst bool) (rows []row, misfit int) {
	const mostReserved = 1 << 20 // lines may be blank, so their number is no promise
	number := 0
	for line := range strings.Lines(text) {
		number++
		line = strings.TrimSpace(line)
		if strings.Trim(line, spreadsheet.Separators) == "" {
			continue
		}
		// Cutting next to the count lets the word be the separator itself.
		last := strings.LastIndex(line, separator)
		word, count := line[:max(last, 0)], line[last+1:]
		if countFirst {
			count, word, _ = strings.Cut(line, separator)
		}
		word, count = unquoted(strings.TrimSpace(word)), unquoted(strings.TrimSpace(count))
		if len(rows) == 0 && (header{word}).has("word") && (header{count}).has("count") {
			continue
		}
		n := readNumber(count)
		// Anything more in the word is a further column, or part of the count.
		oneWord := word != "" && (len(word) == 1 || !strings.Contains(word, separator)) &&
			(separator == "\t" || !strings.ContainsAny(word, " \t"))
		if !oneWord || !n.pointOK && !n.commaOK {
			return nil, number
		}
		if rows == nil {
			rows = make([]row, 0, min(strings.Count(text, "\n")+1, mostReserved))
		}
		rows = append(rows, row{number, []string{word, count}})
	}
	return rows, 0
}
