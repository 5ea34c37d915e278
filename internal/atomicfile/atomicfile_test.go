package atomicfile

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
)

func TestAFailedWriteLeavesTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new folder", "file")
	write := func(text string, outcome error) error {
		return Write(path, func(w io.Writer) error {
			_, err := io.WriteString(w, text)
			return errors.Join(err, outcome)
		})
	}
	if err := write("old", nil); err != nil {
		t.Fatal(err)
	}
	if err := write("new", io.ErrShortWrite); !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("got %v", err)
	}
	text, _ := os.ReadFile(path)
	entries, _ := os.ReadDir(filepath.Dir(path))
	if string(text) != "old" || len(entries) != 1 {
		t.Errorf("the file holds %q, and its folder %d entries", text, len(entries))
	}
}

func TestAbandonRemovesDraftsAndStopsNaming(t *testing.T) {
	dir := t.TempDir()
	err := Together(func(g *Group) error {
		err := g.WriteBytes(filepath.Join(dir, "first"), []byte("whole"))
		Abandon()
		defer naming.Unlock() // a real caller exits instead
		if left, _ := os.ReadDir(dir); err != nil || len(left) > 0 || naming.TryRLock() {
			t.Errorf("%v is left, or can still be named (%v)", left, err)
		}
		return nil
	})
	if err == nil {
		t.Error("an abandoned group was named")
	}
}

func TestAWriteRemovesOnlyTheDraftsOfKilledWriters(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("drafts are not locked")
	}
	dir := t.TempDir()
	killed := filepath.Join(dir, draftPrefix+rand.Text())
	foreign := filepath.Join(dir, ".partial-notes")
	err := Together(func(live *Group) error {
		err := errors.Join(
			live.WriteBytes(filepath.Join(dir, "live"), []byte("whole")),
			os.WriteFile(killed, []byte("half"), 0o666),
			os.WriteFile(foreign, []byte("mine"), 0o666))
		swept.Clear() // as in another process
		return errors.Join(err, Write(filepath.Join(dir, "other"), func(io.Writer) error { return nil }))
	})
	if err != nil {
		t.Fatal(err)
	}
	left, _ := fs.Glob(os.DirFS(dir), "*")
	if want := []string{".partial-notes", "live", "other"}; !slices.Equal(left, want) {
		t.Errorf("got %v, want %v", left, want)
	}
}
