package store

import (
	"archive/tar"
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"sentbench/internal/atomicfile"
	"sentbench/internal/progress"
	"sentbench/internal/unpack"
)

// Member is one file of an archive. Its path is never used as a path on disk.
type Member struct {
	Path string
	Body []byte
}

// ReadArchive returns the wanted members of a .tar.gz of the catalogue. They
// are sorted by path, so the order in which they were packed makes no difference.
func (s Store) ReadArchive(ctx context.Context, name string, wanted func(path string) bool) ([]Member, error) {
	files, err := s.Files(name)
	if err != nil {
		return nil, err
	}
	var members []Member
	_, _, err = s.locate(ctx, files, func(ctx context.Context, f File, path string) error {
		if members, err = readTarball(ctx, path, maxReadBytes, wanted); err != nil {
			return err
		}
		if f.content == "" {
			return fileMatches(ctx, path, f.checksums...)
		}
		got := contentDigest(members)
		if got == f.content {
			return nil
		}
		if len(f.checksums) == 0 || fileMatches(ctx, path, f.checksums...) != nil {
			return mismatch(got, f.content)
		}
		progress.Note(ctx, fmt.Sprintf("%s has its maker's checksum and is used, but the digest of its content is %s, "+
			"not the catalogue's %s; scores may differ from those on other copies", f.Path, got, f.content))
		return nil
	})
	return members, err
}

// contentDigest is what sha256sum gives for its own listing of the members.
func contentDigest(members []Member) checksum {
	listing := sha256.New()
	for _, m := range members {
		fmt.Fprintf(listing, "%x  %s\n", sha256.Sum256(m.Body), m.Path)
	}
	return sumOf(listing)
}

func readTarball(ctx context.Context, name string, limit int64, wanted func(path string) bool) ([]Member, error) {
	unpacked, err := unpack.Open(unpack.WithLimit(ctx, limit), name)
	if err != nil {
		return nil, causeOf(err)
	}
	defer unpacked.Close()
	var members []Member
	var body bytes.Buffer // It grows with the bytes that are there, not with the size that a header claims.
	var claimed int64
	archive := tar.NewReader(unpacked)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			slices.SortStableFunc(members, func(a, b Member) int { return strings.Compare(a.Path, b.Path) })
			return members, nil
		} else if err != nil {
			return nil, fmt.Errorf("cannot read it as a .tar.gz file: %w", causeOf(err))
		}
		if header.Size > limit-claimed { // Sizes are counted here too, since a sparse member's holes are not unpacked.
			return nil, tooLarge(limit)
		}
		claimed += header.Size
		memberPath := path.Clean(header.Name)
		if header.Typeflag != tar.TypeReg || !wanted(memberPath) {
			continue
		}
		body.Reset()
		if _, err := body.ReadFrom(archive); err != nil {
			return nil, causeOf(err)
		}
		members = append(members, Member{Path: memberPath, Body: bytes.Clone(body.Bytes())})
	}
}

// keepMember replaces a downloaded .tar.gz by one of its members.
func keepMember(ctx context.Context, path, member string) error {
	members, err := readTarball(ctx, path, maxReadBytes, func(name string) bool { return name == member })
	if err != nil {
		return err
	}
	if len(members) != 1 {
		return fmt.Errorf("the archive holds %d members of that name", len(members))
	}
	return atomicfile.Together(func(g *atomicfile.Group) error { return g.WriteBytes(path, members[0].Body) })
}
