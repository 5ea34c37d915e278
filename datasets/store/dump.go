package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"

	"sentbench/internal/progress"
	"sentbench/internal/unpack"
)

// A Wikipedia dump changes upstream, so the catalogue has no checksum for it.
// Wikimedia publishes a list of SHA-1 sums beside each dump instead.

const maxListBytes = 16 << 20

// dumpAddress cuts ".../enwiki-latest-pages.xml.bz2" into its folder, "enwiki", "latest" (or a date) and the rest.
var dumpAddress = regexp.MustCompile(`^(.*/)(\w+)-(latest|\d{8})-([^/?]+)$`)

func (c *candidate) needsPublishedChecksum() bool {
	return c.file.Digest == "" && c.Checksum == "" && !c.unlisted && dumpAddress.MatchString(c.URL)
}

// withPublishedChecksum looks up the SHA-1 and the date of the dump at an
// address. It returns the candidates to try in place of c.
func (s Store) withPublishedChecksum(ctx context.Context, c *candidate) ([]*candidate, error) {
	parts := dumpAddress.FindStringSubmatch(c.URL)
	folder, wiki, version, rest := parts[1], parts[2], parts[3], parts[4]
	list, err := s.getList(ctx, folder+wiki+"-"+version+"-sha1sums.txt")
	if err != nil {
		return nil, fmt.Errorf("asking for its list of checksums: %w", err)
	}
	line := regexp.MustCompile(`(?m)^([0-9a-f]{40}) [ *]` + wiki + `-(\d{4})(\d\d)(\d\d)-` + regexp.QuoteMeta(rest) + `\r?$`)
	listed := line.FindStringSubmatch(string(list))
	if listed == nil {
		progress.Note(ctx, fmt.Sprintf("%s has no published SHA-1 beside it, so it will be checked by unpacking it", c.address))
		return []*candidate{{address: c.address, file: c.file, unlisted: true}}, nil
	}
	given := &candidate{address: c.address, file: c.file, date: strings.Join(listed[2:], "-")}
	given.Checksum = checksum(listed[1])
	parent, isLatest := strings.CutSuffix(folder, "/latest/")
	if !isLatest {
		return []*candidate{given}, nil
	}
	// The dated address comes first, since "latest" may move on to another dump at any time.
	dated := *given
	day := strings.Join(listed[2:], "")
	dated.URL = fmt.Sprintf("%s/%s/%s-%s-%s", parent, day, wiki, day, rest)
	return []*candidate{&dated, given}, nil
}

// getList returns an empty list if the server has none. Some servers answer 403 for a missing file.
func (s Store) getList(ctx context.Context, address string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(s.longestSilence, longestSilence))
	defer cancel()
	response, err := s.get(ctx, address, 0)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusOK {
		list, _ := io.ReadAll(io.LimitReader(response.Body, maxListBytes)) // Part of the list may be enough.
		return list, nil
	}
	refused := refusalOf(response)
	if refused.status < http.StatusInternalServerError && !refused.isRateLimit() {
		return nil, nil
	}
	return nil, refused
}

// checkDump accepts a download by its receipt. A user's own dump is checked as
// it is tokenised, since unpacking it twice would cost an hour.
func (s Store) checkDump(ctx context.Context, f File, path string) error {
	r := readReceipt(path)
	isUsers := r.Checksum == "" || path == s.inMirror(f)
	switch {
	case sizeOf(path) == 0:
		return errors.New("it is empty")
	case isUsers && s.CheckOnly:
		if err := unpacksWhole(ctx, path); !errors.Is(err, errNotPacked) {
			return err
		}
		return nil
	case isUsers:
		return nil
	}
	if err := fileMatches(ctx, path, r.Checksum); !errors.Is(err, errMismatch) {
		return err
	}
	// The download has changed. If it is sound, a user has put another dump in its place.
	if err := unpacksWhole(ctx, path); err != nil {
		return err
	}
	_ = os.Remove(sideFile(path, "receipt")) // If this fails, the next use merely unpacks it again.
	return nil
}

var errNotPacked = errors.New("it is not compressed, so it is some other file")

// unpacksWhole checks a compressed file by the checksums inside it.
func unpacksWhole(ctx context.Context, path string) error {
	unpacked, err := unpack.Open(ctx, path)
	if err != nil {
		return causeOf(err)
	}
	defer unpacked.Close()
	if !unpacked.Packed() {
		return errNotPacked
	}
	return copyAll(ctx, io.Discard, unpacked)
}
