package table

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"sentbench/internal/inputerr"
	"sentbench/internal/pipeline"
)

// lineReader reads the lines of one record after another, and can take lines back.
type lineReader struct {
	path   string
	cutter pipeline.Cutter
	buffer []byte
	block  string   // whole lines that are still to come
	unread []string // lines that were taken back, the next one last
	number int      // of the last line read

	record      []string // the lines read since startRecord
	recordBytes int
	rest        string // what Read has not yet given of the last line
}

func newLineReader(in *input) *lineReader {
	// A CR at the very end may be half of a CRLF.
	afterLastLine := func(data []byte) int { return bytes.LastIndexAny(bytes.TrimSuffix(data, []byte("\r")), "\r\n") + 1 }
	return &lineReader{path: in.path, cutter: pipeline.Cutter{Reader: in, Size: 1 << 16, Longest: MaxRowBytes, Boundary: afterLastLine}}
}

func (l *lineReader) startRecord() {
	l.record = l.record[:0]
	l.recordBytes = 0
}

// next returns a line without its end, or io.EOF.
func (l *lineReader) next() (line string, err error) {
	if last := len(l.unread) - 1; last >= 0 {
		line = l.unread[last]
		l.unread = l.unread[:last]
	} else {
		if l.block == "" {
			l.buffer, err = l.cutter.Next(l.buffer)
			if errors.Is(err, pipeline.ErrNoBoundary) {
				return "", inputerr.At(l.path, l.number+1, "%w", errLongRow)
			} else if err != nil {
				return "", err
			}
			l.block = withLineFeeds(string(l.buffer))
		}
		line, l.block, _ = strings.Cut(l.block, "\n")
	}
	l.number++
	l.record = append(l.record, line)
	l.recordBytes += len(line) + 1
	return line, nil
}

// keep takes back all but the first n lines of the record.
func (l *lineReader) keep(n int) {
	for _, line := range slices.Backward(l.record[n:]) {
		l.unread = append(l.unread, line)
		l.number--
	}
	l.record = l.record[:n]
}

// Read gives no more than one line at a time, so that a CSV reader never takes
// a line beyond its record.
func (l *lineReader) Read(p []byte) (int, error) {
	if l.rest == "" {
		if l.recordBytes > MaxRowBytes && len(l.record) > 0 {
			return 0, errOpenQuote
		}
		line, err := l.next()
		if err != nil {
			return 0, err
		}
		l.rest = line + "\n"
	}
	n := copy(p, l.rest)
	l.rest = l.rest[n:]
	return n, nil
}
