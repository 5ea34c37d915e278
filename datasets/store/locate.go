package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sentbench/internal/inputerr"
)

// shortDigest is how much of a digest goes in a file's name.
const shortDigest = 16

// acceptor checks that the file at path is f. It may keep what it read.
type acceptor func(ctx context.Context, f File, path string) error

func (s Store) inCache(f File) (string, error) {
	if s.Cache == "" {
		return "", fmt.Errorf("%s is not in a mirror, and there is no cache folder to keep it in", f.Path)
	}
	folder, name := path.Split(f.Path)
	if f.Replaced { // so that a trial with other data never overwrites the real thing
		folder += string(f.digest[:shortDigest])
	}
	return filepath.Join(s.Cache, "data", folder, name), nil
}

// inMirror and cached return "" for a file that is not there.
func (s Store) inMirror(f File) string {
	if s.Mirror == "" {
		return ""
	}
	return ifPresent(filepath.Join(s.Mirror, f.Path))
}

func (s Store) cached(f File) string {
	target, _ := s.inCache(f)
	return ifPresent(target)
}

func ifPresent(path string) string {
	if _, err := os.Stat(path); errors.Is(err, os.ErrNotExist) {
		return ""
	}
	return path
}

// locate returns the path of whichever of the files, all with the same content, it can get first.
func (s Store) locate(ctx context.Context, files []File, accept acceptor) (string, File, error) {
	for _, f := range files {
		found := s.inMirror(f)
		if found == "" {
			continue
		}
		err := accept(ctx, f, found)
		switch {
		case err == nil:
			return found, f, nil
		case ctx.Err() != nil:
			return "", f, ctx.Err()
		case !f.Replaced: // where it is replaced, the mirror's copy is merely the usual data
			return "", f, inputerr.At(found, 0, "damaged: %w; replace it, or remove it from the mirror", err)
		}
	}
	var causes []string
	for _, f := range files {
		if found := s.cached(f); found != "" {
			err := accept(ctx, f, found)
			if err == nil {
				return found, f, nil
			}
			causes = append(causes, fmt.Sprintf("%s: damaged: %v", found, err))
		}
	}
	if s.NoDownloads && len(causes) > 0 {
		return "", File{}, errors.Join(ctx.Err(), fmt.Errorf("%s; fetch it again", causes[0]))
	}
	for _, f := range files {
		if !slices.ContainsFunc(f.Copies, s.mayTry) {
			continue
		}
		found, failures, err := s.download(ctx, f, accept)
		if found != "" || err != nil {
			return found, f, err
		}
		causes = append(causes, failures...)
	}
	if ctx.Err() != nil {
		return "", File{}, ctx.Err()
	}
	return "", File{}, s.missing(files, causes)
}

// missing says what went wrong with each copy, and which file to put where.
func (s Store) missing(files []File, causes []string) error {
	target, err := s.inCache(files[0])
	if err != nil {
		return err
	}
	for _, f := range files {
		for _, a := range f.Copies {
			if a.URL != "" && !s.mayTry(a) {
				causes = append(causes, a.String()+": not tried (offline)")
			}
		}
	}
	if len(causes) == 0 {
		causes = []string{"it has no download address"}
	}
	return fmt.Errorf("cannot get %s; put it at %s, or at %s in the folder that SENTBENCH_MIRROR names\n  %s",
		path.Base(files[0].Path), target, files[0].Path, strings.Join(causes, "\n  "))
}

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
	Path          string   // of an item of one file, if it is in the mirror or the cache
	DownloadBytes int64    // still to fetch, as far as is known
	Files         []string // as a mirror lays them out
	Addresses     []string
	Notices       []string // addresses of the makers' notes and licences
}

// bytesToFetch allows for a partial download. guess stands for a size that the catalogue lacks.
func (s Store) bytesToFetch(f File, guess int64) int64 {
	target, _ := s.inCache(f) // with no cache, nothing has been fetched
	var size, fetched int64
	for _, a := range f.Copies {
		if a.URL != "" {
			size, fetched = cmp.Or(size, a.Bytes), max(fetched, sizeOf(a.sibling(target, "partial")))
		}
	}
	return max(0, cmp.Or(size, guess)-fetched)
}

// sizeOf returns 0 for a file that is not there.
func sizeOf(path string) int64 {
	if info, err := os.Stat(path); err == nil {
		return info.Size()
	}
	return 0
}

func (s Store) place(f File) Place {
	switch {
	case s.inMirror(f) != "":
		return InMirror
	case s.cached(f) != "":
		return InCache
	case slices.ContainsFunc(f.Copies, s.mayTry):
		return ToDownload
	}
	return Missing
}

func (s Store) nearestFirst(files []File) []File {
	order := []Place{InMirror, InCache, ToDownload, Missing}
	return slices.SortedStableFunc(slices.Values(files), func(a, b File) int {
		return slices.Index(order, s.place(a)) - slices.Index(order, s.place(b))
	})
}

// Find says where a set of files is, without reading or downloading them. If
// oneIsEnough, they all have the same content. guess stands for a size that the catalogue lacks.
func (s Store) Find(files []File, oneIsEnough bool, guess int64) (Holding, error) {
	builtIn, err := builtInCatalogue()
	h := Holding{Notices: builtIn.Notices[path.Dir(files[0].Path)]}
	for _, f := range files {
		h.Files = append(h.Files, f.Path)
		for _, a := range f.Copies {
			if a.URL != "" {
				h.Addresses = append(h.Addresses, a.String())
			}
		}
	}
	files = s.nearestFirst(files)
	if oneIsEnough {
		files = files[:1]
	}
	for _, f := range files {
		if h.Place = s.place(f); h.Place == ToDownload || h.Place == Missing {
			h.DownloadBytes += s.bytesToFetch(f, guess)
		}
	}
	if len(files) == 1 {
		h.Path = cmp.Or(s.inMirror(files[0]), s.cached(files[0]))
	}
	return h, err
}

// AtHand reports whether the files are in the mirror or the cache.
func (h Holding) AtHand() bool { return h.Place == InMirror || h.Place == InCache }

// Available fails if the files are neither on this machine nor to be had by download.
func (s Store) Available(files []File, oneIsEnough bool) error {
	lost := slices.DeleteFunc(slices.Clone(files), func(f File) bool { return s.place(f) != Missing })
	switch {
	case !oneIsEnough && len(lost) > 0:
		return s.missing(lost[:1], nil)
	case oneIsEnough && len(lost) == len(files):
		return s.missing(lost, nil)
	}
	return nil
}
