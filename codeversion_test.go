package sentbench

import (
	"go/ast"
	"go/types"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"sentbench/internal/codeversion"
)

// jobClosures returns what counts in the keys of each package that declares a
// job, with every registered model and encoder.
func jobClosures(t *testing.T) map[string]*codeversion.Closure {
	all := wholeProgram(t)
	job := all.byPath["sentbench/harness/step"].types.Scope().Lookup("Job").Type().Underlying().(*types.Interface)
	tree := codeversion.NewTree(Source)
	closures := map[string]*codeversion.Closure{}
	for _, p := range all.own {
		for _, name := range p.types.Scope().Names() {
			if declared, ok := p.types.Scope().Lookup(name).(*types.TypeName); ok && types.Implements(types.NewPointer(declared.Type()), job) {
				closures[p.ImportPath] = tree.Closure(codeversion.Code{Packages: []string{p.ImportPath}})
			}
		}
	}
	if len(closures) == 0 {
		t.Fatal("found no job")
	}
	return closures
}

func holds(c *codeversion.Closure, folder string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(c.Files)), func(file string) bool { return path.Dir(file) == folder })
}

func TestComputingIsKeptApart(t *testing.T) {
	const training = "sentbench/experiments/steps/train"
	closures := jobClosures(t)
	if closures[training] == nil {
		t.Fatalf("%s declares no job", training)
	}
	for importPath, c := range closures {
		if !holds(c, "wordvec") && !holds(c, "datasets/corpus") {
			continue
		}
		if len(c.Missing) > 0 {
			t.Errorf("source.go does not embed %v, so every edit would recompute %s", c.Missing, importPath)
		}
		outside := []string{"harness", "harness/study", "reports", "experiments", "experiments/kind"}
		if importPath == training {
			outside = append(outside, "sentvec", "stats", "stats/logreg", "experiments/steps", "harness/records")
		}
		for _, folder := range outside {
			if holds(c, folder) {
				t.Errorf("an edit in %s would recompute %s", folder, importPath)
			}
		}
	}
}

// A code version holds the modules that our files import, but cannot see what those import.
func TestEveryModuleThatAJobReachesCounts(t *testing.T) {
	all := wholeProgram(t)
	for importPath, c := range jobClosures(t) {
		counted := map[string]bool{"": true} // The standard library counts by Go's version.
		reached := map[string]string{}
		for imported := range c.Imports {
			p := all.byPath[imported]
			if p == nil {
				continue // It is imported on another platform.
			}
			counted[p.Module.Path] = true
			for _, required := range codeversion.Requires[p.Module.Path] {
				counted[required] = true
			}
			for _, dependency := range p.Deps {
				reached[all.byPath[dependency].Module.Path] = p.Module.Path
			}
		}
		for module, through := range reached {
			if !counted[module] {
				t.Errorf("%s reaches %s through %s; add that to codeversion.Requires", importPath, module, through)
			}
		}
	}
}

// calledByLibraries are the methods that fmt, errors and the encoding packages look for.
var calledByLibraries = []string{
	"String", "GoString", "Format", "Error", "Unwrap", "Is", "As", "Read", "Write", "Close", "Len", "Less", "Swap",
	"MarshalJSON", "UnmarshalJSON", "MarshalText", "UnmarshalText", "MarshalBinary", "UnmarshalBinary", "GobEncode", "GobDecode",
}

// registryLookups are the functions that find a model or an encoder by its name.
var registryLookups = []string{"sentbench/sentvec.Parse", "sentbench/wordvec/models.Lookup", "sentbench/wordvec/models.All"}

func TestNothingDependsOnTheFilesThatKeysLeaveOut(t *testing.T) {
	counted := map[string]bool{}
	for _, c := range jobClosures(t) {
		for file := range c.Files {
			counted[file] = true
		}
	}
	var computing []*goPackage
	leftOut := map[string]*ast.File{}
	for _, p := range ownPackages(t) {
		if !slices.ContainsFunc(slices.Collect(maps.Keys(p.files)), func(file string) bool { return counted[file] }) {
			continue
		}
		computing = append(computing, p)
		withoutRegistered := codeversion.NewTree(Source).Closure(codeversion.Code{Packages: []string{p.ImportPath}, Registered: []string{}})
		for file, syntax := range p.files {
			if withoutRegistered.Files[file] == "" {
				leftOut[file] = syntax
			}
		}
	}
	if leftOut["sentvec/sif.go"] == nil {
		t.Fatal("an encoder's file counts for other encoders")
	}

	// Code can also reach a method without naming it, through an interface.
	dynamic := slices.Concat(calledByLibraries, []string{"Run"})
	for _, p := range computing {
		for name, object := range p.uses {
			user, declarer := positions.File(name.Pos()).Name(), positions.Position(object.Pos()).Filename
			if !counted[user] {
				continue
			}
			if leftOut[declarer] != nil && declarer != user {
				t.Errorf("%v uses %s, but %s is left out of keys", positions.Position(name.Pos()), name, declarer)
			}
			function, isFunction := object.(*types.Func)
			if isFunction && leftOut[user] != nil && slices.Contains(registryLookups, function.FullName()) {
				t.Errorf("%v looks up another model or encoder, whose file is left out of its keys", positions.Position(name.Pos()))
			}
			if isFunction && function.Signature().Recv() != nil && types.IsInterface(function.Signature().Recv().Type()) {
				dynamic = append(dynamic, function.Name())
			}
		}
	}
	for _, p := range computing {
		for file, syntax := range p.files {
			if leftOut[file] != nil {
				checkNoHiddenEffects(t, p, syntax, dynamic, counted[file])
			}
		}
	}
}

// checkNoHiddenEffects checks the ways in which a file can act without being named.
func checkNoHiddenEffects(t *testing.T, p *goPackage, file *ast.File, dynamic []string, mayRegister bool) {
	for _, declaration := range file.Decls {
		function, ok := declaration.(*ast.FuncDecl)
		if !ok {
			continue
		}
		at := positions.Position(function.Pos())
		harmless := onlyCalls(function, "kind.register(") || mayRegister && onlyCalls(function, "register")
		if function.Recv == nil && function.Name.Name == "init" && !harmless {
			t.Errorf("%v: the file is left out of keys, so init may only register its own model, encoder or kind", at)
		}
		if function.Recv == nil || !slices.Contains(dynamic, function.Name.Name) {
			continue
		}
		for node := range ast.Preorder(function.Recv.List[0].Type) {
			if name, ok := node.(*ast.Ident); ok {
				isForeign := positions.File(p.uses[name].Pos()).Name() != at.Filename
				if isForeign || function.Name.Name == "Run" {
					t.Errorf("%v: the file is left out of keys, but an interface could call %s.%s", at, name, function.Name)
				}
				break
			}
		}
	}
}

func onlyCalls(function *ast.FuncDecl, prefix string) bool {
	if function.Body == nil {
		return false
	}
	for _, statement := range function.Body.List {
		expression, ok := statement.(*ast.ExprStmt)
		if !ok || !strings.HasPrefix(strings.ToLower(types.ExprString(expression.X)), prefix) {
			return false
		}
	}
	return true
}
