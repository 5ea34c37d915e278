// Package yamlfile reads the YAML that users write: studies, profiles, papers
// and catalogues. It holds each file to the same limits, and its errors name
// the file and the line in words that the author of the file can follow.
package yamlfile

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"sentbench/internal/inputerr"
	"sentbench/internal/unpack"
)

// Limits on a file.
const (
	MaxBytes   = 1 << 20
	MaxNesting = 16      // levels of lists and mappings
	MaxValues  = 100_000 // with aliases written out
)

// ReadText returns a file's text as UTF-8. file names it in errors.
func ReadText(r io.Reader, file string) (string, error) {
	text, err := io.ReadAll(io.LimitReader(unpack.Text(r), MaxBytes+1))
	if err != nil {
		return "", inputerr.At(file, 0, "%w", err)
	}
	if len(text) > MaxBytes {
		return "", inputerr.At(file, 0, "larger than the limit of %d bytes", MaxBytes)
	}
	return string(text), nil
}

// Parse returns a file's one document, or nil if it has none. Aliases and merged
// mappings are written out, and the keys of each mapping are distinct scalars.
func Parse(r io.Reader, file string) (*yaml.Node, error) {
	text, err := ReadText(r, file)
	if err != nil {
		return nil, err
	}
	var document *yaml.Node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var next yaml.Node
		switch err := decoder.Decode(&next); {
		case errors.Is(err, io.EOF):
			return document, nil
		case err != nil:
			return nil, syntaxError(file, err)
		case next.Content[0].Tag == "!!null":
			continue
		case document != nil:
			return nil, inputerr.At(file, next.Line, "a second YAML document; give each its own file")
		}
		if document, err = (&expander{file: file}).expand(next.Content[0], 0); err != nil {
			return nil, err
		}
	}
}

var libraryError = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)

func syntaxError(file string, err error) error {
	match := libraryError.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(match[1]) // 0 where the parser names no line
	cause := match[2]
	if strings.Contains(cause, "cannot start any token") {
		cause += ", such as a tab or a backtick; indent with spaces"
	}
	return inputerr.At(file, line, "not valid YAML: %s", cause)
}

// expander copies a document with its aliases written out, within the limits.
type expander struct {
	file   string
	values int
}

func (e *expander) expand(node *yaml.Node, depth int) (*yaml.Node, error) {
	e.values++
	switch {
	case e.values > MaxValues:
		return nil, inputerr.At(e.file, node.Line, "more than %d values once aliases are written out", MaxValues)
	case depth > MaxNesting:
		return nil, inputerr.At(e.file, node.Line, "nested deeper than %d levels", MaxNesting)
	case node.Kind == yaml.AliasNode:
		return e.expand(node.Alias, depth+1)
	}
	copied := *node
	copied.Content = make([]*yaml.Node, len(node.Content))
	for i, child := range node.Content {
		var err error
		if copied.Content[i], err = e.expand(child, depth+1); err != nil {
			return nil, err
		}
	}
	if node.Kind == yaml.MappingNode {
		return &copied, e.merge(&copied)
	}
	return &copied, nil
}

// merge checks a mapping's keys. It replaces each key "<<" by those pairs of
// its mappings whose keys are not set otherwise.
func (e *expander) merge(mapping *yaml.Node) error {
	var own, merged []*yaml.Node
	lines := map[string]int{}
	for pair := range slices.Chunk(mapping.Content, 2) {
		key := pair[0]
		switch {
		case key.Kind != yaml.ScalarNode:
			return inputerr.At(e.file, key.Line, "a key must be a plain name")
		case key.Tag == "!!merge":
			for _, base := range items(pair[1]) {
				if base.Kind != yaml.MappingNode {
					return inputerr.At(e.file, key.Line, "<< takes a mapping")
				}
				merged = append(merged, base.Content...)
			}
		case lines[key.Value] > 0:
			return inputerr.At(e.file, key.Line, "%q is already set on line %d", key.Value, lines[key.Value])
		default:
			lines[key.Value] = key.Line
			own = append(own, pair...)
		}
	}
	for pair := range slices.Chunk(merged, 2) {
		if key := pair[0]; lines[key.Value] == 0 {
			lines[key.Value] = key.Line
			own = append(own, pair...)
		}
	}
	mapping.Content = own
	return nil
}

// items returns the items of a list. Anything else is a list of one.
func items(node *yaml.Node) []*yaml.Node {
	if node.Kind == yaml.SequenceNode {
		return node.Content
	}
	return []*yaml.Node{node}
}
