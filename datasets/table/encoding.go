package table

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"sentbench/configs/settings"
	"sentbench/internal/inputerr"
)

// findEncoding takes the names that web pages use, also as Python spells them.
// For UTF-8 it returns encoding.Nop, which leaves invalid bytes to be counted.
func findEncoding(name string) (encoding.Encoding, error) {
	dashed := strings.TrimSuffix(strings.ReplaceAll(cmp.Or(name, "utf-8"), "_", "-"), "-sig")
	for _, spelling := range []string{dashed, strings.ReplaceAll(dashed, "-", ""), strings.ReplaceAll(dashed, "16-", "16")} {
		switch found, err := htmlindex.Get(spelling); {
		case found == unicode.UTF8:
			return encoding.Nop, nil
		case err == nil && found != encoding.Replacement:
			return found, nil
		}
	}
	usual := []string{"utf-8", "utf-16le", "utf-16be", "latin1", "windows-1250", "windows-1251", "windows-1252", "macintosh",
		"koi8-r", "shift_jis", "euc-jp", "euc-kr", "gbk", "gb18030", "big5", "iso-8859-2", "iso-8859-15"}
	return nil, settings.Errorf("encoding", "%w", inputerr.Unknown("encoding", name, usual))
}

// CheckEncoding refuses a name that is no encoding's. "" means UTF-8.
func CheckEncoding(name string) error {
	_, err := findEncoding(name)
	return err
}

// Decode turns text in the named encoding into UTF-8. A byte order mark
// overrides the name, and is dropped. Invalid UTF-8 passes unchanged.
func Decode(r io.Reader, name string) (io.Reader, error) {
	from, err := findEncoding(name)
	if err != nil {
		return nil, err
	}
	return transform.NewReader(r, unicode.BOMOverride(from.NewDecoder())), nil
}

// Tally counts the bytes of a text that are outside ASCII.
type Tally struct {
	Valid, Invalid int64

	// File and Line place the first invalid byte, and Encoding is the one that it does not fit.
	File     string
	Line     int
	Encoding string
}

// Add counts a further text.
func (t *Tally) Add(more Tally) {
	if t.Invalid == 0 {
		t.File, t.Line, t.Encoding = more.File, more.Line, more.Encoding
	}
	t.Valid += more.Valid
	t.Invalid += more.Invalid
}

// Check refuses a text that is in another encoding: one with ten or more
// invalid bytes, which outnumber the valid ones outside ASCII.
func (t Tally) Check() error {
	const fewestRefused = 10
	if t.Invalid < fewestRefused || t.Invalid <= t.Valid {
		return nil
	}
	return t.refusal(fmt.Sprintf(" (%d invalid bytes, of which this line has the first)", t.Invalid))
}

func (t Tally) refusal(detail string) error {
	return inputerr.At(t.File, t.Line, "not %s text%s; name its encoding with --encoding or the key encoding, such as windows-1252", t.Encoding, detail)
}

// Note says how many invalid bytes there were, or is "" if there were none.
func (t Tally) Note() string {
	if t.Invalid == 0 {
		return ""
	}
	place := fmt.Sprintf("line %d", t.Line)
	if t.File != "" {
		place += " of " + t.File
	}
	return fmt.Sprintf("bytes that are not %s were read as spaces: %d, the first on %s (see --encoding)", t.Encoding, t.Invalid, place)
}

// strictness is what an input does about invalid bytes.
type strictness int

const (
	strict    strictness = iota // one is an error
	tolerant                    // they are counted, and judged at the end by Tally.Check
	unchecked                   // they pass
)

// headBytes is how much of a file decides its format.
const headBytes = 4096

// input reads a file as UTF-8, and checks its bytes as they pass.
type input struct {
	path  string
	head  []byte
	text  io.Reader
	level strictness
	tally Tally

	decoded bool   // a decoder has put U+FFFD in place of each invalid byte
	lines   int    // that have ended
	partial []byte // the start of a character that the last read cut in two
}

func newInput(r io.Reader, path, encodingName string, level strictness) (*input, error) {
	text, err := Decode(r, encodingName)
	if err != nil {
		return nil, err
	}
	buffered := bufio.NewReaderSize(text, headBytes)
	head, err := buffered.Peek(headBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	in := &input{path: path, head: bytes.Clone(head), text: buffered, level: level, tally: Tally{File: path, Encoding: "UTF-8"}}
	if from, _ := findEncoding(encodingName); from != encoding.Nop {
		in.decoded = true
		in.tally.Encoding = encodingName
	}
	return in, in.checkForZero(head)
}

func (in *input) checkForZero(data []byte) error {
	before, _, found := bytes.Cut(data, []byte{0})
	if !found || in.level == unchecked {
		return nil
	}
	return inputerr.At(in.path, in.lineAfter(before),
		"a zero byte: this is not text, or it is UTF-16 without a byte order mark (give --encoding utf-16le, or unpack a tar archive first)")
}

// lineAfter returns the number of the line that is reached after some more bytes.
func (in *input) lineAfter(more []byte) int { return in.lines + bytes.Count(more, []byte("\n")) + 1 }

func (in *input) Read(p []byte) (int, error) {
	n, err := in.text.Read(p)
	if in.level == unchecked {
		return n, err
	}
	ended := errors.Is(err, io.EOF)
	if in.level == strict {
		if err := in.checkForZero(p[:n]); err != nil {
			return 0, err
		}
	}
	in.count(p[:n], ended)
	switch {
	case in.level == strict && in.tally.Invalid > 0:
		return 0, in.tally.refusal("")
	case ended:
		return n, cmp.Or(in.tally.Check(), err)
	}
	return n, err
}

// count adds the bytes of one read to the tally.
func (in *input) count(data []byte, ended bool) {
	if len(in.partial) > 0 {
		data = append(in.partial, data...)
		in.partial = nil
	}
	for at := asciiPrefix(data); at < len(data); at += asciiPrefix(data[at:]) {
		if !ended && !utf8.FullRune(data[at:]) {
			in.partial = bytes.Clone(data[at:])
			break
		}
		r, size := utf8.DecodeRune(data[at:])
		if r == utf8.RuneError && (size == 1 || in.decoded) {
			if in.tally.Invalid == 0 {
				in.tally.Line = in.lineAfter(data[:at])
			}
			in.tally.Invalid++
		} else {
			in.tally.Valid += int64(size)
		}
		at += size
	}
	in.lines = in.lineAfter(data) - 1
}

// asciiPrefix returns how many leading bytes are ASCII. It takes 32 at a time,
// so that counting adds next to nothing to the reading of a corpus.
func asciiPrefix(data []byte) int {
	const topBits = 0x8080808080808080
	order := binary.LittleEndian
	rest := data
	for len(rest) >= 32 && (order.Uint64(rest)|order.Uint64(rest[8:])|order.Uint64(rest[16:])|order.Uint64(rest[24:]))&topBits == 0 {
		rest = rest[32:]
	}
	for len(rest) > 0 && rest[0] < utf8.RuneSelf {
		rest = rest[1:]
	}
	return len(data) - len(rest)
}
