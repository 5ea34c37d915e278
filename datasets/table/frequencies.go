package table

import (
	"errors"
	"math"
	"strings"

	"golang.org/x/text/unicode/norm"

	"sentbench/datasets/tokenise"
	"sentbench/internal/inputerr"
)

// ReadFrequencies reads a user's words and counts: a table with the columns
// word and count, or lines that hold the two in either order. Counts may be
// fractions. Those of words that differ only in letter case are added. It
// returns each lower-cased word's share of the total.
func ReadFrequencies(path, encoding string) (map[string]float64, error) {
	t, err := readCountRows(path, encoding)
	if err != nil {
		return nil, err
	}
	return t.shares()
}

// ParseFrequencies is [ReadFrequencies] for a file's text. path is for errors.
func ParseFrequencies(path, text string) (map[string]float64, error) {
	t, err := countRows(path, text)
	if err != nil {
		return nil, err
	}
	return t.shares()
}

// ReadCounts reads the same files as [ReadFrequencies], in UTF-8. The counts
// must be whole numbers, and the words stay as they are written.
func ReadCounts(path string) (map[string]int64, error) {
	const most = 1 << 53
	t, err := readCountRows(path, "")
	if err != nil {
		return nil, err
	}
	rows, counts, total, err := t.counts()
	if err != nil {
		return nil, err
	}
	if total > most {
		return nil, inputerr.At(path, 0, "the counts add up to %v", total)
	}
	byWord := make(map[string]int64, len(rows))
	for i, r := range rows {
		if counts[i] != math.Trunc(counts[i]) {
			return nil, inputerr.At(path, r.Line, "the count %v is not a whole number", counts[i])
		}
		byWord[r.Cells[0]] += int64(counts[i])
	}
	return byWord, nil
}

func readCountRows(path, encoding string) (*Table, error) {
	if isBinary(path) {
		return Read(path, Request{Choose: chooseCounts})
	}
	text, err := ReadText(path, encoding)
	if err != nil {
		return nil, err
	}
	return countRows(path, text)
}

// shares turns rows of a word and its count into each lower-cased word's share.
func (t *Table) shares() (map[string]float64, error) {
	rows, counts, total, err := t.counts()
	if err != nil {
		return nil, err
	}
	shares := make(map[string]float64, len(rows))
	for i, r := range rows {
		shares[tokenise.Lower(norm.NFC.String(r.Cells[0]))] += counts[i] / total
	}
	return shares, nil
}

// counts checks rows of a word and its count, and returns them with the counts and their sum.
func (t *Table) counts() (rows []Row, counts []float64, total float64, err error) {
	if counts, err = t.Numbers(1, "count"); err != nil {
		return nil, nil, 0, err
	}
	path, rows := t.Path, t.Rows
	if len(rows) == 0 {
		return nil, nil, 0, inputerr.At(path, 0, "the file lists no words")
	}
	for i, count := range counts {
		if count < 0 {
			return nil, nil, 0, inputerr.At(path, rows[i].Line, "the count %v is negative", count)
		}
		if rows[i].Cells[0] == "" {
			return nil, nil, 0, inputerr.At(path, rows[i].Line, "the word is missing")
		}
		if i == len(rows)-1 && strings.EqualFold(rows[i].Cells[0], "total") && math.Abs(count-total) <= 1e-6*total {
			rows = rows[:i] // a spreadsheet's sum, and no word
			break
		}
		total += count
	}
	if total == 0 || math.IsInf(total, 0) {
		return nil, nil, 0, inputerr.At(path, 0, "the counts add up to %v", total)
	}
	return rows, counts, total, nil
}

var errNotCounts = errors.New("expected a word and its count, or a header that names the columns word and count")

func chooseCounts(h Header) ([]int, error) {
	if !h.Has("word") || !h.Has("count") {
		return nil, errNotCounts
	}
	return h.Find(Column{Role: "word"}, Column{Role: "count"})
}

// countRows returns rows of a word and its count, from bare lines or else from a table.
func countRows(path, text string) (*Table, error) {
	rows, bareErr := bareCounts(path, text)
	if bareErr == nil {
		return &Table{Path: path, Rows: rows}, nil
	}
	t, err := parse(strings.NewReader(text), path, Request{Choose: chooseCounts})
	if errors.As(err, new(noHeaderError)) {
		return nil, bareErr
	}
	return t, err
}

// bareCounts reads lines of two fields, in the first layout that fits them all.
// If none does, it blames the line that the best layout reached.
func bareCounts(path, text string) ([]Row, error) {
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
func countsAs(text, separator string, countFirst bool) (rows []Row, misfit int) {
	const mostReserved = 1 << 20 // lines may be blank, so their number is no promise
	const blanks = " \t\r\n"     // a word may be any other white space, such as U+00A0
	number := 0
	for line := range strings.Lines(text) {
		number++
		line = strings.Trim(line, blanks)
		if strings.Trim(line, separators) == "" {
			continue
		}
		// Cutting next to the count lets the word be the separator itself.
		last := strings.LastIndex(line, separator)
		word, count := line[:max(last, 0)], line[last+1:]
		if countFirst {
			count, word, _ = strings.Cut(line, separator)
		}
		word, count = unquoted(strings.Trim(word, blanks)), unquoted(strings.TrimSpace(count))
		if len(rows) == 0 && (Header{word}).Has("word") && (Header{count}).Has("count") {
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
			rows = make([]Row, 0, min(strings.Count(text, "\n")+1, mostReserved))
		}
		rows = append(rows, Row{number, []string{word, count}})
	}
	return rows, 0
}
