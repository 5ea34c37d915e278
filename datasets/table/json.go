package table

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"sentbench/internal/inputerr"
)

// jsonReader reads objects that follow one another, as in JSON Lines, or that fill one array.
type jsonReader struct {
	Request
	in      *input
	decoder *json.Decoder // reads through the jsonReader's own Read
	inArray bool

	keys   Header // of the last object
	chosen Header

	// The decoder counts bytes only, so lines are counted in a copy of its input.
	ahead   bytes.Buffer // the input from offset on
	offset  int64
	line    int // at offset
	failure error
}

func newJSONReader(in *input, request Request) *jsonReader {
	j := &jsonReader{Request: request, in: in, line: 1}
	j.decoder = json.NewDecoder(j)
	j.inArray = bytes.HasPrefix(bytes.TrimSpace(in.head), []byte("["))
	if j.inArray {
		_, _ = j.decoder.Token() // the bracket that was just seen; next reports a failure to read it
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
	if !j.decoder.More() {
		return Row{}, j.end()
	}
	var object map[string]json.RawMessage
	if err := j.decoder.Decode(&object); errors.As(err, new(*json.UnmarshalTypeError)) {
		return Row{}, j.errorf("not a JSON object")
	} else if err != nil {
		return Row{}, j.errorf("not valid JSON: %w", err)
	}
	if err := j.chooseKeys(slices.Sorted(maps.Keys(object))); err != nil {
		return Row{}, j.errorf("%w", err)
	}
	row := Row{Line: j.nextLine()}
	for _, key := range j.chosen {
		cell, err := jsonCell(object[key])
		if err != nil && (!j.AllowNull || string(object[key]) != "null") {
			return Row{}, j.errorf("%q %w", key, err)
		}
		row.Cells = append(row.Cells, cell)
	}
	j.advance()
	return row, nil
}

// chooseKeys chooses among an object's keys, which must give the same columns as those before.
func (j *jsonReader) chooseKeys(keys Header) error {
	if j.chosen != nil && slices.Equal(keys, j.keys) {
		return nil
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
	j.keys, j.chosen = keys, chosen
	return nil
}

// end returns io.EOF if the input ends properly after the last object.
func (j *jsonReader) end() error {
	if j.inArray {
		if _, err := j.decoder.Token(); err != nil {
			return j.errorf("the JSON array is not closed; is the file cut off?")
		}
		j.inArray = false
		j.advance()
	}
	if _, err := j.decoder.Token(); !errors.Is(err, io.EOF) {
		return j.errorf("not valid JSON: text after the last record")
	}
	return io.EOF
}

// jsonCell spells a value as a CSV file would.
func jsonCell(value json.RawMessage) (string, error) {
	switch value[0] {
	case '"':
		text := string(value[1 : len(value)-1])
		var err error
		if strings.Contains(text, `\`) {
			err = json.Unmarshal(value, &text)
		}
		return strings.TrimSpace(text), err
	case '[', '{', 'n':
		return "", fmt.Errorf("is %.30s, not a string or a number", value)
	}
	return string(value), nil
}
