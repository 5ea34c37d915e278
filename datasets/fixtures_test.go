package datasets

import (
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
type document = filetest.Member

// contentDigest is what sha256sum gives for its own listing of the documents.
func contentDigest(documents []document) string {
	var listing []byte
	for _, d := range documents {
		listing = fmt.Appendf(listing, "%s  %s\n", sha(d.Body), d.Path)
	}
	return sha(listing)
}

// serve returns the address of a server on this machine.
func serve(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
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
