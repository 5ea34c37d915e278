package sentbench

import (
	"encoding/json"
	"fmt"
	"go/types"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// layers lists the top-level folders. Each may import only those after it. The
// root package, which holds the source, is ".".
var layers = []string{"bench", "cmd", "experiments", "reports", "harness", ".", "sentvec", "wordvec", "datasets", "stats", "configs", "internal"}

func layerOf(importPath string) int {
	top, _, _ := strings.Cut(folderOf(importPath), "/")
	return slices.Index(layers, top)
}

func TestImportsRunOneWay(t *testing.T) {
	for _, p := range ownPackages(t) {
		if layerOf(p.ImportPath) < 0 {
			t.Errorf("%s is in no layer", p.ImportPath)
		}
		for _, imported := range p.Imports {
			if isOurs(imported) && layerOf(imported) < layerOf(p.ImportPath) {
				t.Errorf("%s imports %s, which is above it", p.ImportPath, imported)
			}
		}
	}
}

func isInternal(importPath string) bool {
	return isOurs(importPath) && strings.Contains(importPath+"/", "/internal/")
}

func TestPublicPackagesExposeNoInternalType(t *testing.T) {
	for _, p := range ownPackages(t) {
		if isInternal(p.ImportPath) || p.Name == "main" {
			continue
		}
		for _, name := range p.types.Scope().Names() {
			object := p.types.Scope().Lookup(name)
			if !object.Exported() {
				continue
			}
			e := exposure{owner: p.types, seen: map[types.Type]bool{}}
			e.visit(object.Type())
			for _, exposed := range e.internal {
				t.Errorf("%s.%s exposes %s", p.ImportPath, name, exposed)
			}
		}
	}
}

// exposure gathers the internal types that a package's users can reach from a type.
type exposure struct {
	owner    *types.Package
	seen     map[types.Type]bool
	internal []types.Type
}

func (e *exposure) visit(t types.Type) {
	t = types.Unalias(t)
	if e.seen[t] {
		return
	}
	e.seen[t] = true
	switch t := t.(type) {
	case *types.Named:
		e.visitNamed(t)
	case *types.Struct:
		for field := range t.Fields() {
			if field.Exported() || field.Embedded() {
				e.visit(field.Type())
			}
		}
	case *types.Interface:
		for method := range t.Methods() {
			e.visit(method.Type())
		}
	case *types.Signature:
		for _, v := range slices.AppendSeq(slices.Collect(t.Params().Variables()), t.Results().Variables()) {
			e.visit(v.Type())
		}
	case *types.Map:
		e.visit(t.Key())
		e.visit(t.Elem())
	case interface{ Elem() types.Type }:
		e.visit(t.Elem())
	}
}

func (e *exposure) visitNamed(t *types.Named) {
	for argument := range t.TypeArgs().Types() {
		e.visit(argument)
	}
	if p := t.Obj().Pkg(); p != e.owner {
		if p != nil && isInternal(p.Path()) {
			e.internal = append(e.internal, t)
		}
		return
	}
	e.visit(t.Underlying())
	for method := range t.Methods() {
		if method.Exported() {
			e.visit(method.Type())
		}
	}
}

// The files are dropped in by an overlay, which leaves the checkout alone.
func TestTheBinaryHoldsNoFileThatAUserDropsIn(t *testing.T) {
	dir := t.TempDir()
	stray := filepath.Join(dir, "stray")
	replace := map[string]string{}
	for _, p := range ownPackages(t) {
		folders := []string{".", "mine"}
		for _, embedded := range p.EmbedFiles {
			folders = append(folders, path.Dir(embedded))
		}
		for _, folder := range folders {
			for _, extension := range []string{"", ".csv", ".txt", ".yaml", ".json", ".html", ".css", ".js", ".md", ".ttf"} {
				replace[filepath.Join(p.Dir, folder, "stray"+extension)] = stray
			}
		}
	}
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": replace})
	check(t, err)
	check(t, os.WriteFile(stray, []byte("private"), 0o666))
	check(t, os.WriteFile(filepath.Join(dir, "overlay.json"), overlay, 0o666))

	packages, err := goList("-overlay", filepath.Join(dir, "overlay.json"), "./...")
	check(t, err)
	for _, p := range packages {
		if i := slices.IndexFunc(p.EmbedFiles, func(name string) bool { return strings.HasPrefix(path.Base(name), "stray") }); i >= 0 {
			t.Errorf("%s embeds %s; name each file in %s", p.ImportPath, p.EmbedFiles[i], fmt.Sprint(p.EmbedPatterns))
		}
	}
}
