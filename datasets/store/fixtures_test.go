package store

import (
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
