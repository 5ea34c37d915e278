// Package filetest holds what the tests of file readers share.
package filetest

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Write makes a file, and any folders above it, and returns its path.
func Write[T string | []byte](t testing.TB, path string, content T) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// Lines makes a temporary text file, and returns its path.
func Lines(t testing.TB, lines ...string) string {
	t.Helper()
	return Write(t, filepath.Join(t.TempDir(), "lines.txt"), strings.Join(lines, "\n"))
}

// WantError fails the test unless err's message holds each of the parts.
func WantError(t testing.TB, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("error %v, want one with %q", err, part)
		}
	}
}

// Gzipped compresses content.
func Gzipped(content []byte) []byte {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = w.Write(content) // writing to memory cannot fail
	_ = w.Close()
	return b.Bytes()
}

// Member is a file in an archive.
type Member = struct {
	Path string
	Body []byte
}

// Tarball packs members as a gzipped tar archive.
func Tarball[M ~Member](members ...M) []byte {
	var b bytes.Buffer
	w := tar.NewWriter(&b)
	for _, member := range members {
		m := Member(member)
		check(w.WriteHeader(&tar.Header{Name: m.Path, Size: int64(len(m.Body))}))
		_, err := w.Write(m.Body)
		check(err)
	}
	check(w.Close())
	return Gzipped(b.Bytes())
}

// Zipped packs members as a zip archive.
func Zipped[M ~Member](members ...M) []byte {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for _, member := range members {
		m := Member(member)
		file, err := w.Create(m.Path)
		check(err)
		_, err = file.Write(m.Body)
		check(err)
	}
	check(w.Close())
	return b.Bytes()
}

// check stops a test whose fixture cannot be built.
func check(err error) {
	if err != nil {
		panic(err)
	}
}
