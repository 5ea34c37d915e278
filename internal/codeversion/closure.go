package codeversion

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// registries are the packages in which a file with an init function registers
// a model or an encoder.
var registries = []string{"sentvec", "wordvec/models"}

// IsAside says whether a Go file holds only help text, estimates or planning.
// Such a file is named help.go, cost.go or plan.go, or ends in _help.go and so on.
func IsAside(file string) bool {
	name := path.Base(file)
	suffix := name[strings.LastIndexByte(name, '_')+1:]
	return suffix == "help.go" || suffix == "cost.go" || suffix == "plan.go"
}

// Closure is what counts in the version of some code.
type Closure struct {
	Files   map[string]string // the digest of each Go, assembly and embedded file
	Imports map[string]bool   // the packages of other modules
	Missing []string          // the packages and files whose source is not at hand

	tree          *Tree
	code          Code
	folders       map[string]bool
	anyRegistered bool // it may use whatever is in a registry
}

// Closure follows the code's imports.
func (t *Tree) Closure(code Code) *Closure {
	t.mu.Lock()
	defer t.mu.Unlock()
	c := &Closure{Files: map[string]string{}, Imports: map[string]bool{}, tree: t, code: code, folders: map[string]bool{}}
	for _, importPath := range code.Packages {
		c.addPackage(importPath)
	}
	for _, file := range code.Registered {
		c.addPackage(path.Join(module, path.Dir(file)))
		if c.Files[file] == "" {
			c.Missing = append(c.Missing, file)
		}
	}
	return c
}

func (c *Closure) addPackage(importPath string) {
	if c.folders[importPath] {
		return
	}
	c.folders[importPath] = true
	folder, ours := strings.CutPrefix(importPath, module+"/")
	files := c.tree.load(folder)
	if !ours || len(files) == 0 {
		c.Missing = append(c.Missing, importPath)
		return
	}
	isRegistry := slices.Contains(registries, folder)
	if isRegistry && c.code.Registered == nil {
		c.anyRegistered = true
	}
	for _, f := range files {
		unused := isRegistry && f.hasInit && c.code.Registered != nil && !slices.Contains(c.code.Registered, f.name)
		if !unused {
			c.addFile(f)
		}
	}
}

func (c *Closure) addFile(f *goFile) {
	c.Files[f.name] = f.digest
	for _, importPath := range f.imports {
		first, _, _ := strings.Cut(importPath, "/")
		if first == module {
			c.addPackage(importPath)
		} else if strings.Contains(first, ".") {
			c.Imports[importPath] = true
		}
	}
	for _, name := range f.embeds {
		name = path.Join(path.Dir(f.name), name)
		data, err := fs.ReadFile(c.tree.source, name)
		if err != nil {
			c.Missing = append(c.Missing, name)
		}
		c.Files[name] = digestOf(data)
	}
}
