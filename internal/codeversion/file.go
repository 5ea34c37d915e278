package codeversion

import (
	"go/scanner"
	"go/token"
	"io/fs"
	"path"
	"strings"
)

// goFile is a file of Go or assembly. Build constraints are not evaluated, so
// the files for every platform count.
type goFile struct {
	name    string
	digest  string
	imports []string
	embeds  []string
	hasInit bool
}

// load reads a package, without its tests and the files that are aside. It
// returns nothing if the source lacks the package.
func (t *Tree) load(folder string) []*goFile {
	if files, ok := t.packages[folder]; ok {
		return files
	}
	var files []*goFile
	entries, _ := fs.ReadDir(t.source, folder)
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		isGo := path.Ext(name) == ".go" && !strings.HasSuffix(name, "_test.go") && !IsAside(name)
		if !isGo && path.Ext(name) != ".s" {
			continue
		}
		text, err := fs.ReadFile(t.source, name)
		switch {
		case err != nil:
			return nil
		case isGo:
			files = append(files, scan(name, text))
		default:
			files = append(files, &goFile{name: name, digest: digestOf(text)})
		}
	}
	t.packages[folder] = files
	return files
}

// scan hashes a file's tokens and compiler directives. It drops comments, white
// space, and the separators that a line break puts before a closing bracket.
// Scanning is several times as fast as parsing, and every run starts with it.
func scan(name string, text []byte) *goFile {
	f := &goFile{name: name}
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), text, nil, scanner.ScanComments)
	tokens := make([]byte, 0, len(text))
	var separators []byte
	var previous token.Token
	inHead := true // before the first declaration, every string is an import path
	for {
		_, kind, literal := s.Scan()
		switch kind {
		case token.EOF:
			f.digest = digestOf(tokens)
			return f
		case token.COMMENT:
			if !strings.HasPrefix(literal, "//go:") {
				continue
			}
			if names, ok := strings.CutPrefix(literal, "//go:embed"); ok {
				f.embeds = append(f.embeds, strings.Fields(names)...)
			}
		case token.SEMICOLON, token.COMMA:
			separators = append(separators, kind.String()...)
			continue
		case token.RPAREN, token.RBRACE, token.RBRACK:
			separators = separators[:0]
		case token.CONST, token.VAR, token.TYPE, token.FUNC:
			inHead = false
		case token.STRING:
			if inHead {
				f.imports = append(f.imports, strings.Trim(literal, "\"`"))
			}
		case token.IDENT:
			if previous == token.FUNC && literal == "init" {
				f.hasInit = true
			}
		}
		if literal == "" {
			literal = kind.String()
		}
		tokens = append(tokens, separators...)
		tokens = append(tokens, literal...)
		tokens = append(tokens, '\n')
		separators = separators[:0]
		previous = kind
	}
}
