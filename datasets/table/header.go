package table

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"sentbench/internal/inputerr"
)

// usualNames gives, for each role of a column, what it is often called, as
// plainName spells it. The role's own name is preferred to these.
var usualNames = map[string][]string{
	"text":      {"sentence", "review", "document", "content", "body", "tweet", "comment", "message", "question"},
	"label":     {"labels", "class", "category", "sentiment", "target", "topic"},
	"split":     {"set", "subset", "partition"},
	"sentence1": {"sentencea", "sent1", "s1", "text1", "texta", "question1", "word1", "premise", "1string"},
	"sentence2": {"sentenceb", "sent2", "s2", "text2", "textb", "question2", "word2", "hypothesis", "2string"},
	"score":     {"similarity", "similarityscore", "relatedness", "relatednessscore", "gold", "goldscore", "label"},
	"word":      {"token", "term"},
	"count":     {"counts", "frequency", "freq", "probability"},
}

// plainName drops letter case, spaces and punctuation.
func plainName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// Header is the names of a table's columns.
type Header []string

// Column is a column that is wanted.
type Column struct {
	Role string // such as "text", "label" or "score"
	Name string // that the user gave; "" means the role's own name or a usual one
}

func (h Header) countUsualNames() int {
	count := 0
	for role := range usualNames {
		count += len(h.candidates(Column{Role: role}))
	}
	return count
}

func (h Header) countFilled() int {
	return len(slices.DeleteFunc(slices.Clone(h), func(name string) bool { return name == "" }))
}

// looksLikeData tells a row with a cell such as "comment" from a header below a
// title. above is the most cells that are filled in a line above it.
func (h Header) looksLikeData(above int) bool {
	isNumber := func(cell string) bool { _, ok := parseFinite(cell); return ok }
	return len(h) > 1 && above >= h.countFilled() || above > 1 && slices.ContainsFunc(h, isNumber)
}

// candidates lists the columns that could be the wanted one.
func (h Header) candidates(wanted Column) []int {
	preferences := [][]string{{wanted.Role}, usualNames[wanted.Role]}
	if wanted.Name != "" {
		if i := slices.Index(h, wanted.Name); i >= 0 && !slices.Contains(h[i+1:], wanted.Name) {
			return []int{i}
		}
		preferences = [][]string{{plainName(wanted.Name)}}
	}
	var found []int
	for _, names := range preferences {
		for i, name := range h {
			if name := plainName(name); name != "" && slices.Contains(names, name) {
				found = append(found, i)
			}
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}

// Has reports whether some column has a role's own name or a usual one.
func (h Header) Has(role string) bool { return len(h.candidates(Column{Role: role})) > 0 }

// First returns the first of some names that a column has, matched as by Find, or "".
func (h Header) First(names ...string) string {
	for _, name := range names {
		if len(h.candidates(Column{Name: name})) > 0 {
			return name
		}
	}
	return ""
}

// Find returns the position of each wanted column. Names match in any letter
// case, with or without spaces and punctuation.
func (h Header) Find(wanted ...Column) ([]int, error) {
	const mostListed = 12
	var columns []int
	for _, w := range wanted {
		switch found := h.candidates(w); {
		case len(found) > 1:
			return nil, fmt.Errorf("both %.40q and %.40q could be the %s column; name one, or rename the other", h[found[0]], h[found[1]], w.Role)
		case len(found) == 0 && w.Name != "":
			return nil, inputerr.Unknown("column", w.Name, h)
		case len(found) == 0:
			return nil, fmt.Errorf("no %s column among %.30q; a table needs a header, and --%[1]s-column chooses from it",
				w.Role, []string(h[:min(len(h), mostListed)]))
		case slices.Contains(columns, found[0]):
			return nil, fmt.Errorf("column %.40q cannot be the %s column too", h[found[0]], w.Role)
		default:
			columns = append(columns, found[0])
		}
	}
	return columns, nil
}

// Named returns the position of the first column with each name, in any letter case.
func (h Header) Named(names ...string) ([]int, error) {
	columns := make([]int, len(names))
	var missing []string
	for i, name := range names {
		columns[i] = slices.IndexFunc(h, func(column string) bool { return strings.EqualFold(column, name) })
		if columns[i] < 0 {
			missing = append(missing, name)
		}
	}
	if len(missing) > 0 {
		return nil, fmt.Errorf("the header has no column %s", strings.Join(missing, " or "))
	}
	return columns, nil
}
