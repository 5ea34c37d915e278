package word2vec

import "sentbench/internal/kernel"

// A run's windows are a matrix with a row for each position and a column for each
// context word, which holds the weight of that pair. Stretches start at a random
// token, so each token is as likely to be at one place as at another. Over that
// chance, the windows below are word2vec's, whose radius is uniform from 1 to the
// window setting. But they need far fewer context words than independent radii would.

// skipGramWindows returns a run's windows for each distance, from 1−stride up to
// stride−1, by which its first context word may follow its first position.
//
// Skip-gram's objective is a sum over pairs. Only the pairs within one stretch are
// taken, and each is weighted by its chance to be in word2vec's window over its
// chance to be in one stretch.
func skipGramWindows(s shape) []*kernel.Matrix {
	var all []*kernel.Matrix
	for shift := 1 - s.stride; shift < s.stride; shift++ {
		windows := kernel.NewPacked(s.runPositions, s.band())
		for place := range s.runPositions {
			for context := range s.band() {
				offset := (context-place)*s.stride + shift
				distance := max(offset, -offset)
				if distance == 0 || distance > s.reach {
					continue
				}
				inWindow := float64(s.window-distance+1) / float64(s.window)
				inStretch := float64(s.stretch()-distance) / float64(s.stretch())
				windows.Row(place)[context] = float32(inWindow / inStretch)
			}
		}
		all = append(all, windows)
	}
	return all
}

// cbowRadius deals evenly spaced radii to a run's places, with the shortest at its
// ends. For a uniform phase below window, a random place has a uniform radius.
func cbowRadius(s shape, place, phase int) int {
	places := s.runPositions
	rank := min(2*place, 2*(places-1-place)+1)
	return min(s.reach, 1+(rank*s.window+phase)/places)
}

// cbowOverhang returns how far a window can reach past an end of its run.
func cbowOverhang(s shape) int {
	var overhang int
	for place := range s.runPositions {
		radius := cbowRadius(s, place, s.window-1)
		overhang = max(overhang, radius-min(place, s.runPositions-1-place))
	}
	return overhang
}

func cbowWindows(s shape, phase int) *kernel.Matrix {
	windows := kernel.NewPacked(s.runPositions, s.band())
	for place := range s.runPositions {
		row, centre := windows.Row(place), s.overhang+place
		for distance := range cbowRadius(s, place, phase) {
			row[centre-1-distance] = 1
			row[centre+1+distance] = 1
		}
	}
	return windows
}

// cbowBands returns the context words that each place's window can hold at any phase,
// and the places whose windows can hold each context word.
func cbowBands(s shape) (ofPlaces, ofContexts []kernel.Band) {
	widest := cbowWindows(s, s.window-1)
	for place := range s.runPositions {
		ofPlaces = append(ofPlaces, bandWhere(s.band(), func(context int) bool { return widest.Row(place)[context] != 0 }))
	}
	for context := range s.band() {
		ofContexts = append(ofContexts, bandWhere(s.runPositions, func(place int) bool { return widest.Row(place)[context] != 0 }))
	}
	return ofPlaces, ofContexts
}

// bandWhere returns the narrowest band below n that has every wanted index, and at least one index.
func bandWhere(n int, wanted func(i int) bool) kernel.Band {
	lo, hi := 0, n
	for lo < n-1 && !wanted(lo) {
		lo++
	}
	for hi > lo+1 && !wanted(hi-1) {
		hi--
	}
	return kernel.Band{Lo: int32(lo), Hi: int32(hi)}
}
