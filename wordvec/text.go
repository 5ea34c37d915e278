package wordvec

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"

	"sentbench/internal/pipeline"
)

// The text formats have a word and its values on each line, separated by spaces or
// tabs. Other white space, such as U+0085 or U+00A0, is part of a word.
// word2vec and fastText put a header first, "words dim"; GloVe does not.

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

func trimLine(line []byte) []byte {
	for len(line) > 0 && (isBlank(line[len(line)-1]) || line[len(line)-1] == '\n' || line[len(line)-1] == '\r') {
		line = line[:len(line)-1]
	}
	return line
}

// cutLast takes the last field off a trimmed line.
func cutLast(line []byte) (rest, field []byte) {
	at := bytes.LastIndexAny(line, " \t") + 1
	return trimLine(line[:at]), line[at:]
}

func isInteger(field []byte) bool { return len(field) > 0 && len(bytes.Trim(field, "0123456789")) == 0 }

func parseHeader(line []byte) (rows, dim int, ok bool) {
	fields := bytes.FieldsFunc(trimLine(line), func(r rune) bool { return r == ' ' || r == '\t' })
	if len(fields) != 2 || !isInteger(fields[0]) || !isInteger(fields[1]) {
		return 0, 0, false
	}
	// An overflow gives the largest int, which the limits refuse.
	rows, _ = strconv.Atoi(string(fields[0]))
	dim, _ = strconv.Atoi(string(fields[1]))
	return rows, dim, true
}

func (f *file) startText(content io.Reader, labelled bool) error {
	cutter := &pipeline.Cutter{Reader: content, Size: blockBytes, Longest: MaxLineBytes,
		Boundary: func(data []byte) int { return bytes.LastIndexByte(data, '\n') + 1 }}
	var first, rest []byte // the first line that is not blank, and what follows in its block
	for len(trimLine(first)) == 0 {
		if len(rest) == 0 {
			var err error
			if rest, err = cutter.Next(nil); errors.Is(err, io.EOF) {
				f.line = 0
				return errNoVectors
			} else if err != nil {
				return err
			}
		}
		first, rest, _ = bytes.Cut(rest, []byte("\n"))
		f.line++
	}
	if bytes.ContainsRune(trimLine(first), '\r') {
		return errors.New("the lines end in bare carriage returns; save the file with line feeds")
	}
	rows, dim, hasHeader := parseHeader(first)
	if !hasHeader || !labelled {
		rows, dim = unknownRows, countValues(trimLine(first), labelled)
		if dim == 0 {
			return fmt.Errorf("expected a header such as \"400000 50\", or a row of numbers separated by spaces, but found %s", quote(first))
		}
	}
	if err := f.setShape(rows, dim); err != nil {
		return err
	}
	if rows == unknownRows {
		// The first line is a row, so it is read again.
		rest = bytes.Join([][]byte{first, rest}, []byte("\n"))
		f.line--
	}
	f.text = true
	f.next = func(buffer []byte) ([]byte, error) {
		if len(rest) > 0 {
			buffer, rest = rest, nil
			return buffer, nil
		}
		return cutter.Next(buffer)
	}
	f.parse = func(b *block) error { return f.parseText(b, labelled) }
	return nil
}

// countValues returns how many numbers end a trimmed line, leaving it a word if labelled.
func countValues(line []byte, labelled bool) (n int) {
	for len(line) > 0 {
		rest, field := cutLast(line)
		if _, ok := parseField(field); !ok || labelled && len(field) == len(line) {
			break
		}
		line, n = rest, n+1
	}
	return n
}

func (f *file) parseText(b *block, labelled bool) error {
	for line := range bytes.Lines(b.data) {
		b.lines++
		line = trimLine(line)
		if len(line) == 0 {
			continue
		}
		values := b.spare(f.dim)
		if word, rest, found := bytes.Cut(line, []byte(" ")); labelled && found && len(word) > 0 && bytes.IndexByte(word, '\t') < 0 {
			if wanted := b.wants(word); wanted && parsePlain(rest, values) || !wanted && looksPlain(rest, f.dim) {
				b.add(word, wanted, f.dim)
				continue
			}
		} else if !labelled && parsePlain(line, values) {
			b.add(nil, true, f.dim)
			continue
		}
		word, err := splitRow(line, values, labelled)
		if err != nil {
			return err
		}
		b.add(word, b.wants(word), f.dim)
	}
	return nil
}

// looksPlain checks a row that is not wanted, far faster than parsing it: it has
// the right number of fields, separated by spaces, and no NaN or infinity.
func looksPlain(fields []byte, dim int) bool {
	return bytes.Count(fields, []byte(" ")) == dim-1 && fields[0] != ' ' && bytes.IndexByte(fields, '\t') < 0 &&
		bytes.IndexByte(fields, 'n') < 0 && bytes.IndexByte(fields, 'N') < 0 && bytes.IndexByte(fields, 'I') < 0
}

// splitRow parses any trimmed line, or says what is wrong with it. The last
// fields are the values and all before them is the word, which may hold spaces.
// It may end in a number only if that is whole and no value is: "apollo 11".
func splitRow(line []byte, values []float32, labelled bool) (word []byte, err error) {
	ragged := func() error {
		return fmt.Errorf("the row has %d values, but the vectors have %d dimensions", countValues(line, labelled), len(values))
	}
	word, wholeValue := line, false
	for i := len(values) - 1; i >= 0; i-- {
		rest, field := cutLast(word)
		if len(field) == 0 || labelled && len(field) == len(word) {
			return nil, ragged()
		}
		var ok bool
		if values[i], ok = parseField(field); !ok {
			return nil, fmt.Errorf("value %d of %d is %s, not a number", i+1, len(values), quote(field))
		}
		word, wholeValue = rest, wholeValue || isInteger(field)
	}
	if countValues(word, labelled) > 0 {
		_, last := cutLast(word)
		spelt := !bytes.ContainsAny(last, "0123456789") // "to infinity"
		if !labelled || !spelt && (wholeValue || !isInteger(last)) {
			return nil, ragged()
		}
	}
	if !labelled && len(word) > 0 {
		return nil, fmt.Errorf("the row starts with %s, but should hold only numbers", quote(word))
	}
	return bytes.TrimLeft(word, " \t"), checkFinite(values)
}

// quote shows the start of some input in an error.
func quote(text []byte) string {
	const longest = 40
	if len(text) > longest {
		return strconv.Quote(string(text[:longest])) + "..."
	}
	return strconv.Quote(string(text))
}

// appendValues writes a line of the shortest decimals that read back exactly.
func appendValues(dst []byte, values []float32) []byte {
	for i, x := range values {
		if i > 0 {
			dst = append(dst, ' ')
		}
		start := len(dst)
		// A point in every value lets splitRow tell "apollo 11" from a ragged row.
		dst = strconv.AppendFloat(dst, float64(x), 'g', -1, 32)
		if isInteger(dst[start:]) {
			dst = append(dst, ".0"...)
		}
	}
	return append(dst, '\n')
}

func appendTextRow(dst []byte, word string, values []float32) []byte {
	return appendValues(append(append(dst, word...), ' '), values)
}
