package papers

import (
	"cmp"
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"sentbench/configs/yamlfile"
	"sentbench/internal/inputerr"
)

//go:embed arora.yaml critique.yaml transfer.yaml
var files embed.FS

// Names lists the built-in papers, in the order of a report.
func Names() []string { return []string{"transfer", "critique", "arora"} }

// All returns the built-in papers. Callers must not change them.
var All = sync.OnceValue(func() []Paper {
	var all []Paper
	for _, name := range Names() {
		text, openErr := Open(name)
		paper, err := Parse(name, text)
		if err := cmp.Or(openErr, err); err != nil {
			panic(err) // the files are part of the program
		}
		all = append(all, paper)
	}
	return all
})

// Open returns the text of a built-in paper, or else of a file.
func Open(name string) (string, error) {
	if slices.Contains(Names(), name) {
		text, err := files.ReadFile(name + ".yaml")
		return string(text), err
	}
	f, err := os.Open(name)
	switch {
	case errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(name, `./\`):
		return "", inputerr.Unknown("paper", name, Names())
	case err != nil:
		return "", inputerr.At(name, 0, "%w", errors.Unwrap(err))
	}
	defer f.Close()
	return yamlfile.ReadText(f, name)
}

// Parse reads and checks the text of a paper file, which errors call file.
func Parse(file, text string) (Paper, error) {
	document, err := yamlfile.Parse(strings.NewReader(text), file)
	if err != nil {
		return Paper{}, err
	}
	paper := Paper{Name: strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))}
	if err := yamlfile.Decode(document, file, &paper); err != nil {
		return Paper{}, err
	}
	return paper, paper.complete(file)
}
