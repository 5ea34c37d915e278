// Package demo generates a small artificial language with a corpus and tasks to
// match, so that every part of sentbench runs offline in seconds. Scores on it
// are no evidence about any paper.
//
// What is planted, and what it tests:
//
//   - A noun belongs to a theme. Themes lie on a ring, a stretch of which is a
//     topic, and words are drawn from near a sentence's theme. So similarity is
//     graded, and has to be learned from co-occurrence.
//   - A name has several forms. Each keeps the company of its stem's companions
//     and of its form's markers, which makes analogies.
//   - Words of praise and blame, and of formal and casual style, keep to their
//     own kind, though not perfectly.
//   - Most tokens are function words with Zipfian frequencies and no
//     meaning. They drown a plain average, so weighting and sub-sampling matter.
//
// Everything is drawn with integer arithmetic from one fixed seed, and so is the
// same on every platform.
package demo

import (
	"math/rand/v2"
	"sort"

	"sentbench/internal/rng"
)

const (
	seed = 2018

	// Topics is the number of classes of [TopicTexts].
	Topics         = 8
	themesPerTopic = 6
	themes         = Topics * themesPerTopic
	nounsPerTheme  = 24

	functionWords = 16
	wordsPerPole  = 30 // of praise, of blame, and of each style

	stems             = 12
	forms             = 4
	companionsPerStem = 3
	markersPerForm    = 3
)

// wordClass is a list of words with Zipfian frequencies.
type wordClass struct {
	words      []string
	cumulative []int
}

func (c wordClass) draw(r *rand.Rand) string {
	return c.words[sort.SearchInts(c.cumulative, 1+r.IntN(c.cumulative[len(c.cumulative)-1]))]
}

// language is the vocabulary, by class.
type language struct {
	function   wordClass
	nouns      [themes]wordClass
	opinion    [2]wordClass
	style      [2]wordClass
	names      [stems][forms]string
	companions [stems]wordClass
	markers    [forms]wordClass
}

func newLanguage() *language {
	r := rng.New(seed, "words")
	taken := map[string]bool{}
	// The word of rank k has weight 1/(k+flatness).
	newClass := func(n, syllables, flatness int) wordClass {
		const consonants, vowels = "bdfgklmnprstvz", "aeiou"
		var c wordClass
		for total := 0; len(c.words) < n; {
			var word []byte
			for range syllables {
				word = append(word, consonants[r.IntN(len(consonants))], vowels[r.IntN(len(vowels))])
			}
			if !taken[string(word)] {
				taken[string(word)] = true
				total += 1_000_000 / (len(c.words) + flatness)
				c.words = append(c.words, string(word))
				c.cumulative = append(c.cumulative, total)
			}
		}
		return c
	}
	l := &language{function: newClass(functionWords, 1, 1)}
	for theme := range l.nouns {
		l.nouns[theme] = newClass(nounsPerTheme, 3, 3)
	}
	for pole := range 2 {
		l.opinion[pole], l.style[pole] = newClass(wordsPerPole, 2, 4), newClass(wordsPerPole, 2, 4)
	}
	for stem := range l.names {
		l.names[stem], l.companions[stem] = [forms]string(newClass(forms, 4, 1).words), newClass(companionsPerStem, 3, 3)
	}
	for form := range l.markers {
		l.markers[form] = newClass(markersPerForm, 2, 3)
	}
	return l
}

// speaker draws sentences of the language.
type speaker struct {
	*language
	*rand.Rand
}

func newSpeaker(purpose string) speaker {
	return speaker{newLanguage(), rng.New(seed, purpose)}
}

func (s speaker) chance(percent int) bool { return s.IntN(100) < percent }

func (s speaker) between(least, most int) int { return least + s.IntN(most-least+1) }

// near returns a theme at most reach steps round the ring, the nearer the likelier.
func (s speaker) near(theme, reach int) int {
	return (theme + s.IntN(reach+1) - s.IntN(reach+1) + themes) % themes
}

// distance is the number of steps between two themes.
func distance(a, b int) int {
	steps := max(a-b, b-a)
	return min(steps, themes-steps)
}

// noun is about the theme or, strayPercent of the time, about anything.
func (s speaker) noun(theme, strayPercent int) string {
	if s.chance(strayPercent) {
		theme = s.IntN(themes)
	}
	return s.nouns[s.near(theme, 2)].draw(s.Rand)
}

// leaning draws from one of two opposed classes, truePercent of the time the given one.
func (s speaker) leaning(classes [2]wordClass, pole, truePercent int) string {
	if !s.chance(truePercent) {
		pole = 1 - pole
	}
	return classes[pole].draw(s.Rand)
}

// say appends n content words to a text, with function words before them:
// fillerPercent of all that it appends, on average.
func (s speaker) say(text []string, n, fillerPercent int, content func() string) []string {
	for range n {
		for s.chance(fillerPercent) {
			text = append(text, s.function.draw(s.Rand))
		}
		text = append(text, content())
	}
	return text
}
