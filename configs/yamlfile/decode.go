package yamlfile

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"sentbench/internal/inputerr"
)

// Place is where a value is written. [Decode] fills it in a struct that embeds it.
type Place struct {
	file string
	line int
}

// Errorf formats a cause, as fmt.Errorf does, and places it there.
func (p Place) Errorf(format string, args ...any) error {
	return inputerr.At(p.file, p.line, format, args...)
}

// Decode fills a struct from a document that [Parse] returned. A field's key is
// its tag "yaml", or else its name in lower case, and any other key is an error.
// One value may stand for a list of one. A struct that has the method Check() error
// is checked once it is filled.
func Decode[T any](document *yaml.Node, file string, into *T) error {
	if document == nil {
		return nil
	}
	return decoder{file}.decode(document, "the file", reflect.ValueOf(into).Elem())
}

type decoder struct{ file string }

func (d decoder) at(node *yaml.Node) Place { return Place{d.file, node.Line} }

var kindNames = map[reflect.Kind]string{
	reflect.String: "one piece of text, in quotes if it has brackets", reflect.Bool: "true or false", reflect.Float64: "numbers, such as 0.75",
	reflect.Int: "a whole number", reflect.Int64: "a whole number", reflect.Map: `"key: value" pairs`,
}

// decode sets into from node, which is the value of key.
func (d decoder) decode(node *yaml.Node, key string, into reflect.Value) error {
	switch kind := into.Kind(); {
	case node.Tag == "!!null":
		return nil
	case kind == reflect.Pointer:
		into.Set(reflect.New(into.Type().Elem()))
		return d.decode(node, key, into.Elem())
	case kind == reflect.Struct:
		return d.decodeStruct(node, key, into)
	case kind == reflect.Slice:
		return d.decodeList(items(node), key, into)
	case kind == reflect.Map && node.Kind == yaml.MappingNode:
		return d.decodeMap(node, into)
	}
	err := node.Decode(into.Addr().Interface())
	_, mistyped := errors.AsType[*yaml.TypeError](err)
	switch {
	case mistyped || into.CanFloat() && (math.IsNaN(into.Float()) || math.IsInf(into.Float(), 0)):
		return d.at(node).Errorf("%s takes %s", key, kindNames[into.Kind()])
	case err != nil:
		return d.at(node).Errorf("%w", err)
	}
	return nil
}

func (d decoder) decodeList(items []*yaml.Node, key string, into reflect.Value) error {
	into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
	for i, item := range items {
		if item.Tag == "!!null" && into.Index(i).Kind() != reflect.Pointer {
			return d.at(item).Errorf("an entry of %s is empty", key)
		}
		if err := d.decode(item, key, into.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func (d decoder) decodeMap(node *yaml.Node, into reflect.Value) error {
	into.Set(reflect.MakeMap(into.Type()))
	for pair := range slices.Chunk(node.Content, 2) {
		key := pair[0].Value
		value := reflect.New(into.Type().Elem()).Elem()
		if err := d.decode(pair[1], key, value); err != nil {
			return err
		}
		into.SetMapIndex(reflect.ValueOf(key), value)
	}
	return nil
}

func (d decoder) decodeStruct(node *yaml.Node, key string, into reflect.Value) error {
	fields := map[string]reflect.Value{}
	for _, field := range reflect.VisibleFields(into.Type()) {
		switch name := cmp.Or(field.Tag.Get("yaml"), strings.ToLower(field.Name)); {
		case field.Type == reflect.TypeFor[Place]():
			into.FieldByIndex(field.Index).Set(reflect.ValueOf(d.at(node)))
		case field.IsExported() && !field.Anonymous && name != "-":
			fields[name] = into.FieldByIndex(field.Index)
		}
	}
	valid := slices.Sorted(maps.Keys(fields))
	if node.Kind != yaml.MappingNode {
		return d.at(node).Errorf(`%s takes "key: value" lines, with keys among %s`, key, strings.Join(valid, ", "))
	}
	for pair := range slices.Chunk(node.Content, 2) {
		name := pair[0].Value
		field, known := fields[name]
		if !known {
			return d.at(pair[0]).Errorf("%w", inputerr.Unknown("key", name, valid))
		}
		if err := d.decode(pair[1], name, field); err != nil {
			return err
		}
	}
	if checked, ok := into.Interface().(interface{ Check() error }); ok && checked.Check() != nil {
		return d.at(node).Errorf("%s: %w", key, checked.Check())
	}
	return nil
}
