package store

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"sentbench/internal/filetest"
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

func sha(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// storeWith has an empty cache, no mirror, short waits and the given catalogue.
func storeWith(t *testing.T, format string, args ...any) Store {
	return Store{
		Cache:      t.TempDir(),
		Catalogue:  filetest.Write(t, filepath.Join(t.TempDir(), "site.yaml"), fmt.Sprintf(format, args...)),
		firstPause: time.Millisecond,
	}
}

func tarball(documents ...Member) []byte {
	var b bytes.Buffer
	w := tar.NewWriter(&b)
	for _, d := range documents {
		must(0, w.WriteHeader(&tar.Header{Name: d.Path, Size: int64(len(d.Body))}))
		must(w.Write(d.Body))
	}
	must(0, w.Close())
	return filetest.Gzipped(b.Bytes())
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
