// Package mirrortest finds real data for tests, and skips them without it.
package mirrortest

import (
	"os"
	"path/filepath"
	"testing"
)

// Path returns the path of a file or folder in the mirror, or of the mirror itself.
func Path(t testing.TB, elements ...string) string {
	t.Helper()
	mirror := os.Getenv("SENTBENCH_MIRROR")
	if mirror == "" {
		t.Skip("needs real data: set SENTBENCH_MIRROR")
	}
	path := filepath.Join(append([]string{mirror}, elements...)...)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("needs real data: %v", err)
	}
	return path
}

// Expected returns the path of another tool's results, kept beside the mirror.
func Expected(t testing.TB, name string) string {
	t.Helper()
	return Path(t, "..", "expected", name)
}

// Need skips the test unless an offline datasets.Store has each of the named items. A mirror may hold only some.
func Need(t testing.TB, store interface{ Available(name string) error }, names ...string) {
	t.Helper()
	for _, name := range names {
		if err := store.Available(name); err != nil {
			t.Skipf("needs real data: %v", err)
		}
	}
}
