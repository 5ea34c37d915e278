package sentvec

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"sentbench/datasets/tokenise"
	"sentbench/wordvec"
)

// LeastFrequencyCoverage is the share of known tokens that must have a
// frequency. With fewer, a frequency-weighted mean is nearly a plain one.
const LeastFrequencyCoverage = 0.5

const frequenciesKey = "frequencies"

// Values of the setting "frequencies". Any other is for Source.Frequencies to find.
const (
	AutoFrequencies     = "auto"         // SourceFrequencies if the vectors have counts, else StandardFrequencies
	SourceFrequencies   = "source"       // the counts of the corpus that the vectors were trained on
	StandardFrequencies = "enwiki-vocab" // the list that Arora et al. use
)

var frequenciesSetting = Setting{
	Key: frequenciesKey, Kind: Text, Default: AutoFrequencies, Shown: true,
	Help: "where p(w) comes from: source, enwiki-vocab, or a file of words and counts",
}

func needsFrequencies(v Values) Needs {
	if name := v.Text(frequenciesKey); name != SourceFrequencies && name != AutoFrequencies {
		return Needs{Frequencies: name}
	}
	return Needs{}
}

// wordShares gives p(w). It keeps its whole list, so that saved state needs no other file.
type wordShares struct {
	List     WordTable // by lower-cased word; empty when the source's counts are used
	Coverage float64
}

const frequencyAdvice = "set frequencies to a file of words and counts from the texts' language"

func fitShares(ctx context.Context, job Job, train *Training) (shares wordShares, err error) {
	name := job.Text(frequenciesKey)
	switch {
	case name == SourceFrequencies && job.Vectors.Counts == nil:
		return shares, errors.New("these vectors do not hold their corpus's counts; " + frequencyAdvice)
	case name == SourceFrequencies:
	case job.Frequencies == nil:
		return shares, fmt.Errorf("the source has no Frequencies function to find %q", name)
	default:
		if shares.List, err = job.Frequencies(ctx, name); err != nil {
			return shares, err
		}
		if len(shares.List) == 0 {
			return shares, fmt.Errorf("%s lists no word", name)
		}
	}
	var listed int64
	for _, row := range train.Rows {
		if shares.of(job.Vectors, row) > 0 {
			listed += train.Counts[row]
		}
	}
	shares.Coverage = float64(listed) / float64(train.Known)
	if shares.Coverage < LeastFrequencyCoverage {
		return shares, fmt.Errorf("only %.1f%% of the tokens have a frequency in %s, and at least half must; %s",
			100*shares.Coverage, name, frequencyAdvice)
	}
	return shares, nil
}

// of returns p(w) for a row of v, or 0 for an unlisted word.
func (s wordShares) of(v *wordvec.Vectors, row int32) float64 {
	if len(s.List) == 0 {
		return float64(v.Counts[row]) / float64(v.Tokens)
	}
	return s.List[tokenise.Lower(v.Words[row])]
}

// all returns p(w) for every listed word, in no fixed order.
func (s wordShares) all(v *wordvec.Vectors) []float64 {
	if len(s.List) == 0 {
		return collect(v.AllCounts(), func(count int64) float64 { return float64(count) / float64(v.Tokens) })
	}
	return slices.Collect(maps.Values(s.List))
}

func (s wordShares) frequencies() wordShares { return s }

func (s wordShares) suits(v *wordvec.Vectors) bool { return len(s.List) > 0 || v.Counts != nil }
