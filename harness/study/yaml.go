package study

import (
	"errors"
	"io"
	"slices"

	"gopkg.in/yaml.v3"

	"sentbench/configs/yamlfile"
	"sentbench/internal/inputerr"
)

// parse reads one YAML document, in which every key has a value.
func parse(r io.Reader, from *origin) (Value, error) {
	document, err := yamlfile.Parse(r, from.file)
	if fault, ok := errors.AsType[*inputerr.Error](err); ok {
		return Value{}, from.at(fault.Line, fault.Err) // a flag has no lines
	}
	if document == nil {
		return Value{}, inputerr.At(from.file, 0, "is empty")
	}
	return from.convert(document)
}

func isBlank(node *yaml.Node) bool { return node.Tag == "!!null" && node.Value == "" }

func (o *origin) convert(node *yaml.Node) (Value, error) {
	v := Value{Text: node.Value, origin: o, line: node.Line}
	if isBlank(node) {
		return v, v.Errorf("a value is missing")
	}
	var children []Value
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 1 && isBlank(child) {
			key := children[i-1]
			return v, key.Errorf(`%q has no value; write "key: value"`, key.Text)
		}
		converted, err := o.convert(child)
		if err != nil {
			return v, err
		}
		children = append(children, converted)
	}
	switch node.Kind {
	case yaml.SequenceNode:
		v.shape = list
		v.items = children
	case yaml.MappingNode:
		v.shape = mapping
		for pair := range slices.Chunk(children, 2) {
			v.fields = append(v.fields, field{pair[0], pair[1]})
		}
	}
	return v, nil
}

// node is the inverse of convert. What holds only scalars takes one line.
func (v Value) node() *yaml.Node {
	if v.shape == scalar {
		return &yaml.Node{Kind: yaml.ScalarNode, Value: v.Text}
	}
	n := &yaml.Node{Kind: yaml.SequenceNode, Style: yaml.FlowStyle}
	for _, item := range v.items {
		n.Content = append(n.Content, item.node())
	}
	for _, f := range v.fields {
		n.Kind = yaml.MappingNode
		n.Content = append(n.Content, f.key.node(), f.value.node())
	}
	if slices.ContainsFunc(n.Content, func(child *yaml.Node) bool { return child.Kind != yaml.ScalarNode }) {
		n.Style = 0
	}
	return n
}
