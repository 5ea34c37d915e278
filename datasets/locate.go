package datasets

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
type acceptor func(ctx context.Context, f file, path string) error

func (s Store) inCache(f file) (string, error) {
	if s.Cache == "" {
		return "", fmt.Errorf("%s is not in a mirror, and there is no cache folder to keep it in", f.path)
	}
	folder, name := path.Split(f.path)
	if f.replaced { // so that a trial with other data never overwrites the real thing
		folder += string(f.digest[:shortDigest])
	}
	return filepath.Join(s.Cache, "data", folder, name), nil
}

// inMirror and cached return "" for a file that is not there.
func (s Store) inMirror(f file) string {
	if s.Mirror == "" {
		return ""
	}
	return ifPresent(filepath.Join(s.Mirror, f.path))
}

func (s Store) cached(f file) string {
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
func (s Store) locate(ctx context.Context, files []file, accept acceptor) (string, file, error) {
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
		case !f.replaced: // where it is replaced, the mirror's copy is merely the usual data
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
	if s.patience.noDownloads && len(causes) > 0 {
		return "", file{}, errors.Join(ctx.Err(), fmt.Errorf("%s; fetch it again", causes[0]))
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
		return "", file{}, ctx.Err()
	}
	return "", file{}, s.missing(files, causes)
}

// missing says what went wrong with each copy, and which file to put where.
func (s Store) missing(files []file, causes []string) error {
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
		path.Base(files[0].path), target, files[0].path, strings.Join(causes, "\n  "))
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

// Find says where an item is, without reading or downloading it.
func (s Store) Find(name string) (Holding, error) {
	e, files, err := s.resolve(name)
	if err != nil || len(files) == 0 {
		return Holding{Place: Generated}, err
	}
	builtIn, err := builtInCatalogue()
	h := Holding{Notices: builtIn.Notices[path.Dir(files[0].path)]}
	for _, f := range files {
		h.Files = append(h.Files, f.path)
		for _, a := range f.Copies {
			if a.URL != "" {
				h.Addresses = append(h.Addresses, a.String())
			}
		}
	}
	files = s.nearestFirst(files)
	if e.needsOneFile() {
		files = files[:1]
	}
	for _, f := range files {
		if h.Place = s.place(f); h.Place == ToDownload || h.Place == Missing {
			h.DownloadBytes += s.bytesToFetch(f, e.bytesPerToken*cmp.Or(f.Tokens, e.Tokens))
		}
	}
	if len(files) == 1 {
		h.Path = cmp.Or(s.inMirror(files[0]), s.cached(files[0]))
	}
	return h, err
}

// bytesToFetch allows for a partial download. guess stands for a size that the catalogue lacks.
func (s Store) bytesToFetch(f file, guess int64) int64 {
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

// Available fails if an item is neither on this machine nor to be had by download. It reads no data.
func (s Store) Available(name string) error {
	e, files, err := s.resolve(name)
	if err != nil {
		return err
	}
	lost := slices.DeleteFunc(slices.Clone(files), func(f file) bool { return s.place(f) != Missing })
	switch {
	case !e.needsOneFile() && len(lost) > 0:
		return s.missing(lost[:1], nil)
	case e.needsOneFile() && len(lost) == len(files):
		return s.missing(lost, nil)
	}
	return nil
}

func (s Store) place(f file) Place {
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

func (s Store) nearestFirst(files []file) []file {
	order := []Place{InMirror, InCache, ToDownload, Missing}
	return slices.SortedStableFunc(slices.Values(files), func(a, b file) int {
		return slices.Index(order, s.place(a)) - slices.Index(order, s.place(b))
	})
}
