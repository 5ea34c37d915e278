package harness

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sentbench"
	"sentbench/harness/step"
	"sentbench/internal/codeversion"
)

// keyBytes is how much of a SHA-256 makes a key.
const keyBytes = 16

var source = sync.OnceValue(func() *codeversion.Tree { return codeversion.NewTree(sentbench.Source) })

// qualifiedName finds the import paths in the name of a generic type.
var qualifiedName = regexp.MustCompile(`([^\[\],*\s]+)\.\w+`)

// codeOf names the packages of a job's type and of its type arguments.
func codeOf(job step.Job) codeversion.Code {
	t := reflect.Indirect(reflect.ValueOf(job)).Type()
	code := codeversion.Code{Packages: []string{t.PkgPath()}}
	for _, match := range qualifiedName.FindAllStringSubmatch(t.Name(), -1) {
		code.Packages = append(code.Packages, match[1])
	}
	if user, ok := job.(interface{ Uses() []string }); ok {
		code.Registered = append([]string{}, user.Uses()...)
	}
	return code
}

// keyer hashes a step's job, and notes the inputs and files that it finds there.
type keyer struct {
	plan *Plan
	node *node
	hash hash.Hash
}

// setKey gives a node its key, inputs and files, and adds the inputs to the plan.
func (p *Plan) setKey(n *node) error {
	k := keyer{plan: p, node: n, hash: sha256.New()}
	defer func() { n.key = hex.EncodeToString(k.hash.Sum(nil)[:keyBytes]) }()
	if n.Job == nil {
		version, err := codeversion.Of()
		fmt.Fprintf(k.hash, "%q %s %q %q", n.Kind, version, n.Code, n.Settings)
		for _, input := range n.Inputs {
			k.addInput(input)
		}
		return err
	}
	code := codeOf(n.Job)
	version, err := source().Version(code)
	if err != nil {
		return err
	}
	fmt.Fprintf(k.hash, "%s %T %s ", code.Packages, n.Job, version)
	if err := k.add(reflect.ValueOf(n.Job)); err != nil {
		return fmt.Errorf("%T cannot be cached: %w", n.Job, err)
	}
	return nil
}

func (k keyer) add(v reflect.Value) error {
	switch v.Type() {
	case reflect.TypeFor[*step.Step]():
		if input, _ := reflect.TypeAssert[*step.Step](v); input != nil {
			k.addInput(input)
			return nil
		}
	case reflect.TypeFor[step.File]():
		file, _ := reflect.TypeAssert[step.File](v)
		return k.addFile(file)
	}
	switch v.Kind() {
	case reflect.Struct:
		return k.addFields(v)
	case reflect.Slice, reflect.Array:
		fmt.Fprintf(k.hash, "[%d %t]", v.Len(), v.IsZero())
		for i := range v.Len() {
			if err := k.add(v.Index(i)); err != nil {
				return err
			}
		}
	case reflect.Map:
		return k.addEntries(v)
	case reflect.Pointer:
		fmt.Fprintf(k.hash, "*%t ", v.IsNil())
		if !v.IsNil() {
			return k.add(v.Elem())
		}
	default:
		text, err := scalarText(v)
		fmt.Fprintln(k.hash, text)
		return err
	}
	return nil
}

// scalarText calls none of the value's methods, which could hide a difference.
func scalarText(v reflect.Value) (string, error) {
	switch {
	case v.Kind() == reflect.String:
		return fmt.Sprintf("%d:%s", v.Len(), v.String()), nil
	case v.Kind() == reflect.Bool:
		return fmt.Sprint(v.Bool()), nil
	case v.CanInt():
		return fmt.Sprint(v.Int()), nil
	case v.CanUint():
		return fmt.Sprint(v.Uint()), nil
	case v.CanFloat():
		return fmt.Sprint(v.Float()), nil
	}
	return "", fmt.Errorf("%v is not a plain setting", v.Type())
}

func (k keyer) addFields(v reflect.Value) error {
	for field, value := range v.Fields() {
		if field.Tag.Get("step") == "location" && value.Kind() != reflect.Func {
			continue
		}
		embedsStruct := field.Anonymous && value.Kind() == reflect.Struct
		if !field.IsExported() && !embedsStruct {
			return fmt.Errorf("the field %s is not exported", field.Name)
		}
		if err := k.add(value); err != nil {
			return fmt.Errorf("%s: %w", field.Name, err)
		}
	}
	return nil
}

func (k keyer) addEntries(v reflect.Value) error {
	type entry struct {
		key   string
		value reflect.Value
	}
	var entries []entry
	for key, value := range v.Seq2() {
		text, err := scalarText(key)
		if err != nil {
			return err
		}
		entries = append(entries, entry{text, value})
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.key, b.key) })
	fmt.Fprintf(k.hash, "{%d %t}", v.Len(), v.IsNil())
	for _, e := range entries {
		fmt.Fprintln(k.hash, e.key)
		if err := k.add(e.value); err != nil {
			return err
		}
	}
	return nil
}

func (k keyer) addInput(s *step.Step) {
	input := k.plan.add(s)
	k.node.inputs = append(k.node.inputs, input)
	fmt.Fprintln(k.hash, "input", input.key)
}

func (k keyer) addFile(file step.File) error {
	if file.Path != "" && file.Digest == "" {
		return fmt.Errorf("%s has no digest; make it with Cache.File", file.Path)
	}
	if file.Path != "" {
		k.node.files = append(k.node.files, file)
	}
	fmt.Fprintf(k.hash, "file %q %q\n", file.Digest, meaningfulNames(file))
	return nil
}
