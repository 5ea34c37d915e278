package word2vec

import "sentbench/internal/rng"

// span is a range of indices.
type span struct{ lo, hi int32 }

func (s span) len() int { return int(s.hi - s.lo) }

// run is runPositions centre words from one stretch of text, with the band of
// context words that their windows cover.
type run struct {
	// band locates the context words among the batch's.
	band span
	// The other fields count from the start of the band. The centre words stand
	// at its places from core on or, if shifted, just before those places.
	core    int32
	shifted bool
	windows [runPositions]span
	// rotation is the place that the run gives to the first cohort. It is random, or
	// lines of one length would put the same column of a table in a whole cohort.
	rotation int
}

// placeIn returns the place of the run's position in the cohort with the given number.
func (r *run) placeIn(cohort int) int { return (r.rotation + cohort) % runPositions }

// tileBand returns the part of the band that the windows of a tile cover, given its
// first place. The part is never empty.
func (r *run) tileBand(first int) (lo, hi int) {
	band := span{r.core + int32(first), r.core + int32(first) + 1}
	for _, window := range r.windows[first : first+tilePositions] {
		band = span{min(band.lo, window.lo), max(band.hi, window.hi)}
	}
	return int(band.lo), int(band.hi)
}

// batch is the work of one gradient step.
type batch struct {
	runs []run
	// centres has runPositions words for each run, and contexts has each run's band.
	centres, contexts occurrences
}

// plan lays out the batch that has the given runs of a block.
func (b *batch) plan(tokens []token, order []int32, s shape, counter *wordCounter) {
	stride := int32(s.stride)
	b.runs = b.runs[:0]
	b.centres.reset()
	b.contexts.reset()
	for i, number := range order {
		// A stretch of text makes a run for each first centre and first context word.
		stretch := number / (stride * stride) * stride * runPositions
		b.addRun(tokens, stretch+number%stride, number/stride%stride, stride)
		if (i+1)%s.groupRuns == 0 {
			b.centres.endGroup()
			b.contexts.endGroup()
		}
	}
	b.centres.assignSlots(counter)
	b.contexts.assignSlots(counter)
}

// addRun appends the run whose centre words are every stride-th token from first,
// and whose context words are every stride-th token before and after first+shift.
func (b *batch) addRun(tokens []token, first, shift, stride int32) {
	r := run{shifted: shift != 0, rotation: int(rng.Mix(uint64(first)) % runPositions)}
	band := span{0, runPositions}
	for place := range int32(runPositions) {
		centre := tokens[first+place*stride]
		b.centres.words = append(b.centres.words, centre.word)
		window := span{
			lo: place - (int32(centre.before)+shift)/stride,
			hi: place + (int32(centre.after)-shift+stride)/stride,
		}
		r.windows[place] = window
		band = span{min(band.lo, window.lo), max(band.hi, window.hi)}
	}
	r.core = -band.lo
	for place, window := range r.windows {
		r.windows[place] = span{window.lo + r.core, window.hi + r.core}
	}
	r.band.lo = int32(len(b.contexts.words))
	for place := band.lo; place < band.hi; place++ {
		b.contexts.words = append(b.contexts.words, tokens[first+shift+place*stride].word)
	}
	r.band.hi = int32(len(b.contexts.words))
	b.runs = append(b.runs, r)
}
