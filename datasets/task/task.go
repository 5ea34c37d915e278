// Package task holds the items that a method is scored on, and reads them from
// a user's table or folder.
package task

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"strconv"
	"strings"

	"sentbench/datasets/table"
)

// Kind is what a data set holds.
type Kind string

// The kinds of task that [Read] knows by itself. A [Shape] may add another.
const (
	Labelled  Kind = "labelled texts"
	Pairs     Kind = "scored pairs"
	WordPairs Kind = "word pairs"
	Analogies Kind = "analogies"
)

// The kinds of data set that are not tasks.
const (
	Corpus        Kind = "corpus"
	Vectors       Kind = "vectors"
	FrequencyList Kind = "frequencies"
)

// IsTask reports whether k is a kind of task.
func (k Kind) IsTask() bool { return k != Corpus && k != Vectors && k != FrequencyList }

// Part is the side of a split that a text is on.
type Part uint8

// The parts of a split. Settings are chosen on Dev where a task has it, and
// otherwise by cross-validation on Train.
const (
	Train Part = iota
	Dev
	Test
)

// Task is a set of items to score on. Its Kind says which fields are filled.
type Task struct {
	Name  string
	Kind  Kind
	Texts []string // all that get a vector; in a task of pairs, pair i is texts 2i and 2i+1

	Gold []float64 // a score for each pair

	// Split gives each text's part, and the same for both sides of a pair. Only
	// test items are scored. Without a split, labelled texts are scored by nested
	// cross-validation, and pairs are all scored.
	Split []Part

	Labels  []int               // an index into Classes for each text, or for each pair
	Classes []string            // in byte order; a user's are in lower case
	Merged  map[string][]string // for each class whose label was written in several ways, those ways

	Questions [][4]string // a is to b as c is to d

	Links []Link // for a task whose items are neither single texts nor pairs

	Notes  []string       // sentences for the user about how it was read
	Tables []*table.Table // that a user's task was made from, so that an error can place a text
}

// Link relates one of a task's texts to another, such as a query to a document that answers it.
type Link struct {
	From, To int
	Grade    float64
}

// Indices lists the texts that are in one part of the split, in order.
func (t *Task) Indices(part Part) []int {
	var indices []int
	for i, p := range t.Split {
		if p == part {
			indices = append(indices, i)
		}
	}
	return indices
}

// Digest is the SHA-256 of all that the task holds but its name, Merged, Notes and
// Tables. Two files that differ only in how they were saved give the same one.
func (t *Task) Digest() string {
	sum := sha256.New()
	w := bufio.NewWriter(sum)
	fmt.Fprintf(w, "%s %v %v %q %v %q", t.Kind, t.Gold, t.Labels, t.Classes, t.Split, t.Questions)
	for _, link := range t.Links {
		fmt.Fprint(w, link)
	}
	for _, text := range t.Texts {
		_, _ = w.WriteString("\n" + strconv.Itoa(len(text)) + ":")
		_, _ = w.WriteString(text)
	}
	_ = w.Flush() // a hash never fails
	return hex.EncodeToString(sum.Sum(nil))
}

// lineBreaks are all the characters at which Python's splitlines cuts.
var lineBreaks = strings.NewReplacer("\n", " ", "\r", " ", "\v", " ", "\f", " ",
	"\x1c", " ", "\x1d", " ", "\x1e", " ", "\u0085", " ", "\u2028", " ", "\u2029", " ")

// OneLine returns a text as [Task.WriteTexts] writes it.
func OneLine(text string) string { return lineBreaks.Replace(text) }

// WriteTexts writes the task's texts in order, one a line. A line break inside
// a text becomes a space, which changes no token.
func (t *Task) WriteTexts(w io.Writer) error {
	buffered := bufio.NewWriterSize(w, 1<<16)
	for _, text := range t.Texts {
		// Flush reports the first failure.
		_, _ = lineBreaks.WriteString(buffered, text)
		_ = buffered.WriteByte('\n')
	}
	return buffered.Flush()
}
