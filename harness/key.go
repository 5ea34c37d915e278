package harness

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"maps"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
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
	hash *bufio.Writer
}

// setKey gives a node its key, inputs and files, and adds the inputs to the plan.
func (p *Plan) setKey(n *node) error {
	if n.Job == nil {
		return fmt.Errorf("%v has no job", n)
	}
	code := codeOf(n.Job)
	version, err := source().Version(code)
	if err != nil {
		return err
	}
	hash := sha256.New()
	k := keyer{plan: p, node: n, hash: bufio.NewWriter(hash)}
	fmt.Fprintf(k.hash, "%s %T %s ", code.Packages, n.Job, version)
	if err := k.add(reflect.ValueOf(n.Job)); err != nil {
		return fmt.Errorf("%T cannot be cached: %w", n.Job, err)
	}
	_ = k.hash.Flush() // Writing to a hash never fails.
	n.key = hex.EncodeToString(hash.Sum(nil)[:keyBytes])
	return nil
}

func (k keyer) add(v reflect.Value) error {
	switch v.Type() {
	case reflect.TypeFor[*step.Step]():
		if s, _ := reflect.TypeAssert[*step.Step](v); s != nil {
			input := k.plan.add(s)
			k.node.inputs = append(k.node.inputs, input)
			fmt.Fprintln(k.hash, "input", input.key)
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
		data, err := appendScalar(k.hash.AvailableBuffer(), v)
		_, _ = k.hash.Write(data)
		return err
	}
	return nil
}

// appendScalar calls none of the value's methods, which could hide a difference.
func appendScalar(data []byte, v reflect.Value) ([]byte, error) {
	switch {
	case v.Kind() == reflect.String:
		data = binary.AppendVarint(data, int64(v.Len()))
		return append(data, v.String()...), nil
	case v.Kind() == reflect.Bool:
		return strconv.AppendBool(data, v.Bool()), nil
	case v.CanInt():
		return binary.AppendVarint(data, v.Int()), nil
	case v.CanUint():
		return binary.AppendUvarint(data, v.Uint()), nil
	case v.CanFloat():
		return binary.LittleEndian.AppendUint64(data, math.Float64bits(v.Float())), nil
	}
	return nil, fmt.Errorf("%v is not a plain setting", v.Type())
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
	entries := map[string]reflect.Value{}
	for key, value := range v.Seq2() {
		data, err := appendScalar(nil, key)
		if err != nil {
			return err
		}
		entries[string(data)] = value
	}
	fmt.Fprintf(k.hash, "{%d %t}", v.Len(), v.IsNil())
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		fmt.Fprint(k.hash, key)
		if err := k.add(entries[key]); err != nil {
			return err
		}
	}
	return nil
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
