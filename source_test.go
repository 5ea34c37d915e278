package sentbench

import (
	"io/fs"
	"os"
	"path"
	"testing"
)

// A key notices a package whose Go files are not in Source, but not one that lacks only its assembly.
func TestSourceHoldsTheAssemblyOfItsPackages(t *testing.T) {
	err := fs.WalkDir(Source, ".", func(folder string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		files, err := fs.Glob(os.DirFS("."), path.Join(folder, "*.[sh]"))
		for _, file := range files {
			if _, err := fs.Stat(Source, file); err != nil {
				t.Errorf("source.go does not embed %s, so an edit to it would recompute nothing", file)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
