package unpack

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"

	"sentbench/internal/inputerr"
)

// Split cuts a path into the file on disk and, if the path leads on into a zip
// archive, the member's name.
func Split(name string) (file, member string) {
	for file = filepath.Clean(name); file != filepath.Dir(file); file = filepath.Dir(file) {
		if info, err := os.Stat(file); err == nil {
			if info.Mode().IsRegular() && member != "" {
				return file, member
			}
			break
		}
		member = path.Join(filepath.Base(file), member)
	}
	return name, ""
}

func isZip(file *os.File) bool {
	var magic [4]byte
	_, err := file.ReadAt(magic[:], 0)
	return err == nil && (string(magic[:]) == "PK\x03\x04" || string(magic[:]) == "PK\x05\x06")
}

func (r *Reader) openMember(file *os.File, name string) error {
	archive, err := zip.NewReader(file, r.size)
	if err != nil {
		return fmt.Errorf("%s is not a zip archive, or is cut short: %w", filepath.Base(file.Name()), err)
	}
	// An Office document, such as a workbook, is a zip file that only makes sense whole.
	if name == "" && slices.ContainsFunc(archive.File, func(m *zip.File) bool { return m.Name == "[Content_Types].xml" }) {
		return nil
	}
	member, err := chooseMember(archive.File, name, r.path)
	if err != nil {
		return err
	}
	r.packed = true
	if member.UncompressedSize64 > uint64(r.limit) {
		return r.tooLarge()
	}
	if name == "" {
		r.memberPath = r.path + "/" + member.Name
	}
	content, err := member.Open()
	if err != nil {
		return err
	}
	r.closers = append(r.closers, content)
	r.stored.Reader = content
	r.size = int64(member.UncompressedSize64)
	return nil
}

func chooseMember(members []*zip.File, name, archivePath string) (*zip.File, error) {
	const mostListed = 8
	// The Finder adds hidden members to every archive that it makes.
	members = slices.DeleteFunc(members, func(m *zip.File) bool {
		return m.FileInfo().IsDir() || m.Name != name && strings.HasPrefix(path.Base(m.Name), ".")
	})
	names := make([]string, len(members))
	for i, m := range members {
		if m.Name == name || name == "" && len(members) == 1 {
			return m, nil
		}
		names[i] = m.Name
	}
	switch {
	case len(names) == 0:
		return nil, errors.New("the archive is empty")
	case name != "":
		return nil, inputerr.Unknown("member", name, names)
	case len(names) > mostListed:
		names = append(names[:mostListed], "...")
	}
	return nil, fmt.Errorf("the archive has %d members (%s); name one, as in %s/%s",
		len(members), strings.Join(names, ", "), archivePath, names[0])
}

// SameFile reports whether writing to target would destroy the file at path,
// which may lead on into a zip archive.
func SameFile(target, path string) bool {
	path, _ = Split(path)
	targetInfo, _ := os.Stat(target) // nil is the same as no file
	pathInfo, _ := os.Stat(path)
	return filepath.Clean(target) == filepath.Clean(path) || os.SameFile(targetInfo, pathInfo)
}
