package store

import (
	"cmp"
	"slices"
)

// Place is where an item would be taken from.
type Place string

// The places, from nearest to furthest.
const (
	Generated  Place = "generated"
	InMirror   Place = "mirror"
	InCache    Place = "cache"
	ToDownload Place = "to download"
	Missing    Place = "missing" // and no address may be tried
)

// Holding is what is known of an item's files without opening them.
type Holding struct {
	Place         Place
	Path          string   // of an item of one file, if it is at hand
	Date          string   // of a downloaded Wikipedia dump, as in 2026-11-01
	DownloadBytes int64    // still to fetch, as far as is known
	Files         []string // as a mirror lays them out
	Addresses     []string
	Notices       []string // addresses of the makers' notes and licences
}

// AtHand reports whether the files are in the mirror or the cache.
func (h Holding) AtHand() bool { return h.Place == InMirror || h.Place == InCache }

// Find says where an item's files are, without reading or downloading them.
// The item needs all of them, unless oneIsEnough. guessedBytes stands for a
// size that the catalogue lacks.
func (s Store) Find(files []File, oneIsEnough bool, guessedBytes int64) Holding {
	h := Holding{Notices: files[0].notices}
	for _, f := range files {
		h.Files = append(h.Files, f.Path)
		for _, a := range f.addresses {
			h.Addresses = append(h.Addresses, a.String())
		}
	}
	order := []Place{InMirror, InCache, ToDownload, Missing}
	files = slices.SortedStableFunc(slices.Values(files), func(a, b File) int {
		return slices.Index(order, s.place(a)) - slices.Index(order, s.place(b))
	})
	if oneIsEnough {
		files = files[:1]
	}
	for _, f := range files { // The last is the furthest, and gives the item its place.
		h.Place = s.place(f)
		if !h.AtHand() {
			h.DownloadBytes += s.bytesToFetch(f, guessedBytes)
		}
	}
	if len(files) == 1 && h.AtHand() {
		h.Path = cmp.Or(s.inMirror(files[0]), s.inCache(files[0]))
		if r := readReceipt(h.Path); r.Bytes == sizeOf(h.Path) {
			h.Date = r.Date
		}
	}
	return h
}

// Available fails if an item's files are neither on this machine nor to be had by download.
func (s Store) Available(files []File, oneIsEnough bool) error {
	lost := slices.DeleteFunc(slices.Clone(files), func(f File) bool { return s.place(f) != Missing })
	switch {
	case oneIsEnough && len(lost) == len(files):
		return s.missing(lost, nil)
	case !oneIsEnough && len(lost) > 0:
		return s.missing(lost[:1], nil)
	}
	return nil
}

func (s Store) place(f File) Place {
	switch {
	case s.inMirror(f) != "":
		return InMirror
	case s.inCache(f) != "":
		return InCache
	case slices.ContainsFunc(f.addresses, s.mayTry):
		return ToDownload
	}
	return Missing
}

// bytesToFetch allows for a partial download.
func (s Store) bytesToFetch(f File, guessedBytes int64) int64 {
	var size, fetched int64
	for _, a := range f.addresses {
		size = cmp.Or(size, a.Bytes)
	}
	for _, path := range unfinished(s.cachePath(f)) {
		fetched = max(fetched, sizeOf(path))
	}
	return max(0, cmp.Or(size, guessedBytes)-fetched)
}
