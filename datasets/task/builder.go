package task

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Builder gathers labelled texts whose classes are not known beforehand.
type Builder struct {
	texts   []string
	classes []string
	split   []Part
	// spellings holds, for each class of a user's task, its labels as they were written.
	spellings map[string][]string
}

// Add appends a text.
func (b *Builder) Add(text, class string, part Part) {
	b.texts = append(b.texts, text)
	b.classes = append(b.classes, class)
	b.split = append(b.split, part)
}

// Append appends the texts of another builder.
func (b *Builder) Append(more Builder) {
	for i, text := range more.texts {
		b.Add(text, more.classes[i], more.split[i])
	}
}

// addLabelled appends a text under the class that a user's label stands for.
func (b *Builder) addLabelled(text, label string, part Part) {
	const mostSpellings = 8 // enough to show what was merged
	class := className(label)
	b.Add(text, class, part)
	if b.spellings == nil {
		b.spellings = map[string][]string{}
	}
	if known := b.spellings[class]; len(known) < mostSpellings && !slices.Contains(known, label) {
		b.spellings[class] = append(known, label)
	}
}

// className makes one class of "Spam" and "spam", and of "1" and a spreadsheet's "1.0".
func className(label string) string {
	whole, fraction, _ := strings.Cut(strings.Replace(label, ",", ".", 1), ".")
	if whole != "" && strings.Trim(whole, "-0123456789") == "" && strings.Trim(fraction, "0") == "" {
		return whole
	}
	return strings.ToLower(norm.NFC.String(label))
}

// Task numbers the classes. If every text is for training there is no split.
func (b *Builder) Task() *Task {
	t := &Task{Kind: Labelled, Texts: b.texts, Classes: slices.Compact(slices.Sorted(slices.Values(b.classes)))}
	for _, class := range b.classes {
		label, _ := slices.BinarySearch(t.Classes, class)
		t.Labels = append(t.Labels, label)
	}
	if slices.ContainsFunc(b.split, func(p Part) bool { return p != Train }) {
		t.Split = b.split
	}
	maps.DeleteFunc(b.spellings, func(_ string, labels []string) bool { return len(labels) == 1 })
	if len(b.spellings) > 0 {
		t.Merged = b.spellings
	}
	return t
}

// MergeNotes says, in a sentence for each class, which labels were merged into it.
func (t *Task) MergeNotes() []string {
	var notes []string
	for _, class := range slices.Sorted(maps.Keys(t.Merged)) {
		var quoted []string
		for _, label := range slices.Sorted(slices.Values(t.Merged[class])) {
			quoted = append(quoted, fmt.Sprintf("%q", label))
		}
		notes = append(notes, fmt.Sprintf("The labels %s were merged into the class %q.", strings.Join(quoted, " and "), class))
	}
	return notes
}

// AddPair appends a scored pair.
func (t *Task) AddPair(first, second string, gold float64) {
	t.Texts = append(t.Texts, first, second)
	t.Gold = append(t.Gold, gold)
}
