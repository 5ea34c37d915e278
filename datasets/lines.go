package datasets

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"golang.org/x/text/encoding"

	"sentbench/internal/inputerr"
)

// decode reads bytes in a one-byte character set, or as they are with encoding.Nop.
func decode(data []byte, characters encoding.Encoding) string {
	text, _ := characters.NewDecoder().Bytes(data) // neither kind refuses a byte
	return string(text)
}

// eachLine calls do for each line of a file of the catalogue, numbered from 0.
// Only LF and CRLF end a line, since some texts hold other line separators.
func (s Store) eachLine(ctx context.Context, name string, characters encoding.Encoding, do func(i int, line string) error) error {
	data, found, err := s.files().Read(ctx, name)
	if err != nil {
		return err
	}
	i := 0
	for line := range strings.Lines(decode(data, characters)) {
		if err := do(i, strings.TrimRight(line, "\r\n")); err != nil {
			return inputerr.At(found, i+1, "%w", err)
		}
		i++
	}
	return nil
}

// pairLayout says where a line of a built-in file has its two texts and their score.
type pairLayout struct {
	separator            string
	header               bool
	first, second, score int
}

// pairFile is an entry for a file, or several in turn, with a scored pair on each line.
func pairFile(item Item, name string, layout pairLayout, more ...string) entry {
	names := append([]string{name}, more...)
	read := func(ctx context.Context, s Store, _ Options) (*Task, error) {
		t := &Task{}
		addPair := func(i int, line string) error {
			if line == "" || i == 0 && layout.header {
				return nil
			}
			fields, err := cutFields(line, layout.separator, 1+max(layout.second, layout.score))
			if err != nil {
				return err
			}
			gold, err := finite(fields[layout.score])
			t.AddPair(fields[layout.first], fields[layout.second], gold)
			return err
		}
		for _, name := range names {
			if err := s.eachLine(ctx, name, encoding.Nop, addPair); err != nil {
				return nil, err
			}
		}
		return t, nil
	}
	return entry{Item: item, files: names, task: read}
}

func cutFields(line, separator string, least int) ([]string, error) {
	fields := strings.Split(line, separator)
	if len(fields) < least {
		return nil, fmt.Errorf("%d fields, where %d are needed", len(fields), least)
	}
	return fields, nil
}

func finite(text string) (float64, error) {
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
		return 0, fmt.Errorf("%.40q is not a finite number", text)
	}
	return value, nil
}
