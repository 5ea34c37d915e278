package yamlfile

import (
	"reflect"
	"strings"
	"testing"

	"sentbench/internal/filetest"
)

type copyOfFile struct {
	URL   string
	Bytes int64 `yaml:"size"`
}

type listing struct{ Files map[string][]copyOfFile }

func read(text string) (l listing, err error) {
	document, err := Parse(strings.NewReader(text), "f.yaml")
	if err != nil {
		return l, err
	}
	err = Decode(document, "f.yaml", &l)
	return l, err
}

func TestSpellingsOfOneFileAgree(t *testing.T) {
	want := listing{map[string][]copyOfFile{"a": {{"x", 1}}, "b": {{"y", 1}}}}
	for _, text := range []string{
		"files: {a: [{url: x, size: 1}], b: [{url: y, size: 1}]}",
		"\ufefffiles:\r\n  a: {url: x, size: 1}\r\n  b: {url: y, size: 1}\r\n---\r\n",
		"files:\n  a: &first {url: x, size: 1}\n  b: {url: y, <<: *first}",
	} {
		if got, err := read(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"files:\n  a:\n    ulr: x":   `f.yaml:3: unknown key "ulr"; did you mean "url"?`,
		"files:\n  a: {size: large}": "f.yaml:2: size takes a whole number",
		"files: [a]":                 `f.yaml:1: files takes "key: value" pairs`,
		"files:\n  a: x":             `f.yaml:2: a takes "key: value" lines, with keys among size, url`,
		"files:\n  a: [~]":           "f.yaml:2: an entry of a is empty",
		"files:\n  a: []\n  a: []":   `f.yaml:3: "a" is already set on line 2`,
		"files: {<<: 1}":             "f.yaml:1: << takes a mapping",
		"files:\n\ta: []":            "f.yaml:2: not valid YAML",
		"files: &all {a: *all}":      "nested deeper than 16 levels",
		strings.Repeat("#\n", 1<<20): "f.yaml: larger than the limit",
	} {
		_, err := read(text)
		filetest.WantError(t, err, want)
	}
}
