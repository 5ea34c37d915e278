package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"sentbench/internal/inputerr"
)

// jsonReader reads objects that follow one another, as in JSON Lines, or that fill one array.
// It uses jsontext, the decoder of Go's encoding/json/v2, because encoding/json scans each
// record twice and copies it, which would dominate the time of a large retrieval task.
type jsonReader struct {
	Request
	in      *input
	decoder *jsontext.Decoder // reads through the jsonReader's own Read
	inArray bool

	keys    Header   // of the last object
	members []member // of the last object
	columns []int    // among its keys
	chosen  Header

	// The decoder counts bytes only, so lines are counted in a copy of its input.
	ahead   bytes.Buffer // the input from offset on
	offset  int64
	line    int // at offset
	failure error
}

func newJSONReader(in *input, request Request) *jsonReader {
	j := &jsonReader{Request: request, in: in, line: 1}
	j.decoder = jsontext.NewDecoder(j, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	j.inArray = bytes.HasPrefix(bytes.TrimSpace(in.head), []byte("["))
	if j.inArray {
		_, _ = j.decoder.ReadToken() // the bracket that was just seen; next reports a failure to read it
		j.advance()
	}
	return j
}

// Read fills p, because the decoder scans white space afresh after each short read.
func (j *jsonReader) Read(p []byte) (n int, err error) {
	if j.ahead.Len() > MaxRowBytes {
		j.failure = j.errorf("%w", errLongRow)
	}
	for n < len(p) && j.failure == nil {
		var more int
		more, j.failure = j.in.Read(p[n:])
		n += more
	}
	j.ahead.Write(p[:n])
	return n, j.failure
}

// advance moves past all that the decoder has taken.
func (j *jsonReader) advance() {
	taken := j.ahead.Next(int(j.decoder.InputOffset() - j.offset))
	j.offset += int64(len(taken))
	j.line += bytes.Count(taken, []byte("\n"))
}

// nextLine returns the line on which the next value starts.
func (j *jsonReader) nextLine() int {
	ahead := j.ahead.Bytes()
	gap := len(ahead) - len(bytes.TrimLeft(ahead, ", \t\r\n"))
	return j.line + bytes.Count(ahead[:gap], []byte("\n"))
}

// errorf places an error at the next value, unless the input itself has failed.
func (j *jsonReader) errorf(format string, args ...any) error {
	if j.failure != nil && !errors.Is(j.failure, io.EOF) {
		return j.failure
	}
	return inputerr.At(j.in.path, j.nextLine(), format, args...)
}

func (j *jsonReader) next() (Row, error) {
	if kind := j.decoder.PeekKind(); kind == ']' && j.inArray || kind == 0 && j.isAtEnd() {
		return Row{}, j.end()
	} else if kind != '{' && kind != 0 {
		return Row{}, j.errorf("not a JSON object")
	}
	members, err := j.readObject()
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return Row{}, j.errorf("not valid JSON: %w", syntax.Err)
	} else if err != nil {
		return Row{}, j.errorf("not valid JSON: %w", err)
	}
	if err := j.chooseKeys(members); err != nil {
		return Row{}, j.errorf("%w", err)
	}
	row := Row{Line: j.nextLine(), Cells: make([]string, len(j.columns))}
	for i, column := range j.columns {
		value := j.input(members[column].value)
		if row.Cells[i], err = jsonCell(value); err != nil && (!j.AllowNull || string(value) != "null") {
			return Row{}, j.errorf("%q %w", j.keys[column], err)
		}
	}
	j.advance()
	return row, nil
}

// isAtEnd reports whether nothing but white space is left.
func (j *jsonReader) isAtEnd() bool {
	return j.failure != nil && len(bytes.TrimSpace(j.ahead.Bytes())) == 0
}

// span is a part of the input, by its offsets.
type span struct{ start, end int64 }

// member is a key of an object and its value, as they are written.
type member struct{ key, value span }

func (j *jsonReader) input(s span) []byte { return j.ahead.Bytes()[s.start-j.offset : s.end-j.offset] }

// readObject finds the members of the next object, without copying any.
func (j *jsonReader) readObject() ([]member, error) {
	_, err := j.decoder.ReadToken()
	read := func() (s span) {
		if err == nil {
			var value jsontext.Value
			value, err = j.decoder.ReadValue()
			s = span{j.decoder.InputOffset() - int64(len(value)), j.decoder.InputOffset()}
		}
		return s
	}
	j.members = j.members[:0]
	for err == nil && j.decoder.PeekKind() != '}' {
		key := read()
		j.members = append(j.members, member{key, read()})
	}
	if err == nil {
		_, err = j.decoder.ReadToken()
	}
	return j.members, err
}

// chooseKeys chooses among an object's keys, which must give the same columns as those before.
func (j *jsonReader) chooseKeys(members []member) error {
	isSame := func(m member, key string) bool { return string(j.input(span{m.key.start + 1, m.key.end - 1})) == key }
	if j.chosen != nil && slices.EqualFunc(members, j.keys, isSame) {
		return nil
	}
	keys := make(Header, len(members))
	for i, m := range members {
		keys[i] = unquote(j.input(m.key))
	}
	columns, err := j.Choose(keys)
	if err != nil {
		return err
	}
	var chosen Header
	for _, column := range columns {
		chosen = append(chosen, keys[column])
	}
	sameName := func(a, b string) bool { return plainName(a) == plainName(b) }
	if j.chosen != nil && !j.MixedKeys && !slices.EqualFunc(chosen, j.chosen, sameName) {
		return fmt.Errorf("this record has the keys %q, but those before it have %q", chosen, j.chosen)
	}
	j.keys, j.columns, j.chosen = keys, columns, chosen
	return nil
}

// end returns io.EOF if the input ends properly after the last object.
func (j *jsonReader) end() error {
	if j.inArray {
		if _, err := j.decoder.ReadToken(); err != nil {
			return j.errorf("the JSON array is not closed; is the file cut off?")
		}
		j.inArray = false
		j.advance()
	}
	if _, err := j.decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return j.errorf("not valid JSON: text after the last record")
	}
	return io.EOF
}

// jsonCell spells a value as a CSV file would.
func jsonCell(value []byte) (string, error) {
	switch value[0] {
	case '"':
		return strings.TrimSpace(unquote(value)), nil
	case '[', '{', 'n':
		return "", fmt.Errorf("is %.30s, not a string or a number", value)
	}
	return string(value), nil
}

// unquote reads a string that the decoder has checked.
func unquote(quoted []byte) string {
	if !bytes.ContainsRune(quoted, '\\') {
		return string(quoted[1 : len(quoted)-1])
	}
	text, _ := jsontext.AppendUnquote(nil, quoted) // half of a surrogate pair becomes U+FFFD
	return string(text)
}
