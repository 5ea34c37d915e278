package mutate

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// mutation replaces one token.
type mutation struct {
	file, function string
	position       token.Position
	old, new       string
}

func (m mutation) String() string {
	return fmt.Sprintf("%s:%d:%d: %.40s becomes %.50s", m.file, m.position.Line, m.position.Column, m.old, m.new)
}

func (m mutation) folder() string { return path.Dir(m.file) }

func (m mutation) apply(text []byte) []byte {
	return slices.Concat(text[:m.position.Offset], []byte(m.new), text[m.position.Offset+len(m.old):])
}

// notComputing matches the files of the commands, the reports and the engine itself.
var notComputing = regexp.MustCompile(`^(cmd/|reports/|configs/papers/|harness/[^/]+$|internal/codeversion/)`)

var otherOperator = map[token.Token]token.Token{
	token.ADD: token.SUB, token.SUB: token.ADD, token.MUL: token.ADD, token.QUO: token.MUL,
	token.ADD_ASSIGN: token.SUB_ASSIGN, token.SUB_ASSIGN: token.ADD_ASSIGN, token.MUL_ASSIGN: token.ADD_ASSIGN, token.QUO_ASSIGN: token.MUL_ASSIGN,
	token.LSS: token.LEQ, token.LEQ: token.LSS, token.GTR: token.GEQ, token.GEQ: token.GTR,
	token.XOR: token.OR,
}

// findMutations lists every change to an operator or a constant in the executed lines.
func findMutations(t *testing.T, tree string, executed map[string]map[int]bool) []mutation {
	var found []mutation
	for _, file := range slices.Sorted(maps.Keys(executed)) {
		if notComputing.MatchString(file) {
			continue
		}
		positions := token.NewFileSet()
		syntax, err := parser.ParseFile(positions, filepath.Join(tree, file), nil, 0)
		check(t, err)
		for _, declaration := range syntax.Decls {
			function, ok := declaration.(*ast.FuncDecl)
			if !ok {
				continue
			}
			for node := range ast.Preorder(function) {
				at, before, after := mutate(node)
				if position := positions.Position(at); after != "" && executed[file][position.Line] {
					found = append(found, mutation{file, function.Name.Name, position, before, after})
				}
			}
		}
	}
	return found
}

// mutate returns a token of the node and its replacement, which is "" if there is none.
func mutate(node ast.Node) (at token.Pos, before, after string) {
	var operator token.Token
	switch node := node.(type) {
	case *ast.BinaryExpr:
		at, operator = node.OpPos, node.Op
	case *ast.AssignStmt:
		at, operator = node.TokPos, node.Tok
	case *ast.BasicLit:
		if node.Kind == token.FLOAT {
			return node.Pos(), node.Value, "(0.75 * " + node.Value + ")"
		}
		if node.Kind == token.CHAR && node.Value != "' '" {
			return node.Pos(), node.Value, "' '"
		}
	}
	if other, ok := otherOperator[operator]; ok {
		return at, operator.String(), other.String()
	}
	return token.NoPos, "", ""
}

// byPackage shuffles the mutations into a queue for each package. A change to a
// comparison seldom shows in a result, so those come last.
func byPackage(mutations []mutation, seed uint64) [][]mutation {
	random := rand.New(rand.NewPCG(seed, 0))
	random.Shuffle(len(mutations), func(i, j int) { mutations[i], mutations[j] = mutations[j], mutations[i] })
	var queues [][]mutation
	index := map[string]int{}
	for _, comparisons := range []bool{false, true} {
		for _, m := range mutations {
			if strings.ContainsAny(m.old[:1], "<>") != comparisons {
				continue
			}
			if _, ok := index[m.folder()]; !ok {
				index[m.folder()] = len(queues)
				queues = append(queues, nil)
			}
			queues[index[m.folder()]] = append(queues[index[m.folder()]], m)
		}
	}
	return queues
}

// sentence matches a string literal that starts with three words.
var sentence = regexp.MustCompile(`^"\w+ \w+ \w+`)

// rewordText adds a word to the first sentence in the files that match pattern.
func rewordText(t *testing.T, tree, pattern string) mutation {
	files, err := fs.Glob(os.DirFS(tree), pattern)
	check(t, err)
	for _, file := range files {
		if strings.HasSuffix(file, "_test.go") {
			continue
		}
		positions := token.NewFileSet()
		syntax, err := parser.ParseFile(positions, filepath.Join(tree, file), nil, 0)
		check(t, err)
		for node := range ast.Preorder(syntax) {
			if text, ok := node.(*ast.BasicLit); ok && sentence.MatchString(text.Value) {
				return mutation{file: file, position: positions.Position(text.Pos()), old: text.Value, new: `"now ` + text.Value[1:]}
			}
		}
	}
	t.Fatalf("found no text to edit in %s", pattern)
	return mutation{}
}
