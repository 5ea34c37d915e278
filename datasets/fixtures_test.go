package datasets

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"sentbench/internal/filetest"
)

// TestMain keeps every test from any address beyond this machine.
func TestMain(m *testing.M) {
	os.Setenv("SENTBENCH_OFFLINE", "1")
	os.Unsetenv("SENTBENCH_CATALOGUE")
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sha(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// storeWith has an empty cache, no mirror and the given catalogue.
func storeWith(t *testing.T, format string, args ...any) Store {
	return Store{
		Cache:     t.TempDir(),
		Catalogue: filetest.Write(t, filepath.Join(t.TempDir(), "site.yaml"), fmt.Sprintf(format, args...)),
	}
}

// document is a member of an archive.
type document struct {
	path string
	body []byte
}

// contentDigest is what sha256sum gives for its own listing of the documents.
func contentDigest(documents []document) string {
	var listing []byte
	for _, d := range documents {
		listing = fmt.Appendf(listing, "%s  %s\n", sha(d.body), d.path)
	}
	return sha(listing)
}

// serve returns the address of a server on this machine.
func serve(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func tarball(documents ...document) []byte {
	var b bytes.Buffer
	w := tar.NewWriter(&b)
	for _, d := range documents {
		must(0, w.WriteHeader(&tar.Header{Name: d.path, Size: int64(len(d.body))}))
		must(w.Write(d.body))
	}
	must(0, w.Close())
	return filetest.Gzipped(b.Bytes())
}

func zipped(documents ...document) []byte {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for _, d := range documents {
		must(must(w.Create(d.path)).Write(d.body))
	}
	must(0, w.Close())
	return b.Bytes()
}

// classDocuments makes six texts for each part and class; format takes those two and a number.
func classDocuments(format string, classes ...string) []document {
	var documents []document
	for _, part := range []string{"test", "train"} {
		for _, class := range classes {
			for i := range 6 {
				documents = append(documents, document{
					fmt.Sprintf(format, part, class, i), fmt.Appendf(nil, "From: x\n\n%s %s<br />%d", part, class, i),
				})
			}
		}
	}
	return documents
}
