// Package codeversion tells when the code behind a result has changed.
//
// The version of a package is a hash of the Go files in its import closure,
// less their comments and layout, with their assembly, their embedded data and
// the versions of the other modules that they import. Two kinds of file are
// left out, together with whatever only they import:
//
//   - files of help text, estimates and planning, which [IsAside] knows by name;
//   - the files that register other models and encoders than those in use.
//
// A test in the module's root checks that no other file depends on these. Code
// whose source is not at hand, such as an encoder in a user's own module,
// counts as the whole executable.
package codeversion

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"sentbench/internal/kernel"
)

const module = "sentbench"

// Requires lists the modules that an imported module uses in turn, where the
// importing code does not import them too. A binary does not record them, so a
// test says when one must be added.
var Requires = map[string][]string{
	"github.com/parquet-go/parquet-go": {
		"github.com/andybalholm/brotli", "github.com/google/uuid", "github.com/parquet-go/bitpack", "github.com/parquet-go/jsonlite",
		"github.com/pierrec/lz4/v4", "github.com/twpayne/go-geom", "golang.org/x/sys", "google.golang.org/protobuf",
	},
	"github.com/xuri/excelize/v2": {
		"github.com/richardlehane/mscfb", "github.com/richardlehane/msoleps", "github.com/tiendc/go-deepcopy",
		"github.com/xuri/efp", "github.com/xuri/nfp", "golang.org/x/crypto", "golang.org/x/net",
	},
}

// Code names the code of a computation.
type Code struct {
	Packages []string // import paths
	// Registered lists the files of the models and encoders that it uses, from
	// the module's root. If it is nil, it may use any.
	Registered []string
}

// Tree is a copy of the module's source, read as far as it is needed.
type Tree struct {
	source   fs.FS
	build    string            // whatever else decides how source becomes arithmetic
	modules  map[string]string // the versions of other modules, or "" for a local folder
	imported bool              // the program is another module's, which may register encoders

	executable func() (digest string, err error)

	mu       sync.Mutex
	packages map[string][]*goFile // by folder
	versions map[string]string
}

// NewTree takes source to be that of the running program.
func NewTree(source fs.FS) *Tree {
	t := &Tree{
		source:     source,
		build:      strings.Join([]string{runtime.Version(), runtime.GOOS, runtime.GOARCH, kernel.Path()}, " "),
		modules:    map[string]string{},
		imported:   true,
		executable: executableDigest,
		packages:   map[string][]*goFile{},
		versions:   map[string]string{},
	}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return t
	}
	t.imported = info.Path != module+"/cmd/sentbench"
	for _, setting := range info.Settings {
		if slices.Contains([]string{"-tags", "-gcflags", "GOAMD64", "GOARM64"}, setting.Key) {
			t.build += " " + setting.Value
		}
	}
	for _, m := range info.Deps {
		t.modules[m.Path] = m.Sum
		if m.Replace != nil {
			t.modules[m.Path] = m.Replace.Sum
		} else if m.Sum == "" && m.Version != "(devel)" {
			t.modules[m.Path] = m.Version // a vendored module has no checksum
		}
	}
	return t
}

// Version returns a hash that changes whenever the code may compute something else.
func (t *Tree) Version(code Code) (string, error) {
	name := fmt.Sprintf("%#v", code)
	t.mu.Lock()
	version, known := t.versions[name]
	t.mu.Unlock()
	if known {
		return version, nil
	}

	c := t.Closure(code)
	facts := []string{t.build}
	for file, digest := range c.Files {
		facts = append(facts, file+" "+digest)
	}
	complete := len(c.Missing) == 0
	for importPath := range c.Imports {
		name := t.moduleOf(importPath)
		complete = complete && t.modules[name] != ""
		facts = append(facts, name+" "+t.modules[name])
		for _, required := range Requires[name] {
			facts = append(facts, required+" "+t.modules[required])
		}
	}
	if !complete || t.imported && c.anyRegistered {
		digest, err := t.executable()
		if err != nil {
			return "", fmt.Errorf("cannot read the running program: %w", err)
		}
		facts = append(facts, digest)
	}
	slices.Sort(facts)
	version = digestOf([]byte(strings.Join(facts, "\n")))

	t.mu.Lock()
	defer t.mu.Unlock()
	t.versions[name] = version
	return version, nil
}

// moduleOf returns the module that holds a package, or "." if it is not known.
func (t *Tree) moduleOf(importPath string) string {
	for ; importPath != "."; importPath = path.Dir(importPath) {
		if _, ok := t.modules[importPath]; ok {
			break
		}
	}
	return importPath
}

func digestOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

var executableDigest = sync.OnceValues(func() (string, error) {
	// On Linux this is the running program even if a new build has taken its name.
	f, err := os.Open("/proc/self/exe")
	if err != nil {
		var name string
		if name, err = os.Executable(); err != nil {
			return "", err
		}
		if f, err = os.Open(name); err != nil {
			return "", err
		}
	}
	defer f.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, f)
	return hex.EncodeToString(hash.Sum(nil)), err
})
