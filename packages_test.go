package sentbench

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path"
	"strings"
	"sync"
	"testing"
)

// goPackage is what `go list` says of a package. Ours are also type-checked.
type goPackage struct {
	ImportPath, Name, Dir, Export string
	GoFiles, Imports, Deps        []string
	EmbedPatterns, EmbedFiles     []string
	Module                        struct{ Path string }

	files map[string]*ast.File // by path from the module's root
	types *types.Package
	uses  map[*ast.Ident]types.Object
}

var positions = token.NewFileSet()

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func isOurs(importPath string) bool { return strings.HasPrefix(importPath+"/", "sentbench/") }

func folderOf(importPath string) string {
	return path.Join(".", strings.TrimPrefix(importPath, "sentbench"))
}

func goList(args ...string) (packages []*goPackage, err error) {
	const fields = "-json=ImportPath,Name,Dir,Export,GoFiles,Imports,Deps,EmbedPatterns,EmbedFiles,Module"
	command := exec.Command("go", append([]string{"list", fields}, args...)...)
	command.Stderr = os.Stderr
	text, err := command.Output()
	for decoder := json.NewDecoder(bytes.NewReader(text)); err == nil && decoder.More(); {
		p := new(goPackage)
		err = decoder.Decode(p)
		packages = append(packages, p)
	}
	return packages, err
}

// program is the module's packages and all that they import.
type program struct {
	own    []*goPackage
	byPath map[string]*goPackage
}

// sourceImporter gives our packages as checked from source, so that objects know their files.
type sourceImporter struct {
	*program
	compiled types.Importer
}

func (i sourceImporter) Import(importPath string) (*types.Package, error) {
	if isOurs(importPath) {
		return i.byPath[importPath].types, nil
	}
	return i.compiled.Import(importPath)
}

var loadProgram = sync.OnceValues(func() (*program, error) {
	packages, err := goList("-deps", "-export", "./...") // Each comes after its imports.
	if err != nil {
		return nil, err
	}
	all := &program{byPath: map[string]*goPackage{}}
	compiled := importer.ForCompiler(positions, "gc", func(importPath string) (io.ReadCloser, error) {
		return os.Open(all.byPath[importPath].Export)
	})
	for _, p := range packages {
		all.byPath[p.ImportPath] = p
		if !isOurs(p.ImportPath) {
			continue
		}
		all.own = append(all.own, p)
		if err := p.typeCheck(sourceImporter{all, compiled}); err != nil {
			return nil, fmt.Errorf("%s: %w", p.ImportPath, err)
		}
	}
	return all, nil
})

func (p *goPackage) typeCheck(imports types.Importer) (err error) {
	p.files = map[string]*ast.File{}
	p.uses = map[*ast.Ident]types.Object{}
	var files []*ast.File
	for _, name := range p.GoFiles {
		name = path.Join(folderOf(p.ImportPath), name)
		if p.files[name], err = parser.ParseFile(positions, name, nil, parser.SkipObjectResolution); err != nil {
			return err
		}
		files = append(files, p.files[name])
	}
	config := types.Config{Importer: imports}
	p.types, err = config.Check(p.ImportPath, positions, files, &types.Info{Uses: p.uses})
	return err
}

func wholeProgram(t *testing.T) *program {
	t.Helper()
	all, err := loadProgram()
	check(t, err)
	return all
}

func ownPackages(t *testing.T) []*goPackage {
	t.Helper()
	return wholeProgram(t).own
}
