package store

import (
	"archive/tar"
	"bufio"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
)

// Member is one file of an archive.
type Member struct {
	Path string
	Body []byte
}

// readTarball returns the wanted files of a .tar.gz, sorted by path so that the
// order in which they were packed makes no difference.
func readTarball(ctx context.Context, name string, limit int64, wanted func(path string) bool) ([]Member, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	unzipped, err := gzip.NewReader(bufio.NewReaderSize(f, 1<<16))
	if err != nil {
		return nil, fmt.Errorf("not a .tar.gz file: %w", err)
	}
	archive := tar.NewReader(limited(interruptible{ctx, unzipped}, limit))
	var documents []Member
	for declared := int64(0); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if header.Size > limit-declared {
			return nil, tooLarge(limit)
		}
		declared += header.Size
		d := Member{Path: path.Clean(header.Name)}
		if header.Typeflag != tar.TypeReg || !wanted(d.Path) {
			continue
		}
		// Memory follows the bytes that are there, not the size that is declared.
		if header.Size < 1<<20 {
			d.Body = make([]byte, header.Size)
			_, err = io.ReadFull(archive, d.Body)
		} else {
			d.Body, err = io.ReadAll(archive)
		}
		if err != nil {
			return nil, err
		}
		documents = append(documents, d)
	}
	slices.SortStableFunc(documents, func(a, b Member) int { return strings.Compare(a.Path, b.Path) })
	return documents, nil
}

// contentDigest is what sha256sum gives for its own listing of the documents.
func contentDigest(documents []Member) checksum {
	listing := sha256.New()
	for _, d := range documents {
		fmt.Fprintf(listing, "%x  %s\n", sha256.Sum256(d.Body), d.Path)
	}
	return sumOf(listing)
}

// ReadArchive returns the wanted members of a .tar.gz of the catalogue, sorted by path.
func (s Store) ReadArchive(ctx context.Context, name string, wanted func(path string) bool) ([]Member, error) {
	files, err := s.Files(name)
	if err != nil {
		return nil, err
	}
	var documents []Member
	_, _, err = s.locate(ctx, files, func(ctx context.Context, f File, path string) error {
		if documents, err = readTarball(ctx, path, maxReadBytes, wanted); err != nil {
			return err
		}
		if f.Content == "" {
			return fileMatches(ctx, path, f.checksums()...)
		}
		if got := contentDigest(documents); got != f.Content {
			return mismatch(got, f.Content)
		}
		return nil
	})
	return documents, err
}
