package store

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// TestMain keeps every test from any address beyond this machine.
func TestMain(m *testing.M) {
	os.Setenv("SENTBENCH_OFFLINE", "1")
	os.Unsetenv("SENTBENCH_CATALOGUE")
	os.Unsetenv("SENTBENCH_CONTACT")
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write[T string | []byte](t testing.TB, path string, content T) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("error %v, want one with %q", err, part)
		}
	}
}

func sha(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// storeWith has an empty cache, no mirror, short waits and the given catalogue.
func storeWith(t *testing.T, format string, args ...any) Store {
	return Store{
		Cache:      t.TempDir(),
		Catalogue:  write(t, filepath.Join(t.TempDir(), "site.yaml"), fmt.Sprintf(format, args...)),
		firstPause: time.Millisecond,
	}
}

func gzipped(content []byte) []byte {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	must(w.Write(content))
	must(0, w.Close())
	return b.Bytes()
}

func tarball(documents ...Member) []byte {
	var b bytes.Buffer
	w := tar.NewWriter(&b)
	for _, d := range documents {
		must(0, w.WriteHeader(&tar.Header{Name: d.Path, Size: int64(len(d.Body))}))
		must(w.Write(d.Body))
	}
	must(0, w.Close())
	return gzipped(b.Bytes())
}

func zipped(documents ...Member) []byte {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for _, d := range documents {
		must(must(w.Create(d.Path)).Write(d.Body))
	}
	must(0, w.Close())
	return b.Bytes()
}
