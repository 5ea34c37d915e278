package wordvec

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"

	"sentbench/internal/npy"
	"sentbench/internal/pipeline"
	"sentbench/internal/rawbytes"
)

// The header is read here because npyio's reader allocates whatever length a
// file claims, and its writer cannot stream.

var (
	npyType    = regexp.MustCompile(`['"]descr['"]\s*:\s*['"]([^'"]*)['"]`)
	npyFloat   = regexp.MustCompile(`^([<>=])f([248])$`)
	npyFortran = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*True`)
	npyShape   = regexp.MustCompile(`['"]shape['"]\s*:\s*\(\s*(\d+)L?\s*,\s*(\d+)L?\s*,?\s*\)`)
)

func readNPYHeader(content *bufio.Reader) ([]byte, error) {
	const versionAt, lengthAt = len(npy.Magic), len(npy.Magic) + 2
	head, _ := content.Peek(content.Size()) // openFile saw any error
	damaged := errors.New("the .npy header is damaged or cut short")
	if len(head) < lengthAt+4 {
		return nil, damaged
	}
	start, length := lengthAt+4, int(binary.LittleEndian.Uint32(head[lengthAt:]))
	if version := head[versionAt]; version == 1 {
		start, length = lengthAt+2, int(binary.LittleEndian.Uint16(head[lengthAt:]))
	} else if version > 3 {
		return nil, fmt.Errorf("the file is in .npy format %d, and this sentbench reads up to 3", version)
	}
	if start+length > len(head) {
		return nil, damaged
	}
	header := bytes.Clone(head[start : start+length])
	_, err := content.Discard(start + length)
	return header, err
}

func (f *file) startNPY(content *bufio.Reader) error {
	header, err := readNPYHeader(content)
	if err != nil {
		return err
	}
	kind, shape := npyType.FindSubmatch(header), npyShape.FindSubmatch(header)
	if kind == nil || shape == nil {
		return fmt.Errorf("expected a matrix of numbers with a row for each vector, but the header says %.100q", bytes.TrimSpace(header))
	}
	float := npyFloat.FindSubmatch(kind[1])
	if float == nil {
		return fmt.Errorf("the array's type is %s, not float16, float32 or float64", quote(kind[1]))
	}
	// An overflow gives the largest int, which the limits refuse.
	rows, _ := strconv.Atoi(string(shape[1]))
	dim, _ := strconv.Atoi(string(shape[2]))
	if err := f.setShape(rows, dim); err != nil {
		return err
	}
	width, bigEndian := int(float[2][0]-'0'), float[1][0] == '>'
	cutter := &pipeline.Cutter{Reader: content, Size: blockBytes, Longest: MaxLineBytes,
		Boundary: func(data []byte) int { return len(data) - len(data)%(dim*width) }}
	byColumns := npyFortran.Match(header)
	f.npy = true
	f.next = func(buffer []byte) ([]byte, error) {
		if byColumns {
			byColumns = false
			if cutter.Reader, err = transposed(content, rows, dim, width); err != nil {
				return nil, err
			}
		}
		return cutter.Next(buffer)
	}
	f.parse = func(b *block) error {
		for raw := range slices.Chunk(b.data, dim*width) {
			if len(raw) < dim*width {
				return errors.New("the file is cut short in the middle of this vector")
			}
			values := b.spare(dim)
			if bigEndian {
				for value := range slices.Chunk(raw, width) {
					slices.Reverse(value)
				}
			}
			rawbytes.DecodeFloats(values, raw, width)
			if err := checkFinite(values); err != nil {
				return err
			}
			b.add(nil, true, dim)
		}
		return nil
	}
	return nil
}

// transposed reads a matrix stored by columns, and offers it by rows.
func transposed(content io.Reader, rows, dim, width int) (io.Reader, error) {
	columns, err := io.ReadAll(io.LimitReader(content, int64(rows*dim*width)))
	if err != nil {
		return nil, err
	}
	if len(columns) < rows*dim*width {
		return nil, fmt.Errorf("the file is cut short: its header promises %d vectors of %d dimensions", rows, dim)
	}
	data := make([]byte, 0, len(columns))
	for i := range rows {
		for j := range dim {
			data = append(data, columns[(j*rows+i)*width:][:width]...)
		}
	}
	return io.MultiReader(bytes.NewReader(data), content), nil
}
