package papers

import (
	"cmp"
	"embed"
	"errors"
	"io"
	"io/fs"
	"maps"
	"math"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"

	"sentbench/internal/inputerr"
	"sentbench/internal/unpack"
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

// Limits on a paper file.
const (
	MaxFileSize = 1 << 20 // bytes
	MaxValues   = 100_000 // with aliases written out
)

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
	text, err := io.ReadAll(io.LimitReader(unpack.Text(f), MaxFileSize+1))
	switch {
	case err != nil:
		return "", inputerr.At(name, 0, "%w", err)
	case len(text) > MaxFileSize:
		return "", inputerr.At(name, 0, "larger than the limit of %d bytes", MaxFileSize)
	}
	return string(text), nil
}

// Parse reads and checks the text of a paper file, which errors call file.
func Parse(file, text string) (Paper, error) {
	d := decoder{file: file}
	documents := yaml.NewDecoder(strings.NewReader(text))
	var root, second yaml.Node
	if err := documents.Decode(&root); err != nil && !errors.Is(err, io.EOF) {
		return Paper{}, d.locate(err, 0)
	}
	if err := documents.Decode(&second); !errors.Is(err, io.EOF) && (err != nil || second.Content[0].Tag != "!!null") {
		return Paper{}, d.locate(cmp.Or(err, errors.New("a second YAML document; give each paper its own file")), second.Line)
	}
	paper := Paper{Name: strings.TrimSuffix(filepath.Base(file), path.Ext(file))}
	for _, node := range root.Content {
		if err := d.decode(node, "the file", reflect.ValueOf(&paper).Elem()); err != nil {
			return Paper{}, err
		}
	}
	return paper, paper.complete(file)
}

// decoder fills structs as yaml.v3 does, but words its errors for the author of the file.
type decoder struct {
	file   string
	values int
}

var yamlError = regexp.MustCompile(`^(?:yaml: )?(?:unmarshal errors:\s+)?(?:line (\d+): )?(.*)`)

// locate places an error of the YAML library at the line that it names, or else at line.
func (d *decoder) locate(err error, line int) error {
	match := yamlError.FindStringSubmatch(err.Error())
	named, _ := strconv.Atoi(match[1]) // 0 where it names none
	return inputerr.At(d.file, cmp.Or(named, line), "%s", match[2])
}

// decode sets into from node, which is the value of key.
func (d *decoder) decode(node *yaml.Node, key string, into reflect.Value) error {
	place := Place{d.file, node.Line}
	if d.values++; d.values > MaxValues {
		return place.Errorf("more than %d values once aliases are written out", MaxValues)
	}
	switch kind := into.Kind(); {
	case node.Kind == yaml.AliasNode:
		return d.decode(node.Alias, key, into)
	case node.Tag == "!!null":
		return nil
	case kind == reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		return d.decode(node, key, into.Elem())
	case kind == reflect.Struct:
		return d.decodeStruct(node, key, into)
	case kind == reflect.Slice:
		items := node.Content
		if node.Kind != yaml.SequenceNode { // one value is a list of one
			items = []*yaml.Node{node}
		}
		into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
		for i, item := range items {
			if item.Tag == "!!null" && into.Index(i).Kind() != reflect.Pointer {
				return inputerr.At(d.file, item.Line, "an entry of %s is empty", key)
			}
			if err := d.decode(item, key, into.Index(i)); err != nil {
				return err
			}
		}
		return nil
	}
	err := node.Decode(into.Addr().Interface())
	_, mistyped := errors.AsType[*yaml.TypeError](err)
	switch {
	case mistyped || into.CanFloat() && (math.IsNaN(into.Float()) || math.IsInf(into.Float(), 0)):
		return place.Errorf("%s takes %s", key, kindNames[into.Kind()])
	case err != nil:
		return d.locate(err, node.Line)
	}
	return nil
}

var kindNames = map[reflect.Kind]string{
	reflect.String: "one piece of text, in quotes if it has brackets", reflect.Bool: "true or false", reflect.Float64: "numbers, such as 0.75",
	reflect.Int: "a whole number", reflect.Int64: "a whole number", reflect.Map: "pairs such as {old: new}, each key once",
}

func (d *decoder) decodeStruct(node *yaml.Node, key string, into reflect.Value) error {
	place := Place{d.file, node.Line}
	fields := map[string]reflect.Value{}
	for _, field := range reflect.VisibleFields(into.Type()) {
		switch name := cmp.Or(field.Tag.Get("yaml"), strings.ToLower(field.Name)); {
		case field.Type == reflect.TypeFor[Place]():
			into.FieldByIndex(field.Index).Set(reflect.ValueOf(place))
		case field.IsExported() && !field.Anonymous && name != "-":
			fields[name] = into.FieldByIndex(field.Index)
		}
	}
	valid := slices.Sorted(maps.Keys(fields))
	if node.Kind != yaml.MappingNode {
		return place.Errorf("%s takes \"key: value\" lines, with keys among %s", key, strings.Join(valid, ", "))
	}
	var given map[string]yaml.Node
	if err := node.Decode(&given); err != nil {
		return d.locate(err, node.Line)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		value := given[name]
		if _, known := fields[name]; !known {
			line := value.Line
			if i := slices.IndexFunc(node.Content, func(n *yaml.Node) bool { return n.Value == name }); i >= 0 {
				line = node.Content[i].Line
			}
			return inputerr.At(d.file, line, "%w", inputerr.Unknown("key", name, valid))
		}
		if err := d.decode(&value, name, fields[name]); err != nil {
			return err
		}
	}
	if checked, ok := into.Interface().(interface{ Check() error }); ok && checked.Check() != nil {
		return place.Errorf("%s: %w", key, checked.Check())
	}
	return nil
}
